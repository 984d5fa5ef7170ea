#include "core/sketch/summary_cuts.h"

#include <algorithm>
#include <numbers>
#include <vector>

#include "core/cuts/cuts.h"
#include "core/cuts/midway.h"
#include "core/sketch/queries.h"

namespace gbt {
namespace {

// The values that a summary has dropped between two entries are taken to lie at least this part of
// the way from each. A boundary then lies half as far from an entry, which clears any noise and
// takes in little of the gap. It is irrational, so that it falls on no grid that the data lies on.
constexpr double kGapMargin = std::numbers::sqrt2 / 32;

// In bits. A summary with gaps hides more than an exact one, so its cut may lose less.
constexpr double kToleranceWithGaps = 0.003;

// Joins the entries that are the same float32, and gives them its key.
Summary AsFloat32(const Summary& summary, Domain domain) {
  Summary rounded;
  for (Entry entry : summary) {
    entry.key = PlaceIn(Domain::kFloat32, domain, entry.key).key;
    if (rounded.empty() || rounded.back().key != entry.key) {
      rounded.push_back(entry);
    } else {
      rounded.back().weight += entry.gap + entry.weight;
      rounded.back().slack = entry.slack;
    }
  }
  return rounded;
}

// Where the values between two keys are taken to lie. There is at least one key between them.
ValueGroup GapBetween(int64_t below, int64_t above, double weight, Domain domain) {
  // A few keys, where the margin would round to nothing, unless that is much of the gap.
  const auto steps =
      static_cast<int64_t>(std::min<uint64_t>(4, (static_cast<uint64_t>(above) - below) / 8));
  const int64_t least = std::max(PartWay(below, above, kGapMargin, domain), below + steps);
  const int64_t greatest = std::min(PartWay(below, above, 1 - kGapMargin, domain), above - steps);
  const int64_t inner_least = std::clamp(least, below + 1, above - 1);
  return {inner_least, std::clamp(greatest, inner_least, above - 1), weight};
}

// Each entry with the gap below it. Where a boundary may be a value that was not observed, a heavy
// tie is parted from its gap, so that it can have a bucket to itself.
std::vector<ValueGroup> GroupsOf(const Summary& summary, Domain domain, bool midway,
                                 bool observed) {
  const double worst = WorstUncertainty(summary);
  std::vector<ValueGroup> groups;
  groups.reserve(summary.size());
  for (const Entry* previous = nullptr; const Entry& entry : summary) {
    ValueGroup group{entry.key, entry.key, entry.weight};
    if (previous != nullptr) {
      // An entry's rank is taken to be in the middle of its slack.
      const double weight = std::max(entry.gap + (entry.slack - previous->slack) / 2, 0.0);
      const bool has_gap = entry.uncertainty() > 0 && previous->key + 1 < entry.key;
      ValueGroup gap{entry.key, entry.key - 1, weight};
      if (has_gap && midway) gap = GapBetween(previous->key, entry.key, weight, domain);
      if (has_gap && !observed && weight > 0 && entry.weight > worst) {
        groups.push_back(gap);
      } else {
        group = {gap.least, entry.key, entry.weight + weight};
      }
    }
    groups.push_back(group);
    previous = &entry;
  }
  return groups;
}

std::vector<int64_t> QuantilesOf(const Summary& summary, double rounding, int64_t count) {
  const RankIndex index(summary, rounding);
  std::vector<int64_t> keys(count);
  for (int64_t i = 0; i < count; ++i) {
    keys[i] = index.Quantile(static_cast<double>(i) / static_cast<double>(count - 1));
  }
  return keys;
}

}  // namespace

Boundaries CutSummary(const Summary& summary, double rounding, const HeldType& type,
                      gbt_cut_mode mode, int64_t buckets) {
  const Domain domain = type.cut_domain();
  const auto cut = [&](const Summary& entries) -> std::vector<int64_t> {
    if (entries.empty()) return {};
    if (mode == GBT_CUT_QUANTILES) return QuantilesOf(entries, rounding, buckets);
    const bool observed = mode == GBT_CUT_BALANCED_OBSERVED;
    BalancedCut balanced{buckets, domain, !observed && type.has_seen_floats()};
    if (WorstUncertainty(entries) > 0) balanced.tolerance = kToleranceWithGaps;
    return CutBalanced(GroupsOf(entries, domain, balanced.midway, observed), balanced);
  };
  return {domain, domain == type.domain() ? cut(summary) : cut(AsFloat32(summary, type.domain())),
          type.rounding()};
}

}  // namespace gbt
