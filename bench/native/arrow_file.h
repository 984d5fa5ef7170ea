#pragma once

#include <deque>
#include <ranges>
#include <string>
#include <vector>

#include "arrow_structs.h"
#include "job.h"

namespace bench {

// The record batch in a job's Arrow file. The job says where each buffer lies in it.
class ArrowFile {
 public:
  explicit ArrowFile(const Job& job) : bytes_(job.Read("file")) {
    for (const auto name : std::views::split(job.Text("names"), ' ')) {
      Column& column = AddColumn(job, {name.begin(), name.end()});
      fields_.push_back(&column.field);
      arrays_.push_back(&column.array);
    }
    schema_ = BorrowedField("+s", "", fields_);
    array_ = BorrowedArray(job.Count("rows"), no_validity_, arrays_);
    batch_.arrow_schema = &schema_;
    batch_.arrow_array = &array_;
  }
  ArrowFile(const ArrowFile&) = delete;
  ArrowFile& operator=(const ArrowFile&) = delete;

  const gbt_batch* batch() const { return &batch_; }
  int64_t rows() const { return array_.length; }
  int64_t columns() const { return array_.n_children; }
  const char* name(int64_t column) const { return fields_[column]->name; }

  // A cell of a column of int64, float64, seconds in UTC or strings.
  gbt_scalar Cell(int64_t row, int64_t column) const {
    const void** buffers = arrays_[column]->buffers;
    const std::string_view format = fields_[column]->format;
    gbt_scalar cell{};
    const auto* valid = static_cast<const uint8_t*>(buffers[0]);
    if (valid != nullptr && (valid[row / 8] >> row % 8 & 1) == 0) return cell;
    if (format == "u") {
      const int32_t* offsets = static_cast<const int32_t*>(buffers[1]) + row;
      cell.type = GBT_TEXT;
      cell.as.text = {static_cast<const char*>(buffers[2]) + offsets[0], offsets[1] - offsets[0]};
    } else if (format == "g") {
      cell.type = GBT_FLOAT64;
      cell.as.real = static_cast<const double*>(buffers[1])[row];
    } else if (format == "l" || format == "tss:UTC") {
      cell.type = GBT_INT64;
      cell.unit = format == "l" ? GBT_UNIT_NUMBER : GBT_UNIT_ZONED_SECONDS;
      cell.as.int64 = static_cast<const int64_t*>(buffers[1])[row];
    } else {
      throw std::runtime_error("a row cannot hold the format " + std::string(format));
    }
    return cell;
  }

 private:
  struct Column {
    std::string name;
    std::vector<int64_t> sizes;  // Of the buffers.
    std::vector<const void*> buffers;
    ArrowSchema field;
    ArrowArray array;
  };

  Column& AddColumn(const Job& job, const std::string& name) {
    Column& column = columns_.emplace_back();
    column.name = name;
    column.sizes = job.Counts(name + ".sizes");
    for (const auto [offset, size] : std::views::zip(job.Counts(name + ".offsets"), column.sizes)) {
      column.buffers.push_back(size > 0 ? &bytes_.at(offset) : nullptr);
    }
    const std::string& format = job.Text(name + ".format");
    // String views end with the sizes of their buffers of text, which follow the first two.
    if (format == "vu") column.buffers.push_back(column.sizes.data() + 2);
    column.field = BorrowedField(format.c_str(), column.name.c_str());
    column.array = BorrowedArray(job.Count(name + ".rows"), column.buffers);
    column.array.null_count = job.Count(name + ".nulls");
    if (job.Has(name + ".dictionary.format")) {
      Column& dictionary = AddColumn(job, name + ".dictionary");
      column.field.dictionary = &dictionary.field;
      column.array.dictionary = &dictionary.array;
    }
    return column;
  }

  std::vector<std::byte> bytes_;
  std::deque<Column> columns_;
  std::vector<ArrowSchema*> fields_;
  std::vector<ArrowArray*> arrays_;
  std::vector<const void*> no_validity_ = {nullptr};
  ArrowSchema schema_{};
  ArrowArray array_{};
  gbt_batch batch_{};
};

}  // namespace bench
