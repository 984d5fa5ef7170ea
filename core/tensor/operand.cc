#include "core/tensor/operand.h"

#include <algorithm>

#include "core/base/error.h"

namespace gbt {
namespace {

// NumPy's rule for assignment: axes are matched from the last, and missing ones and those of
// extent 1 are stretched. The source may have more axes, if their extent is 1.
bool Broadcast(const tensor_view& from, const tensor_view& to, tensor_view& stretched) {
  stretched = {from.data, from.dtype, to.rank, {}, {}};
  std::copy_n(to.shape, to.rank, stretched.shape);
  for (int axis = 0; axis < from.rank; ++axis) {
    if (from.shape[axis] == 1) continue;
    const int match = axis + to.rank - from.rank;
    if (match < 0 || to.shape[match] != from.shape[axis]) return false;
    stretched.strides[match] = from.strides[axis];
  }
  return true;
}

}  // namespace

tensor_view Conformed(const Operand& to, const Operand& from, bool broadcast) {
  if (to.view.dtype != from.view.dtype) {
    Fail(GBT_TYPE_MISMATCH, from.name, " is ", NameOf(from.view.dtype), ", but ", to.name, " is ",
         NameOf(to.view.dtype));
  }
  tensor_view stretched;
  const bool stretches = Broadcast(from.view, to.view, stretched);
  if (!stretches || !(broadcast || SameShape(to.view, from.view))) {
    Fail(GBT_SHAPE_MISMATCH, from.name, " has shape ", ShapeText(from.view), ", but ", to.name,
         " has shape ", ShapeText(to.view), stretches ? "; the broadcast option allows this" : "");
  }
  return stretched;
}

simd::Update AdditionFor(const Operand& target) {
  using enum simd::Update;
  switch (target.view.dtype) {
    case TENSOR_INT8:
    case TENSOR_UINT8:
      return kAdd8;
    case TENSOR_INT16:
    case TENSOR_UINT16:
      return kAdd16;
    case TENSOR_INT32:
    case TENSOR_UINT32:
      return kAdd32;
    case TENSOR_INT64:
    case TENSOR_UINT64:
      return kAdd64;
    case TENSOR_FLOAT16:
      return kAddFloat16;
    case TENSOR_BFLOAT16:
      return kAddBfloat16;
    case TENSOR_FLOAT32:
    case TENSOR_COMPLEX64:
      return kAddFloat32;
    case TENSOR_FLOAT64:
    case TENSOR_COMPLEX128:
      return kAddFloat64;
    default:
      Fail(GBT_TYPE_MISMATCH, target.name, " is ", NameOf(target.view.dtype),
           ", which cannot be added to");
  }
}

}  // namespace gbt
