#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/tensor/dtype.h"

namespace gbt {

// One feature's values.
struct Column {
  const void* data;
  tensor_dtype dtype;
  int64_t stride;

  Column From(int64_t index) const {
    return {static_cast<const std::byte*>(data) + index * stride * SizeOf(dtype), dtype, stride};
  }
};

// Of a checked rank-1 view, whose stride may be anything if it is never taken.
inline Column ColumnOf(const tensor_view& view) {
  return {view.data, view.dtype, view.shape[0] > 1 ? view.strides[0] : 1};
}

// Refuses a view that is malformed, of another rank, or complex.
void CheckValues(const tensor_view& values, int rank, std::string_view name);

// The same for the rank-1 view that a list has for `feature`.
void CheckListedValues(const tensor_view& values, std::string_view list, int64_t feature);

}  // namespace gbt
