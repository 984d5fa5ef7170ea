// Making, checking and comparing views.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/tensor/dtype.h"
#include "gbtkit/tensor.h"

namespace gbt {

// From a view's lowest byte to the one past its highest; 0 to 0 if it has no elements.
struct AddressRange {
  bool Meets(AddressRange other) const { return begin < other.end && other.begin < end; }

  uintptr_t begin;
  uintptr_t end;
};

inline tensor_view VectorView(const void* data, tensor_dtype dtype, int64_t size,
                              int64_t stride = 1) {
  return {const_cast<void*>(data), dtype, 1, {size}, {stride}};
}

// A checked row-major view that has no memory yet.
tensor_view RowMajorLayout(tensor_dtype dtype, std::span<const int64_t> shape,
                           std::string_view name);

// Refuses an unknown type, a bad rank or extent, a null or misaligned pointer, and offsets that
// overflow. `name` is the argument's, for the message. What follows takes checked views.
AddressRange CheckView(const tensor_view& view, std::string_view name);

// Also refuses any other rank.
void CheckView(const tensor_view& view, int rank, std::string_view name);

// Refuses strides that may make two elements share memory.
void CheckWritable(const tensor_view& view, std::string_view name);

// Refuses a view with an element outside `buffer`.
void CheckBounds(const tensor_view& view, std::span<const std::byte> buffer, std::string_view name);

inline int64_t NumElements(const tensor_view& view) {
  int64_t count = 1;
  for (int axis = 0; axis < view.rank; ++axis) count *= view.shape[axis];
  return count;
}

inline bool SameShape(const tensor_view& a, const tensor_view& b) {
  if (a.rank != b.rank) return false;
  for (int axis = 0; axis < a.rank; ++axis) {
    if (a.shape[axis] != b.shape[axis]) return false;
  }
  return true;
}

AddressRange AddressesOf(const tensor_view& view);

// False only where the views share no byte. Interleaved views are told apart where that is cheap.
bool MayOverlap(const tensor_view& a, const tensor_view& b);

// Such as "[2, 3]".
std::string ShapeText(const tensor_view& view);

}  // namespace gbt
