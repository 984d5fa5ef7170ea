// A bucketizer in words.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "core/base/quote.h"
#include "core/buckets/bucketizer.h"

namespace gbt {
namespace {

std::string Formatted(double number, std::chars_format format, int precision) {
  std::array<char, 32> digits{};
  return {
      digits.data(),
      std::to_chars(digits.data(), digits.data() + digits.size(), number, format, precision).ptr};
}

std::string BoundaryText(const gbt_scalar& end, gbt_rule rule) {
  const Number number = NumberOf(end).value_or(Number{Domain::kInt64, 0});
  if (IsTime(end.unit)) {
    // A boundary between two ticks is shown as the one that divides whole ticks alike.
    const Place place = PlaceIn(Domain::kInt64, number.domain, number.key);
    if (place.side == 0 || (place.key > INT64_MIN && place.key < INT64_MAX)) {
      return TimeText(
          place.key + (rule == GBT_UPPER_EDGE ? std::min(place.side, 0) : std::max(place.side, 0)),
          end.unit);
    }
  }
  if (!IsFloat(number.domain)) return ValueText(number.key, number.domain);
  // These leave out the digits that only rounding put there.
  const double real = end.as.real;
  if (std::abs(real) < 0x1p53 && real == std::trunc(real)) return Text(static_cast<int64_t>(real));
  const bool is_float32 =
      static_cast<float>(real) == real && (end.type == GBT_FLOAT32 || std::abs(real) < 0x1p22);
  return is_float32 ? Text(static_cast<float>(real))
                    : Formatted(real, std::chars_format::general, 15);
}

// One end of a range, for people.
struct Edge {
  std::string text;
  bool is_in_lower_bucket;
};

Edge EdgeOf(const gbt_scalar& boundary, gbt_rule rule) {
  // A cut that lies one float32 below a whole number reads better as "< 25" than as "<= 24.999998".
  if (rule == GBT_UPPER_EDGE && !IsTime(boundary.unit) &&
      (boundary.type == GBT_FLOAT32 || boundary.type == GBT_FLOAT64)) {
    const double whole = std::ceil(boundary.as.real);
    if (std::abs(whole) < 0x1p20 &&
        std::nextafter(static_cast<float>(whole), -INFINITY) == boundary.as.real) {
      return {Text(static_cast<int64_t>(whole)), false};
    }
  }
  return {BoundaryText(boundary, rule), rule == GBT_UPPER_EDGE};
}

std::string LabelOf(const gbt_bucket& bucket, bool is_categorical, gbt_rule rule) {
  if (is_categorical) {
    return bucket.category.type == GBT_TEXT ? Quoted(ViewOf(bucket.category.as.text)) : "other";
  }
  const bool has_lower = bucket.lower.type != GBT_MISSING;
  const bool has_upper = bucket.upper.type != GBT_MISSING;
  const Edge lower = EdgeOf(bucket.lower, rule);
  const Edge upper = EdgeOf(bucket.upper, rule);
  if (has_lower && has_upper) {
    return Text(lower.is_in_lower_bucket ? "(" : "[", lower.text, ", ", upper.text,
                upper.is_in_lower_bucket ? "]" : ")");
  }
  if (has_lower) return (lower.is_in_lower_bucket ? "> " : ">= ") + lower.text;
  return has_upper ? (upper.is_in_lower_bucket ? "<= " : "< ") + upper.text : "all";
}

std::string Percent(double share) {
  return std::isnan(share)
             ? ""
             : Formatted(100 * std::min(share, 1.0), std::chars_format::fixed, 2) + "%";
}

std::string Line(std::string_view id, std::string_view share, std::string_view label) {
  const auto right = [](std::string_view text) {
    return std::string(10 - std::min<size_t>(text.size(), 9), ' ').append(text);
  };
  return Text(right(id), right(share), label.empty() ? "" : "  ", label, "\n");
}

}  // namespace

gbt_bucket Bucketizer::Bucket(int64_t feature, int32_t id) const {
  CheckFeatureIndex(feature, features());
  const int32_t count = NumBuckets(feature);
  if (id < 0 || id >= count) {
    Fail(GBT_OUT_OF_RANGE, Culprit{.feature = feature}, "id is ", id, ", but ",
         schema_.Title(feature), " has ", count, " buckets");
  }
  const FeatureBuckets& own = buckets_[feature];
  const auto boundary = [&](int32_t i) {
    return ScalarOf({own.boundaries.domain(), own.boundaries.key(i)}, schema_.unit(feature));
  };
  gbt_bucket bucket{};
  bucket.share = own.shares.empty() ? NAN : own.shares[id];
  if (own.vocabulary == nullptr) {
    if (id > 0) bucket.lower = boundary(id - 1);
    if (id < count - 1) bucket.upper = boundary(id);
    bucket.representative = Representative(feature, id);
  } else if (id < count - 1) {
    bucket.category = bucket.representative = {GBT_TEXT, 0, {.text = own.vocabulary->texts()[id]}};
  }
  // Quoted shortens a long category, so every label fits.
  LabelOf(bucket, own.vocabulary != nullptr, rule_).copy(bucket.label, sizeof bucket.label - 1);
  return bucket;
}

std::string Bucketizer::Describe(int32_t max_buckets) const {
  std::string text;
  for (int64_t feature = 0; feature < features(); ++feature) {
    const FeatureBuckets& own = buckets_[feature];
    const int32_t count = NumBuckets(feature);
    const gbt_unit unit = schema_.unit(feature);
    text += Text(feature > 0 ? "\n" : "", schema_.Title(feature), ": ", count,
                 count == 1 ? " bucket of " : " buckets of ",
                 own.vocabulary ? "categories"
                 : IsTime(unit) ? NameOfUnit(unit)
                                : "numbers",
                 "\n", Line("id", "share", "holds"));
    const int32_t hidden = max_buckets > 0 ? std::max(count - max_buckets, 0) : 0;
    for (int32_t id = 0; id < count; ++id) {
      if (hidden > 0 && id == max_buckets - max_buckets / 2) {
        text += Line("...", "", Text(hidden, " more"));
        id += hidden;
        if (id == count) break;
      }
      const gbt_bucket bucket = Bucket(feature, id);
      text += Line(Text(id), Percent(bucket.share), bucket.label);
    }
    text += Line(Text(MissingId(feature)), "",
                 std::isnan(own.missing_share)
                     ? "missing"
                     : "missing, as were " + Percent(own.missing_share) + " of the rows");
  }
  return text;
}

}  // namespace gbt
