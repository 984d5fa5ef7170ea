#include "core/resource/feed.h"

#include <algorithm>
#include <array>
#include <deque>
#include <vector>

#include "core/base/checked.h"
#include "core/base/parallel.h"

namespace gbt {
namespace {

class FeatureSink final : public RunSink {
 public:
  FeatureSink(std::span<Feature> features, const Method& method, std::span<Workspace> workspaces)
      : features_(features), watches_values_(!method.repeats_rows()), workspaces_(workspaces) {}

  bool wants(int64_t feature) const override {
    return features_[feature].accumulator->wants_rows();
  }
  bool wants_joined(int64_t feature, int64_t rows, bool has_weights) const override {
    return features_[feature].As<NumberAccumulator>().wants_joined(rows, has_weights);
  }
  Domain domain(int64_t feature) const override { return features_[feature].type.domain(); }

  void Take(const Run& run, RankedRows<int32_t> ranked) override { Add(run, ranked); }
  void Take(const Run& run, RankedRows<int64_t> ranked) override { Add(run, ranked); }

  void TakeAbsent(const Run& run, int64_t key, std::span<const double> terms) override {
    features_[run.feature].As<NumberAccumulator>().AddAbsent(run, key, terms,
                                                             workspaces_[run.worker]);
  }

  void Take(const Run& run, const CategoryRows& rows) override {
    features_[run.feature].As<CategoryAccumulator>().Add(rows, workspaces_[run.worker]);
  }

 private:
  template <class Key>
  void Add(const Run& run, RankedRows<Key> ranked) {
    Feature& feature = features_[run.feature];
    if (watches_values_) feature.type.See(ranked.key_span(), feature.type.domain());
    feature.As<NumberAccumulator>().Add(run, ranked, workspaces_[run.worker]);
  }

  std::span<Feature> features_;
  bool watches_values_;
  std::span<Workspace> workspaces_;
};

// Adds so many shards, each of up to `rows` rows, through blank accumulators of their own.
void FeedShards(const Table& table, int64_t first_row, int64_t rows, int64_t shards,
                const Method& method, std::span<Feature> features,
                std::span<Workspace> workspaces) {
  const auto threads = static_cast<int>(workspaces.size());
  const int64_t width = std::ssize(features);
  std::vector<Feature> parts(shards * width);
  ParallelFor(std::ssize(parts), threads, [&](int64_t i, int worker) {
    parts[i] = features[i % width].Blank();
    parts[i].accumulator->Prepare(parts[i].type.domain(), method.scale(), workspaces[worker]);
  });
  std::deque<FeatureSink> memory;
  std::vector<RunSink*> sinks(shards);
  for (int64_t shard = 0; shard < shards; ++shard)
    sinks[shard] =
        &memory.emplace_back(std::span(parts).subspan(shard * width, width), method, workspaces);
  ReadDenseRuns(table, first_row, rows, sinks, threads);

  ParallelFor(width, threads, [&](int64_t i, int worker) {
    for (int64_t shard = 0; shard < shards; ++shard) {
      const Feature& part = parts[shard * width + i];
      features[i].type = features[i].type.JoinedWith(part.type);
      features[i].accumulator->Merge(*part.accumulator, workspaces[worker]);
    }
  });
}

}  // namespace

void Feed(const Table& table, const Method& method, std::span<Feature> features, int max_threads) {
  const auto [shards, shard_rows] =
      table.sparse() == nullptr ? method.ShardsOf(table, max_threads) : Method::Shards{};
  const int threads = shards > 0 ? ThreadsFor(shards * table.features(), max_threads)
                                 : ThreadsFor(table, max_threads);
  std::vector<Workspace> workspaces(threads);
  FeatureSink sink(features, method, workspaces);
  if (shards == 0) return ReadRuns(table, threads, sink);

  // Waves bound the memory of the shards that wait to be merged.
  const int64_t wave = DivideRoundingUp(8 * threads, table.features());
  for (int64_t first = 0; first < shards; first += wave) {
    FeedShards(table, first * shard_rows, shard_rows, std::min(wave, shards - first), method,
               features, workspaces);
  }
  if (const int64_t done = shards * shard_rows; done < table.rows())
    ReadDenseRuns(table, done, shard_rows, std::array<RunSink*, 1>{&sink}, threads);
}

}  // namespace gbt
