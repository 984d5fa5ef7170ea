// Every feature's buckets, with their rule and missing ids. It never changes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/buckets/feature_buckets.h"
#include "core/buckets/thresholds.h"
#include "core/format/format.h"
#include "core/schema/schema.h"
#include "core/table/table.h"
#include "gbtkit/bucketizer.h"

namespace gbt {

// Copies the caller's list for each numeric feature, and refuses a bad one. A categorical feature
// takes the vocabulary in its rules.
std::vector<FeatureBuckets> CopyBuckets(std::span<const tensor_view> lists, const Schema& schema);

// Calls visit(data), with the pointer of checked ids in its own type.
template <class Visit>
void VisitIds(const tensor_view& ids, const Visit& visit) {
  if (ids.dtype == TENSOR_UINT8) return visit(static_cast<uint8_t*>(ids.data));
  if (ids.dtype == TENSOR_UINT16) return visit(static_cast<uint16_t*>(ids.data));
  visit(static_cast<int32_t*>(ids.data));
}

class Bucketizer {
 public:
  // Refuses an unknown rule. Boundaries whose unit is unknown are plain numbers.
  Bucketizer(std::vector<FeatureBuckets> buckets, gbt_rule rule, std::optional<int32_t> missing_id,
             const Schema& schema);

  int64_t features() const { return std::ssize(buckets_); }
  const Schema& schema() const { return schema_; }
  gbt_feature_buckets View(int64_t feature) const;
  gbt_feature_spec Spec(int64_t feature) const;

  gbt_rule rule() const { return rule_; }

  // These three take a feature that it has.
  const FeatureBuckets& buckets(int64_t feature) const { return buckets_[feature]; }
  int32_t NumBuckets(int64_t feature) const { return buckets_[feature].Count(rule_); }
  int32_t MissingId(int64_t feature) const { return missing_ids_[feature]; }

  gbt_bucket Bucket(int64_t feature, int32_t id) const;
  std::string Describe(int32_t max_buckets) const;

  // As gbt_bucketizer_fitted_range: the minimum, and then the maximum.
  std::pair<gbt_scalar, gbt_scalar> FittedRange(int64_t feature) const;

  // -1 for a number below the fitted range, 1 for one above it, and otherwise 0.
  int SideOfRange(int64_t feature, Number number, gbt_unit unit) const;

  // The id of one number, which may count as missing. Refuses a unit that does not convert.
  int32_t IdOf(int64_t feature, Number number, gbt_unit unit) const;

  // As gbt_bucketizer_thresholds. Returns their count.
  int64_t WriteThresholds(int64_t feature, const tensor_view& thresholds) const;

  // The same boundaries, under the names that their features have since been given.
  Bucketizer WithNamesOf(const Schema& named) const {
    return {buckets_, rule_, missing_id_, schema_.WithNamesOf(named)};
  }

  // Just these features, which are distinct.
  Bucketizer Selected(std::span<const int64_t> features) const;

  void Bucketize(const gbt_batch& batch, const tensor_view& ids, int max_threads) const {
    Bucketize(Table(batch, schema_,
                    rule_ == GBT_UPPER_EDGE ? Purpose::kUpperEdges : Purpose::kLowerEdges),
              ids, max_threads);
  }

  // As gbt_bucketizer_bucketize_row. `features` is null, or has one for each value.
  void BucketizeRow(std::span<const gbt_scalar> values, const int64_t* features,
                    std::span<int32_t> ids) const;

  void BucketizeSparse(const SparseMatrix& matrix, const tensor_view& stored_ids,
                       const tensor_view& absent_ids, int max_threads) const;

  void Save(Writer& writer) const;
  static Bucketizer Load(Reader& reader);

 private:
  gbt_scalar Representative(int64_t feature, int32_t id) const;

  // Refuses an output that is malformed, or whose type cannot hold every id.
  void CheckIds(const tensor_view& ids, int rank, std::string_view name) const;

  const Thresholds& ThresholdsFor(int64_t feature, tensor_dtype input) const {
    const Thresholds& own = thresholds_[feature];
    if (buckets_[feature].boundaries.ComparisonWith(input).domain() == own.domain) return own;
    return other_thresholds_->For(input, buckets_, rule_)[feature];
  }

  // The id of one value, with no allocation. Only a scalar and a text are checked against the
  // missing values.
  int32_t IdOf(int64_t feature, const void* values, tensor_dtype dtype, int64_t index) const;
  int32_t IdOfKey(int64_t feature, const Comparison& comparison, int64_t key) const;
  int32_t IdOf(int64_t feature, const gbt_scalar& value) const;
  int32_t IdOfText(int64_t feature, std::string_view text) const;
  int32_t IdOfNumber(int64_t feature, Number number) const;

  void Bucketize(const Table& table, const tensor_view& ids, int max_threads) const;
  void BucketizeEachValue(const Table& table, const tensor_view& ids) const;
  void BucketizeTiles(const Table& table, const tensor_view& ids, int max_threads) const;

  MissingNumbers MissingNumbersOf(int64_t feature) const {
    return {schema_.missing_rules(feature), GBT_UNIT_NUMBER};
  }
  int32_t StoredIdOf(int64_t feature, Column values, int64_t entry) const;
  void BucketizeToDense(const SparseMatrix& matrix, const tensor_view& ids, int max_threads) const;
  void WriteAbsentIds(const SparseMatrix& matrix, const tensor_view& ids) const;

  // `ids` has one element per entry, or else the matrix's shape.
  void WriteStoredIds(const SparseMatrix& matrix, const tensor_view& ids, int max_threads) const;

  std::vector<FeatureBuckets> buckets_;
  gbt_rule rule_;
  std::optional<int32_t> missing_id_;  // For every feature, if the caller gave one.
  std::vector<int32_t> missing_ids_;
  Schema schema_;
  ThresholdSet thresholds_;  // For input that compares in each list's own domain.
  std::unique_ptr<ThresholdsByType> other_thresholds_ = std::make_unique<ThresholdsByType>();
  int64_t widest_feature_;  // The one with the most buckets.
};

}  // namespace gbt
