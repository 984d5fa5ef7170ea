#include "core/tensor/view.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "core/base/error.h"

namespace gbt {
namespace {

std::string ListText(const int64_t* items, int count) {
  std::string text = "[";
  for (int i = 0; i < count; ++i) text += Text(i == 0 ? "" : ", ", items[i]);
  return text + "]";
}

// The addresses of the lowest byte and of the one past the highest.
std::pair<uintptr_t, uintptr_t> AddressRange(const tensor_view& view) {
  uintptr_t low = reinterpret_cast<uintptr_t>(view.data);
  uintptr_t high = low + SizeOf(view.dtype);
  for (int axis = 0; axis < view.rank; ++axis) {
    const int64_t reach = (view.shape[axis] - 1) * view.strides[axis] * SizeOf(view.dtype);
    (reach < 0 ? low : high) += reach;
  }
  return {low, high};
}

}  // namespace

void CheckView(const tensor_view& view, std::string_view name) {
  const DtypeInfo& type = InfoOf(view.dtype);
  if (type.size == 0) Fail(GBT_INVALID_ARGUMENT, name, " has the unknown dtype ", view.dtype);
  if (view.rank < 0 || view.rank > TENSOR_MAX_RANK) {
    Fail(GBT_INVALID_ARGUMENT, name, " has rank ", view.rank, ", outside 0 to ", TENSOR_MAX_RANK);
  }
  bool empty = false;
  bool overflows = false;
  int64_t bytes = type.size;
  int64_t reach = 1;
  for (int axis = 0; axis < view.rank; ++axis) {
    const int64_t extent = view.shape[axis];
    if (extent < 0) Fail(GBT_INVALID_ARGUMENT, name, " has the negative shape ", ShapeText(view));
    empty |= extent == 0;
    if (extent <= 1) continue;
    int64_t step = 0;
    overflows |= __builtin_mul_overflow(bytes, extent, &bytes);
    overflows |= __builtin_mul_overflow(view.strides[axis] < 0 ? 1 - extent : extent - 1,
                                        view.strides[axis], &step);
    overflows |= __builtin_add_overflow(reach, step, &reach);
  }
  if (overflows || __builtin_mul_overflow(reach, type.size, &reach)) {
    Fail(GBT_LIMIT_EXCEEDED, name, " with shape ", ShapeText(view), " and strides ",
         ListText(view.strides, view.rank), " overflows 64 bits");
  }
  if (empty) return;
  if (view.data == nullptr) Fail(GBT_INVALID_ARGUMENT, name, " has elements, but its data is NULL");
  if ((reinterpret_cast<uintptr_t>(view.data) & (type.alignment - 1)) != 0) {
    Fail(GBT_INVALID_ARGUMENT, name, " is misaligned: ", type.name, " needs a multiple of ",
         int{type.alignment}, " bytes");
  }
}

void CheckView(const tensor_view& view, int rank, std::string_view name) {
  CheckView(view, name);
  if (view.rank != rank) {
    Fail(GBT_SHAPE_MISMATCH, name, " must have rank ", rank, ", but has shape ", ShapeText(view));
  }
}

void CheckWritable(const tensor_view& view, std::string_view name) {
  if (NumElements(view) == 0) return;
  // Each axis must step over everything that the finer ones reach.
  for (int axis = 0; axis < view.rank; ++axis) {
    if (view.shape[axis] == 1) continue;
    const int64_t step = std::abs(view.strides[axis]);
    int64_t reach = 0;
    for (int other = 0; other < view.rank; ++other) {
      if (other == axis || view.shape[other] == 1) continue;
      const int64_t other_step = std::abs(view.strides[other]);
      if (other_step <= step) reach += other_step * (view.shape[other] - 1);
    }
    if (step <= reach) {
      Fail(GBT_INVALID_ARGUMENT, name, " with shape ", ShapeText(view), " and strides ",
           ListText(view.strides, view.rank), " may make two elements share memory");
    }
  }
}

int64_t NumElements(const tensor_view& view) {
  int64_t count = 1;
  for (int axis = 0; axis < view.rank; ++axis) count *= view.shape[axis];
  return count;
}

bool MayOverlap(const tensor_view& a, const tensor_view& b) {
  if (NumElements(a) == 0 || NumElements(b) == 0) return false;
  const auto [a_low, a_high] = AddressRange(a);
  const auto [b_low, b_high] = AddressRange(b);
  return a_low < b_high && b_low < a_high;
}

std::string ShapeText(const tensor_view& view) { return ListText(view.shape, view.rank); }

}  // namespace gbt
