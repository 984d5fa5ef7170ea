#include "core/sketch/summary_cuts.h"

#include <algorithm>
#include <limits>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "core/sketch/queries.h"

namespace gbt {
namespace {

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

// Each entry with the gap below it. A tie heavier than `heavy` is parted from its gap, so that it
// can have a bucket to itself. A gap that holds a forced cut is shared by the entries beside it.
std::vector<ValueGroup> GroupsOf(const Summary& summary, double heavy, bool midway,
                                 std::span<const int64_t> forced) {
  using enum Interval::Dropped;
  std::vector<ValueGroup> groups;
  groups.reserve(summary.size());
  double weight = summary.front().weight;
  for (const auto& [lower, upper] : std::views::zip(summary, summary | std::views::drop(1))) {
    const bool has_gap = upper.uncertainty() > 0 && lower.key + 1 < upper.key;
    groups.push_back({weight, {lower.key, upper.key, has_gap ? kAboveCut : kNone}});
    // An entry's rank is taken to be in the middle of its slack.
    double gap = std::max(upper.gap + (upper.slack - lower.slack) / 2, 0.0);
    while (!forced.empty() && forced.front() < lower.key) forced = forced.subspan(1);
    const bool is_forced = !forced.empty() && forced.front() < upper.key;
    if (is_forced && forced.front() > lower.key) {
      const double half = std::clamp((upper.uncertainty() - lower.slack) / 2, 0.0, gap);
      const double below = forced.front() + 1 == upper.key ? gap : half;
      groups.back().weight += below;
      gap -= below;
    }
    const bool is_parted = has_gap && gap > 0 && upper.weight > heavy && !is_forced;
    if (is_parted)
      groups.push_back({gap, {midway ? lower.key : upper.key - 1, upper.key, kBelowCut}});
    weight = is_parted ? upper.weight : upper.weight + gap;
  }
  groups.push_back({weight, {summary.back().key, summary.back().key}});
  return groups;
}

// The same for a summary with no gaps, which small fits spend much of their time on.
std::vector<ValueGroup> GroupsOfExact(const Summary& summary) {
  const auto group = [&](size_t i) {
    const int64_t next = summary[std::min(i + 1, summary.size() - 1)].key;
    return ValueGroup{summary[i].weight, {summary[i].key, next}};
  };
  return {std::from_range,
          std::views::iota(size_t{0}, summary.size()) | std::views::transform(group)};
}

// A boundary in a gap may have all of the gap's uncertainty on either side of it.
std::vector<CertainWeight> CertainWeightsOf(const Summary& summary,
                                            std::span<const ValueGroup> groups) {
  std::vector<CertainWeight> certain;
  auto entry = summary.begin();
  for (const ValueGroup& group : groups) {
    const bool is_gap = group.after.dropped == Interval::Dropped::kBelowCut;
    certain.push_back({is_gap ? 0 : entry->gap + entry->weight, entry->uncertainty()});
    if (!is_gap) ++entry;
  }
  return certain;
}

Cut QuantilesOf(const Summary& summary, double rounding, int64_t count) {
  const RankIndex index(summary, rounding);
  Cut cut{std::vector<int64_t>(count), std::vector<double>(count)};
  double below = 0;
  size_t entry = 0;
  for (int64_t i = 0; i < count; ++i) {
    entry = index.QuantileEntry(static_cast<double>(i) / static_cast<double>(count - 1), entry);
    const double through = std::clamp(index.RankAt(entry) / index.total(), below, 1.0);
    cut.keys[i] = summary[entry].key;
    cut.shares[i] = through - std::exchange(below, through);
  }
  return cut;
}

// `rounding` bounds how far sums have moved the ranks. The keys are of type.cut_domain().
Cut CutSummary(const Summary& summary, double rounding, const HeldType& type, gbt_cut_mode mode,
               int64_t buckets, const CutRules& rules) {
  const Domain domain = type.cut_domain();
  const auto cut = [&](const Summary& entries) -> Cut {
    if (mode == GBT_CUT_QUANTILES) {
      return entries.empty() ? Cut{} : QuantilesOf(entries, rounding, buckets);
    }
    const bool observed = mode == GBT_CUT_BALANCED_OBSERVED;
    BalancedCut balanced{buckets, domain, !observed && type.has_seen_floats()};
    if (std::ranges::all_of(entries, [](const Entry& entry) { return entry.uncertainty() == 0; })) {
      return CutBalanced(GroupsOfExact(entries), balanced, rules);
    }
    // A boundary just below a tie may be a value that was never observed.
    const double heavy =
        observed ? std::numeric_limits<double>::infinity() : WorstUncertainty(entries);
    const std::vector groups = GroupsOf(entries, heavy, balanced.midway, rules.forced);
    const std::vector certain =
        rules.min_weight > 0 ? CertainWeightsOf(entries, groups) : std::vector<CertainWeight>();
    balanced.tolerance = kToleranceWithGaps;
    balanced.certain = certain;
    return CutBalanced(groups, balanced, rules);
  };
  return domain == type.domain() ? cut(summary) : cut(AsFloat32(summary, type.domain()));
}

}  // namespace

FeatureBuckets BucketsOf(const Stream& stream, const HeldType& type, gbt_cut_mode mode,
                         int64_t buckets, const CutRules& rules) {
  const Summary& summary = stream.summary();
  std::optional<KeyRange> range;
  if (!summary.empty()) range = {summary.front().key, summary.back().key};
  return BucketsOf(CutSummary(summary, stream.RoundingError(), type, mode, buckets, rules), type,
                   range);
}

}  // namespace gbt
