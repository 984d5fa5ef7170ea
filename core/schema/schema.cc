#include "core/schema/schema.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "core/base/error.h"
#include "core/base/quote.h"

namespace gbt {
namespace {

constexpr std::array kUnitDescriptions = {
    "nothing",
    "plain numbers",
    "date32",
    "date64",
    "timestamp[s]",
    "timestamp[ms]",
    "timestamp[us]",
    "timestamp[ns]",
    "timestamp[s] with a time zone",
    "timestamp[ms] with a time zone",
    "timestamp[us] with a time zone",
    "timestamp[ns] with a time zone",
};
constexpr gbt_unit kLastUnit = kUnitDescriptions.size() - 1;

// Where each name stands. Refuses one that is repeated.
template <class Names>
std::unordered_map<std::string_view, int64_t> IndexOf(const Names& names, gbt_status code) {
  std::unordered_map<std::string_view, int64_t> index(names.size());
  for (const std::string_view name : names) {
    if (!index.emplace(name, std::ssize(index)).second) {
      Fail(code, "the name ", Quoted(name), " is repeated");
    }
  }
  return index;
}

std::vector<int64_t> InOrder(int64_t features) {
  std::vector<int64_t> order(features);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

}  // namespace

int64_t Schema::Find(std::string_view name) const {
  if (!is_named()) return -1;
  const auto found = names_->index.find(name);
  return found != names_->index.end() ? found->second : -1;
}

gbt_feature_spec Schema::Spec(int64_t feature, tensor_dtype dtype) const {
  return {name(feature), GBT_NUMERIC, dtype, unit(feature), {}};
}

std::vector<int64_t> Schema::Match(std::span<const std::string_view> given,
                                   const char* source) const {
  if (is_named() && std::ranges::equal(names_->list, given)) return InOrder(std::ssize(given));
  auto unclaimed = IndexOf(given, GBT_SHAPE_MISMATCH);
  if (!is_named()) return InOrder(std::ssize(given));

  std::vector<int64_t> order;
  Culprit culprit;
  std::string missing;
  for (const std::string& name : names_->list) {
    if (const auto found = unclaimed.extract(name)) {
      order.push_back(found.mapped());
    } else if (missing.empty()) {
      culprit.feature = std::ssize(order);
      missing = " lacks the feature " + Quoted(name);
    }
  }
  const auto extra = std::ranges::find_if(given, [&](auto name) { return unclaimed.count(name); });
  if (extra != given.end()) {
    Fail(GBT_SHAPE_MISMATCH, culprit, source, missing, missing.empty() ? "" : ", and", " has ",
         Quoted(*extra), ", which is not a feature");
  }
  if (!missing.empty()) Fail(GBT_SHAPE_MISMATCH, culprit, source, missing);
  return order;
}

std::vector<int64_t> Schema::Match(const Schema& other, const char* source) const {
  if (!is_named() || !other.is_named() || names_ == other.names_) return InOrder(features_);
  const std::vector<std::string>& theirs = other.names_->list;
  return Match(std::vector<std::string_view>(theirs.begin(), theirs.end()), source);
}

void Schema::CheckOtherUnit(int64_t feature, gbt_unit given, const char* source,
                            std::string_view column) const {
  if (unit(feature) == kUnknownUnit || given == kUnknownUnit) return;
  if (is_named()) column = name(feature);
  Fail(GBT_TYPE_MISMATCH, Culprit{.feature = feature}, "feature ",
       column.empty() ? Text(feature) : Quoted(column), " holds ", kUnitDescriptions[unit(feature)],
       ", but ", source, " has ", kUnitDescriptions[given], " for it: cast the column to one type");
}

Schema Schema::WithNames(std::vector<std::string> names) const {
  if (is_named()) return *this;
  for (const std::string& name : names) {
    if (name.contains('\0')) Fail(GBT_INVALID_ARGUMENT, "the name ", Quoted(name), " holds a NUL");
  }
  const auto indexed = std::make_shared<Names>();
  indexed->list = std::move(names);
  indexed->index = IndexOf(indexed->list, GBT_INVALID_ARGUMENT);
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
  if (!has_unknown_unit_) return *this;
  for (int64_t feature = 0; feature < features_; ++feature) {
    if (unit(feature) != kUnknownUnit) units[feature] = unit(feature);
  }
  Schema known = *this;
  const auto time = std::ranges::find_if(units, [](gbt_unit u) { return u > GBT_UNIT_NUMBER; });
  known.first_time_ = time == units.end() ? -1 : time - units.begin();
  known.has_unknown_unit_ = std::ranges::count(units, kUnknownUnit) > 0;
  known.common_unit_ = units[0];
  known.units_ = std::ranges::count(units, units[0]) == features_
                     ? nullptr
                     : std::make_shared<const std::vector<gbt_unit>>(std::move(units));
  return known;
}

Schema Schema::WithNumbers() const {
  return has_unknown_unit_ ? WithUnits(std::vector<gbt_unit>(features_, GBT_UNIT_NUMBER)) : *this;
}

Schema Schema::JoinedWith(const Schema& other, std::span<const int64_t> order,
                          const char* source) const {
  const Schema named = WithNamesOf(other);
  std::vector<gbt_unit> units(features_);
  for (int64_t feature = 0; feature < features_; ++feature) {
    units[feature] = other.unit(order[feature]);
    named.CheckUnit(feature, units[feature], source);
  }
  return named.WithUnits(std::move(units));
}

void Schema::Save(Writer& writer) const {
  writer.Flag(is_named());
  for (int64_t i = 0; is_named() && i < features_; ++i) writer.String(names_->list[i]);
  writer.Flag(units_ != nullptr);
  for (int64_t i = 0; i < (units_ ? features_ : 1); ++i) writer.Varint(unit(i));
}

Schema Schema::Load(Reader& reader, int64_t features) {
  const auto read_unit = [&] {
    return static_cast<gbt_unit>(reader.Integer(0, kLastUnit, "a unit"));
  };
  // Format 1 has each unit after its name, and without names one unit for all.
  const bool is_format1 = reader.version() == 1;
  const bool is_named = reader.Flag();
  std::vector<std::string> names;
  std::vector<gbt_unit> units;
  while (is_named && std::ssize(names) < features) {
    names.push_back(reader.String());
    if (is_format1) units.push_back(read_unit());
  }
  if (is_format1 ? !is_named : !reader.Flag()) units.assign(features, read_unit());
  while (std::ssize(units) < features) units.push_back(read_unit());
  const Schema schema = Schema(features).WithUnits(std::move(units));
  return is_named ? schema.WithNames(std::move(names)) : schema;
}

void CheckIsUnit(gbt_unit unit, std::string_view name, int64_t feature) {
  if (unit < kUnknownUnit || unit > kLastUnit) {
    Fail(GBT_INVALID_ARGUMENT, Culprit{.feature = feature}, name, "[", feature,
         "].unit is the unknown unit ", unit);
  }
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
