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
  HWY_ALIGN std::array<double, kSums> sums{};
  auto light_max = hn::Zero(d);
  size_t heavy_count = 0;
  const auto take = [&](const double* group) HWY_ATTR {
    for (size_t lane = 0; lane < kSums; lane += kLanes) {
      const auto loaded = hn::LoadU(d, group + lane);
      const auto heavy = hn::Gt(loaded, hn::Set(d, level));
      const auto light = hn::IfThenZeroElse(heavy, loaded);
      hn::Store(hn::Add(hn::Load(d, &sums[lane]), light), d, &sums[lane]);
      light_max = hn::Max(light_max, light);
      heavy_count += hn::CountTrue(d, heavy);
    }
  };
  for (; weights.size() >= kSums; weights = weights.subspan(kSums)) take(weights.data());
  std::array<double, kSums> tail{};
  std::ranges::copy(weights, tail.begin());
  take(tail.data());
  return {std::accumulate(sums.begin(), sums.end(), 0.0), hn::ReduceMax(d, light_max),
          static_cast<int64_t>(heavy_count)};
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
