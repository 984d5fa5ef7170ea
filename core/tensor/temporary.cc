#include "core/tensor/temporary.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <span>

#include "core/tensor/copy.h"
#include "core/tensor/view.h"

namespace gbt {

tensor_view Temporary::Like(const tensor_view& model) {
  tensor_view view = RowMajorLayout(model.dtype, std::span(model.shape, model.rank), "a temporary");
  view.data = Reserve(NumElements(view) * SizeOf(view.dtype));
  return view;
}

tensor_view Temporary::RowMajorCopy(const tensor_view& from, int max_threads) {
  const tensor_view copy = Like(from);
  CopyElements(copy, from, max_threads);
  return copy;
}

tensor_view Temporary::CompactCopy(const tensor_view& from, const tensor_view& order,
                                   int max_threads) {
  std::array<int, TENSOR_MAX_RANK> storage{};
  const std::span finest_first(storage.data(), from.rank);
  std::iota(finest_first.begin(), finest_first.end(), 0);
  std::ranges::sort(finest_first, {}, [&](int axis) {
    return order.shape[axis] > 1 ? std::abs(order.strides[axis]) : 0;
  });
  tensor_view distinct = from;
  tensor_view copy = from;
  int64_t count = 1;
  for (const int axis : finest_first) {
    if (from.strides[axis] == 0) {
      distinct.shape[axis] = copy.shape[axis] = 1;
    } else {
      copy.strides[axis] = count;
      count *= from.shape[axis];
    }
  }
  copy.data = Reserve(count * SizeOf(from.dtype));
  CopyElements(copy, distinct, max_threads);
  std::copy_n(from.shape, from.rank, copy.shape);
  return copy;
}

}  // namespace gbt
