#include "core/tensor/slice.h"

#include <algorithm>
#include <bit>
#include <cstddef>

#include "core/base/error.h"
#include "core/tensor/view.h"

namespace gbt {
namespace {

bool HasBit(uint64_t mask, int64_t bit) { return (mask >> bit & 1) != 0; }

// The indices first, first + step, ... of one axis.
struct Range {
  int64_t first;
  int64_t count;
  int64_t step;
};

// Python's slice.indices(). It is inlined, so that a constant step folds.
[[gnu::always_inline]] inline Range RangeOf(const tensor_slice& slice, int64_t entry, int64_t step,
                                            int64_t extent) {
  if (step == 0) Fail(GBT_INVALID_ARGUMENT, "slice entry ", entry, " has a zero stride");
  const int64_t lowest = step > 0 ? 0 : -1;
  const int64_t highest = lowest + extent;
  const auto clamp = [&](int64_t bound) {
    if (static_cast<uint64_t>(bound) < static_cast<uint64_t>(extent)) [[likely]]
      return bound;
    return bound < 0 ? std::max(bound + extent, lowest) : highest;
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

int64_t IndexOf(const tensor_slice& slice, int64_t entry, int64_t axis, int64_t extent) {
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
int64_t UnnamedAxes(const tensor_view& source, const tensor_slice& slice) {
  if (slice.num_entries < 0 || slice.num_entries > TENSOR_MAX_SLICE_ENTRIES) {
    Fail(slice.num_entries < 0 ? GBT_INVALID_ARGUMENT : GBT_LIMIT_EXCEEDED, "slice has ",
         slice.num_entries, " entries, outside 0 to ", TENSOR_MAX_SLICE_ENTRIES);
  }
  if (const uint64_t later = slice.ellipsis_mask & (slice.ellipsis_mask - 1); later != 0) {
    Fail(GBT_INVALID_ARGUMENT, "slice has more than one ellipsis: entries ",
         std::countr_zero(slice.ellipsis_mask), " and ", std::countr_zero(later));
  }
  int64_t named = slice.num_entries;
  for (uint64_t rest = slice.ellipsis_mask | slice.new_axis_mask; rest != 0; rest &= rest - 1) {
    if (std::countr_zero(rest) < slice.num_entries) --named;
  }
  if (named > source.rank) {
    Fail(GBT_OUT_OF_RANGE, "slice has too many indices: ", named, " for a tensor of shape ",
         ShapeText(source));
  }
  return source.rank - named;
}

}  // namespace

tensor_view SliceView(const tensor_view& source, const tensor_slice& slice) {
  const int64_t unnamed = UnnamedAxes(source, slice);
  tensor_view result;  // Zeroing it would be a good part of a small call's time.
  int64_t rank = 0;
  int64_t elements = 1;
  const auto append = [&](int64_t extent, int64_t stride) {
    if (rank == TENSOR_MAX_RANK) {
      Fail(GBT_LIMIT_EXCEEDED, "slice gives a result of rank above ", TENSOR_MAX_RANK);
    }
    result.shape[rank] = extent;
    result.strides[rank++] = stride;
    elements *= extent;
  };

  int64_t axis = 0;
  int64_t offset = 0;
  const auto keep_axes_until = [&](int64_t end) {
    for (; axis < end; ++axis) append(source.shape[axis], source.strides[axis]);
  };
  const uint64_t not_ranges = slice.ellipsis_mask | slice.new_axis_mask | slice.shrink_axis_mask;
  for (int64_t entry = 0; entry < slice.num_entries; ++entry) {
    if (!HasBit(not_ranges, entry)) [[likely]] {
      const int64_t step = slice.strides[entry];
      const Range range = step == 1 ? RangeOf(slice, entry, 1, source.shape[axis])
                                    : RangeOf(slice, entry, step, source.shape[axis]);
      offset += range.first * source.strides[axis];
      append(range.count, range.step * source.strides[axis++]);
    } else if (HasBit(slice.ellipsis_mask, entry)) {
      keep_axes_until(axis + unnamed);
    } else if (HasBit(slice.new_axis_mask, entry)) {
      append(1, 0);
    } else {
      offset += IndexOf(slice, entry, axis, source.shape[axis]) * source.strides[axis];
      ++axis;
    }
  }
  keep_axes_until(source.rank);

  // An empty view may have no memory to point into.
  const bool moves = elements > 0 && source.data != nullptr;
  result.data = static_cast<std::byte*>(source.data) + (moves ? offset * SizeOf(source.dtype) : 0);
  result.dtype = source.dtype;
  result.rank = static_cast<int32_t>(rank);
  return result;
}

}  // namespace gbt
