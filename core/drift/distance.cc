#include "core/drift/distance.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "core/table/input_column.h"

namespace gbt {
namespace {

// Bounds the rounding of a few operations on shares.
constexpr double kShareRounding = 0x1p-50;

// Where a value lies among the keys of some domain, as a Place says. These order as the values do,
// if those of one of the two sketches all lie on keys.
using Position = std::pair<int64_t, int>;

// The position of each entry of a sketch.
template <class Locate>
std::vector<Position> PositionsOf(const Sketched& sketch, const Locate& locate) {
  std::vector<Position> positions(sketch.stream().summary().size());
  for (size_t i = 0; i < positions.size(); ++i)
    positions[i] =
        locate(Number{sketch.stream().domain(), sketch.stream().summary()[i].key}, sketch.unit());
  return positions;
}

// Walks both summaries, with their values ordered by locate(value, unit).
template <class Locate>
Estimate LargestGap(const Sketched& a, const Sketched& b, const Locate& locate) {
  const std::vector<Position> in_a = PositionsOf(a, locate);
  const std::vector<Position> in_b = PositionsOf(b, locate);
  const RankIndex ranks_a(a.stream().summary(), 0);
  const RankIndex ranks_b(b.stream().summary(), 0);
  double best = 0;
  double least = 0;
  double most = 0;
  for (size_t i = 0, j = 0; i < in_a.size() || j < in_b.size();) {
    const Position next = j == in_b.size()   ? in_a[i]
                          : i == in_a.size() ? in_b[j]
                                             : std::min(in_a[i], in_b[j]);
    while (i < in_a.size() && in_a[i] == next) ++i;
    while (j < in_b.size() && in_b[j] == next) ++j;
    const Estimate f = ranks_a.RankPast(i);
    const Estimate g = ranks_b.RankPast(j);
    const double gap = std::abs(f.value / ranks_a.total() - g.value / ranks_b.total());
    const double error = f.error / ranks_a.total() + g.error / ranks_b.total();
    best = std::max(best, gap);
    least = std::max(least, gap - error);
    most = std::max(most, gap + error);
  }
  // Rounding moves a rank and the total that divides it.
  const double rounding = 2 * (a.stream().RoundingError() / ranks_a.total() +
                               b.stream().RoundingError() / ranks_b.total());
  return {std::min(best, 1.0),
          std::max(std::min(most, 1.0) - best, best - least) + rounding + kShareRounding};
}

// A sketch's categories as shares of its weight.
struct Shares {
  explicit Shares(const Sketched& sketch)
      : texts(sketch.counts().texts()), certain(sketch.counts().Weights()) {
    const double total = sketch.stats().total_weight;
    for (double& share : certain) share /= total;
    uncounted = sketch.counts().UncountedWeight() / total;
    most_missed = sketch.counts().most_missed() / total;
    rounding =
        sketch.category_rounding() + kShareRounding * static_cast<double>(certain.size() + 1);
  }

  double Of(std::string_view text) const {
    const int32_t found = texts.Find(text);
    return found >= 0 ? certain[found] : 0;
  }

  // The share that its categories certainly have over those of `other`.
  double CertainExcessOver(const Shares& other) const {
    double excess = 0;
    for (int32_t i = 0; i < texts.size(); ++i)
      excess += std::max(certain[i] - other.Of(texts[i]) - other.most_missed, 0.0);
    return excess;
  }

  const TextIndex& texts;
  std::vector<double> certain;
  double uncounted;
  double most_missed;
  double rounding;
};

}  // namespace

Estimate KolmogorovSmirnov(const Sketched& a, const Sketched& b) {
  if (a.unit() != b.unit()) {
    const gbt_unit coarser = FinerOf(a.unit(), b.unit()) == a.unit() ? b.unit() : a.unit();
    return LargestGap(a, b, [=](Number time, gbt_unit unit) {
      const int64_t floor = TimeConversion(unit, coarser, BetweenTicks::kRoundDown)(time, 0);
      const int64_t ceiling = TimeConversion(unit, coarser, BetweenTicks::kRoundUp)(time, 0);
      return Position(floor, floor < ceiling ? 1 : 0);
    });
  }
  const Estimate exact = LargestGap(a, b, [&](Number value, gbt_unit) {
    const Place place = PlaceIn(b.stream().domain(), value.domain, value.key);
    return Position(place.key, place.side);
  });
  const auto has_float32 = [](const Sketched& one) {
    return one.type().cut_domain() == Domain::kFloat32;
  };
  const auto is_float32 = [](const Sketched& one) {
    return one.stream().domain() == Domain::kFloat32;
  };
  const bool meet_in_float32 = a.type().has_seen_floats() && b.type().has_seen_floats() &&
                               (has_float32(a) || has_float32(b)) &&
                               !(is_float32(a) && is_float32(b));
  if (!meet_in_float32) return exact;
  // One value may have come in two widths, which is no drift. The bound covers both readings.
  const Estimate rounded = LargestGap(a, b, [](Number value, gbt_unit) {
    return Position(PlaceIn(Domain::kFloat32, value.domain, value.key).key, 0);
  });
  return {rounded.value,
          std::max(rounded.error, std::abs(exact.value - rounded.value) + exact.error)};
}

Estimate TotalVariation(const Sketched& a, const Sketched& b) {
  const Shares p(a);
  const Shares q(b);
  double shared = 0;
  for (int32_t i = 0; i < p.texts.size(); ++i) shared += std::min(p.certain[i], q.Of(p.texts[i]));
  const double most = std::max(1 - shared, 0.0);
  const double least = std::min(
      std::max({most - p.uncounted - q.uncounted, p.CertainExcessOver(q), q.CertainExcessOver(p)}),
      most);
  return {std::midpoint(least, most), (most - least) / 2 + p.rounding + q.rounding};
}

}  // namespace gbt
