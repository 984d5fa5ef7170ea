#include "core/exact/passes.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "core/base/checked.h"
#include "core/base/parallel.h"
#include "core/table/weights.h"

namespace gbt::exact {
namespace {

// Enough that merging a shard costs little beside counting it.
constexpr int64_t kLeastShardRows = 1 << 19;

// Features take unequal times, so one task for each thread would leave many waiting.
constexpr int64_t kTasksPerThread = 3;

constexpr std::array kModeNames = {"balanced", "quantiles", "balanced at observed values"};

}  // namespace

std::unique_ptr<Method> Passes::Blank() const {
  auto blank = std::make_unique<Passes>(*this);
  blank->current_ = {};
  return blank;
}

std::unique_ptr<Method> Passes::ForFit(const CutRequest& request) const {
  auto fit = std::make_unique<Passes>();
  fit->fit_ = request;
  fit->fingerprints_ = false;
  return fit;
}

std::unique_ptr<Method> Passes::Emptied() const {
  auto empty = std::make_unique<Passes>();
  empty->resting_ = true;
  return empty;
}

// No result depends on how rows are grouped, so there are only as many shards as the threads need.
Method::Shards Passes::ShardsOf(const Table& table, int max_threads) const {
  const int64_t most = table.rows() / kLeastShardRows;
  if (most < 2) return {};
  const int threads = ThreadsFor(most * table.features(), max_threads);
  const int64_t shards =
      std::min(most, DivideRoundingUp(kTasksPerThread * threads, table.features()));
  return threads > 1 && shards > 1 ? Shards{shards, DivideRoundingUp(table.rows(), shards)}
                                   : Shards{};
}

void Passes::Admit(const Table& table, double /*weight*/) {
  CheckUnfinished();
  Count({table.rows(), ExactTotalWeight(table)});
}

void Passes::Admit(const Method& method) {
  const auto& other = static_cast<const Passes&>(method);
  CheckUnfinished();
  if (other.is_finished()) {
    Fail(GBT_FAILED_PRECONDITION, "the other resource has ended its last pass");
  }
  if (other.ended_ != ended_) {
    Fail(GBT_FAILED_PRECONDITION, "the other resource is in pass ", other.ended_ + 1,
         ", but this one is in pass ", ended_ + 1);
  }
  if (first_ != other.first_ || mode_ != other.mode_ ||
      (ended_ > 0 && lacks_least_keys_ != other.lacks_least_keys_)) {
    RefuseOtherPlan();
  }
  Count(other.current_);
  lacks_least_keys_ |= other.lacks_least_keys_;
}

void Passes::Count(const PassTotals& more) {
  current_ = {CheckedAdd(current_.rows, more.rows, "the row count"), current_.weight + more.weight};
  resting_ = resting_ && current_.rows == 0;
}

void Passes::ExpectRows(std::span<Feature> features, const Schema& schema) const {
  if (!fit_) return;
  if (ended_ == 0) CheckRules(features, schema, *fit_);  // A fit may cut a feature before a flush.
  for (int64_t i = 0; i < schema.features(); ++i) {
    if (schema.is_categorical(i)) continue;
    features[i].As<FeaturePasses>().ExpectFit(
        RequestFor(schema, i, features[i].type, fit_->mode, fit_->BucketsOf(i)), current_.rows);
  }
}

std::optional<std::vector<FeatureBuckets>> Passes::Flush(std::span<Feature> features,
                                                         const Schema& schema,
                                                         const CutRequest& request,
                                                         int max_threads) {
  if (!fit_) CheckRules(features, schema, request);
  if (ended_ == 0 && current_.rows == 0) RefuseEmptyFlush();
  if (ended_ > 0) CheckRequest(features, schema, request);
  if (!is_finished()) EndPass(features, schema, request, max_threads);
  if (!resting_) return std::nullopt;
  std::vector<FeatureBuckets> cut(features.size());
  for (int64_t i = 0; i < schema.features(); ++i) {
    if (schema.is_categorical(i)) {
      cut[i] = features[i].As<CategoryPasses>().result();
    } else {
      const auto& passes = features[i].As<FeaturePasses>();
      cut[i] = BucketsOf(passes.final_plan()->cut(), features[i].type, passes.key_range());
    }
  }
  return cut;
}

void Passes::EndPass(std::span<Feature> features, const Schema& schema, const CutRequest& request,
                     int max_threads) {
  if (ended_ > 0) CheckTotals();
  std::vector<std::unique_ptr<Accumulator>> next(features.size());
  ForEachFeature(features, max_threads, [&](int64_t i, Workspace& workspace) {
    const int64_t buckets = request.BucketsOf(i);
    if (schema.is_categorical(i)) {
      next[i] = features[i].As<CategoryPasses>().Next(buckets, schema.rules(i), current_.weight, i,
                                                      workspace);
    } else {
      next[i] = features[i].As<FeaturePasses>().Next(
          RequestFor(schema, i, features[i].type, request.mode, buckets), i, workspace);
    }
    // Nothing refuses a first pass, so its memory need not wait for the other features.
    if (ended_ == 0) features[i].accumulator = std::move(next[i]);
  });
  for (size_t i = 0; ended_ > 0 && i < next.size(); ++i)
    features[i].accumulator = std::move(next[i]);
  ++ended_;
  first_ = std::exchange(current_, {});
  mode_ = request.mode;
  resting_ = AreFinal(features, schema);
  if (resting_) fit_.reset();
  for (int64_t i = 0; resting_ && i < schema.features(); ++i) {
    VisitFeature(features, schema, i, [](auto& feature) { feature.ForgetFingerprints(); });
  }
}

bool Passes::AreFinal(std::span<const Feature> features, const Schema& schema) {
  return std::ranges::all_of(std::views::iota(int64_t{0}, schema.features()), [&](int64_t i) {
    return VisitFeature(features, schema, i,
                        [](const auto& feature) { return feature.is_final(); });
  });
}

FeatureRequest Passes::RequestFor(const Schema& schema, int64_t feature, const HeldType& type,
                                  gbt_cut_mode mode, int64_t buckets) const {
  const bool midway = mode == GBT_CUT_BALANCED && type.has_seen_floats() && !lacks_least_keys_;
  return {mode,
          buckets,
          schema.features(),
          type.cut_domain(),
          midway,
          CutRulesOf(schema, feature, type),
          lacks_least_keys_};
}

void Passes::CheckUnfinished() const {
  if (is_finished()) {
    Fail(GBT_FAILED_PRECONDITION,
         "the last pass has ended, so this exact resource takes no more rows: to start over, reset "
         "it, or flush with reset_streams");
  }
}

void Passes::CheckRequest(std::span<const Feature> features, const Schema& schema,
                          const CutRequest& request) const {
  if (request.mode != mode_) {
    Fail(GBT_INVALID_ARGUMENT, "options.mode is ", kModeNames[request.mode], ", but was ",
         kModeNames[mode_], " in the first pass");
  }
  for (int64_t i = 0; i < std::ssize(features); ++i) {
    const int64_t buckets = BucketsAsked(features, schema, i);
    if (request.BucketsOf(i) != buckets) {
      Fail(GBT_INVALID_ARGUMENT, Culprit{.feature = i}, "num_buckets of feature ", i, " is ",
           request.BucketsOf(i), ", but was ", buckets, " in the first pass");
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

}  // namespace gbt::exact
