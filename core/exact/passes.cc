#include "core/exact/passes.h"

#include <algorithm>
#include <utility>

#include "core/base/checked.h"
#include "core/base/parallel.h"
#include "core/exact/changed.h"
#include "core/simd/fingerprint.h"
#include "core/table/runs.h"

namespace gbt::exact {
namespace {

// More than any data takes, as a pass resolves at least 4 of 64 bits.
constexpr int64_t kMaxPasses = 16;

// Enough that merging a shard costs little beside counting it.
constexpr int64_t kRowsPerShard = 1 << 19;

class FeatureSink final : public RunSink {
 public:
  FeatureSink(std::span<Feature> features, Scale scale, bool fingerprints, int threads)
      : features_(features), scale_(scale), fingerprints_(fingerprints), workspaces_(threads) {}

  Domain domain(int64_t feature) const override { return features_[feature].domain(); }

  void Take(const Run& run, RankedRows<int32_t> ranked) override { Add(run, ranked); }
  void Take(const Run& run, RankedRows<int64_t> ranked) override { Add(run, ranked); }

  // Each term becomes a row, as sums are exact however they are split.
  void TakeAbsent(const Run& run, int64_t key, std::span<const double> terms) override {
    simd::VisitDomain(domain(run.feature), [&]<class T>(T) {
      using Key = simd::KeyFor<T>;
      Key* keys = workspaces_[run.worker].absent_keys.Reserve<Key>(std::ssize(terms));
      std::fill_n(keys, terms.size(), static_cast<Key>(key));
      Add(run, RankedRows<Key>{keys, terms.data(), std::ssize(terms)});
    });
  }

 private:
  template <class Key>
  void Add(const Run& run, RankedRows<Key> ranked) {
    Feature& feature = features_[run.feature];
    const int64_t hashed = fingerprints_ ? ranked.size : 0;
    feature.Witness(
        {run.missing, simd::Fingerprint(ranked.keys, ranked.weights, hashed, feature.domain())});
    feature.Add(ranked, scale_, workspaces_[run.worker]);
  }

  std::span<Feature> features_;
  Scale scale_;
  bool fingerprints_;
  std::vector<Workspace> workspaces_;
};

const char* ModeName(gbt_cut_mode mode) {
  return mode == GBT_CUT_BALANCED ? "balanced" : "quantiles";
}

}  // namespace

Passes::Totals Passes::Totals::operator+(const Totals& other) const {
  return {CheckedAdd(rows, other.rows, "the row count"), weight + other.weight};
}

Passes Passes::Fit(const Table& table, const CutRequest& request, int max_threads) {
  Passes passes(table.features());
  do {
    // The rows cannot change within one call.
    passes.Add(table, /*fingerprints=*/false, max_threads);
    passes = passes.Flushed(request, max_threads);
  } while (passes.needs_pass());
  return passes;
}

void Passes::Add(const Table& table, bool fingerprints, int max_threads) {
  table.CheckFeatures(features());
  CheckUnfinished();
  CheckWeights(table);
  if (table.rows() == 0) return;
  const Totals totals = current_ + Totals{table.rows(), TotalWeight(table)};
  const auto holders = [&](int64_t feature) { return Holders::Of(table.dtype(feature)); };
  for (int64_t i = 0; i < features(); ++i) features_[i].CheckRoomFor(holders(i), i);

  current_ = totals;
  resting_ = false;
  const Scale scale = totals.weight.scale();
  Workspace workspace;
  for (int64_t i = 0; i < features(); ++i) features_[i].Widen(holders(i), scale, workspace);
  const int threads = ThreadsFor(table, max_threads);
  const int shards = ThreadsFor(table.rows() / kRowsPerShard, max_threads);
  if (shards <= threads || table.sparse() != nullptr) {
    FeatureSink sink(features_, scale, fingerprints, threads);
    return ReadRuns(table, threads, sink);
  }

  // There are too few features to share out, so the threads share the rows.
  std::vector<std::vector<Feature>> parts(shards);
  const int64_t rows = DivideRoundingUp(table.rows(), shards);
  ParallelFor(shards, shards, [&](int64_t shard, int) {
    for (const Feature& feature : features_) parts[shard].push_back(feature.Blank());
    FeatureSink sink(parts[shard], scale, fingerprints, 1);
    ReadDenseRuns(table, shard * rows, std::min((shard + 1) * rows, table.rows()), 1, sink);
  });
  ForEachFeature(table.rows(), max_threads, [&](int64_t i, Workspace& own) {
    for (std::vector<Feature>& part : parts) features_[i].Merge(std::move(part[i]), scale, own);
  });
}

void Passes::Merge(Passes other, int max_threads) {
  CheckUnfinished();
  if (other.is_finished()) {
    Fail(GBT_FAILED_PRECONDITION, "the other resource has ended its last pass");
  }
  if (other.ended_ != ended_) {
    Fail(GBT_FAILED_PRECONDITION, "the other resource is in pass ", other.ended_ + 1,
         ", but this one is in pass ", ended_ + 1);
  }
  bool same_plan = first_ == other.first_ && mode_ == other.mode_ && buckets_ == other.buckets_;
  for (int64_t i = 0; i < features(); ++i) {
    same_plan = same_plan && features_[i].HasPlanOf(other.features_[i]);
  }
  if (!same_plan) {
    Fail(GBT_FAILED_PRECONDITION,
         "the other resource follows another plan: its earlier passes had other rows or flush "
         "arguments");
  }
  for (int64_t i = 0; i < features(); ++i) {
    features_[i].CheckRoomFor(other.features_[i].holders(), i);
  }

  current_ = current_ + other.current_;
  resting_ = resting_ && current_.rows == 0;
  const Scale scale = current_.weight.scale();
  ForEachFeature(current_.rows, max_threads, [&](int64_t i, Workspace& workspace) {
    features_[i].Merge(std::move(other.features_[i]), scale, workspace);
  });
}

void Passes::Reorder(std::span<const int64_t> order) {
  std::vector<Feature> features = std::exchange(features_, {});
  const std::vector<int64_t> buckets = std::exchange(buckets_, {});
  for (const int64_t feature : order) {
    features_.push_back(std::move(features[feature]));
    if (ended_ > 0) buckets_.push_back(buckets[feature]);
  }
}

Passes Passes::Flushed(const CutRequest& request, int max_threads) const {
  if (rows() == 0)
    Fail(GBT_FAILED_PRECONDITION, "the streams are empty: add rows before you flush");
  if (ended_ > 0) CheckRequest(request);
  if (is_finished()) return *this;
  if (ended_ > 0) CheckTotals();
  Passes next(features());
  next.ended_ = ended_ + 1;
  next.first_ = current_;
  next.mode_ = request.mode;
  for (int64_t i = 0; i < features(); ++i) next.buckets_.push_back(request.BucketsOf(i));
  const Scale scale = current_.weight.scale();
  ForEachFeature(current_.rows, max_threads, [&](int64_t i, Workspace& workspace) {
    next.features_[i] =
        features_[i].Next({request.mode, next.buckets_[i], features()}, scale, i, workspace);
  });
  next.resting_ = std::ranges::all_of(next.features_, &Feature::final_plan);
  if (next.resting_) std::ranges::for_each(next.features_, &Feature::ForgetFingerprint);
  return next;
}

std::vector<Boundaries> Passes::Lists() const {
  std::vector<Boundaries> lists;
  lists.reserve(features_.size());
  for (const Feature& feature : features_) {
    lists.emplace_back(feature.domain(), feature.final_plan()->boundaries());
  }
  return lists;
}

Passes Passes::Emptied() const {
  Passes empty(features());
  empty.resting_ = true;
  return empty;
}

Profile Passes::Describe(int64_t feature) const {
  Workspace workspace;
  return features_[feature].Describe(current_.weight.scale(), workspace);
}

void Passes::Save(Writer& writer) const {
  const auto save = [&](const Totals& totals) {
    writer.Varint(totals.rows);
    totals.weight.Save(writer);
  };
  writer.Varint(ended_);
  writer.Flag(resting_);
  save(current_);
  if (ended_ > 0) {
    save(first_);
    writer.Varint(mode_);
    for (const int64_t buckets : buckets_) writer.Varint(buckets);
  }
  const Scale scale = current_.weight.scale();
  Workspace workspace;
  for (const Feature& feature : features_) feature.Save(writer, scale, workspace);
}

Passes Passes::Load(Reader& reader, int64_t features) {
  const auto load = [&]() -> Totals {
    const Totals totals{reader.Integer(0, INT64_MAX, "a row count"), TotalWeight::Load(reader)};
    Reader::Expect(totals.rows > 0 || totals == Totals{}, "there is weight without rows");
    return totals;
  };
  Passes passes(0);
  passes.ended_ = reader.Integer(0, kMaxPasses, "a count of passes");
  passes.resting_ = reader.Flag();
  passes.current_ = load();
  Reader::Expect(!passes.resting_ || passes.current_.rows == 0, "there are rows outside a pass");
  if (passes.ended_ > 0) {
    passes.first_ = load();
    Reader::Expect(passes.first_.rows > 0, "the first pass has no rows");
    passes.mode_ = static_cast<gbt_cut_mode>(reader.Integer(0, INT32_MAX, "a mode"));
    while (std::ssize(passes.buckets_) < features) {
      passes.buckets_.push_back(reader.Integer(0, INT64_MAX, "a bucket count"));
    }
    CutRequest{passes.mode_, 0, passes.buckets_}.Check();
  }
  Context context{passes.current_.rows, passes.current_.weight, passes.first_.rows,
                  passes.first_.weight, std::nullopt};
  passes.features_.reserve(features);
  for (int64_t i = 0; i < features; ++i) {
    if (passes.ended_ > 0) context.goal = {passes.mode_, passes.buckets_[i], features};
    passes.features_.push_back(Feature::Load(reader, context));
  }
  Reader::Expect(
      passes.is_finished() == std::ranges::all_of(passes.features_, &Feature::final_plan),
      "the features disagree on whether the passes are over");
  return passes;
}

void Passes::CheckUnfinished() const {
  if (is_finished()) {
    Fail(GBT_FAILED_PRECONDITION,
         "the last pass has ended, so this exact resource takes no more rows: to start over, flush "
         "with reset_streams");
  }
}

void Passes::CheckRequest(const CutRequest& request) const {
  if (request.mode != mode_) {
    Fail(GBT_INVALID_ARGUMENT, "options.mode is ", ModeName(request.mode), ", but was ",
         ModeName(mode_), " in the first pass");
  }
  for (int64_t i = 0; i < features(); ++i) {
    if (request.BucketsOf(i) != buckets_[i]) {
      Fail(GBT_INVALID_ARGUMENT, "num_buckets of feature ", i, " is ", request.BucketsOf(i),
           ", but was ", buckets_[i], " in the first pass");
    }
  }
}

void Passes::CheckTotals() const {
  if (current_.rows < first_.rows) {
    Fail(GBT_FAILED_PRECONDITION, "pass ", ended_ + 1, " has ", current_.rows,
         " rows, but the first had ", first_.rows, ": add the rest, and flush again");
  }
  if (current_.rows > first_.rows) {
    RefuseChanged(Text("there are ", current_.rows, " rows, but there were ", first_.rows));
  }
  if (current_.weight != first_.weight) RefuseChanged("the rows have other weights");
}

void Passes::ForEachFeature(int64_t rows, int max_threads,
                            FunctionRef<void(int64_t, Workspace&)> body) const {
  constexpr int64_t kCellsPerThread = 1 << 14;
  const int64_t cells = features() * std::min(rows, kCellsPerThread);
  const int threads = ThreadsFor(cells / kCellsPerThread, max_threads);
  std::vector<Workspace> workspaces(threads);
  ParallelFor(features(), threads, [&](int64_t i, int worker) { body(i, workspaces[worker]); });
}

}  // namespace gbt::exact
