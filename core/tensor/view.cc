#include "core/tensor/view.h"

#include <algorithm>
#include <cstdlib>

#include "core/base/error.h"

namespace gbt {
namespace {

std::string ListText(const int64_t* items, int count) {
  std::string text = "[";
  for (int i = 0; i < count; ++i) text += Text(i == 0 ? "" : ", ", items[i]);
  return text + "]";
}

void CheckRank(int64_t rank, std::string_view name) {
  if (rank < 0 || rank > TENSOR_MAX_RANK) {
    Fail(rank < 0 ? GBT_INVALID_ARGUMENT : GBT_LIMIT_EXCEEDED, name, " has rank ", rank,
         ", outside 0 to ", TENSOR_MAX_RANK);
  }
}

[[noreturn, gnu::cold]] void FailLayout(gbt_status code, const tensor_view& view,
                                        std::string_view name, std::string_view fault) {
  Fail(code, name, " with shape ", ShapeText(view), " and strides ",
       ListText(view.strides, view.rank), fault);
}

// Where a view's bytes lie around its first element.
struct Footprint {
  int64_t below;
  int64_t span;  // 0 if there are no elements.
};

// Checks all but the pointer.
[[gnu::always_inline]] inline Footprint CheckLayout(const tensor_view& view,
                                                    std::string_view name) {
  const int64_t size = SizeOf(view.dtype);
  if (size == 0) Fail(GBT_INVALID_ARGUMENT, name, " has the unknown dtype ", view.dtype);
  CheckRank(view.rank, name);
  bool empty = false;
  int64_t bytes = size;
  int64_t below = 0;
  int64_t span = size;
  for (int axis = 0; axis < view.rank; ++axis) {
    const int64_t extent = view.shape[axis];
    if (extent <= 0) {
      if (extent < 0) Fail(GBT_INVALID_ARGUMENT, name, " has the negative shape ", ShapeText(view));
      empty = true;
      continue;
    }
    const int64_t stride = view.strides[axis];
    int64_t reach = 0;
    if (__builtin_mul_overflow(bytes, extent, &bytes) ||
        __builtin_mul_overflow(stride < 0 ? 1 - extent : extent - 1, stride, &reach) ||
        __builtin_mul_overflow(reach, size, &reach) || __builtin_add_overflow(span, reach, &span)) {
      FailLayout(GBT_LIMIT_EXCEEDED, view, name, " overflows 64 bits");
    }
    if (stride < 0) below += reach;
  }
  return {below, empty ? 0 : span};
}

// Whether each axis steps over everything that the later ones reach, as in any slice of row-major
// memory.
bool NestsInOrder(const tensor_view& view) {
  int64_t reach = 0;
  for (int axis = view.rank - 1; axis >= 0; --axis) {
    if (view.shape[axis] <= 1) continue;
    const int64_t step = std::abs(view.strides[axis]);
    if (step <= reach) return false;
    reach += step * (view.shape[axis] - 1);
  }
  return true;
}

}  // namespace

tensor_view RowMajorLayout(tensor_dtype dtype, std::span<const int64_t> shape,
                           std::string_view name) {
  CheckRank(std::ssize(shape), name);
  tensor_view view = {nullptr, dtype, static_cast<int32_t>(shape.size()), {}, {}};
  std::ranges::copy(shape, view.shape);
  uint64_t stride = 1;  // Where this wraps, so does the size, which is refused below.
  for (int axis = view.rank - 1; axis >= 0; --axis) {
    view.strides[axis] = static_cast<int64_t>(stride);
    stride *= std::max<int64_t>(shape[axis], 1);
  }
  CheckLayout(view, name);
  return view;
}

AddressRange CheckView(const tensor_view& view, std::string_view name) {
  const DtypeInfo& type = InfoOf(view.dtype);
  const auto [below, span] = CheckLayout(view, name);
  if (span == 0) return {0, 0};
  if (view.data == nullptr) Fail(GBT_INVALID_ARGUMENT, name, " has elements, but its data is NULL");
  if ((reinterpret_cast<uintptr_t>(view.data) & (type.alignment - 1)) != 0) {
    Fail(GBT_INVALID_ARGUMENT, name, " is misaligned: ", type.name, " needs a multiple of ",
         int{type.alignment}, " bytes");
  }
  const uintptr_t begin = reinterpret_cast<uintptr_t>(view.data) - below;
  const uintptr_t end = begin + span;
  if (end < begin) FailLayout(GBT_OUT_OF_RANGE, view, name, " runs off the address space");
  return {begin, end};
}

void CheckView(const tensor_view& view, int rank, std::string_view name) {
  CheckView(view, name);
  if (view.rank != rank) {
    Fail(GBT_SHAPE_MISMATCH, name, " must have rank ", rank, ", but has shape ", ShapeText(view));
  }
}

void CheckWritable(const tensor_view& view, std::string_view name) {
  if (NestsInOrder(view) || NumElements(view) == 0) return;
  // In any other order too, each axis must step over everything that the finer ones reach.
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
      FailLayout(GBT_INVALID_ARGUMENT, view, name, " may make two elements share memory");
    }
  }
}

void CheckBounds(const tensor_view& view, std::span<const std::byte> buffer,
                 std::string_view name) {
  const auto [begin, end] = AddressesOf(view);
  const auto start = reinterpret_cast<uintptr_t>(buffer.data());
  if (begin == end || (begin >= start && end - start <= buffer.size())) return;
  FailLayout(GBT_OUT_OF_RANGE, view, name,
             Text(" spans bytes ", static_cast<int64_t>(begin - start), " to ",
                  static_cast<int64_t>(end - start), " of a buffer of ", buffer.size(), " bytes"));
}

AddressRange AddressesOf(const tensor_view& view) { return CheckView(view, "view"); }

std::string ShapeText(const tensor_view& view) { return ListText(view.shape, view.rank); }

}  // namespace gbt
