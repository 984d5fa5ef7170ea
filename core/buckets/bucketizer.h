// Every feature's boundaries, with their rule and missing ids. It never changes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/buckets/boundaries.h"
#include "core/buckets/thresholds.h"
#include "core/format/format.h"
#include "core/schema/schema.h"
#include "core/table/table.h"
#include "gbtkit/bucketizer.h"

namespace gbt {

// Copies the caller's lists, and refuses a bad one.
std::vector<Boundaries> CopyBoundaries(std::span<const tensor_view> lists);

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
  Bucketizer(std::vector<Boundaries> lists, gbt_rule rule, std::optional<int32_t> missing_id,
             const Schema& schema);

  int64_t features() const { return std::ssize(lists_); }
  const Schema& schema() const { return schema_; }
  gbt_feature_buckets View(int64_t feature) const;
  gbt_feature_spec Spec(int64_t feature) const;

  // As gbt_bucketizer_thresholds. Returns their count.
  int64_t WriteThresholds(int64_t feature, const tensor_view& thresholds) const;

  // The same boundaries, under the names that their features have since been given.
  Bucketizer WithNamesOf(const Schema& named) const {
    return {lists_, rule_, missing_id_, schema_.WithNamesOf(named)};
  }

  void Bucketize(const gbt_batch& batch, const tensor_view& ids, int max_threads) const {
    Bucketize(Table(batch, &schema_), ids, max_threads);
  }
  void BucketizeSparse(const SparseMatrix& matrix, const tensor_view& stored_ids,
                       const tensor_view& absent_ids, int max_threads) const;

  void Save(Writer& writer) const;
  static Bucketizer Load(Reader& reader);

 private:
  int32_t NumBuckets(int64_t feature) const {
    return static_cast<int32_t>(PassableBoundaries(lists_[feature], rule_)) + 1;
  }
  int32_t MissingId(int64_t feature) const { return missing_id_.value_or(NumBuckets(feature)); }

  // Refuses an output that is malformed, or whose type cannot hold every id.
  void CheckIds(const tensor_view& ids, int rank, std::string_view name) const;

  // Whether `thresholds_` serves input of this type.
  bool HasThresholdsFor(int64_t feature, tensor_dtype input) const {
    return lists_[feature].ComparisonWith(input).domain() == thresholds_[feature].domain;
  }

  // The id of one value, with no allocation.
  int32_t IdOf(int64_t feature, const void* values, tensor_dtype dtype, int64_t index) const;

  void Bucketize(const Table& table, const tensor_view& ids, int max_threads) const;
  void BucketizeEachValue(const Table& table, const tensor_view& ids) const;
  void BucketizeTiles(const Table& table, const ThresholdSet& thresholds, const tensor_view& ids,
                      int max_threads) const;

  void BucketizeToDense(const SparseMatrix& matrix, const tensor_view& ids, int max_threads) const;
  void WriteAbsentIds(const SparseMatrix& matrix, const tensor_view& ids) const;

  // `ids` has one element per entry, or else the matrix's shape.
  void WriteStoredIds(const SparseMatrix& matrix, const tensor_view& ids, int max_threads) const;

  std::vector<Boundaries> lists_;
  gbt_rule rule_;
  std::optional<int32_t> missing_id_;
  Schema schema_;
  ThresholdSet thresholds_;  // For input that compares in each list's own domain.
  int64_t widest_feature_;   // The one with the most buckets.
};

}  // namespace gbt
