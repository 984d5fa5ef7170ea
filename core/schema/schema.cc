#include "core/schema/schema.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/base/error.h"
#include "core/base/quote.h"

namespace gbt {

Schema::Schema(std::vector<std::shared_ptr<const Rules>> rules) : features_(std::ssize(rules)) {
  if (std::ranges::count(rules, nullptr) == features_) return;
  rules_ = std::make_shared<const decltype(rules)>(std::move(rules));
  std::vector<gbt_unit> units(features_, kUnknownUnit);
  for (int64_t i = 0; i < features_; ++i) {
    if (this->rules(i) != nullptr) units[i] = this->rules(i)->first_unit();
    has_missing_values_ |= missing_rules(i) != nullptr;
  }
  *this = WithUnits(std::move(units));
}

std::string Schema::Title(int64_t feature) const {
  return "feature " + (is_named() ? Quoted(name(feature)) : Text(feature));
}

gbt_feature_spec Schema::Spec(int64_t feature, tensor_dtype dtype) const {
  gbt_feature_spec spec{};
  spec.name = name(feature);
  if (is_categorical(feature)) {
    spec.kind = GBT_CATEGORICAL;
  } else {
    spec.kind = unit(feature) != kUnknownUnit ? GBT_NUMERIC : 0;
    spec.dtype = dtype;
    spec.unit = unit(feature);
  }
  if (rules(feature) != nullptr) rules(feature)->Describe(spec);
  return spec;
}

std::vector<int64_t> Schema::Match(const Schema& other, const char* source) const {
  std::vector<int64_t> order(features_);
  std::iota(order.begin(), order.end(), 0);
  if (!is_named() || !other.is_named() || names_ == other.names_) return order;
  for (int64_t i = 0; i < features_; ++i) {
    order[i] = other.Find(name(i));
    if (order[i] >= 0) continue;
    const auto extra = std::ranges::find_if(
        other.names_->list, [&](const std::string& theirs) { return Find(theirs) < 0; });
    Fail(GBT_SHAPE_MISMATCH, Culprit{.feature = i}, source, " lacks the ", Title(i), ", and has ",
         Quoted(*extra), ", which is not a feature");
  }
  return order;
}

int64_t Schema::Match(int64_t feature, const Schema& other, const char* source) const {
  if (is_named() && other.is_named()) {
    if (const int64_t found = other.Find(name(feature)); found >= 0) return found;
    Fail(GBT_SHAPE_MISMATCH, Culprit{.feature = feature}, source, " lacks the ", Title(feature));
  }
  if (other.features_ != features_) {
    Fail(GBT_SHAPE_MISMATCH, source, " has ", other.features_, " features in place of ", features_,
         ", and they cannot be matched by name");
  }
  return feature;
}

void Schema::CheckMissingValues(int64_t feature, const Schema& other, int64_t theirs,
                                const char* source) const {
  const Rules* const own = missing_rules(feature);
  const Rules* const given = other.missing_rules(theirs);
  if (own != given && (own == nullptr || given == nullptr || !own->HasMissingValuesOf(*given))) {
    Fail(GBT_INVALID_ARGUMENT, Culprit{.feature = feature}, Title(feature),
         " has other missing values in ", source);
  }
}

gbt_unit Schema::OtherUnitAfter(int64_t feature, gbt_unit given, const char* source,
                                std::string_view column) const {
  const gbt_unit held = unit(feature);
  const Rules* const stated = rules(feature);
  if (given == kUnknownUnit) return held;
  if (held == kUnknownUnit && (stated == nullptr || stated->Allows(given))) return given;
  if (IsCategorical(held) && IsCategorical(given)) return kCategoryUnit;
  if (Converts(held, given))
    return stated != nullptr && stated->keeps_unit() ? held : FinerOf(held, given);
  const bool has_text = IsCategorical(held) || IsCategorical(given);
  Fail(GBT_TYPE_MISMATCH, Culprit{.feature = feature},
       is_named() || column.empty() ? Title(feature) : "feature " + Quoted(column), " holds ",
       NameOfUnit(held), ", but ", source, " has ", NameOfUnit(given), " for it",
       has_text ? "" : ": state its unit, or cast it");
}

void Schema::CheckNumeric(int64_t feature, const char* what) const {
  if (is_categorical(feature)) {
    Fail(GBT_TYPE_MISMATCH, Culprit{.feature = feature}, Title(feature), " is categorical, but ",
         what, " are for numbers only");
  }
}

void Schema::CheckTakesNumbers(const char* source) const {
  for (int64_t i = 0; i < features_ && !has_plain_units_; ++i) {
    if (unit(i) <= GBT_UNIT_NUMBER) continue;
    Fail(GBT_TYPE_MISMATCH, Culprit{.feature = i}, Title(i), " holds ",
         is_categorical(i) ? "categories" : NameOfUnit(unit(i)), ", but ", source,
         " has plain numbers for it");
  }
}

Schema Schema::WithNames(std::vector<std::string> names) const {
  if (is_named()) return *this;
  const auto indexed = std::make_shared<Names>();
  for (const std::string& name : names) {
    if (name.contains('\0')) Fail(GBT_INVALID_ARGUMENT, "the name ", Quoted(name), " holds a NUL");
    if (const int32_t next = indexed->index.size(); indexed->index.Insert(name) != next) {
      Fail(GBT_INVALID_ARGUMENT, "the name ", Quoted(name), " is repeated");
    }
  }
  indexed->list = std::move(names);
  Schema named = *this;
  named.names_ = indexed;
  return named;
}

Schema Schema::WithNamesOf(const Schema& other) const {
  Schema named = *this;
  if (!is_named()) named.names_ = other.names_;
  return named;
}

Schema Schema::WithUnits(std::vector<gbt_unit> units) const {
  Schema known = *this;
  known.has_plain_units_ = std::ranges::max(units) <= GBT_UNIT_NUMBER;
  known.has_unknown_unit_ = std::ranges::count(units, kUnknownUnit) > 0;
  known.common_unit_ = units[0];
  known.units_ = std::ranges::count(units, units[0]) == features_
                     ? nullptr
                     : std::make_shared<const std::vector<gbt_unit>>(std::move(units));
  return known;
}

Schema Schema::WithNumbers() const {
  if (!has_unknown_unit_) return *this;
  std::vector<gbt_unit> units(features_);
  for (int64_t i = 0; i < features_; ++i) units[i] = UnitOrNumber(unit(i));
  return WithUnits(std::move(units));
}

Schema Schema::JoinedWith(const Schema& other, std::span<const int64_t> order,
                          const char* source) const {
  const Schema named = WithNamesOf(other);
  std::vector<gbt_unit> units(features_);
  for (int64_t i = 0; i < features_; ++i) {
    const gbt_unit given = other.unit(order[i]);
    units[i] = named.UnitAfter(i, given, source);
    if (IsTime(given) && FinerOf(units[i], given) != units[i]) {
      Fail(GBT_TYPE_MISMATCH, Culprit{.feature = i}, named.Title(i), " keeps to ",
           NameOfUnit(units[i]), ", but ", source, " has the finer ", NameOfUnit(given), " for it");
    }
    named.CheckMissingValues(i, other, order[i], source);
  }
  return named.WithUnits(std::move(units));
}

Schema Schema::Selected(std::span<const int64_t> features) const {
  std::vector<std::shared_ptr<const Rules>> rules;
  std::vector<gbt_unit> units;
  std::vector<std::string> names;
  for (const int64_t i : features) {
    rules.push_back(rules_ ? (*rules_)[i] : nullptr);
    units.push_back(unit(i));
    if (is_named()) names.push_back(names_->list[i]);
  }
  const Schema selected = Schema(std::move(rules)).WithUnits(std::move(units));
  return is_named() ? selected.WithNames(std::move(names)) : selected;
}

void Schema::Save(Writer& writer) const {
  writer.Flag(is_named());
  for (int64_t i = 0; is_named() && i < features_; ++i) writer.String(names_->list[i]);
  writer.Flag(units_ != nullptr);
  for (int64_t i = 0; i < (units_ ? features_ : 1); ++i) writer.Varint(unit(i));
  writer.Flag(rules_ != nullptr);
  for (int64_t i = 0; rules_ && i < features_; ++i) {
    writer.Flag(rules(i) != nullptr);
    if (rules(i) != nullptr) rules(i)->Save(writer);
  }
}

Schema Schema::Load(Reader& reader, int64_t features) {
  const auto read_unit = [&] {
    const auto unit = static_cast<gbt_unit>(reader.Integer(0, kCategoryUnit, "a unit"));
    if (!IsCategorical(unit) || reader.version() == 1) CheckIsUnit(unit, "a feature's unit");
    return unit;
  };
  // Format 1 has each unit after its name, without names one unit for all, and no rules.
  const bool is_format1 = reader.version() == 1;
  const bool is_named = reader.Flag();
  std::vector<std::string> names;
  std::vector<gbt_unit> units;
  while (is_named && std::ssize(names) < features) {
    names.emplace_back(reader.String());
    if (is_format1) units.push_back(read_unit());
  }
  if (is_format1 ? !is_named : !reader.Flag()) units.assign(features, read_unit());
  while (std::ssize(units) < features) units.push_back(read_unit());

  std::vector<std::shared_ptr<const Rules>> rules(features);
  if (!is_format1 && reader.Flag()) {
    for (auto& own : rules) own = reader.Flag() ? Rules::Load(reader) : nullptr;
  }
  const Schema stated(std::move(rules));
  for (int64_t i = 0; i < features; ++i) {
    Reader::Expect(stated.UnitAfter(i, units[i], "the saved state") == units[i],
                   "a unit contradicts its feature's rules");
  }
  const Schema schema = stated.WithUnits(std::move(units));
  return is_named ? schema.WithNames(std::move(names)) : schema;
}

void CheckFeatureCount(int64_t features) {
  if (features < 1) {
    Fail(GBT_INVALID_ARGUMENT, "the number of features is ", features, ", but must be at least 1");
  }
  if (features > GBT_MAX_FEATURES) {
    Fail(GBT_LIMIT_EXCEEDED, "the number of features is ", features, ", past the limit of ",
         GBT_MAX_FEATURES);
  }
}

void CheckFeatureIndex(int64_t feature, int64_t features) {
  if (feature < 0 || feature >= features) {
    Fail(GBT_OUT_OF_RANGE, "feature is ", feature, ", but there are ", features, " features");
  }
}

}  // namespace gbt
