// Making, checking and comparing views.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/tensor/dtype.h"
#include "gbtkit/tensor.h"

namespace gbt {

inline tensor_view VectorView(const void* data, tensor_dtype dtype, int64_t size,
                              int64_t stride = 1) {
  return {const_cast<void*>(data), dtype, 1, {size}, {stride}};
}

// Refuses an unknown type, a bad rank or extent, a null or misaligned pointer, and offsets that
// overflow. `name` is the argument's, for the message. What follows takes checked views.
void CheckView(const tensor_view& view, std::string_view name);

// Also refuses any other rank.
void CheckView(const tensor_view& view, int rank, std::string_view name);

// Refuses strides that may make two elements share memory.
void CheckWritable(const tensor_view& view, std::string_view name);

int64_t NumElements(const tensor_view& view);

// False only where the views share no byte. Interleaved views are told apart where that is cheap.
bool MayOverlap(const tensor_view& a, const tensor_view& b);

// Such as "[2, 3]".
std::string ShapeText(const tensor_view& view);

}  // namespace gbt
