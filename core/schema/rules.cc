#include "core/schema/rules.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/base/quote.h"
#include "core/tensor/dtype.h"

namespace gbt {
namespace {

// A time in the coarsest tick that holds it exactly. Any other value stays as it is.
gbt_scalar Coarsest(const gbt_scalar& value) {
  if (!IsTime(value.unit)) return value;
  const std::optional<int64_t> given = NumberOf(value).and_then(&Number::AsInt64);
  // Each clock's units run from coarse to fine.
  for (gbt_unit unit = GBT_UNIT_DATE_DAYS; unit < value.unit; ++unit) {
    if (!Converts(value.unit, unit)) continue;
    const std::optional<Ticks> ticks = given.and_then(TickConverter(value.unit, unit));
    if (ticks && ticks->is_exact) return {GBT_INT64, unit, {.int64 = ticks->floor}};
  }
  return value;
}

bool IsSame(const gbt_scalar& a, const gbt_scalar& b) {
  if (a.type == GBT_TEXT || b.type == GBT_TEXT)
    return a.type == b.type && ViewOf(a.as.text) == ViewOf(b.as.text);
  const std::optional<Number> x = NumberOf(a);
  const std::optional<Number> y = NumberOf(b);
  if (!x || !y || UnitOrNumber(a.unit) != UnitOrNumber(b.unit)) return false;
  const Place place = PlaceIn(x->domain, y->domain, y->key);
  return place.key == x->key && place.side == 0;
}

void SaveScalars(Writer& writer, std::span<const gbt_scalar> scalars) {
  writer.Varint(scalars.size());
  for (const gbt_scalar& scalar : scalars) {
    writer.Varint(scalar.type);
    writer.Varint(scalar.unit);
    scalar.type == GBT_TEXT ? writer.String(ViewOf(scalar.as.text)) : writer.Bytes(&scalar.as, 8);
  }
}

std::vector<gbt_scalar> LoadScalars(Reader& reader) {
  std::vector<gbt_scalar> scalars(reader.Count(3));
  for (gbt_scalar& scalar : scalars) {
    scalar.type = static_cast<gbt_scalar_type>(reader.Integer(0, GBT_TEXT, "a value's type"));
    scalar.unit = static_cast<gbt_unit>(reader.Integer(0, INT32_MAX, "a unit"));
    if (scalar.type == GBT_TEXT) {
      scalar.as.text = TextOf(reader.String());
    } else {
      std::memcpy(&scalar.as, reader.Bytes(8).data(), 8);
    }
  }
  return scalars;
}

std::string_view CheckedCategory(gbt_text text) {
  CheckText(text);
  if (text.size > GBT_MAX_CATEGORY_SIZE) {
    Fail(GBT_LIMIT_EXCEEDED, " has ", text.size, " bytes, past the limit of ",
         GBT_MAX_CATEGORY_SIZE);
  }
  return ViewOf(text);
}

// Runs check(item) on each, and starts a refusal with the item's name.
template <class Items, class Check>
void CheckEach(Items& items, const char* list, const Check& check) {
  for (size_t i = 0; i < items.size(); ++i) {
    About([=] { return Text(".", list, "[", i, "]"); }, [&] { check(items[i]); });
  }
}

}  // namespace

bool Rules::AreIn(const gbt_feature_spec& spec) {
  return spec.kind != 0 || spec.dtype != 0 || spec.unit != 0 || spec.num_forced_cuts != 0 ||
         spec.num_missing_values != 0 || spec.min_bucket_weight != 0 || spec.num_categories != 0;
}

Rules::Rules(const gbt_feature_spec& spec)
    : first_unit_(spec.unit),
      forced_cuts_(spec.forced_cuts, spec.forced_cuts + spec.num_forced_cuts),
      missing_values_(spec.missing_values, spec.missing_values + spec.num_missing_values) {
  stated_.kind = spec.kind;
  stated_.unit = spec.unit;
  stated_.min_bucket_weight = spec.min_bucket_weight;
  CheckIsUnit(spec.unit, ".unit");
  if (spec.kind < 0 || spec.kind > GBT_CATEGORICAL)
    Fail(GBT_INVALID_ARGUMENT, ".kind is the unknown kind ", spec.kind);
  if (spec.dtype != 0 && !DomainNamed(spec.dtype)) {
    Fail(GBT_TYPE_MISMATCH, ".dtype is ", NameOf(spec.dtype),
         ", but must be float32, float64, int64 or uint64");
  }
  if (!std::isfinite(spec.min_bucket_weight) || spec.min_bucket_weight < 0) {
    Fail(GBT_INVALID_ARGUMENT, ".min_bucket_weight is ", spec.min_bucket_weight,
         ", but must be finite and not negative");
  }
  CheckEach(forced_cuts_, "forced_cuts", [&](gbt_scalar& cut) { TakeNumber(cut); });
  CheckEach(missing_values_, "missing_values", [&](gbt_scalar& value) {
    CheckScalar(value);
    if (value.type == GBT_TEXT) {
      missing_texts_.Insert(CheckedCategory(value.as.text));
    } else if (const std::optional<Digits> digits = Digits::Of(TakeNumber(value))) {
      missing_texts_.Insert(digits->view());
    }
  });
  for (gbt_scalar& value : missing_values_) {
    if (value.type == GBT_TEXT)
      value.as.text = TextOf(missing_texts_[missing_texts_.Find(ViewOf(value.as.text))]);
  }
  TakeCategories({spec.categories, static_cast<size_t>(spec.num_categories)});
  DecideKind(spec);
}

// Checks a number, and makes the feature's unit fine enough for it.
Number Rules::TakeNumber(gbt_scalar& value) {
  CheckScalar(value);
  const std::optional<Number> number = NumberOf(value);
  if (!number) Fail(GBT_INVALID_ARGUMENT, " must be a number, and not NaN");
  if (value.unit == 0 && IsTime(stated_.unit)) value.unit = stated_.unit;
  const gbt_unit unit = UnitOrNumber(value.unit);
  const gbt_unit others = has_plain_numbers_ ? GBT_UNIT_NUMBER : first_unit_;
  if (others != kUnknownUnit && others != unit && !Converts(others, unit)) {
    Fail(GBT_TYPE_MISMATCH, " is in ", NameOfUnit(unit), ", but the rest of the spec is in ",
         NameOfUnit(others));
  }
  has_plain_numbers_ = !IsTime(unit);
  if (has_plain_numbers_) return *number;
  if (!number->AsInt64())
    Fail(GBT_INVALID_ARGUMENT, " is ", ValueText(number->key, number->domain),
         ", but a time is a whole number of ticks");
  const gbt_unit needed = Coarsest(value).unit;
  if (!keeps_unit()) first_unit_ = others == kUnknownUnit ? needed : FinerOf(others, needed);
  return *number;
}

void Rules::TakeCategories(std::span<const gbt_text> given) {
  if (given.empty()) return;
  std::vector<std::string_view> categories;
  CheckEach(given, "categories", [&](gbt_text text) {
    if (missing_texts_.Find(categories.emplace_back(CheckedCategory(text))) != TextIndex::kAbsent) {
      Fail(GBT_INVALID_ARGUMENT, " is ", Quoted(categories.back()),
           ", which is among the missing values too");
    }
  });
  if (min_bucket_weight() > 0)
    Fail(GBT_INVALID_ARGUMENT, " has both categories and min_bucket_weight: give one");
  About([] { return ".categories: "; },
        [&] { vocabulary_ = std::make_shared<const Vocabulary>(categories); });
}

void Rules::DecideKind(const gbt_feature_spec& spec) {
  const char* numeric = spec.kind == GBT_NUMERIC ? "the numeric kind"
                        : spec.dtype != 0        ? "a dtype"
                        : !forced_cuts_.empty()  ? "forced_cuts"
                        : IsTime(first_unit_)    ? "a unit of time"
                                                 : nullptr;
  const bool is_categorical = spec.kind == GBT_CATEGORICAL || vocabulary_ != nullptr;
  if (numeric != nullptr &&
      (is_categorical || std::ranges::count(missing_values_, GBT_TEXT, &gbt_scalar::type) > 0)) {
    Fail(GBT_INVALID_ARGUMENT, " has ", numeric, ", which is for numbers, but also ",
         vocabulary_      ? "categories"
         : is_categorical ? "the categorical kind"
                          : "text among its missing_values");
  }
  if (numeric != nullptr) stated_.kind = GBT_NUMERIC;
  if (!is_categorical) return;
  CheckEach(missing_values_, "missing_values", [](const gbt_scalar& value) {
    if (value.type != GBT_TEXT && !NumberOf(value).and_then(Digits::Of))
      Fail(GBT_INVALID_ARGUMENT, " is not a whole number, and so is no category");
  });
  stated_.kind = GBT_CATEGORICAL;
  stated_.unit = 0;
  first_unit_ = kCategoryUnit;
}

bool Rules::Allows(gbt_unit unit) const {
  return IsCategorical(unit) ? stated_.kind != GBT_NUMERIC : !IsTime(unit) || !has_plain_numbers_;
}

std::optional<Number> Rules::ExactlyIn(gbt_unit unit, const gbt_scalar& value) {
  const std::optional<Number> number = NumberOf(value);
  if (!number || !Converts(value.unit, unit)) return number;
  const auto ticks = number->AsInt64().and_then(TickConverter(value.unit, unit));
  return ticks && ticks->is_exact ? std::optional(Number{Domain::kInt64, ticks->floor})
                                  : std::nullopt;
}

std::vector<int64_t> Rules::ForcedKeys(gbt_unit unit, Domain domain, Rounding rounding) const {
  std::vector<int64_t> keys;
  for (const gbt_scalar& given : forced_cuts_) {
    std::optional<Number> cut = NumberOf(given);
    if (cut && Converts(given.unit, unit)) {
      const auto ticks = cut->AsInt64().and_then(TickConverter(given.unit, unit));
      cut = ticks.transform([](Ticks t) { return Number{Domain::kInt64, t.floor}; });
    }
    // A cut beyond all that the feature can hold divides nothing.
    if (!cut) continue;
    const Place place = PlaceIn(domain, cut->domain, cut->key);
    // Floats meet in float32, where the nearest stands for the cut. Otherwise it rounds down.
    const bool is_nearest =
        domain == Domain::kFloat32 && IsFloat(cut->domain) && rounding != Rounding::kNone;
    const bool steps_down = place.side < 0 && !is_nearest;
    if (!steps_down || place.key > INT64_MIN) keys.push_back(place.key - (steps_down ? 1 : 0));
  }
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  return keys;
}

bool Rules::IsMissing(Number number, gbt_unit unit) const {
  bool is_missing = false;
  ForEachMissingNumber(unit, [&](Number rule) {
    const Comparison comparison = ComparisonWith(rule, DtypeOf(number.domain));
    const Place place = comparison(rule.key);
    is_missing |=
        place.side == 0 && place.key == PlaceIn(comparison.domain(), number.domain, number.key).key;
  });
  return is_missing;
}

bool Rules::HasMissingValuesOf(const Rules& other) const {
  const auto covers = [](const Rules& a, const Rules& b) {
    return std::ranges::all_of(b.missing_values_, [&](const gbt_scalar& wanted) {
      return std::ranges::any_of(a.missing_values_, [&](const gbt_scalar& value) {
        return IsSame(Coarsest(value), Coarsest(wanted));
      });
    });
  };
  return this == &other || (covers(*this, other) && covers(other, *this));
}

void Rules::Describe(gbt_feature_spec& spec) const {
  if (spec.kind == 0) spec.kind = stated_.kind;
  spec.forced_cuts = forced_cuts_.data();
  spec.num_forced_cuts = std::ssize(forced_cuts_);
  spec.missing_values = missing_values_.data();
  spec.num_missing_values = std::ssize(missing_values_);
  spec.min_bucket_weight = min_bucket_weight();
  if (vocabulary_ == nullptr) return;
  spec.categories = vocabulary_->texts().data();
  spec.num_categories = vocabulary_->size();
}

void Rules::Save(Writer& writer) const {
  writer.Varint(stated_.kind);
  writer.Varint(stated_.unit);
  writer.Weight(min_bucket_weight());
  SaveScalars(writer, forced_cuts_);
  SaveScalars(writer, missing_values_);
  Vocabulary::Save(writer, vocabulary_.get());
}

std::shared_ptr<const Rules> Rules::Load(Reader& reader) {
  gbt_feature_spec spec{};
  spec.kind = static_cast<gbt_feature_kind>(reader.Integer(0, GBT_CATEGORICAL, "a kind"));
  spec.unit = static_cast<gbt_unit>(reader.Integer(0, INT32_MAX, "a unit"));
  spec.min_bucket_weight = reader.Weight();
  const std::vector<gbt_scalar> forced = LoadScalars(reader);
  const std::vector<gbt_scalar> missing = LoadScalars(reader);
  spec.forced_cuts = forced.data();
  spec.num_forced_cuts = std::ssize(forced);
  spec.missing_values = missing.data();
  spec.num_missing_values = std::ssize(missing);
  const auto vocabulary = Vocabulary::Load(reader);
  if (vocabulary != nullptr) {
    spec.categories = vocabulary->texts().data();
    spec.num_categories = vocabulary->size();
  }
  return std::make_shared<const Rules>(spec);
}

}  // namespace gbt
