#include "core/buckets/bucketizer.h"

#include <algorithm>
#include <utility>

#include "core/tensor/view.h"

namespace gbt {
namespace {

gbt_rule Checked(gbt_rule rule) {
  if (rule != GBT_UPPER_EDGE && rule != GBT_LOWER_EDGE) {
    Fail(GBT_INVALID_ARGUMENT, "rule is the unknown rule ", rule);
  }
  return rule;
}

}  // namespace

std::vector<Boundaries> CopyBoundaries(std::span<const tensor_view> lists) {
  std::vector<Boundaries> copies;
  copies.reserve(lists.size());
  for (const tensor_view& list : lists) copies.emplace_back(list, std::ssize(copies));
  return copies;
}

Bucketizer::Bucketizer(std::vector<Boundaries> lists, gbt_rule rule,
                       std::optional<int32_t> missing_id, const Schema& schema)
    : lists_(std::move(lists)),
      rule_(Checked(rule)),
      missing_id_(missing_id),
      schema_(schema.WithNumbers()),
      thresholds_(lists_, rule, [&](int64_t feature) { return DtypeOf(lists_[feature].domain()); }),
      widest_feature_(std::ranges::max_element(lists_, {}, &Boundaries::size) - lists_.begin()) {}

gbt_feature_buckets Bucketizer::View(int64_t feature) const {
  CheckFeatureIndex(feature, features());
  return {lists_[feature].View(), rule_, NumBuckets(feature), MissingId(feature),
          schema_.name(feature),  {}};
}

gbt_feature_spec Bucketizer::Spec(int64_t feature) const {
  CheckFeatureIndex(feature, features());
  return schema_.Spec(feature, DtypeOf(lists_[feature].domain()));
}

int64_t Bucketizer::WriteThresholds(int64_t feature, const tensor_view& thresholds) const {
  CheckFeatureIndex(feature, features());
  CheckValues(thresholds, 1, "thresholds");
  CheckWritable(thresholds, "thresholds");
  if (thresholds.shape[0] < NumBuckets(feature) - 1) {
    Fail(GBT_SHAPE_MISMATCH, Culprit{.feature = feature}, "thresholds has room for ",
         thresholds.shape[0], " values, but feature ", feature, " needs ", NumBuckets(feature) - 1);
  }
  return WriteLeastPassing(lists_[feature], rule_, thresholds);
}

void Bucketizer::CheckIds(const tensor_view& ids, int rank, std::string_view name) const {
  CheckView(ids, rank, name);
  CheckWritable(ids, name);
  if (ids.dtype == TENSOR_INT32) return;
  if (ids.dtype != TENSOR_UINT8 && ids.dtype != TENSOR_UINT16) {
    Fail(GBT_TYPE_MISMATCH, name, " must be uint8, uint16 or int32, but is ", NameOf(ids.dtype));
  }
  const auto check_fits = [&](int32_t id, const char* kind) {
    if (id < 0 || id >= 1 << (8 * SizeOf(ids.dtype))) {
      Fail(GBT_TYPE_MISMATCH, Culprit{.feature = widest_feature_}, name, " is ", NameOf(ids.dtype),
           ", too narrow for the ", kind, id, " of feature ", widest_feature_);
    }
  };
  check_fits(NumBuckets(widest_feature_) - 1, "id ");
  check_fits(MissingId(widest_feature_), "missing id ");
}

void Bucketizer::Save(Writer& writer) const {
  writer.Varint(lists_.size());
  writer.Varint(rule_);
  writer.Optional(missing_id_);
  schema_.Save(writer);
  for (const Boundaries& list : lists_) list.Save(writer);
}

Bucketizer Bucketizer::Load(Reader& reader) {
  const int64_t features = reader.Count(2);
  CheckFeatureCount(features);
  const auto rule = static_cast<gbt_rule>(reader.Integer(GBT_UPPER_EDGE, GBT_LOWER_EDGE, "a rule"));
  const auto missing_id = reader.Optional<int32_t>();
  const Schema schema = Schema::Load(reader, features);
  std::vector<Boundaries> lists;
  while (std::ssize(lists) < features) lists.push_back(Boundaries::Load(reader, std::ssize(lists)));
  return {std::move(lists), rule, missing_id, schema};
}

}  // namespace gbt
