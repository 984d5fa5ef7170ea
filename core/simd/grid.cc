#include "core/simd/dispatch.h"

#include "core/simd/grid.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/grid.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Key, class V>
HWY_INLINE auto Distances(Grid<Key> grid, V keys) {
  const hn::ScalableTag<Key> d;
  const hn::RebindToFloat<decltype(d)> d_float;
  const hn::RebindToUnsigned<decltype(d)> d_unsigned;
  const V least = hn::Set(d, grid.least);
  const V knee = hn::Set(d, grid.knee);
  // A float's bits go with its logarithm.
  const auto logarithm = [=](auto magnitude) HWY_ATTR {
    return hn::Sub(hn::BitCast(d, hn::Add(magnitude, hn::BitCast(d_float, knee))), knee);
  };
  const auto offsets = hn::BitCast(d_unsigned, hn::Sub(keys, least));
  if (grid.scale == Scale::kLinear) return offsets;
  if (!grid.are_floats) return hn::BitCast(d_unsigned, logarithm(hn::ConvertTo(d_float, offsets)));

  // Negative values come out one step nearer zero, which keeps their order.
  const auto magnitude = [=](V key) HWY_ATTR { return hn::Xor(key, hn::BroadcastSignBit(key)); };
  if (grid.scale == Scale::kFromZero) {
    const auto scaled = [=](V key) HWY_ATTR {
      return hn::Xor(logarithm(hn::BitCast(d_float, magnitude(key))), hn::BroadcastSignBit(key));
    };
    return hn::BitCast(d_unsigned, hn::Sub(scaled(keys), scaled(least)));
  }
  const auto value = [=](V key) HWY_ATTR {
    return hn::CopySignToAbs(hn::BitCast(d_float, magnitude(key)), hn::BitCast(d_float, key));
  };
  return hn::BitCast(d_unsigned, logarithm(hn::Sub(value(keys), value(least))));
}

template <class Key>
uint64_t DistanceOf(Grid<Key> grid, Key key) {
  return hn::GetLane(Distances(grid, hn::Set(hn::ScalableTag<Key>(), key)));
}

template <class Key>
HWY_FLATTEN void FindCells(Grid<Key> grid, const Key* HWY_RESTRICT keys, int64_t count,
                           int32_t* HWY_RESTRICT cells) {
  const hn::ScalableTag<Key> d;
  const hn::ScalableTag<int32_t> d32;
  // Each is one less than the cell. A true mask is -1.
  const auto cells_at = [=](int64_t i) HWY_ATTR {
    const auto key = hn::LoadU(d, keys + i);
    const auto cell = hn::BitCast(d, hn::ShiftRightSame(Distances(grid, key), grid.shift));
    const auto is_least = hn::VecFromMask(d, hn::Eq(key, hn::Set(d, grid.least)));
    const auto is_most = hn::VecFromMask(d, hn::Eq(key, hn::Set(d, grid.most)));
    return hn::BitCast(d32, hn::Add(cell, hn::Sub(is_least, is_most)));
  };
  for (int64_t i = 0; i < count; i += hn::MaxLanes(d32)) {
    auto cell = cells_at(i);
    if constexpr (sizeof(Key) == 8) cell = hn::ConcatEven(d32, cells_at(i + hn::MaxLanes(d)), cell);
    hn::StoreU(hn::Add(cell, hn::Set(d32, 1)), d32, cells + i);
  }
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

template <class Key>
uint64_t DistanceOf(Grid<Key> grid, Key key) {
  return GBT_DISPATCH(DistanceOf<Key>)(grid, key);
}

template <class Key>
void FindCells(Grid<Key> grid, const Key* keys, int64_t count, int32_t* cells) {
  GBT_DISPATCH(FindCells<Key>)(grid, keys, count, cells);
}

template uint64_t DistanceOf(Grid<int32_t>, int32_t);
template uint64_t DistanceOf(Grid<int64_t>, int64_t);
template void FindCells(Grid<int32_t>, const int32_t*, int64_t, int32_t*);
template void FindCells(Grid<int64_t>, const int64_t*, int64_t, int32_t*);

}  // namespace gbt::simd
#endif
