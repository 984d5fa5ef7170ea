// One feature's id as an SQL expression: a balanced tree of CASEs over a value that is named `v`.
//
// The id of a number can depend on its type, as where float32 meets a float64 boundary. The
// expression then asks the engine for the column's type, and has a tree for each that differs.
#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "core/base/function_ref.h"
#include "core/base/quote.h"
#include "core/export/export.h"
#include "core/export/sql_dialect.h"
#include "core/export/steps.h"

namespace gbt {
namespace {

// Gives nothing for a value that has no literal.
using Spell = FunctionRef<std::optional<std::string>(Number)>;

using Category = std::pair<std::string_view, int32_t>;  // With its id.

// Whether the engines can spell this time.
bool HasLiteral(int64_t ticks, gbt_unit unit) {
  constexpr int64_t kFirstDay = -719'162;  // 0001-01-01
  constexpr int64_t kLastDay = 2'932'896;  // 9999-12-31
  if (ClockOf(unit) == Clock::kDuration) return true;
  const std::optional<Ticks> day = TickConverter(unit, GBT_UNIT_DATE_DAYS)(ticks);
  if (!day) return false;
  if (ClockOf(unit) == Clock::kTimeOfDay) return day->floor == 0;
  return day->floor >= kFirstDay && day->floor <= kLastDay;
}

class Expression {
 public:
  Expression(const Bucketizer& bucketizer, int64_t feature, const SqlDialect& dialect,
             std::string_view column)
      : bucketizer_(bucketizer),
        feature_(feature),
        unit_(bucketizer.schema().unit(feature)),
        sql_(dialect),
        column_(dialect.Identifier(column)) {}

  std::string Write() const {
    return IsCategorical(unit_) ? OfCategories() : IsTime(unit_) ? OfTimes() : OfNumbers();
  }

 private:
  std::string OfNumbers() const {
    const Steps reals = StepsFor(Domain::kFloat64, unit_);
    const auto tree_of_reals = [&](const Steps& steps) {
      return sql_.let(MayBeBoolean() ? AnyAsFloat64() : sql_.column_as_float64(column_),
                      Tree(steps, "v IS NULL OR v = " + RealLiteral(NAN), [&](Number number) {
                        const int64_t key =
                            PlaceIn(Domain::kFloat64, number.domain, number.key).key;
                        return std::optional(RealLiteral(simd::ValueOf<double>(key)));
                      }));
    };
    std::string by_type;
    if (const Steps floats = StepsFor(Domain::kFloat32, unit_);
        !ActAs(reals, floats, Domain::kFloat32))
      by_type += Text(" WHEN ", sql_.is_float32(column_), " THEN ", tree_of_reals(floats));

    Steps integers = StepsFor(Domain::kInt64, unit_);
    const Steps naturals = StepsFor(Domain::kUint64, unit_);
    if (!ActAs(reals, integers, Domain::kInt64) || !ActAs(reals, naturals, Domain::kUint64)) {
      for (const Step& step : naturals.steps) {
        if (!step.first.AsInt64()) integers.steps.push_back(step);
      }
      const std::string tree = Tree(integers, "v IS NULL", [](Number number) {
        return std::optional(ValueText(number.key, number.domain));
      });
      by_type += Text(" WHEN ", sql_.is_whole(column_), " THEN ", sql_.let(column_, tree));
    }
    if (by_type.empty()) return tree_of_reals(reals);
    return Text("CASE", by_type, " ELSE ", tree_of_reals(reals), " END");
  }

  // Whether every value of a domain, which has these steps, keeps its id when cast to float64.
  bool ActAs(const Steps& reals, const Steps& own, Domain domain) const {
    const auto keeps_id = [&](Number near) {
      const Number value = {domain, PlaceIn(domain, near.domain, near.key).key};
      const Number cast = {Domain::kFloat64, PlaceIn(Domain::kFloat64, domain, value.key).key};
      return bucketizer_.IdOf(feature_, value, unit_) == bucketizer_.IdOf(feature_, cast, unit_);
    };
    const auto agrees = [&](const Step& step) {
      return keeps_id(step.last) && keeps_id(step.first);
    };
    return std::ranges::all_of(own.steps, agrees) && std::ranges::all_of(reals.steps, agrees);
  }

  // PostgreSQL cannot cast a boolean to a float, so such a feature reads its column as text.
  bool MayBeBoolean() const {
    const Boundaries& list = bucketizer_.buckets(feature_).boundaries;
    return list.size() == 0 ||
           (list.rounding() == Rounding::kNone && list.domain() == Domain::kFloat32 &&
            list.key(0) >= 0 && list.key(list.size() - 1) <= simd::KeyOf(1.0F));
  }

  // Slower than a cast, but the engines accept it for a column of any type.
  std::string AnyAsFloat64() const {
    const std::string text = sql_.as_text(column_);
    return Text("CASE WHEN ", sql_.is_boolean(column_), " THEN ",
                sql_.as_float64(Text("CASE ", text, " WHEN 'true' THEN 1 WHEN 'false' THEN 0 END")),
                " WHEN ", sql_.is_float32(column_), " THEN ",
                sql_.as_float64(sql_.as_float32(text)), " ELSE ", sql_.as_float64(text), " END");
  }

  std::string RealLiteral(double real) const {
    if (std::isnan(real)) return sql_.as_float64("'NaN'");
    if (std::isinf(real)) return sql_.as_float64(real > 0 ? "'Infinity'" : "'-Infinity'");
    // Without an exponent, a fraction would be a decimal.
    const std::string digits = Text(real);
    const bool is_plain =
        digits.contains('e') || (real == std::trunc(real) && std::abs(real) < 1e9);
    return is_plain ? digits : digits + "e0";
  }

  std::string OfTimes() const {
    switch (ClockOf(unit_)) {
      case Clock::kDate:
        return TimeTree(column_, GBT_UNIT_DATE_DAYS, {"DATE '@'"});
      case Clock::kZoned:
        return TimeTree(column_, GBT_UNIT_ZONED_MICROS, sql_.zoned_time);
      case Clock::kDuration:
        return TimeTree(column_, GBT_UNIT_DURATION_MICROS, {"INTERVAL '@ microseconds'"});
      case Clock::kLocal:
        if (sql_.has_nanos.text.empty())
          return TimeTree(column_, GBT_UNIT_LOCAL_MICROS, sql_.local_time);
        return ByTick("TIMESTAMP", GBT_UNIT_LOCAL_MICROS, GBT_UNIT_LOCAL_NANOS);
      default:
        if (sql_.has_nanos.text.empty())
          return TimeTree(column_, GBT_UNIT_TIME_OF_DAY_MICROS, {"TIME '@'"});
        return ByTick("TIME", GBT_UNIT_TIME_OF_DAY_MICROS, GBT_UNIT_TIME_OF_DAY_NANOS);
    }
  }

  // For a type that has a twin in nanoseconds.
  std::string ByTick(const std::string& type, gbt_unit micros, gbt_unit nanos) const {
    const auto tree = [&](const std::string& name, gbt_unit unit) {
      return TimeTree(Text("CAST(", column_, " AS ", name, ")"), unit, {name + " '@'"});
    };
    return Text("CASE WHEN ", sql_.has_nanos(column_), " THEN ", tree(type + "_NS", nanos),
                " ELSE ", tree(type, micros), " END");
  }

  std::string TimeTree(std::string_view value, gbt_unit unit, Pattern literal) const {
    const auto spell = [=](Number time) -> std::optional<std::string> {
      if (!HasLiteral(time.key, unit)) return std::nullopt;
      return literal(ClockOf(unit) == Clock::kDuration ? Text(time.key) : TimeText(time.key, unit));
    };
    return sql_.let(value, Tree(StepsFor(Domain::kInt64, unit), "v IS NULL", spell));
  }

  Steps StepsFor(Domain input, gbt_unit unit) const {
    return StepsOf(bucketizer_, feature_, input, unit);
  }

  std::string Tree(const Steps& steps, std::string_view is_missing, Spell spell) const {
    return Text("CASE WHEN ", is_missing, " THEN ", bucketizer_.MissingId(feature_),
                Branches(steps.first_id, steps.steps, spell), " END");
  }

  // The rest of a CASE. The lower half goes in a CASE of its own, and the upper half carries on.
  std::string Branches(int32_t first_id, std::span<const Step> steps, Spell spell) const {
    if (steps.empty()) return Text(" ELSE ", first_id);
    const size_t middle = (steps.size() - 1) / 2;
    const std::string lower =
        middle == 0 ? Text(first_id)
                    : "CASE" + Branches(first_id, steps.first(middle), spell) + " END";
    return Text(" WHEN ", IsBelow(steps[middle], spell), " THEN ", lower,
                Branches(steps[middle].id, steps.subspan(middle + 1), spell));
  }

  // By whichever side of the step is shorter to write.
  std::string IsBelow(const Step& step, Spell spell) const {
    const std::optional<std::string> last = spell(step.last);
    const std::optional<std::string> first = spell(step.first);
    if (last && (!first || last->size() <= first->size())) return "v <= " + *last;
    if (first) return "v < " + *first;
    Fail(GBT_LIMIT_EXCEEDED, Culprit{.feature = feature_}, bucketizer_.schema().Title(feature_),
         " has a cut at a time that SQL cannot spell: outside the years 1 to 9999, or outside a "
         "day");
  }

  // Categories compare as bytes, so that no collation has a say.
  std::string OfCategories() const {
    const TextIndex& vocabulary = bucketizer_.buckets(feature_).vocabulary->index();
    std::map<std::string_view, int32_t> ids;
    for (int32_t id = 0; id < vocabulary.size(); ++id) ids[vocabulary[id]] = id;
    if (const Rules* const rules = bucketizer_.schema().missing_rules(feature_)) {
      for (int32_t i = 0; i < rules->missing_texts().size(); ++i)
        ids[rules->missing_texts()[i]] = bucketizer_.MissingId(feature_);
    }
    const std::string text = unit_ == kCategoryUnit ? TextOrDigits() : sql_.as_text(column_);
    return sql_.let(
        sql_.column_as_bytes(column_, text),
        Text("CASE WHEN v IS NULL THEN ", bucketizer_.MissingId(feature_),
             Branches(std::vector<Category>(ids.begin(), ids.end()), vocabulary.size()), " END"));
  }

  std::string Branches(std::span<const Category> sorted, int32_t other) const {
    constexpr size_t kLeafSize = 4;
    if (sorted.size() > kLeafSize) {
      const size_t half = sorted.size() / 2;
      return Text(" WHEN v < ", BytesLiteral(sorted[half].first), " THEN CASE",
                  Branches(sorted.first(half), other), " END",
                  Branches(sorted.subspan(half), other));
    }
    std::string branches;
    for (const auto& [text, id] : sorted)
      branches += Text(" WHEN v = ", BytesLiteral(text), " THEN ", id);
    return Text(branches, " ELSE ", other);
  }

  // Engines, their settings and their drivers disagree on escapes, so a text that might need one is
  // written in hex.
  std::string BytesLiteral(std::string_view text) const {
    const bool is_plain = std::ranges::all_of(text, [](char letter) {
      return letter >= ' ' && letter <= '~' && !std::string_view("'\\$%{}").contains(letter);
    });
    return is_plain ? sql_.ascii_bytes(text) : sql_.hex_bytes(Hex(text));
  }

  // The column as text, where a whole number of any type is its digits.
  std::string TextOrDigits() const {
    const std::string text = sql_.as_text(column_);
    const std::string digits =
        Text("CASE WHEN v = ", RealLiteral(NAN), " THEN NULL WHEN abs(v) < ", RealLiteral(0x1p63),
             " AND v = round(v) THEN ", sql_.as_text("CAST(v AS BIGINT)"), " ELSE ",
             sql_.as_text("v"), " END");
    return Text("CASE WHEN ", sql_.is_boolean(column_), " OR ", sql_.is_float32(column_), " OR ",
                sql_.is_float64(column_), " THEN ", sql_.let(AnyAsFloat64(), digits), " WHEN ",
                sql_.is_decimal(column_), " THEN regexp_replace(", text, ", '[.]0*$', '') ELSE ",
                text, " END");
  }

  const Bucketizer& bucketizer_;
  int64_t feature_;
  gbt_unit unit_;
  const SqlDialect& sql_;
  std::string column_;
};

}  // namespace

std::string SqlOf(const Bucketizer& bucketizer, int64_t feature, gbt_sql_dialect dialect,
                  const char* column) {
  CheckFeatureIndex(feature, bucketizer.features());
  if (column == nullptr) column = bucketizer.schema().name(feature);
  const std::string name = column != nullptr ? column : Text("x", feature);
  if (name.empty() || !IsUtf8(name)) {
    Fail(GBT_INVALID_ARGUMENT, Culprit{.feature = feature}, "SQL cannot name the column ",
         Quoted(name), ", which is empty or not UTF-8");
  }
  return Expression(bucketizer, feature, SqlDialect::Named(dialect), name).Write();
}

}  // namespace gbt
