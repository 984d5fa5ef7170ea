#include "core/simd/dispatch.h"

#include "core/simd/entropy.h"

#include <array>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/entropy.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, kMassPadding>;
using Vector = hn::Vec<Doubles>;
constexpr int64_t kLanes = hn::MaxLanes(Doubles());

// Splits a mass into 2^exponent * (1 + u), and takes a quartic for log2(1 + u). It is exact at both
// ends, and its slope at 0 is twice that at 1, so the pieces join with no step and no corner.
HWY_INLINE Vector CostOf(Vector mass) {
  constexpr double kA = 0.4385;
  constexpr double kB = -0.237;
  constexpr double kC = (1 - 3 * kA) / 2 - kB;
  const Doubles d;
  const hn::RebindToUnsigned<Doubles> du;
  const auto all = [&](double value) HWY_ATTR { return hn::Set(d, value); };
  const auto bits = hn::BitCast(du, mass);
  const Vector fraction = hn::BitCast(d, bits & hn::Set(du, hwy::MantissaMask<double>()));
  const Vector u = (fraction | all(1)) - all(1);
  // As the low bits of 2^52, a whole number needs no conversion.
  const Vector exponent =
      (hn::BitCast(d, hn::ShiftRight<52>(bits)) | all(0x1p52)) - all(0x1p52 + 1023);
  const Vector square = u * u;
  return mass * ((exponent + u) + (u - square) * ((all(kA) + all(kB) * u) + all(kC) * square));
}

double TotalEntropyCost(std::span<const double> masses) {
  const Doubles d;
  // Mass i goes to sum i % kMassPadding, however many vectors those take.
  HWY_ALIGN std::array<double, kMassPadding> sums{};
  for (size_t i = 0; i < masses.size(); i += kLanes) {
    const Vector cost = CostOf(hn::LoadN(d, &masses[i], masses.size() - i));
    double* sum = &sums[i % kMassPadding];
    hn::Store(hn::Load(d, sum) + cost, d, sum);
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

// Solves one vector of ends, from `first`, by trying every start from `oldest` on.
HWY_INLINE void CutUpTo(const double* below, int64_t oldest, int64_t first, double price,
                        double* cheapest, int64_t* start_of) {
  const Doubles d;
  const hn::RebindToSigned<Doubles> di;
  const Vector through = hn::LoadU(d, below + first);
  const auto cost_from = [&](int64_t start) HWY_ATTR {
    return CostOf(through - hn::Set(d, below[start])) + hn::Set(d, price);
  };
  Vector best = hn::Inf(d);
  auto best_start = hn::Zero(di);
  const auto offer = [&](int64_t start, Vector cost) HWY_ATTR {
    const auto better = hn::RebindMask(di, hn::Lt(cost, best));
    best_start = hn::IfThenElse(better, hn::Set(di, start), best_start);
    best = hn::Min(best, cost);
  };
  // These come first because they wait for nothing, not even for the length of the next loop.
  std::array<Vector, kLanes> inner;
  for (int64_t lane = 0; lane < kLanes - 1; ++lane) {
    inner[lane] = hn::IfThenElse(hn::FirstN(d, lane + 1), hn::Inf(d), cost_from(first + lane));
  }
  for (int64_t start = oldest; start < first; ++start) {
    offer(start, hn::Set(d, cheapest[start]) + cost_from(start));
  }
  // Each lane is final once those before it have been offered as starts.
  for (int64_t lane = 0; lane < kLanes - 1; ++lane) {
    const auto index = hn::IndicesFromVec(d, hn::Set(di, lane));
    offer(first + lane, hn::TableLookupLanes(best, index) + inner[lane]);
  }
  hn::StoreU(best, d, cheapest + first);
  hn::StoreU(best_start, di, start_of + first);
}

bool CutIntoShortBuckets(const double* below, int64_t size, double price, double* cheapest,
                         int64_t* start_of) {
  // Past this mean length, a search that skips starts is faster than vectors that try them all.
  constexpr int64_t kLongBucket = 256;
  int64_t budget = kLongBucket * size / kMassPadding;
  cheapest[0] = 0;
  start_of[0] = 0;
  // The groups are the same on every target, so that ties and rounding fall alike.
  for (int64_t group = 1; group <= size; group += kMassPadding) {
    // A later end never has an earlier best start.
    const int64_t oldest = start_of[group - 1];
    budget -= group - oldest;
    if (budget < 0) return false;
    for (int64_t first = group; first < group + kMassPadding; first += kLanes) {
      CutUpTo(below, oldest, first, price, cheapest, start_of);
    }
  }
  return true;
}

[[maybe_unused]] double EntropyCost(double mass) {
  return hn::GetLane(CostOf(hn::Set(Doubles(), mass)));
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

double EntropyCost(double mass) { return HWY_STATIC_DISPATCH(EntropyCost)(mass); }

double TotalEntropyCost(std::span<const double> masses) {
  return GBT_DISPATCH(TotalEntropyCost)(masses);
}

bool CutIntoShortBuckets(const double* below, int64_t size, double price, double* cheapest,
                         int64_t* start_of) {
  return GBT_DISPATCH(CutIntoShortBuckets)(below, size, price, cheapest, start_of);
}

}  // namespace gbt::simd
#endif
