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
  const auto count = static_cast<int32_t>(weights.size());
  // An entry's id, but -1 below the fitted range and `count` above it. It never falls.
  const auto position = [&](size_t entry) {
    const Number value = sketch.value(entry);
    const int side = bucketizer.SideOfRange(feature, value, sketch.unit());
    if (side != 0) return side < 0 ? -1 : count;
    return bucketizer.IdOf(feature, value, sketch.unit());
  };
  // Any time that overflows the feature's unit is at an end, and is refused before a weight is
  // written.
  position(0);
  position(summary.size() - 1);

  const RankIndex index(summary, sketch.stream().RoundingError());
  const auto entries = std::views::iota(size_t{0}, summary.size());
  Estimate before;
  for (int32_t id = -1; id <= count; ++id) {
    const auto end =
        std::ranges::partition_point(entries, [&](size_t i) { return position(i) <= id; });
    const Estimate through = index.RankPast(end - entries.begin());
    (id < 0 ? apart.below : id == count ? apart.above : weights[id]) = through.value - before.value;
    apart.error = std::max(apart.error, through.error + before.error);
    before = through;
  }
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
  const double uncounted = apart.total - std::accumulate(certain.begin(), certain.end(), 0.0);
  const double rounding = sketch.stats().certified_error * apart.total - counts.most_missed();
  apart.error = std::clamp(uncounted, 0.0, vocabulary.size() * counts.most_missed()) +
                4 * std::max(rounding, 0.0);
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
