// A bucketizer as JSON. docs/format.md describes the fields.
#include <array>
#include <cmath>
#include <ranges>

#include "core/base/quote.h"
#include "core/export/export.h"

namespace gbt {
namespace {

constexpr std::array kRoundingNames = {"floats_to_float32", "none", "all_to_float32"};

std::string JsonText(std::string_view text) {
  if (!IsUtf8(text)) return R"({"hex": ")" + Hex(text) + "\"}";
  std::string json = "\"";
  for (const char& byte : text) {
    if (byte == '"' || byte == '\\') json += '\\';
    const std::string_view one(&byte, 1);
    json += static_cast<uint8_t>(byte) < 0x20 ? "\\u00" + Hex(one) : std::string(one);
  }
  return json + '"';
}

// A float32 is spelled as the float64 that equals it, which is what readers parse.
std::string JsonReal(double real) {
  if (std::isnan(real)) return "null";
  const std::string digits = Text(real);
  if (std::isinf(real)) return JsonText(digits);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::string JsonValue(const gbt_scalar& value) {
  switch (value.type) {
    case GBT_MISSING:
      return "null";
    case GBT_TEXT:
      return JsonText(ViewOf(value.as.text));
    case GBT_INT64:
      return Text(value.as.int64);
    case GBT_UINT64:
      return Text(value.as.uint64);
    case GBT_FLOAT32:
      return JsonReal(static_cast<float>(value.as.real));
    default:
      return JsonReal(value.as.real);
  }
}

// A number among the rules has a type and a unit of its own.
std::string JsonRule(const gbt_scalar& value) {
  const std::optional<Number> number = NumberOf(value);
  if (!number) return JsonValue(value);
  return Text(R"({"value": )", JsonValue(value), R"(, "dtype": )",
              JsonText(NameOf(DtypeOf(number->domain))),
              IsTime(value.unit) ? R"(, "unit": )" + JsonText(NameOfUnit(value.unit)) : "", "}");
}

// spell(item) for each item, in lines that fit a screen.
template <class Items, class Spell>
std::string JsonList(const Items& items, const Spell& spell) {
  constexpr size_t kLineSize = 90;
  std::string list;
  size_t line_start = 0;
  for (const auto& item : items) {
    const std::string text = spell(item);
    const bool wraps = list.size() - line_start + text.size() > kLineSize;
    if (!list.empty()) list += wraps ? ",\n        " : ", ";
    if (wraps) line_start = list.size();
    list += text;
  }
  return line_start > 0 ? "[\n        " + list + "\n      ]" : "[" + list + "]";
}

std::string JsonBoundaries(const Boundaries& boundaries) {
  return simd::VisitDomain(boundaries.domain(), [&]<class T>(T) {
    const std::span values(static_cast<const T*>(boundaries.View().data), boundaries.size());
    return JsonList(values, [](T value) {
      return std::is_floating_point_v<T> ? JsonReal(static_cast<double>(value)) : Text(value);
    });
  });
}

std::string JsonFeature(const Bucketizer& bucketizer, int64_t feature) {
  const FeatureBuckets& own = bucketizer.buckets(feature);
  const gbt_feature_spec spec = bucketizer.Spec(feature);
  std::string json =
      "    {\n      \"name\": " + (spec.name != nullptr ? JsonText(spec.name) : "null");
  const auto field = [&](const char* name, const std::string& value) {
    json += Text(",\n      \"", name, "\": ", value);
  };
  field("kind", JsonText(own.vocabulary ? "categorical" : "numeric"));
  field("num_buckets", Text(bucketizer.NumBuckets(feature)));
  field("missing_id", Text(bucketizer.MissingId(feature)));
  if (own.vocabulary) {
    field("takes_numbers", bucketizer.schema().unit(feature) == kCategoryUnit ? "true" : "false");
    field("categories",
          JsonList(own.vocabulary->texts(), [](gbt_text text) { return JsonText(ViewOf(text)); }));
  } else {
    field("dtype", JsonText(NameOf(spec.dtype)));
    if (IsTime(spec.unit)) field("unit", JsonText(NameOfUnit(spec.unit)));
    field("rounding", JsonText(kRoundingNames[static_cast<size_t>(own.boundaries.rounding())]));
    const auto [min, max] = bucketizer.FittedRange(feature);
    field("min", JsonValue(min));
    field("max", JsonValue(max));
    field("boundaries", JsonBoundaries(own.boundaries));
  }
  if (spec.num_missing_values > 0)
    field("missing_values",
          JsonList(std::span(spec.missing_values, spec.num_missing_values), JsonRule));
  if (spec.num_forced_cuts > 0)
    field("forced_cuts", JsonList(std::span(spec.forced_cuts, spec.num_forced_cuts), JsonRule));
  const Rules* const rules = bucketizer.schema().rules(feature);
  if (rules != nullptr && rules->min_bucket_weight() > 0)
    field("min_bucket_weight", JsonReal(rules->min_bucket_weight()));
  field("missing_share", JsonReal(own.missing_share));
  field("shares", own.shares.empty() ? "null" : JsonList(own.shares, JsonReal));
  return json + "\n    }";
}

}  // namespace

std::string JsonOf(const Bucketizer& bucketizer) {
  std::string json =
      Text("{\n  \"format\": \"gbtkit bucketizer\",\n  \"version\": 1,\n  \"rule\": ",
           JsonText(bucketizer.rule() == GBT_UPPER_EDGE ? "upper_edge" : "lower_edge"),
           ",\n  \"features\": [\n");
  for (int64_t feature = 0; feature < bucketizer.features(); ++feature)
    json += (feature > 0 ? ",\n" : "") + JsonFeature(bucketizer, feature);
  return json + "\n  ]\n}\n";
}

}  // namespace gbt
