#include "core/tensor/copy.h"

#include <cstring>

#include "core/tensor/view.h"

namespace gbt {
namespace {

void CopyAxis(const tensor_view& to, const tensor_view& from, int axis, std::byte* out,
              const std::byte* in) {
  const int64_t size = SizeOf(to.dtype);
  if (axis == to.rank) {
    std::memcpy(out, in, size);
    return;
  }
  for (int64_t i = 0; i < to.shape[axis]; ++i) {
    CopyAxis(to, from, axis + 1, out + i * to.strides[axis] * size,
             in + i * from.strides[axis] * size);
  }
}

}  // namespace

void CopyElements(const tensor_view& to, const tensor_view& from) {
  CopyAxis(to, from, 0, static_cast<std::byte*>(to.data), static_cast<const std::byte*>(from.data));
}

void CopyElements(const tensor_view& to, const tensor_view& from, int /*max_threads*/) {
  CopyElements(to, from);
}

}  // namespace gbt
