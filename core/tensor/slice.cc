#include "core/tensor/slice.h"

#include <algorithm>
#include <bit>
#include <cstddef>

#include "core/base/error.h"
#include "core/tensor/view.h"

namespace gbt {
namespace {

bool HasBit(uint64_t mask, int bit) { return (mask >> bit & 1) != 0; }

// The indices first, first + step, ... of one axis.
struct Range {
  int64_t first;
  int64_t count;
  int64_t step;
};

// Python's slice.indices().
Range RangeOf(const tensor_slice& slice, int entry, int64_t extent) {
  const int64_t step = slice.strides[entry];
  if (step == 0) Fail(GBT_INVALID_ARGUMENT, "slice entry ", entry, " has a zero stride");
  const int64_t lowest = step > 0 ? 0 : -1;
  const int64_t highest = lowest + extent;
  const auto clamp = [&](int64_t bound) {
    return std::clamp(bound < 0 ? bound + extent : bound, lowest, highest);
  };
  int64_t first = step > 0 ? lowest : highest;
  int64_t stop = step > 0 ? highest : lowest;
  if (!HasBit(slice.begin_mask, entry)) first = clamp(slice.begin[entry]);
  if (!HasBit(slice.end_mask, entry)) stop = clamp(slice.end[entry]);

  const int64_t distance = step > 0 ? stop - first : first - stop;
  if (distance <= 0) return {0, 0, 1};
  if (step == 1) return {first, distance, 1};
  const int64_t count = 1 + (step > 0 ? distance - 1 : 1 - distance) / step;
  // A step that is never taken may be too large to multiply by a stride.
  return {first, count, count > 1 ? step : 1};
}

int64_t IndexOf(const tensor_slice& slice, int entry, int axis, int64_t extent) {
  const int64_t index = slice.begin[entry];
  if (slice.strides[entry] <= 0) {
    Fail(GBT_INVALID_ARGUMENT, "slice entry ", entry,
         " is an index, so its stride must be positive, not ", slice.strides[entry]);
  }
  if (index < -extent || index >= extent) {
    Fail(GBT_OUT_OF_RANGE, "slice entry ", entry, " is the index ", index, ", outside axis ", axis,
         " of size ", extent);
  }
  return index < 0 ? index + extent : index;
}

// The axes that no entry names, which the ellipsis stands for.
int UnnamedAxes(const tensor_view& source, const tensor_slice& slice) {
  if (slice.num_entries < 0 || slice.num_entries > TENSOR_MAX_SLICE_ENTRIES) {
    Fail(GBT_INVALID_ARGUMENT, "slice has ", slice.num_entries, " entries, outside 0 to ",
         TENSOR_MAX_SLICE_ENTRIES);
  }
  if (const uint64_t later = slice.ellipsis_mask & (slice.ellipsis_mask - 1); later != 0) {
    Fail(GBT_INVALID_ARGUMENT, "slice has more than one ellipsis: entries ",
         std::countr_zero(slice.ellipsis_mask), " and ", std::countr_zero(later));
  }
  int named = 0;
  for (int entry = 0; entry < slice.num_entries; ++entry) {
    if (!HasBit(slice.ellipsis_mask | slice.new_axis_mask, entry)) ++named;
  }
  if (named > source.rank) {
    Fail(GBT_OUT_OF_RANGE, "slice has too many indices: ", named, " for a tensor of shape ",
         ShapeText(source));
  }
  return source.rank - named;
}

}  // namespace

tensor_view SliceView(const tensor_view& source, const tensor_slice& slice) {
  const int unnamed = UnnamedAxes(source, slice);
  tensor_view result;  // Zeroing it would be a good part of a small call's time.
  int rank = 0;
  bool empty = false;
  const auto append = [&](int64_t extent, int64_t stride) {
    if (rank == TENSOR_MAX_RANK) {
      Fail(GBT_LIMIT_EXCEEDED, "slice gives a result of rank above ", TENSOR_MAX_RANK);
    }
    result.shape[rank] = extent;
    result.strides[rank++] = stride;
    empty |= extent == 0;
  };

  int axis = 0;
  int64_t offset = 0;
  const auto keep_axes_until = [&](int end) {
    for (; axis < end; ++axis) append(source.shape[axis], source.strides[axis]);
  };
  for (int entry = 0; entry < slice.num_entries; ++entry) {
    if (HasBit(slice.ellipsis_mask, entry)) {
      keep_axes_until(axis + unnamed);
    } else if (HasBit(slice.new_axis_mask, entry)) {
      append(1, 0);
    } else if (HasBit(slice.shrink_axis_mask, entry)) {
      offset += IndexOf(slice, entry, axis, source.shape[axis]) * source.strides[axis];
      ++axis;
    } else {
      const Range range = RangeOf(slice, entry, source.shape[axis]);
      offset += range.first * source.strides[axis];
      append(range.count, range.step * source.strides[axis]);
      ++axis;
    }
  }
  keep_axes_until(source.rank);

  // An empty view may have no memory to point into.
  const bool moves = !empty && source.data != nullptr;
  result.data = static_cast<std::byte*>(source.data) + (moves ? offset * SizeOf(source.dtype) : 0);
  result.dtype = source.dtype;
  result.rank = rank;
  return result;
}

}  // namespace gbt
