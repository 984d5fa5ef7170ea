#include "core/drift/bucket_weights.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include "core/sketch/queries.h"

namespace gbt {
namespace {

void WeighRanges(const Sketched& sketch, const Bucketizer& bucketizer, int64_t feature,
                 std::span<double> weights, gbt_weights_apart& apart) {
  const Summary& summary = sketch.stream().summary();
  const auto side_of = [&](size_t entry) {
    return bucketizer.SideOfRange(feature, sketch.value(entry), sketch.unit());
  };
  const auto id_of = [&](size_t entry) {
    return bucketizer.IdOf(feature, sketch.value(entry), sketch.unit());
  };
  // Any time that overflows the feature's unit is at an end, and is refused before a weight is
  // written.
  for (const size_t end : {size_t{0}, summary.size() - 1}) {
    if (side_of(end) == 0) id_of(end);
  }

  // Neither sides nor ids ever fall.
  const auto entries = std::views::iota(size_t{0}, summary.size());
  const auto inside = std::ranges::equal_range(entries, 0, {}, side_of);
  const RankIndex index(summary, sketch.stream().RoundingError());
  Estimate before;
  const auto weigh_up_to = [&](auto end) {
    const Estimate through = index.RankPast(end - entries.begin());
    apart.error = std::max(apart.error, through.error + before.error);
    return through.value - std::exchange(before, through).value;
  };
  apart.below = weigh_up_to(inside.begin());
  for (int32_t id = 0; id < std::ssize(weights); ++id)
    weights[id] = weigh_up_to(std::ranges::upper_bound(inside, id, {}, id_of));
  apart.above = weigh_up_to(entries.end());
  apart.error += 2 * sketch.stream().RoundingError();
}

void WeighCategories(const Sketched& sketch, const Vocabulary& vocabulary,
                     std::span<double> weights, gbt_weights_apart& apart) {
  const CategoryCounts& counts = sketch.counts();
  const std::vector<double> certain = counts.Weights();
  for (int32_t id = 0; id < vocabulary.size(); ++id) {
    const int32_t found = counts.texts().Find(vocabulary.index()[id]);
    weights[id] = found >= 0 ? certain[found] : 0;
  }
  weights.back() = 0;
  apart.unseen = std::max(apart.total - std::accumulate(weights.begin(), weights.end(), 0.0), 0.0);
  // What the vocabulary's counts have missed is in `unseen`.
  apart.error = std::min(counts.UncountedWeight(), vocabulary.size() * counts.most_missed()) +
                sketch.category_rounding() * apart.total;
}

}  // namespace

gbt_weights_apart WeighBuckets(const Sketched& sketch, const Bucketizer& bucketizer,
                               int64_t feature, std::span<double> weights) {
  gbt_weights_apart apart{};
  apart.total = sketch.stats().total_weight;
  apart.rows = sketch.stats().rows;
  apart.missing_rows = sketch.stats().missing_rows;
  if (!sketch.has_weight()) {
    std::ranges::fill(weights, 0);
  } else if (const auto& vocabulary = bucketizer.buckets(feature).vocabulary) {
    WeighCategories(sketch, *vocabulary, weights, apart);
  } else {
    WeighRanges(sketch, bucketizer, feature, weights, apart);
  }
  return apart;
}

}  // namespace gbt
