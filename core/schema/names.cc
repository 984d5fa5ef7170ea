#include "core/schema/names.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "core/base/error.h"
#include "core/base/quote.h"

namespace gbt {
namespace {

const char* Describe(Unit unit) {
  constexpr std::array kDescriptions = {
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
  return kDescriptions[static_cast<size_t>(unit)];
}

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

FeatureNames::FeatureNames(std::vector<std::string> names, std::vector<Unit> units) {
  for (const std::string& name : names) {
    if (name.find('\0') != std::string::npos) {
      Fail(GBT_INVALID_ARGUMENT, "the name ", Quoted(name), " holds a NUL");
    }
  }
  IndexOf(names, GBT_INVALID_ARGUMENT);
  names_ = std::make_shared<const std::vector<std::string>>(std::move(names));
  if (!units.empty()) SetUnits(std::move(units));
}

std::vector<int64_t> FeatureNames::Match(std::span<const std::string_view> given,
                                         const char* source) const {
  if (!empty() && std::ranges::equal(*names_, given)) return InOrder(std::ssize(given));
  auto unclaimed = IndexOf(given, GBT_SHAPE_MISMATCH);
  if (empty()) return InOrder(std::ssize(given));

  std::vector<int64_t> order;
  std::string missing;
  for (const std::string& name : *names_) {
    if (const auto found = unclaimed.extract(name)) {
      order.push_back(found.mapped());
    } else if (missing.empty()) {
      missing = " lacks the feature " + Quoted(name);
    }
  }
  const auto extra = std::ranges::find_if(given, [&](auto name) { return unclaimed.count(name); });
  if (extra != given.end()) {
    Fail(GBT_SHAPE_MISMATCH, source, missing, missing.empty() ? "" : ", and", " has ",
         Quoted(*extra), ", which is not a feature");
  }
  if (!missing.empty()) Fail(GBT_SHAPE_MISMATCH, source, missing);
  return order;
}

std::vector<int64_t> FeatureNames::Match(const FeatureNames& other, int64_t features,
                                         const char* source) const {
  if (empty() || other.empty()) return InOrder(features);
  return Match(std::vector<std::string_view>(other.names_->begin(), other.names_->end()), source);
}

void FeatureNames::CheckUnit(int64_t feature, Unit given, std::string_view name,
                             const char* source) const {
  const Unit held = unit(feature);
  if (held != given && held != Unit::kOpen && given != Unit::kOpen) {
    Fail(GBT_TYPE_MISMATCH, "feature ", Quoted(name), " holds ", Describe(held), ", but ", source,
         " has ", Describe(given), " for it: cast the column to one type");
  }
}

FeatureNames FeatureNames::Closed() const {
  FeatureNames closed = *this;
  closed.unstated_ = Unit::kNumber;
  return closed;
}

FeatureNames FeatureNames::WithUnits(std::vector<Unit> units) const {
  for (int64_t feature = 0; feature < std::ssize(units); ++feature) {
    if (unit(feature) != Unit::kOpen) units[feature] = unit(feature);
  }
  FeatureNames stated = *this;
  stated.SetUnits(std::move(units));
  return stated;
}

FeatureNames FeatureNames::WithNamesOf(const FeatureNames& other) const {
  FeatureNames named = *this;
  if (empty()) named.names_ = other.names_;
  return named;
}

FeatureNames FeatureNames::Joined(const FeatureNames& other, std::span<const int64_t> order,
                                  const char* source) const {
  const FeatureNames named = WithNamesOf(other);
  if (named.empty()) return other.unstated_ == Unit::kOpen ? named : Closed();
  std::vector<Unit> units(order.size());
  for (int64_t feature = 0; feature < std::ssize(order); ++feature) {
    units[feature] = other.unit(order[feature]);
    CheckUnit(feature, units[feature], named[feature], source);
  }
  return named.WithUnits(std::move(units));
}

void FeatureNames::SetUnits(std::vector<Unit> units) {
  const auto dated = std::ranges::find_if(units, [](Unit unit) { return unit > Unit::kNumber; });
  first_dated_ = dated == units.end() ? -1 : dated - units.begin();
  units_ = std::make_shared<const std::vector<Unit>>(std::move(units));
}

}  // namespace gbt
