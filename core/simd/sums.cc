#include "core/simd/dispatch.h"

#include "core/simd/sums.h"

#include <algorithm>
#include <array>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/sums.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

WeightSplit SplitWeights(std::span<const double> weights, double level) {
  // Weight i goes to sum i % kSums, however many vectors those take.
  constexpr size_t kSums = 16;
  const hn::ScalableTag<double> d;
  constexpr size_t kLanes = hn::MaxLanes(d);
  std::array<hn::Vec<decltype(d)>, kSums / kLanes> sums;
  sums.fill(hn::Zero(d));
  auto maxima = sums;
  const hn::ScalableTag<int64_t> di;
  auto heavy_count = hn::Zero(di);
  const auto take = [&](const double* group) HWY_ATTR {
#pragma GCC unroll 16
    for (size_t v = 0; v < sums.size(); ++v) {
      const auto loaded = hn::LoadU(d, group + v * kLanes);
      const auto heavy = hn::Gt(loaded, hn::Set(d, level));
      const auto light = hn::IfThenZeroElse(heavy, loaded);
      sums[v] = hn::Add(sums[v], light);
      maxima[v] = hn::Max(maxima[v], light);
      heavy_count = hn::Sub(heavy_count, hn::VecFromMask(di, hn::RebindMask(di, heavy)));
    }
  };
  for (; weights.size() >= kSums; weights = weights.subspan(kSums)) take(weights.data());
  std::array<double, kSums> group{};
  std::ranges::copy(weights, group.begin());
  take(group.data());
  for (size_t v = 0; v < sums.size(); ++v) {
    hn::StoreU(sums[v], d, &group[v * kLanes]);
    maxima[0] = hn::Max(maxima[0], maxima[v]);
  }
  return {std::accumulate(group.begin(), group.end(), 0.0), hn::ReduceMax(d, maxima[0]),
          hn::ReduceSum(di, heavy_count)};
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

WeightSplit SplitWeights(std::span<const double> weights, double level) {
  return GBT_DISPATCH(SplitWeights)(weights, level);
}

}  // namespace gbt::simd
#endif
