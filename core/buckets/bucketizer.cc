#include "core/buckets/bucketizer.h"

#include <algorithm>
#include <ranges>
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

std::vector<FeatureBuckets> CopyBuckets(std::span<const tensor_view> lists, const Schema& schema) {
  std::vector<FeatureBuckets> copies(lists.size());
  for (int64_t i = 0; i < std::ssize(lists); ++i) {
    if (!schema.is_categorical(i)) {
      copies[i].boundaries = Boundaries(lists[i], i);
      continue;
    }
    const Rules* const rules = schema.rules(i);
    if (rules == nullptr ||
        (lists[i].dtype != 0 && (lists[i].rank != 1 || lists[i].shape[0] != 0))) {
      Fail(GBT_TYPE_MISMATCH, Culprit{.feature = i}, schema.Title(i),
           " is categorical, and so takes categories in its spec in place of boundaries");
    }
    copies[i].vocabulary =
        rules->vocabulary()
            ? rules->vocabulary()
            : std::make_shared<const Vocabulary>(std::span<const std::string_view>());
  }
  return copies;
}

Bucketizer::Bucketizer(std::vector<FeatureBuckets> buckets, gbt_rule rule,
                       std::optional<int32_t> missing_id, const Schema& schema)
    : buckets_(std::move(buckets)),
      rule_(Checked(rule)),
      missing_id_(missing_id),
      missing_ids_(std::from_range,
                   buckets_ | std::views::transform([=](const FeatureBuckets& own) {
                     return missing_id.value_or(own.Count(rule));
                   })),
      schema_(schema.WithNumbers()),
      thresholds_(buckets_, rule,
                  [&](int64_t feature) { return DtypeOf(buckets_[feature].boundaries.domain()); }),
      widest_feature_(
          std::ranges::max_element(buckets_, {},
                                   [=](const FeatureBuckets& own) { return own.Count(rule); }) -
          buckets_.begin()) {}

Bucketizer Bucketizer::Selected(std::span<const int64_t> features) const {
  std::vector<FeatureBuckets> selected;
  selected.reserve(features.size());
  for (const int64_t feature : features) selected.push_back(buckets_[feature]);
  return {std::move(selected), rule_, missing_id_, schema_.Selected(features)};
}

gbt_feature_buckets Bucketizer::View(int64_t feature) const {
  CheckFeatureIndex(feature, features());
  const FeatureBuckets& own = buckets_[feature];
  return {
      own.boundaries.View(), rule_, NumBuckets(feature), MissingId(feature), schema_.name(feature),
      own.missing_share,     {}};
}

gbt_feature_spec Bucketizer::Spec(int64_t feature) const {
  CheckFeatureIndex(feature, features());
  const FeatureBuckets& own = buckets_[feature];
  gbt_feature_spec spec = schema_.Spec(feature, DtypeOf(own.boundaries.domain()));
  if (own.vocabulary == nullptr) return spec;
  spec.categories = own.vocabulary->texts().data();
  spec.num_categories = own.vocabulary->size();
  spec.min_bucket_weight = 0;  // The vocabulary takes its place.
  return spec;
}

int64_t Bucketizer::WriteThresholds(int64_t feature, const tensor_view& thresholds) const {
  CheckFeatureIndex(feature, features());
  schema_.CheckNumeric(feature, "thresholds");
  CheckValues(thresholds, 1, "thresholds");
  CheckWritable(thresholds, "thresholds");
  if (thresholds.shape[0] < NumBuckets(feature) - 1) {
    Fail(GBT_SHAPE_MISMATCH, Culprit{.feature = feature}, "thresholds has room for ",
         thresholds.shape[0], " values, but feature ", feature, " needs ", NumBuckets(feature) - 1);
  }
  return WriteLeastPassing(buckets_[feature].boundaries, rule_, thresholds);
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
  writer.Varint(buckets_.size());
  writer.Varint(rule_);
  writer.Optional(missing_id_);
  schema_.Save(writer);
  for (const FeatureBuckets& own : buckets_) own.Save(writer);
}

Bucketizer Bucketizer::Load(Reader& reader) {
  const int64_t features = reader.Count(2);
  CheckFeatureCount(features);
  const auto rule = static_cast<gbt_rule>(reader.Integer(GBT_UPPER_EDGE, GBT_LOWER_EDGE, "a rule"));
  const auto missing_id = reader.Optional<int32_t>();
  const Schema schema = Schema::Load(reader, features);
  std::vector<FeatureBuckets> buckets;
  for (int64_t i = 0; i < features; ++i) {
    const bool has_vocabulary =
        buckets.emplace_back(FeatureBuckets::Load(reader, rule, i)).vocabulary != nullptr;
    Reader::Expect(has_vocabulary == schema.is_categorical(i),
                   "a feature's buckets are not of its kind");
  }
  return {std::move(buckets), rule, missing_id, schema};
}

}  // namespace gbt
