// The range that a numeric feature was fitted on, and what follows from it.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/buckets/bucketizer.h"

namespace gbt {
namespace {

// With `is_whole`, a middle between whole numbers goes to the one above.
int64_t MiddleKey(KeyRange range, Domain domain, bool is_whole) {
  return simd::VisitDomain(domain, [&]<class T>(T) -> int64_t {
    const T low = simd::ValueOf<T>(range.min);
    const T high = simd::ValueOf<T>(range.max);
    if constexpr (std::is_floating_point_v<T>) {
      if (std::isinf(low)) return range.max;
      if (std::isinf(high)) return range.min + (low < high ? 1 : 0);
      return simd::KeyOf(is_whole ? std::ceil(std::midpoint(low, high)) : std::midpoint(low, high));
    } else {
      return simd::KeyOf(std::midpoint(high, low));
    }
  });
}

}  // namespace

std::pair<gbt_scalar, gbt_scalar> Bucketizer::FittedRange(int64_t feature) const {
  CheckFeatureIndex(feature, features());
  schema_.CheckNumeric(feature, "ranges");
  const FeatureBuckets& own = buckets_[feature];
  const Boundaries& list = own.boundaries;
  const auto scalar = [&](int64_t key) {
    return ScalarOf({list.domain(), key}, schema_.unit(feature));
  };
  if (own.fitted) return {scalar(own.fitted->min), scalar(own.fitted->max)};
  if (rule_ == GBT_UPPER_EDGE && list.size() > 0) return {{}, scalar(list.key(list.size() - 1))};
  return {};
}

int Bucketizer::SideOfRange(int64_t feature, Number number, gbt_unit unit) const {
  const gbt_unit held = schema_.unit(feature);
  // Whether the number is past an end, by the rule for a boundary there.
  const auto passes = [&](Number end, gbt_rule rule) {
    const BetweenTicks between =
        rule == GBT_UPPER_EDGE ? BetweenTicks::kRoundUp : BetweenTicks::kRoundDown;
    const Number own = unit == held
                           ? number
                           : Number{Domain::kInt64, TimeConversion(unit, held, between)(number, 0)};
    const Comparison comparison = buckets_[feature].boundaries.ComparisonWith(DtypeOf(own.domain));
    return HasPassed(comparison(end.key), PlaceIn(comparison.domain(), own.domain, own.key).key,
                     rule);
  };
  const auto [min, max] = FittedRange(feature);
  if (const auto end = NumberOf(min); end && !passes(*end, GBT_LOWER_EDGE)) return -1;
  if (const auto end = NumberOf(max); end && passes(*end, GBT_UPPER_EDGE)) return 1;
  return 0;
}

gbt_scalar Bucketizer::Representative(int64_t feature, int32_t id) const {
  const FeatureBuckets& own = buckets_[feature];
  const Boundaries& list = own.boundaries;
  if (list.size() == 0) return {};
  KeyRange ends = {list.key(std::max(id - 1, 0)), list.key(std::min<int64_t>(id, list.size() - 1))};
  if (own.fitted && id == 0) ends.min = std::min(ends.min, own.fitted->min);
  if (own.fitted && id == NumBuckets(feature) - 1) ends.max = std::max(ends.max, own.fitted->max);

  const gbt_unit unit = schema_.unit(feature);
  const int64_t middle = MiddleKey(ends, list.domain(), list.rounding() == Rounding::kNone);
  // The middle may be an end that belongs to the next bucket, or count as missing.
  for (const int64_t key :
       {middle, ends.max, ends.min, ends.max - (ends.max > INT64_MIN ? 1 : 0)}) {
    if (IsValueKey(key, list.domain()) && IdOf(feature, {list.domain(), key}, unit) == id)
      return ScalarOf({list.domain(), key}, unit);
  }
  return ScalarOf({list.domain(), middle}, unit);
}

}  // namespace gbt
