// A record batch in Arrow's C structs, over buffers that someone else owns.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/table/arrow_abi.h"
#include "gbtkit/gbtkit.h"

namespace bench {

class RecordBatch {
 public:
  struct Array {
    std::string name;
    std::vector<const void*> buffers;
    ArrowSchema field{};
    ArrowArray data{};
  };

  RecordBatch() = default;
  RecordBatch(const RecordBatch&) = delete;
  RecordBatch& operator=(const RecordBatch&) = delete;

  // One that lives as long as the batch, for a column or a dictionary. Its nulls are not counted.
  Array& NewArray(std::string name, const char* format, int64_t rows,
                  std::vector<const void*> buffers) {
    Array& array = arrays_.emplace_back(std::move(name), std::move(buffers));
    array.field.name = array.name.c_str();
    array.field.format = format;
    array.field.release = [](ArrowSchema*) {};
    array.data.length = rows;
    array.data.null_count = -1;
    array.data.n_buffers = std::ssize(array.buffers);
    array.data.buffers = array.buffers.data();
    array.data.release = [](ArrowArray*) {};
    return array;
  }

  void AddColumn(Array& column) {
    fields_.push_back(&column.field);
    columns_.push_back(&column.data);
    whole_.field.children = fields_.data();
    whole_.data.children = columns_.data();
    whole_.field.n_children = whole_.data.n_children = std::ssize(columns_);
  }

  std::span<ArrowSchema* const> fields() const { return fields_; }
  std::span<ArrowArray* const> columns() const { return columns_; }

  // Points `batch` at some rows, until the next call.
  void SetRows(gbt_batch& batch, int64_t begin, int64_t count) {
    whole_.data.offset = begin;
    whole_.data.length = count;
    batch.arrow_schema = &whole_.field;
    batch.arrow_array = &whole_.data;
  }

 private:
  std::deque<Array> arrays_;
  Array& whole_ = NewArray("", "+s", 0, {nullptr});
  std::vector<ArrowSchema*> fields_;
  std::vector<ArrowArray*> columns_;
};

}  // namespace bench
