#include "core/tensor/indices.h"

#include <algorithm>
#include <string>

#include "core/base/error.h"
#include "core/simd/indices.h"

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
    : data_(indices.view.data),
      size_(NumElements(indices.view)),
      rank_(indices.view.rank),
      wide_(indices.view.dtype == TENSOR_INT64) {
  if (!wide_ && indices.view.dtype != TENSOR_INT32) {
    Fail(GBT_TYPE_MISMATCH, indices.name, " must be int32 or int64, not ",
         NameOf(indices.view.dtype));
  }
  if (overwritten || !IsRowMajor(indices.view)) data_ = copy_.RowMajorCopy(indices.view, 1).data;

  const int64_t rows = table.view.shape[0];
  const auto check = [&]<class Index>(const Index* items) {
    const int64_t position = simd::FindOutside(std::span(items, size_), rows);
    if (position == size_) return;
    Fail(GBT_OUT_OF_RANGE, indices.name, Subscript(indices.view, position), " is ", items[position],
         ", but ", table.name, " has ", rows, rows == 1 ? " row" : " rows");
  };
  wide_ ? check(static_cast<const int64_t*>(data_)) : check(static_cast<const int32_t*>(data_));
}

std::span<const int64_t> Indices::Read(int64_t begin, int64_t end, Buffer& buffer) const {
  if (wide_) return std::span(static_cast<const int64_t*>(data_) + begin, end - begin);
  const int64_t count = std::min<int64_t>(end - begin, std::ssize(buffer));
  simd::Widen(std::span(static_cast<const int32_t*>(data_) + begin, count), buffer.data());
  return std::span(buffer).first(count);
}

}  // namespace gbt
