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
int64_t FindOutside(const void* data, int64_t count, int64_t rows) {
  const auto* const indices = static_cast<const Index*>(data);
  const hn::ScalableTag<Index> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  constexpr int64_t kStep = 8 * kLanes;
  const auto last =
      static_cast<Index>(std::min<int64_t>(rows - 1, std::numeric_limits<Index>::max()));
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

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

int64_t FindOutside(IndexList indices, int64_t rows) {
  const auto find =
      indices.wide ? GBT_DISPATCH(FindOutside<int64_t>) : GBT_DISPATCH(FindOutside<int32_t>);
  return find(indices.data, indices.size, rows);
}

}  // namespace gbt::simd
#endif
