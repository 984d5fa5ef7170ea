#include "core/exact/passes.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/checked.h"
#include "core/base/parallel.h"
#include "core/exact/changed.h"
#include "core/table/weights.h"

namespace gbt::exact {
namespace {

// Enough that merging a shard costs little beside counting it.
constexpr int64_t kLeastShardRows = 1 << 19;

constexpr std::array kModeNames = {"balanced", "quantiles", "balanced at observed values"};

}  // namespace

std::unique_ptr<Method> Passes::Blank() const {
  auto blank = std::make_unique<Passes>(*this);
  blank->current_ = {};
  return blank;
}

std::unique_ptr<Method> Passes::ForFit(const CutRequest& /*request*/) const {
  auto fit = std::make_unique<Passes>();
  fit->fingerprints_ = false;
  return fit;
}

std::unique_ptr<Method> Passes::Emptied() const {
  auto empty = std::make_unique<Passes>();
  empty->resting_ = true;
  return empty;
}

// No result depends on how rows are grouped, so there is one shard for each thread.
int64_t Passes::ShardRows(const Table& table, int max_threads) const {
  const int shards = ThreadsFor(table.rows() / kLeastShardRows, max_threads);
  return shards > ThreadsFor(table, max_threads) ? table.rows() / shards : 0;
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
  if (first_ != other.first_ || mode_ != other.mode_) RefuseOtherPlan();
  Count(other.current_);
  lacks_least_keys_ |= other.lacks_least_keys_;
}

void Passes::Count(const PassTotals& more) {
  current_ = {CheckedAdd(current_.rows, more.rows, "the row count"), current_.weight + more.weight};
  resting_ = resting_ && current_.rows == 0;
}

std::optional<std::vector<Boundaries>> Passes::Flush(std::span<Feature> features,
                                                     const CutRequest& request, int max_threads) {
  if (ended_ == 0 && current_.rows == 0) RefuseEmptyFlush();
  if (ended_ > 0) CheckRequest(features, request);
  if (!is_finished()) EndPass(features, request, max_threads);
  std::vector<Boundaries> lists;
  for (const Feature& feature : features) {
    const Plan* plan = feature.As<FeaturePasses>().final_plan();
    if (!resting_ || plan == nullptr) return std::nullopt;
    lists.emplace_back(feature.type.cut_domain(), plan->cut().keys, feature.type.rounding());
  }
  return lists;
}

void Passes::EndPass(std::span<Feature> features, const CutRequest& request, int max_threads) {
  if (ended_ > 0) CheckTotals();
  const int64_t count = std::ssize(features);
  std::vector<std::unique_ptr<FeaturePasses>> next(count);
  ForEachFeature(features, max_threads, [&](int64_t i, Workspace& workspace) {
    const FeatureRequest own =
        RequestFor(features[i].type, request.mode, request.BucketsOf(i), count);
    next[i] = features[i].As<FeaturePasses>().Next(own, i, workspace);
  });
  for (int64_t i = 0; i < count; ++i) features[i].accumulator = std::move(next[i]);
  ++ended_;
  first_ = std::exchange(current_, {});
  mode_ = request.mode;
  resting_ = std::ranges::all_of(features, IsFinal);
  if (!resting_) return;
  for (const Feature& feature : features) feature.As<FeaturePasses>().ForgetFingerprints();
}

FeatureRequest Passes::RequestFor(const HeldType& type, gbt_cut_mode mode, int64_t buckets,
                                  int64_t features) const {
  const bool midway = mode == GBT_CUT_BALANCED && type.has_seen_floats() && !lacks_least_keys_;
  return {mode, buckets, features, type.cut_domain(), midway, {}};
}

void Passes::CheckUnfinished() const {
  if (is_finished()) {
    Fail(GBT_FAILED_PRECONDITION,
         "the last pass has ended, so this exact resource takes no more rows: to start over, reset "
         "it, or flush with reset_streams");
  }
}

void Passes::CheckRequest(std::span<const Feature> features, const CutRequest& request) const {
  if (request.mode != mode_) {
    Fail(GBT_INVALID_ARGUMENT, "options.mode is ", kModeNames[request.mode], ", but was ",
         kModeNames[mode_], " in the first pass");
  }
  for (int64_t i = 0; i < std::ssize(features); ++i) {
    const int64_t buckets = features[i].As<FeaturePasses>().buckets();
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
