#include "core/cuts/limits.h"

#include <algorithm>
#include <ranges>

namespace gbt {

void Limits::RequireWeight(std::span<const CertainWeight> weights, double least) {
  first_end.resize(weights.size());
  // A window's weight is summed outwards from a pivot inside it. Nothing is subtracted as the
  // window slides, so a heavy weight that has left it leaves no rounding behind.
  std::vector<double> to_pivot(weights.size());
  for (const auto [first, last] : std::views::zip(fixed, fixed | std::views::drop(1))) {
    int64_t pivot = first;
    int64_t end = first;
    double from_pivot = 0;
    for (int64_t start = first; start < last; ++start) {
      if (start == pivot) {
        pivot = end = std::max(end, start + 1);
        from_pivot = 0;
        double sum = 0;
        for (int64_t i = pivot; i-- > start;) to_pivot[i] = sum += weights[i].weight;
      }
      const double needed = least * (1 - kForgivenShortfall) + weights[start].doubt;
      const auto is_light = [&] { return to_pivot[start] + from_pivot < needed; };
      while (end < last && is_light()) from_pivot += weights[end++].weight;
      const bool has_none = start > first && (is_light() || first_end[start - 1] > last);
      first_end[start] = has_none ? last + 1 : end;
    }
  }
}

bool Limits::Allows(const Edges& edges) const {
  const auto is_light = [&](int64_t start, int64_t end) { return end < first_end[start]; };
  return (fixed.size() == 2 || std::ranges::includes(edges, fixed)) &&
         (first_end.empty() || std::ranges::adjacent_find(edges, is_light) == edges.end());
}

}  // namespace gbt
