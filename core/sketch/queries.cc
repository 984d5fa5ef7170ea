#include "core/sketch/queries.h"

#include <algorithm>

namespace gbt {

RankIndex::RankIndex(const Summary& summary)
    : summary_(summary), cumulative_(summary.size()), midpoints_(summary.size()) {
  double sum = 0;
  double midpoint = 0;
  for (size_t i = 0; i < summary.size(); ++i) {
    cumulative_[i] = sum += summary[i].gap + summary[i].weight;
    const double next = i + 1 < summary.size() ? summary[i + 1].uncertainty() : 0;
    // They rise by themselves, but for rounding.
    midpoints_[i] = midpoint = std::max(midpoint, sum + next / 2);
  }
}

int64_t RankIndex::Quantile(double numerator, double denominator) const {
  if (numerator >= denominator) return summary_.back().key;
  // Multiplying across keeps whole numbers exact, where dividing would round a tie the wrong way.
  // Scaling by a power of two is exact too, and keeps the products finite.
  const double scale = cumulative_.back() > 0x1p900 ? 0x1p-64 : 1;
  const double target = cumulative_.back() * scale * numerator;
  const auto above =
      std::partition_point(midpoints_.begin(), midpoints_.end() - 1,
                           [&](double rank) { return rank * scale * denominator <= target; });
  return summary_[above - midpoints_.begin()].key;
}

double RankIndex::Rank(int64_t key, const Comparison& comparison) const {
  const auto above = std::ranges::partition_point(
      summary_, [&](const Entry& entry) { return comparison(entry.key) <= key; });
  if (above == summary_.begin()) return 0;
  const auto i = static_cast<size_t>(above - summary_.begin() - 1);
  // At an entry itself the rank is known more closely, unless rounding ties others to it.
  const bool at_entry = !comparison.rounds() && !(comparison(summary_[i].key) < key);
  return at_entry ? cumulative_[i] + summary_[i].slack / 2 : midpoints_[i];
}

}  // namespace gbt
