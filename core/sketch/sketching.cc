#include "core/sketch/sketching.h"

#include <algorithm>
#include <utility>

#include "core/base/checked.h"
#include "core/categories/category_sketch.h"
#include "core/categories/heaviest.h"
#include "core/sketch/stream.h"
#include "core/sketch/summary_cuts.h"

namespace gbt {
namespace {

// A sketch depends on how its rows are grouped, so shards go by the table and never by the threads.
constexpr int64_t kFewFeatures = 64;
constexpr int64_t kShardRows = 1 << 20;
// Each merge is a pass over the summary, which must be small beside a shard.
constexpr int64_t kMostEntriesToShard = kShardRows / 16;

}  // namespace

int64_t Sketching::PieceRows(int64_t features) {
  return features < kFewFeatures ? kShardRows : kRunRows;
}

Accumulation Sketching::Import(std::span<const gbt_summary> summaries, const Budget& budget) {
  std::vector<Feature> features;
  for (const gbt_summary& summary : summaries) {
    const int64_t feature = std::ssize(features);
    try {
      features.push_back(ImportSummary(summary, feature, budget));
    } catch (const Error& error) {
      Fail(error.code(), Culprit{.feature = feature}, error.what());
    }
  }
  return Adopt(std::move(features), Schema(std::ssize(summaries)), budget);
}

std::vector<ExportedSummary> Sketching::Export(std::span<const Feature> features, int max_threads) {
  std::vector<ExportedSummary> summaries(features.size());
  ForEachFeature(features, max_threads, [&](int64_t i, Workspace& workspace) {
    summaries[i] = ExportedSummary(features[i].As<Stream>().Settled(workspace));
  });
  return summaries;
}

std::unique_ptr<Method> Sketching::ForFit(const CutRequest& request) const {
  auto fit = std::make_unique<Sketching>(budget_);
  if (request.mode != GBT_CUT_QUANTILES) {
    fit->budget_until_flush_ = budget_.RefinedFor(
        request.per_feature.empty() ? request.buckets : std::ranges::max(request.per_feature));
  }
  return fit;
}

std::unique_ptr<CategoryAccumulator> Sketching::ForCategories() const {
  return std::make_unique<CategorySketch>(budget_until_flush_.kept_categories());
}

std::unique_ptr<NumberAccumulator> Sketching::ForNumbers(Domain domain) const {
  return std::make_unique<Stream>(budget_until_flush_, domain);
}

Method::Shards Sketching::ShardsOf(const Table& table, int /*max_threads*/) const {
  if (table.features() >= kFewFeatures || budget_until_flush_.min_entries() > kMostEntriesToShard)
    return {};
  // A long rest is a shard too, so as not to wait for the others. But the merge of two summaries
  // of like weight keeps nearly all of their entries, so it must be a small part of all the rows.
  const bool rounds_up = most_rows_ >= 4 * kShardRows;
  return {(table.rows() + (rounds_up ? kShardRows / 2 : 0)) / kShardRows, kShardRows};
}

void Sketching::Admit(const Method& other) {
  const auto& theirs = static_cast<const Sketching&>(other);
  Admit(theirs.most_rows_, theirs.most_weight_);
}

void Sketching::Admit(int64_t rows, double weight) {
  if (most_weight_ + weight > kMaxTotalWeight) {
    Fail(GBT_LIMIT_EXCEEDED, "the total weight overflows: ", most_weight_, " so far, and ", weight,
         " more");
  }
  most_rows_ = CheckedAdd(most_rows_, rows, "the number of rows");
  most_weight_ += weight;
}

std::optional<std::vector<FeatureBuckets>> Sketching::Flush(std::span<Feature> features,
                                                            const Schema& schema,
                                                            const CutRequest& request,
                                                            int max_threads) {
  CheckRules(features, schema, request);
  if (most_rows_ == 0) RefuseEmptyFlush();
  Workspace checking;
  for (int64_t i = 0; i < std::ssize(features) && request.mode != GBT_CUT_QUANTILES; ++i) {
    const int64_t buckets = request.BucketsOf(i);
    if (buckets > budget_until_flush_.max_buckets() && !schema.is_categorical(i) &&
        !features[i].accumulator->Stats(checking).is_exact) {
      Fail(GBT_INVALID_ARGUMENT, Culprit{.feature = i}, "feature ", i, " is not held exactly, so ",
           buckets, " buckets need an epsilon of at most ", 1 / static_cast<double>(buckets),
           ", not ", budget_until_flush_.epsilon());
    }
  }
  std::vector<FeatureBuckets> cut(features.size());
  ForEachFeature(features, max_threads, [&](int64_t i, Workspace& workspace) {
    if (schema.is_categorical(i)) {
      CategoryCounts& counts = features[i].As<CategorySketch>().counts();
      counts.set_kept(budget_.kept_categories());
      cut[i] = HeaviestCategories({counts.texts(), counts.Weights(), counts.total_weight()},
                                  request.BucketsOf(i), schema.rules(i));
      return;
    }
    auto& stream = features[i].As<Stream>();
    stream.Settle(workspace);
    stream.set_budget(budget_);
    const HeldType& type = features[i].type;
    cut[i] =
        BucketsOf(stream, type, request.mode, request.BucketsOf(i), CutRulesOf(schema, i, type));
  });
  budget_until_flush_ = budget_;
  return cut;
}

Accumulation Sketching::Load(Reader& reader, const Schema& schema, const Budget& budget) {
  const auto load = [&](int64_t i, const HeldType& type) -> std::unique_ptr<Accumulator> {
    if (schema.is_categorical(i)) return CategorySketch::Load(reader, budget.kept_categories());
    return Stream::Load(reader, budget, type.domain());
  };
  return Adopt(LoadFeatures(reader, schema.features(), load), schema, budget);
}

Accumulation Sketching::Adopt(std::vector<Feature> features, const Schema& schema,
                              const Budget& budget) {
  auto method = std::make_unique<Sketching>(budget);
  for (int64_t i = 0; i < schema.features(); ++i) {
    const Feature& feature = features[i];
    const double weight = schema.is_categorical(i)
                              ? feature.As<CategorySketch>().counts().total_weight()
                              : feature.As<Stream>().Weight();
    method->most_rows_ = std::max(method->most_rows_, feature.accumulator->row_counts().rows);
    method->most_weight_ = std::max(method->most_weight_, weight);
  }
  return {std::move(method), std::move(features)};
}

}  // namespace gbt
