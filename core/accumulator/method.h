// A way to get boundaries from rows, such as sketching or exact passes. It makes the accumulators,
// and keeps whatever concerns them all.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/accumulator/feature.h"
#include "core/buckets/feature_buckets.h"
#include "core/cuts/cuts.h"
#include "core/cuts/request.h"
#include "core/table/table.h"

namespace gbt {

// A function that refuses has changed nothing. The features that it is given are its own.
class Method {
 public:
  virtual ~Method() = default;

  virtual std::unique_ptr<Method> Clone() const = 0;

  // At the same point, but without the rows of this pass. It goes with blank accumulators.
  virtual std::unique_ptr<Method> Blank() const = 0;

  // These two go with new accumulators. The first is for passes over one unchanging table.
  virtual std::unique_ptr<Method> ForFit(const CutRequest& request) const = 0;
  virtual std::unique_ptr<Method> Emptied() const = 0;

  virtual std::unique_ptr<NumberAccumulator> ForNumbers(Domain domain) const = 0;
  virtual std::unique_ptr<CategoryAccumulator> ForCategories() const = 0;

  // Whether the boundaries need all of the rows once more.
  virtual bool needs_pass() const { return false; }

  // Whether these rows have all been seen before, and so cannot change a feature's type.
  virtual bool repeats_rows() const { return false; }

  // For Accumulator::Prepare.
  virtual SumScale scale() const { return {}; }

  // An admitted dense table with too few features to share among threads goes to blank accumulators
  // in shards, which are merged in order. Rows past the last shard are then added directly.
  struct Shards {
    int64_t count = 0;
    int64_t rows = 0;  // The last may have fewer.
  };
  virtual Shards ShardsOf(const Table& table, int max_threads) const = 0;

  // These count rows that are about to be added or merged, or refuse them. `weight` is the table's.
  virtual void Admit(const Table& table, double weight) = 0;
  virtual void Admit(const Method& other) = 0;

  // Comes just before an admitted table is added, once the features have their types.
  virtual void ExpectRows(std::span<Feature> /*features*/, const Schema& /*schema*/) const {}

  // Ends a pass, and gives the buckets unless they need another. It leaves out `missing_share`.
  // CheckRules must pass before any feature is cut.
  virtual std::optional<std::vector<FeatureBuckets>> Flush(std::span<Feature> features,
                                                           const Schema& schema,
                                                           const CutRequest& request,
                                                           int max_threads) = 0;

  // What comes before the features in the saved format.
  virtual void Save(Writer& writer, std::span<const Feature> features,
                    const Schema& schema) const = 0;

 protected:
  Method() = default;
  Method(const Method&) = default;
  Method& operator=(const Method&) = default;
};

// A method with its features.
struct Accumulation {
  std::unique_ptr<Method> method;
  std::vector<Feature> features;
};

// What a numeric feature's spec asks of its cut.
inline CutRules CutRulesOf(const Schema& schema, int64_t feature, const HeldType& type) {
  const Rules* const rules = schema.rules(feature);
  if (rules == nullptr) return {};
  return {rules->ForcedKeys(schema.unit(feature), type.cut_domain(), type.rounding()),
          rules->min_bucket_weight()};
}

// Refuses rules that a flush cannot follow.
inline void CheckRules(std::span<const Feature> features, const Schema& schema,
                       const CutRequest& request) {
  for (int64_t i = 0; i < schema.features(); ++i) {
    if (schema.rules(i) == nullptr || schema.is_categorical(i)) continue;
    const CutRules rules = CutRulesOf(schema, i, features[i].type);
    const Culprit culprit{.feature = i};
    if (request.mode == GBT_CUT_QUANTILES && (!rules.forced.empty() || rules.min_weight > 0)) {
      Fail(GBT_INVALID_ARGUMENT, culprit, schema.Title(i),
           " has forced_cuts or a min_bucket_weight, which quantiles mode cannot follow");
    }
    if (std::ssize(rules.forced) >= request.BucketsOf(i)) {
      Fail(GBT_INVALID_ARGUMENT, culprit, schema.Title(i), " has ", rules.forced.size(),
           " forced_cuts, which need ", rules.forced.size() + 1, " buckets, but num_buckets is ",
           request.BucketsOf(i));
    }
  }
}

// `fitted` is in the type's own domain.
inline FeatureBuckets BucketsOf(Cut cut, const HeldType& type, std::optional<KeyRange> fitted) {
  const auto as_cut = [&](int64_t key) {
    return PlaceIn(type.cut_domain(), type.domain(), key).key;
  };
  if (fitted) fitted = {as_cut(fitted->min), as_cut(fitted->max)};
  return {
      {type.cut_domain(), cut.keys, type.rounding()}, nullptr, std::move(cut.shares), NAN, fitted};
}

[[noreturn]] inline void RefuseEmptyFlush() {
  Fail(GBT_FAILED_PRECONDITION, "the streams are empty: add rows before you flush");
}

}  // namespace gbt
