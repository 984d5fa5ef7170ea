#include "core/tensor/indices.h"

#include <cstdint>
#include <string>

#include "core/base/error.h"

namespace gbt {
namespace {

bool IsRowMajor(const tensor_view& view) {
  int64_t stride = 1;
  for (int axis = view.rank - 1; axis >= 0; --axis) {
    if (view.shape[axis] > 1 && view.strides[axis] != stride) return false;
    stride *= view.shape[axis];
  }
  return true;
}

// Such as "[2, 0]", for an element's place in row-major order. A scalar has none.
std::string Subscript(tensor_view view, int64_t position) {
  for (int axis = view.rank - 1; axis >= 0; --axis) {
    const int64_t extent = view.shape[axis];
    view.shape[axis] = position % extent;
    position /= extent;
  }
  return view.rank == 0 ? "" : ShapeText(view);
}

}  // namespace

Indices::Indices(const Operand& indices, const Operand& table, bool overwritten)
    : list_{indices.view.data, NumElements(indices.view), indices.view.dtype == TENSOR_INT64},
      rank_(indices.view.rank) {
  if (!list_.wide && indices.view.dtype != TENSOR_INT32) {
    Fail(GBT_TYPE_MISMATCH, indices.name, " must be int32 or int64, not ",
         NameOf(indices.view.dtype));
  }
  if (overwritten || !IsRowMajor(indices.view)) {
    list_.data = copy_.RowMajorCopy(indices.view, 1).data;
  }

  const int64_t rows = table.view.shape[0];
  const int64_t position = simd::FindOutside(list_, rows);
  if (position == list_.size) return;
  Fail(GBT_OUT_OF_RANGE, indices.name, Subscript(indices.view, position), " is ", list_[position],
       ", but ", table.name, " has ", rows, rows == 1 ? " row" : " rows");
}

}  // namespace gbt
