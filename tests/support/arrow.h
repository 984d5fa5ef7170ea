// Arrow record batches, built without an Arrow library.
#pragma once

#ifndef _WIN32
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <cstring>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "core/table/arrow_abi.h"
#include "tests/support/resource.h"

namespace gbt::test {

// A copy that an unreadable page follows, `slack` bytes on, so that reading past it is a fault.
inline std::shared_ptr<uint8_t> Fenced(const Bytes& bytes, size_t slack = 0) {
  if (bytes.empty()) return nullptr;
#ifdef _WIN32  // Only the samples are built there, and they need no fence.
  const auto plain = std::make_shared<Bytes>(bytes);
  return {plain, plain->data()};
#else
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const size_t room = (bytes.size() + slack + page - 1) / page * page;
  auto* pages = static_cast<uint8_t*>(
      mmap(nullptr, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (pages == MAP_FAILED || mprotect(pages + room, page, PROT_NONE) != 0) throw std::bad_alloc();
  uint8_t* copy = pages + room - slack - bytes.size();
  std::memcpy(copy, bytes.data(), bytes.size());
  return {copy, [=](uint8_t*) { munmap(pages, room + page); }};
#endif
}

inline Bytes BytesOf(const std::vector<bool>& bits) {
  Bytes bytes((bits.size() + 7) / 8);
  for (size_t i = 0; i < bits.size(); ++i) bytes[i / 8] |= bits[i] ? 1 << i % 8 : 0;
  return bytes;
}

struct ArrowColumn {
  std::string format;
  int64_t size;                // With the rows before `offset`.
  std::vector<Bytes> buffers;  // Those after the validity bitmap.
  std::vector<bool> valid;     // If it is empty, there is no bitmap.
  int64_t offset = 0;
  std::shared_ptr<ArrowColumn> dictionary;
};

template <class Values>
ArrowColumn Primitive(const char* format, const Values& values,
                      const std::vector<bool>& valid = {}) {
  return {format, std::ssize(values), {BytesOf(values)}, valid};
}

inline ArrowColumn Encoded(ArrowColumn indices, ArrowColumn dictionary) {
  indices.dictionary = std::make_shared<ArrowColumn>(std::move(dictionary));
  return indices;
}

// A record batch that owns its buffers, each of which is fenced.
class RecordBatch {
 public:
  // Every buffer is `misalignment` bytes short of its natural place.
  explicit RecordBatch(int64_t rows, size_t misalignment = 0) : misalignment_(misalignment) {
    schema = {.format = "+s", .release = [](ArrowSchema*) {}};
    array = {.length = rows,
             .n_buffers = 1,
             .buffers = buffers_.emplace_back(1).data(),
             .release = [](ArrowArray*) {}};
  }
  RecordBatch(const RecordBatch&) = delete;
  RecordBatch& operator=(const RecordBatch&) = delete;

  RecordBatch& Add(const char* name, const ArrowColumn& column) {
    field_list_.push_back(&fields.emplace_back(SchemaOf(column)));
    column_list_.push_back(&columns.emplace_back(ArrayOf(column)));
    fields.back().name = name;
    schema.children = field_list_.data();
    array.children = column_list_.data();
    schema.n_children = array.n_children = std::ssize(columns);
    return *this;
  }

  // The first `offset` values lie before the column.
  template <class Values>
  RecordBatch& Add(const char* name, const char* format, const Values& values,
                   const std::vector<bool>& valid = {}, int64_t offset = 0) {
    ArrowColumn column = Primitive(format, values, valid);
    column.offset = offset;
    return Add(name, column);
  }

  void SetValidRows(const std::vector<bool>& valid) {
    array.buffers[0] = Keep(BytesOf(valid));
    array.null_count = -1;
  }

  const gbt_batch* batch(const char* weight_column = nullptr) {
    batch_ = {.arrow_schema = &schema, .arrow_array = &array, .weight_column = weight_column};
    return &batch_;
  }

  ArrowSchema schema;
  ArrowArray array;
  std::deque<ArrowSchema> fields;
  std::deque<ArrowArray> columns;

 private:
  const void* Keep(const Bytes& bytes) {
    return memory_.emplace_back(Fenced(bytes, misalignment_)).get();
  }

  ArrowSchema SchemaOf(const ArrowColumn& column) {
    return {.format = formats_.emplace_back(column.format).c_str(),
            .dictionary = column.dictionary
                              ? &dictionary_fields_.emplace_back(SchemaOf(*column.dictionary))
                              : nullptr,
            .release = schema.release};
  }

  ArrowArray ArrayOf(const ArrowColumn& column) {
    auto& buffers = buffers_.emplace_back(1, Keep(BytesOf(column.valid)));
    for (const Bytes& bytes : column.buffers) buffers.push_back(Keep(bytes));
    return {.length = column.size - column.offset,
            .null_count = -1,
            .offset = column.offset,
            .n_buffers = std::ssize(buffers),
            .buffers = buffers.data(),
            .dictionary = column.dictionary
                              ? &dictionaries_.emplace_back(ArrayOf(*column.dictionary))
                              : nullptr,
            .release = array.release};
  }

  size_t misalignment_;
  gbt_batch batch_{};
  std::vector<std::shared_ptr<uint8_t>> memory_;
  std::deque<std::string> formats_;
  std::deque<std::vector<const void*>> buffers_;
  std::deque<ArrowSchema> dictionary_fields_;
  std::deque<ArrowArray> dictionaries_;
  std::vector<ArrowSchema*> field_list_;
  std::vector<ArrowArray*> column_list_;
};

}  // namespace gbt::test
