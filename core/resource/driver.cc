#include "core/resource/driver.h"

#include <algorithm>
#include <utility>

#include "core/base/parallel.h"
#include "core/resource/type_changes.h"
#include "core/table/weights.h"

namespace gbt {
namespace {

class FeatureSink final : public RunSink {
 public:
  FeatureSink(std::span<Feature> features, const Method& method, int threads)
      : features_(features), watches_values_(!method.repeats_rows()), workspaces_(threads) {}

  Domain domain(int64_t feature) const override { return features_[feature].type.domain(); }

  void Take(const Run& run, RankedRows<int32_t> ranked) override { Add(run, ranked); }
  void Take(const Run& run, RankedRows<int64_t> ranked) override { Add(run, ranked); }

  void TakeAbsent(const Run& run, int64_t key, std::span<const double> terms) override {
    features_[run.feature].accumulator->AddAbsent(run, key, terms, workspaces_[run.worker]);
  }

 private:
  template <class Key>
  void Add(const Run& run, RankedRows<Key> ranked) {
    auto& [type, accumulator] = features_[run.feature];
    if (watches_values_) type.See(ranked.key_span(), type.domain());
    accumulator->Add(run, ranked, workspaces_[run.worker]);
  }

  std::span<Feature> features_;
  bool watches_values_;
  std::vector<Workspace> workspaces_;
};

}  // namespace

Driver::Driver(Schema schema, Accumulation accumulation)
    : schema_(std::move(schema)),
      method_(std::move(accumulation.method)),
      features_(std::move(accumulation.features)) {}

Driver::Driver(Schema schema, std::span<const HeldType> types, std::unique_ptr<Method> method)
    : schema_(std::move(schema)), method_(std::move(method)) {
  features_.reserve(types.size());
  for (const HeldType& type : types)
    features_.push_back({type, method_->NewAccumulator(type.domain())});
}

Driver Driver::Clone() const {
  std::vector<Feature> features(features_.size());
  std::ranges::transform(features_, features.begin(), &Feature::Clone);
  return {schema_, {method_->Clone(), std::move(features)}};
}

Driver Driver::Blank() const {
  if (!method_->repeats_rows()) {
    Driver blank = Restarted(method_->Blank());
    for (size_t i = 0; i < features_.size(); ++i) {
      blank.features_[i].accumulator->ExpectMergeInto(*features_[i].accumulator);
    }
    return blank;
  }
  std::vector<Feature> features(features_.size());
  std::ranges::transform(features_, features.begin(), &Feature::Blank);
  return {schema_, {method_->Blank(), std::move(features)}};
}

Driver Driver::Restarted(std::unique_ptr<Method> method) const {
  std::vector<HeldType> types;
  types.reserve(features_.size());
  for (const Feature& feature : features_) types.push_back(feature.type.Emptied());
  return {schema_, types, std::move(method)};
}

const Feature& Driver::feature(int64_t index) const {
  CheckFeatureIndex(index, schema_.features());
  return features_[index];
}

void Driver::Add(const Table& table, int max_threads) {
  Schema schema = table.Complete(schema_);
  const double weight = CheckWeights(table);
  const std::vector<TypeChange> changes =
      TypeChangesFor(table, features_, method_->repeats_rows(), max_threads);
  const SumScale scale_before = method_->scale();
  method_->Admit(table, weight);

  schema_ = std::move(schema);
  if (table.rows() == 0) return;
  for (const auto& [feature, type] : changes) features_[feature].type = type;
  if (const SumScale scale = method_->scale(); !changes.empty() || scale != scale_before) {
    Workspace workspace;
    for (auto& [type, accumulator] : features_)
      accumulator->Prepare(type.domain(), scale, workspace);
  }
  Feed(table, max_threads);
}

// Threads normally take different features. Where the method asks for it, they take shards of rows.
void Driver::Feed(const Table& table, int max_threads) {
  const int64_t shard_rows = table.sparse() == nullptr ? method_->ShardRows(table, max_threads) : 0;
  const int64_t done = shard_rows > 0 ? FeedShards(table, shard_rows, max_threads) : 0;
  const int threads = ThreadsFor(table, max_threads);
  FeatureSink sink(features_, *method_, threads);
  if (done == 0) return ReadRuns(table, threads, sink);
  ReadDenseRuns(table, done, table.rows(), threads, sink);
}

// Adds the table's whole shards, and returns their rows.
int64_t Driver::FeedShards(const Table& table, int64_t shard_rows, int max_threads) {
  const int64_t shards = table.rows() / shard_rows;
  const int threads = ThreadsFor(shards, max_threads);
  // They go in waves, which bounds the memory of those that wait to be merged.
  const int64_t wave = 16 * threads;
  for (int64_t first = 0; first < shards; first += wave) {
    std::vector<std::vector<Feature>> parts(std::min(wave, shards - first));
    ParallelFor(std::ssize(parts), threads, [&](int64_t shard, int /*worker*/) {
      Workspace workspace;
      for (const Feature& feature : features_) {
        parts[shard].push_back(feature.Blank());
        parts[shard].back().accumulator->Prepare(feature.type.domain(), method_->scale(),
                                                 workspace);
      }
      FeatureSink sink(parts[shard], *method_, 1);
      const int64_t row = (first + shard) * shard_rows;
      ReadDenseRuns(table, row, row + shard_rows, 1, sink);
    });
    ForEachFeature(parts[0], max_threads, [&](int64_t i, Workspace& workspace) {
      for (const std::vector<Feature>& part : parts) {
        features_[i].type = features_[i].type.JoinedWith(part[i].type);
        features_[i].accumulator->Merge(*part[i].accumulator, workspace);
      }
    });
  }
  return shards * shard_rows;
}

// All that can fail comes first, and changes only copies.
void Driver::Merge(const Driver& other, const char* source, int max_threads) {
  const std::vector<int64_t> order = schema_.Match(other.schema_, source);
  Schema schema = schema_.JoinedWith(other.schema_, order, source);
  std::unique_ptr<Method> method = method_->Clone();
  method->Admit(*other.method_);
  const SumScale scale = method->scale();

  // A feature whose accumulator stays null here takes the other's rows in place.
  std::vector<Feature> merged(features_.size());
  std::vector<int64_t> position(order.size());
  for (int64_t i = 0; i < std::ssize(order); ++i) {
    const Feature& theirs = other.features_[order[i]];
    features_[i].accumulator->CheckMergeable(*theirs.accumulator);
    merged[i].type =
        method->repeats_rows() ? features_[i].type : MergedType(features_[i], theirs, i);
    position[order[i]] = i;
  }
  ForEachFeature(other.features_, max_threads, [&](int64_t given, Workspace& workspace) {
    const Feature& ours = features_[position[given]];
    const Feature& theirs = other.features_[given];
    auto& [type, accumulator] = merged[position[given]];
    const Domain domain = type.domain();
    const bool same_domains = ours.type.domain() == domain && theirs.type.domain() == domain;
    if (same_domains && ours.accumulator->ReserveFor(*theirs.accumulator)) return;
    const auto prepared = [&](const Feature& feature) {
      std::unique_ptr<Accumulator> copy = feature.accumulator->Clone();
      copy->Prepare(domain, scale, workspace);
      return copy;
    };
    accumulator = prepared(ours);
    if (theirs.type.domain() == domain) return accumulator->Merge(*theirs.accumulator, workspace);
    accumulator->Merge(*prepared(theirs), workspace);
  });

  Workspace unused;
  for (int64_t i = 0; i < std::ssize(order); ++i) {
    auto& [type, accumulator] = merged[i];
    if (accumulator != nullptr) continue;
    accumulator = std::move(features_[i].accumulator);
    accumulator->Prepare(type.domain(), scale, unused);
    accumulator->Merge(*other.features_[order[i]].accumulator, unused);
  }
  *this = {std::move(schema), {std::move(method), std::move(merged)}};
}

}  // namespace gbt
