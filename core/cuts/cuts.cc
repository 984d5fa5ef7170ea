#include "core/cuts/cuts.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <numbers>
#include <numeric>
#include <utility>

#include "core/cuts/fair_share.h"
#include "core/cuts/midway.h"
#include "core/cuts/partition.h"
#include "core/simd/entropy.h"
#include "core/simd/sums.h"

namespace gbt {
namespace {

constexpr double kPromisedLoss = 0.01;  // In bits of entropy.

// Entropy hardly notices the rest of a column in which one mass is this large.
constexpr double kDominant = 0.9;

// Each group's share of the weight, kept away from zero so that it has a logarithm.
std::vector<double> MassesOf(std::span<const ValueGroup> groups) {
  std::vector<double> masses(groups.size());
  std::ranges::transform(groups, masses.begin(), &ValueGroup::weight);
  const double total = simd::SumOf(masses);
  for (double& mass : masses) mass = std::max(mass / total, kLeastMass);
  return masses;
}

// Writes the ends of `buckets` buckets over masses [next, end), which sum to `total`, each as near
// as can be to a multiple of an even share.
void SplitEvenly(std::span<const double> masses, int64_t next, int64_t end, double total,
                 std::span<int64_t> ends) {
  const int64_t buckets = std::ssize(ends);
  double taken = 0;
  for (int64_t bucket = 1; bucket <= buckets; ++bucket) {
    const double target = total * static_cast<double>(bucket) / static_cast<double>(buckets);
    taken += masses[next++];
    while (end - next > buckets - bucket && taken + masses[next] / 2 < target)
      taken += masses[next++];
    ends[bucket - 1] = bucket < buckets ? next : end;
  }
}

// Gives each mass above `share` a bucket of its own, and cuts the stretches between them evenly. A
// stretch too light for a bucket joins a neighbour. Rounding may leave the count of buckets wrong.
Edges QuickPartition(std::span<const double> masses, double share) {
  Edges edges = {0};
  double owed = 0;  // Buckets that the stretches so far have earned and not been given.
  for (int64_t next = 0; next < std::ssize(masses);) {
    const auto heavy =
        std::ranges::find_if(masses.subspan(next), [=](double mass) { return mass > share; });
    const int64_t end = heavy - masses.begin();
    const double stretch = simd::SumOf(masses.subspan(next, end - next));
    owed += stretch / share;
    const int64_t buckets = std::clamp<int64_t>(std::llround(owed), 0, end - next);
    owed -= static_cast<double>(buckets);
    edges.resize(edges.size() + buckets);
    SplitEvenly(masses, next, end, stretch, std::span(edges).last(buckets));
    next = end + 1;
    if (heavy != masses.end()) edges.push_back(next);
  }
  edges.back() = std::ssize(masses);
  return edges;
}

std::vector<double> BucketMasses(std::span<const double> masses, const Edges& edges) {
  std::vector<double> buckets(edges.size() - 1);
  for (size_t i = 0; i < buckets.size(); ++i) {
    buckets[i] = std::accumulate(masses.begin() + edges[i], masses.begin() + edges[i + 1], 0.0);
  }
  return buckets;
}

double EntropyOf(std::span<const double> masses, const Edges& edges) {
  return -simd::TotalEntropyCost(BucketMasses(masses, edges));
}

// Whether no bucket but that of the mass `top` exceeds 1.5 even shares of the other masses.
bool RestIsEven(std::span<const double> masses, int64_t top, const Edges& edges) {
  const double rest = simd::SumOf(masses.first(top)) + simd::SumOf(masses.subspan(top + 1));
  for (size_t i = 1; i < edges.size(); ++i) {
    if (edges[i - 1] <= top && top < edges[i]) continue;
    const double bucket =
        std::accumulate(masses.begin() + edges[i - 1], masses.begin() + edges[i], 0.0);
    if (bucket * static_cast<double>(edges.size() - 2) > 1.5 * rest) return false;
  }
  return true;
}

// No partition beats one that could split the light masses freely.
double EntropyBound(std::span<const double> masses, int64_t buckets, double share) {
  std::vector<double> ideal;
  ideal.reserve(buckets);
  std::ranges::copy_if(masses, std::back_inserter(ideal),
                       [=](double mass) { return mass > share; });
  const auto light_buckets = static_cast<double>(buckets - std::ssize(ideal));
  return -simd::TotalEntropyCost(ideal) - light_buckets * simd::EntropyCost(share);
}

// About how far below that the quick partition falls. An edge that lands in a mass m moves by up to
// m / 2, and a bucket that is off by x loses x^2 / (2 ln 2 * share).
double LikelyQuickLoss(std::span<const double> masses, double share) {
  std::vector<double> cubes(masses.size());
  std::ranges::transform(masses, cubes.begin(), [per_share = 1 / share](double mass) {
    const double share = std::min(mass * per_share, 1.0);
    return share * share * share;
  });
  return simd::SumOf(cubes) * share / (12 * std::numbers::ln2);
}

// The quick partition where a bound proves it good enough, which is usual, or else a search's.
Edges BalancedPartition(std::span<const double> masses, int64_t buckets, double tolerance) {
  const double share = DealIntoShares(static_cast<double>(buckets), 0, {masses}).share;
  const bool all_equal = std::ranges::adjacent_find(masses, std::not_equal_to()) == masses.end();
  const auto top = std::ranges::find_if(masses, [](double mass) { return mass >= kDominant; });
  const bool dominated = top != masses.end();
  if (!all_equal && !dominated && LikelyQuickLoss(masses, share) > 2 * tolerance) {
    return BestPartition(masses, buckets, share, tolerance);
  }

  const auto usable = [&](const Edges& edges) {
    return std::ssize(edges) == buckets + 1 &&
           (!dominated || RestIsEven(masses, top - masses.begin(), edges));
  };
  Edges quick = QuickPartition(masses, share);
  // With equal masses its buckets differ by one mass at most, and none is better.
  if (usable(quick) &&
      (all_equal || EntropyOf(masses, quick) >= EntropyBound(masses, buckets, share) - tolerance)) {
    return quick;
  }
  if (!dominated) return BestPartition(masses, buckets, share, tolerance);

  Edges best = BestPartition(masses, buckets, share, 0);
  const double loss = EntropyOf(masses, best) - EntropyOf(masses, quick) + 2 * simd::kLogError;
  return usable(quick) && !usable(best) && loss <= kPromisedLoss ? quick : best;
}

}  // namespace

Cut CutBalanced(std::span<const ValueGroup> groups, const BalancedCut& cut,
                const CutRules& /*rules*/) {
  const std::vector<double> masses = MassesOf(groups);
  Edges edges;
  if (std::ssize(groups) <= cut.buckets) {
    edges.resize(groups.size() + 1);
    std::iota(edges.begin(), edges.end(), 0);
  } else {
    edges = BalancedPartition(masses, cut.buckets, cut.tolerance);
  }
  std::vector<int64_t> boundaries;
  boundaries.reserve(edges.size() - 1);
  for (const int64_t end : std::span(edges).subspan(1)) {
    const Interval& interval = groups[end - 1].after;
    const bool is_midway = cut.midway && end < std::ssize(groups);
    const int64_t key = is_midway ? Midway(interval, cut.domain) : interval.below;
    // Two may share an interval, and keeping clear of a float32 may bring them together.
    boundaries.push_back(boundaries.empty() ? key : std::max(key, boundaries.back() + 1));
  }
  return {std::move(boundaries), BucketMasses(masses, edges)};
}

}  // namespace gbt
