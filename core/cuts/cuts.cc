#include "core/cuts/cuts.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <numbers>
#include <numeric>
#include <ranges>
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
  std::vector<double> masses(std::from_range, groups | std::views::transform(&ValueGroup::weight));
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

double ShareOf(std::span<const double> masses, int64_t buckets) {
  return DealIntoShares(static_cast<double>(buckets), 0, {masses}).share;
}

// The quick partition where a bound proves it good enough, which is usual, or else a search's.
Edges BalancedPartition(std::span<const double> masses, int64_t buckets, double tolerance) {
  if (std::ranges::all_of(masses, [first = masses[0]](double mass) { return mass == first; })) {
    // These buckets differ by one mass at most, and none are better.
    Edges even(buckets + 1);
    SplitEvenly(masses, 0, std::ssize(masses), simd::SumOf(masses), std::span(even).subspan(1));
    return even;
  }
  const Limits ends{{0, std::ssize(masses)}, {}};
  const double share = ShareOf(masses, buckets);
  const auto top = std::ranges::find_if(masses, [](double mass) { return mass >= kDominant; });
  const bool dominated = top != masses.end();
  if (!dominated && LikelyQuickLoss(masses, share) > 2 * tolerance) {
    return BestPartition(masses, ends, buckets, share, tolerance);
  }

  const auto usable = [&](const Edges& edges) {
    return std::ssize(edges) == buckets + 1 &&
           (!dominated || RestIsEven(masses, top - masses.begin(), edges));
  };
  Edges quick = QuickPartition(masses, share);
  if (usable(quick) &&
      EntropyOf(masses, quick) >= EntropyBound(masses, buckets, share) - tolerance) {
    return quick;
  }
  if (!dominated) return BestPartition(masses, ends, buckets, share, tolerance);

  Edges best = BestPartition(masses, ends, buckets, share, 0);
  const double loss = EntropyOf(masses, best) - EntropyOf(masses, quick) + 2 * simd::kLogError;
  return usable(quick) && !usable(best) && loss <= kPromisedLoss ? quick : best;
}

// The partition with no rules if that happens to obey them, or else a search's.
Edges AllowedPartition(std::span<const double> masses, const Limits& limits, int64_t buckets,
                       double tolerance) {
  Edges edges;
  if (std::ssize(masses) <= buckets) {
    edges.resize(masses.size() + 1);
    std::iota(edges.begin(), edges.end(), 0);
  } else {
    edges = BalancedPartition(masses, buckets, tolerance);
  }
  if (limits.Allows(edges)) return edges;
  // Rules make what the groups hide cost more, so the search leaves more room for that.
  const bool dominated = std::ranges::max(masses) >= kDominant;
  return BestPartition(masses, limits, buckets, ShareOf(masses, buckets),
                       dominated ? 0 : tolerance / 2);
}

// How many groups lie below a key.
int64_t EdgeAt(std::span<const ValueGroup> groups, int64_t key) {
  const auto last_key = [](const ValueGroup& group) { return group.after.below; };
  return std::ranges::upper_bound(groups, key, {}, last_key) - groups.begin();
}

Limits LimitsOf(std::span<const ValueGroup> groups, std::span<const CertainWeight> certain,
                const CutRules& rules) {
  Limits limits{{0, std::ssize(groups)}, {}};
  for (const int64_t key : rules.forced) {
    limits.fixed.insert(limits.fixed.end() - 1, EdgeAt(groups, key));
  }
  limits.fixed.erase(std::ranges::unique(limits.fixed).begin(), limits.fixed.end());
  if (rules.min_weight <= 0) return limits;
  std::vector<CertainWeight> exact;
  if (certain.empty()) {
    for (const ValueGroup& group : groups) exact.push_back({group.weight, 0});
  }
  limits.RequireWeight(certain.empty() ? exact : certain, rules.min_weight);
  return limits;
}

std::vector<int64_t> BoundariesAt(std::span<const ValueGroup> groups, const Edges& edges,
                                  const BalancedCut& cut) {
  std::vector<int64_t> keys(edges.size() - 1);
  for (size_t i = 0; i < keys.size(); ++i) {
    const Interval& interval = groups[edges[i + 1] - 1].after;
    keys[i] = cut.midway && i + 1 < keys.size() ? Midway(interval, cut.domain) : interval.below;
    // Two may share an interval, and keeping clear of a float32 may bring them together.
    if (i > 0) keys[i] = std::max(keys[i], keys[i - 1] + 1);
  }
  return keys;
}

// Puts each forced cut in place of the boundary at its edge. Any more there end empty buckets.
Cut WithForced(const Cut& free, std::span<const ValueGroup> groups, const Edges& edges,
               std::span<const int64_t> forced, Domain domain) {
  Cut cut;
  const auto add = [&](int64_t key, double share) {
    cut.keys.push_back(key);
    cut.shares.push_back(share);
  };
  size_t next = 0;
  for (const int64_t key : forced) {
    const int64_t edge = EdgeAt(groups, key);
    for (; edges[next] < edge && edges[next + 1] < edge; ++next) {
      add(free.keys[next], free.shares[next]);
    }
    add(key, edges[next] < edge ? free.shares[next++] : 0);
  }
  if (next == free.keys.size()) {
    const int64_t last = forced.back();
    const bool has_next =
        last < std::numeric_limits<int64_t>::max() && IsValueKey(last + 1, domain);
    add(has_next ? last + 1 : last, 0);
  }
  for (; next < free.keys.size(); ++next) add(free.keys[next], free.shares[next]);
  return cut;
}

}  // namespace

Cut CutBalanced(std::span<const ValueGroup> groups, const BalancedCut& cut, const CutRules& rules) {
  const std::vector<double> masses = MassesOf(groups);
  const Limits limits = LimitsOf(groups, cut.certain, rules);
  // The forced cuts make one stretch more than their count, and each empty one takes a bucket.
  const int64_t empty = std::ssize(rules.forced) + 2 - std::ssize(limits.fixed);
  const Edges edges = AllowedPartition(masses, limits, cut.buckets - empty, cut.tolerance);
  Cut free{BoundariesAt(groups, edges, cut), BucketMasses(masses, edges)};
  if (rules.forced.empty()) return free;
  return WithForced(free, groups, edges, rules.forced, cut.domain);
}

}  // namespace gbt
