#include "core/cuts/cuts.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <numbers>
#include <numeric>

#include "core/base/error.h"
#include "core/sketch/budget.h"
#include "core/cuts/partition.h"
#include "core/sketch/queries.h"
#include "core/cuts/water_level.h"
#include "core/simd/entropy.h"
#include "core/simd/sums.h"

namespace gbt {
namespace {

// In bits of entropy. A cut aims at half of the promise, which leaves the other half for the
// logarithm's error, and for what the summary does not know.
constexpr double kPromisedLoss = 0.01;
constexpr double kLoss = kPromisedLoss / 2;

// Entropy hardly notices the rest of a column in which one mass is this large.
constexpr double kDominant = 0.9;

// The share of the weight that each entry is thought to add to the rank of the one before.
std::vector<double> MassesOf(const Summary& summary) {
  std::vector<double> masses(summary.size());
  double previous_slack = 0;
  for (size_t i = 0; i < summary.size(); ++i) {
    const Entry& entry = summary[i];
    const double gap = std::max(entry.gap + (entry.slack - previous_slack) / 2, 0.0);
    masses[i] = entry.weight + gap;
    previous_slack = entry.slack;
  }
  const double total = simd::SumOf(masses);
  for (double& mass : masses) mass = std::max(mass / total, 1e-290);
  return masses;
}

// Writes the ends of `runs` runs over masses [next, end), which sum to `total`, each as near as can
// be to a multiple of an even share.
void SplitEvenly(std::span<const double> masses, int64_t next, int64_t end, double total,
                 std::span<int64_t> ends) {
  const int64_t runs = std::ssize(ends);
  double taken = 0;
  for (int64_t run = 1; run <= runs; ++run) {
    const double target = total * static_cast<double>(run) / static_cast<double>(runs);
    taken += masses[next++];
    while (end - next > runs - run && taken + masses[next] / 2 < target) taken += masses[next++];
    ends[run - 1] = run < runs ? next : end;
  }
}

// Gives each mass above the level a run of its own, and cuts the stretches between them evenly. A
// stretch too light for a run joins a neighbour. Rounding may leave the count of runs wrong.
Edges QuickPartition(std::span<const double> masses, double level) {
  Edges edges = {0};
  double owed = 0;  // Runs that the stretches so far have earned and not been given.
  for (int64_t next = 0; next < std::ssize(masses);) {
    const auto heavy =
        std::ranges::find_if(masses.subspan(next), [=](double mass) { return mass > level; });
    const int64_t end = heavy - masses.begin();
    const double stretch = simd::SumOf(masses.subspan(next, end - next));
    owed += stretch / level;
    const int64_t runs = std::clamp<int64_t>(std::llround(owed), 0, end - next);
    owed -= static_cast<double>(runs);
    edges.resize(edges.size() + runs);
    SplitEvenly(masses, next, end, stretch, std::span(edges).last(runs));
    next = end + 1;
    if (heavy != masses.end()) edges.push_back(next);
  }
  edges.back() = std::ssize(masses);
  return edges;
}

double EntropyOf(std::span<const double> masses, const Edges& edges) {
  std::vector<double> runs(edges.size() - 1);
  for (size_t i = 0; i < runs.size(); ++i) {
    runs[i] = std::accumulate(masses.begin() + edges[i], masses.begin() + edges[i + 1], 0.0);
  }
  return -simd::TotalEntropyCost(runs);
}

// Whether no run but that of the mass `top` exceeds 1.5 even shares of the other masses.
bool RestIsEven(std::span<const double> masses, int64_t top, const Edges& edges) {
  const double rest = simd::SumOf(masses.first(top)) + simd::SumOf(masses.subspan(top + 1));
  for (size_t i = 1; i < edges.size(); ++i) {
    if (edges[i - 1] <= top && top < edges[i]) continue;
    const double run =
        std::accumulate(masses.begin() + edges[i - 1], masses.begin() + edges[i], 0.0);
    if (run * static_cast<double>(edges.size() - 2) > 1.5 * rest) return false;
  }
  return true;
}

// No partition beats one that could split the light masses freely.
double EntropyBound(std::span<const double> masses, int64_t runs, double level) {
  std::vector<double> ideal;
  ideal.reserve(runs);
  std::ranges::copy_if(masses, std::back_inserter(ideal),
                       [=](double mass) { return mass > level; });
  const auto light_runs = static_cast<double>(runs - std::ssize(ideal));
  return -simd::TotalEntropyCost(ideal) - light_runs * simd::EntropyCost(level);
}

// About how far below that the quick partition falls. An edge that lands in a mass m moves by up to
// m / 2, and a run that is off by x loses x^2 / (2 ln 2 * level).
double LikelyQuickLoss(std::span<const double> masses, double level) {
  std::vector<double> cubes(masses.size());
  std::ranges::transform(masses, cubes.begin(), [per_level = 1 / level](double mass) {
    const double share = std::min(mass * per_level, 1.0);
    return share * share * share;
  });
  return simd::SumOf(cubes) * level / (12 * std::numbers::ln2);
}

// The quick partition where a bound proves it good enough, which is usual, or else a search's.
Edges BalancedPartition(std::span<const double> masses, int64_t runs) {
  const double level = FillShares(static_cast<double>(runs), 0, {masses}).level;
  const bool all_equal = std::ranges::adjacent_find(masses, std::not_equal_to()) == masses.end();
  const auto top = std::ranges::find_if(masses, [](double mass) { return mass >= kDominant; });
  const bool dominated = top != masses.end();
  if (!all_equal && !dominated && LikelyQuickLoss(masses, level) > 2 * kLoss) {
    return BestPartition(masses, runs, level, kLoss);
  }

  const auto usable = [&](const Edges& edges) {
    return std::ssize(edges) == runs + 1 &&
           (!dominated || RestIsEven(masses, top - masses.begin(), edges));
  };
  Edges quick = QuickPartition(masses, level);
  // With equal masses its runs differ by one mass at most, and none is better.
  if (usable(quick) &&
      (all_equal || EntropyOf(masses, quick) >= EntropyBound(masses, runs, level) - kLoss)) {
    return quick;
  }
  if (!dominated) return BestPartition(masses, runs, level, kLoss);

  Edges best = BestPartition(masses, runs, level, 0);
  const double loss = EntropyOf(masses, best) - EntropyOf(masses, quick) + 2 * simd::kLogError;
  return usable(quick) && !usable(best) && loss <= kPromisedLoss ? quick : best;
}

}  // namespace

void CutRequest::Check() const {
  if (mode != GBT_CUT_BALANCED && mode != GBT_CUT_QUANTILES) {
    Fail(GBT_INVALID_ARGUMENT, "options.mode is the unknown mode ", mode);
  }
  const int64_t least = mode == GBT_CUT_QUANTILES ? 2 : 1;
  if (per_feature.empty()) return CheckBucketCount(buckets, least, "num_buckets");
  if (buckets != 0) {
    Fail(GBT_INVALID_ARGUMENT, "num_buckets is ", buckets,
         ", but must be 0 beside num_buckets_per_feature");
  }
  for (size_t feature = 0; feature < per_feature.size(); ++feature) {
    CheckBucketCount(per_feature[feature], least, Text("num_buckets of feature ", feature).c_str());
  }
}

std::vector<int64_t> CutKeys(const Summary& summary, gbt_cut_mode mode, int64_t buckets) {
  std::vector<int64_t> keys;
  if (summary.empty()) return keys;
  if (mode == GBT_CUT_QUANTILES) {
    const RankIndex index(summary);
    for (int64_t i = 0; i < buckets; ++i) {
      keys.push_back(index.Quantile(static_cast<double>(i), static_cast<double>(buckets - 1)));
    }
  } else if (std::ssize(summary) <= buckets) {
    for (const Entry& entry : summary) keys.push_back(entry.key);
  } else {
    const Edges edges = BalancedPartition(MassesOf(summary), buckets);
    for (const int64_t end : std::span(edges).subspan(1)) keys.push_back(summary[end - 1].key);
  }
  return keys;
}

}  // namespace gbt
