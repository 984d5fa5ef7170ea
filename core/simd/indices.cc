#include "core/simd/indices.h"

#include "core/simd/dispatch.h"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/indices.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Index>
int64_t FindOutside(std::span<const Index> indices, int64_t rows) {
  const hn::ScalableTag<Index> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  constexpr int64_t kStep = 8 * kLanes;
  const auto last =
      static_cast<Index>(std::min<int64_t>(rows - 1, std::numeric_limits<Index>::max()));
  const int64_t count = std::ssize(indices);
  int64_t i = 0;
  for (; i + kStep <= count; i += kStep) {
    // An index is outside if it, or its distance below the last row, is negative.
    auto signs = hn::Zero(d);
    for (int64_t lane = 0; lane < kStep; lane += kLanes) {
      const auto items = hn::LoadU(d, &indices[i + lane]);
      signs = hn::Or3(signs, items, hn::Sub(hn::Set(d, last), items));
    }
    if (!hn::AllFalse(d, hn::IsNegative(signs))) break;
  }
  while (i < count && indices[i] >= 0 && indices[i] <= last) ++i;
  return i;
}

void Widen(std::span<const int32_t> indices, int64_t* wide) {
  const hn::ScalableTag<int64_t> d;
  const hn::Rebind<int32_t, decltype(d)> narrow;
  size_t i = 0;
#pragma GCC unroll 4
  for (; i + hn::Lanes(d) <= indices.size(); i += hn::Lanes(d)) {
    hn::StoreU(hn::PromoteTo(d, hn::LoadU(narrow, &indices[i])), d, wide + i);
  }
  for (; i < indices.size(); ++i) wide[i] = indices[i];
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

int64_t FindOutside(std::span<const int32_t> indices, int64_t rows) {
  return GBT_DISPATCH(FindOutside<int32_t>)(indices, rows);
}

int64_t FindOutside(std::span<const int64_t> indices, int64_t rows) {
  return GBT_DISPATCH(FindOutside<int64_t>)(indices, rows);
}

void Widen(std::span<const int32_t> indices, int64_t* wide) { GBT_DISPATCH(Widen)(indices, wide); }

}  // namespace gbt::simd
#endif
