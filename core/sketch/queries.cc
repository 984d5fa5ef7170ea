#include "core/sketch/queries.h"

#include <algorithm>

namespace gbt {

RankIndex::RankIndex(const Summary& summary, double rounding)
    : summary_(summary),
      rounding_(rounding),
      cumulative_(summary.size()),
      midpoints_(summary.size()) {
  double sum = 0;
  double midpoint = 0;
  for (size_t i = 0; i < summary.size(); ++i) {
    cumulative_[i] = sum += summary[i].gap + summary[i].weight;
    const double next = i + 1 < summary.size() ? summary[i + 1].uncertainty() : 0;
    // They rise by themselves, but for rounding.
    midpoints_[i] = midpoint = std::max(midpoint, sum + next / 2);
  }
}

// Whether the entry with a given midpoint lies before the quantile.
auto RankIndex::IsBefore(double fraction) const {
  // 29 / 100 rounds to the same double as 0.29 does, so dividing sees the tie that multiplying
  // would miss. Where sums have rounded, a rank within half of their bound counts as a tie too.
  constexpr double kMostTolerance = 1e-9;
  const double total = cumulative_.back();
  const double tied = fraction * (1 + std::min(rounding_ / total / 2, kMostTolerance));
  return [=](double rank) { return fraction >= 1 || (fraction > 0 && rank / total <= tied); };
}

int64_t RankIndex::Quantile(double fraction) const {
  const auto above =
      std::partition_point(midpoints_.begin(), midpoints_.end() - 1, IsBefore(fraction));
  return summary_[above - midpoints_.begin()].key;
}

size_t RankIndex::QuantileEntry(double fraction, size_t from) const {
  const auto is_before = IsBefore(fraction);
  while (from + 1 < midpoints_.size() && is_before(midpoints_[from])) ++from;
  return from;
}

double RankIndex::Rank(int64_t key, const Comparison& comparison) const {
  const auto above = std::ranges::partition_point(
      summary_, [&](const Entry& entry) { return comparison(entry.key) <= key; });
  if (above == summary_.begin()) return 0;
  const auto i = static_cast<size_t>(above - summary_.begin() - 1);
  // At an entry itself the rank is known more closely, unless rounding ties others to it.
  const bool at_entry = !comparison.rounds_held() && !(comparison(summary_[i].key) < key);
  return at_entry ? RankAt(i) : midpoints_[i];
}

}  // namespace gbt
