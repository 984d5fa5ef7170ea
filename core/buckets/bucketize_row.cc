// Bucketizing one row of typed values.
#include <algorithm>
#include <array>

#include "core/buckets/bucketizer.h"
#include "core/buckets/one_id.h"

namespace gbt {

[[gnu::flatten]] void Bucketizer::BucketizeRow(std::span<const gbt_scalar> values,
                                               const int64_t* features,
                                               std::span<int32_t> ids) const {
  const int64_t count = std::ssize(values);
  if (std::ssize(ids) != this->features() || (features == nullptr && count != this->features())) {
    Fail(GBT_SHAPE_MISMATCH, "the row has ", count, " values and room for ", ids.size(),
         " ids, but there are ", this->features(), " features");
  }
  const auto feature_of = [=](int64_t i) { return features != nullptr ? features[i] : i; };
  // No id is written until every value has passed. Those that there is no room for are found twice.
  std::array<int32_t, 256> found;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t feature = feature_of(i);
    if (feature == -1) continue;
    if (feature < 0 || feature >= std::ssize(ids)) {
      Fail(GBT_OUT_OF_RANGE, "features[", i, "] is ", feature, ", but there are ", this->features(),
           " features");
    }
    try {
      const int32_t id = IdOf(feature, values[i]);
      if (i < std::ssize(found)) found[i] = id;
    } catch (const Error& error) {
      // The schema's messages name the feature already.
      Fail(error.code(), Culprit{.row = 0, .feature = feature},
           error.culprit().feature < 0 ? "the value for " + schema_.Title(feature) : "",
           error.what());
    }
  }
  if (features != nullptr) std::ranges::copy(missing_ids_, ids.begin());
  const int64_t kept = std::min<int64_t>(count, std::ssize(found));
  for (int64_t i = 0; i < kept; ++i) {
    if (const int64_t feature = feature_of(i); feature >= 0) ids[feature] = found[i];
  }
  for (int64_t i = kept; i < count; ++i) {
    if (const int64_t feature = feature_of(i); feature >= 0)
      ids[feature] = IdOf(feature, values[i]);
  }
}

int32_t Bucketizer::IdOf(int64_t feature, const gbt_scalar& value) const {
  if (value.type == GBT_TEXT) {
    if (value.unit != 0 || value.as.text.size < 0 || value.as.text.data == nullptr)
      CheckScalar(value);
    if (!schema_.is_categorical(feature)) schema_.UnitAfter(feature, kTextUnit, "the row");
    return IdOfText(feature, ViewOf(value.as.text));
  }
  const gbt_unit unit = UnitOrNumber(value.unit);
  if (unit == schema_.unit(feature) && !IsCategorical(unit) &&
      schema_.missing_rules(feature) == nullptr) [[likely]] {
    if (std::optional<Number> number = NumberOf(value)) return IdOfNumber(feature, *number);
  }
  CheckScalar(value);
  const std::optional<Number> number = NumberOf(value);
  return number ? IdOf(feature, *number, unit) : MissingId(feature);
}

int32_t Bucketizer::IdOfText(int64_t feature, std::string_view text) const {
  const Rules* const rules = schema_.missing_rules(feature);
  if (rules != nullptr && rules->missing_texts().Find(text) >= 0) return MissingId(feature);
  const Vocabulary& vocabulary = *buckets_[feature].vocabulary;
  const int32_t id = vocabulary.index().Find(text);
  return id >= 0 ? id : vocabulary.size();
}

int32_t Bucketizer::IdOfNumber(int64_t feature, Number number) const {
  const Thresholds& thresholds = thresholds_[feature];
  if (number.domain == thresholds.domain) [[likely]]
    return IdAmong(thresholds, number.key);
  Comparison comparison = buckets_[feature].boundaries.ComparisonWith(DtypeOf(number.domain));
  const bool is_rounded = comparison.domain() != number.domain;
  return IdOfKey(
      feature, comparison,
      is_rounded ? PlaceIn(comparison.domain(), number.domain, number.key).key : number.key);
}

// As Table does for a column.
[[gnu::noinline]] int32_t Bucketizer::IdOf(int64_t feature, Number number, gbt_unit unit) const {
  const gbt_unit held = schema_.unit(feature);
  const bool is_category = IsCategorical(held) && unit == GBT_UNIT_NUMBER;
  if (!is_category) schema_.UnitAfter(feature, unit, "the row");
  const Rules* const rules = schema_.missing_rules(feature);
  if (rules != nullptr && rules->IsMissing(number, unit)) return MissingId(feature);
  if (is_category) {
    const std::optional<Digits> digits = Digits::Of(number);
    if (!digits || held != kCategoryUnit) RefuseCategory(number, held, 0);
    return IdOfText(feature, digits->view());
  }
  if (unit == held) return IdOfNumber(feature, number);
  const TimeConversion convert(
      unit, held, rule_ == GBT_UPPER_EDGE ? BetweenTicks::kRoundUp : BetweenTicks::kRoundDown);
  return IdOfNumber(feature, {Domain::kInt64, convert(number, 0)});
}

}  // namespace gbt
