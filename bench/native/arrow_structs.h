// Arrow's C structs over memory that someone else owns.
#pragma once

#include <cstdint>
#include <span>

#include "core/table/arrow_abi.h"

namespace bench {

inline ArrowSchema BorrowedField(const char* format, const char* name,
                                 std::span<ArrowSchema*> children = {}) {
  ArrowSchema field{};
  field.format = format;
  field.name = name;
  field.n_children = std::ssize(children);
  field.children = children.data();
  field.release = [](ArrowSchema*) {};
  return field;
}

inline ArrowArray BorrowedArray(int64_t rows, std::span<const void*> buffers,
                                std::span<ArrowArray*> children = {}) {
  ArrowArray array{};
  array.length = rows;
  array.null_count = -1;
  array.n_buffers = std::ssize(buffers);
  array.n_children = std::ssize(children);
  array.buffers = buffers.data();
  array.children = children.data();
  array.release = [](ArrowArray*) {};
  return array;
}

}  // namespace bench
