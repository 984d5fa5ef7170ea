// What the features are called and what their values count, so that columns are never mixed up.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/format/format.h"
#include "gbtkit/feature.h"

namespace gbt {

// The unit of a feature that nothing has described yet. It agrees with any other.
inline constexpr gbt_unit kUnknownUnit = 0;

// One distinct name per feature, or none at all, and each feature's unit. Copies are cheap, and
// share the strings, which never move.
class Schema {
 public:
  // No names, and unknown units.
  explicit Schema(int64_t features) : features_(features) {}

  int64_t features() const { return features_; }
  bool is_named() const { return names_ != nullptr; }

  // Null without names.
  const char* name(int64_t feature) const {
    return is_named() ? names_->list[feature].c_str() : nullptr;
  }
  gbt_unit unit(int64_t feature) const { return units_ ? (*units_)[feature] : common_unit_; }

  // The feature with this name, or -1.
  int64_t Find(std::string_view name) const;

  // The spec of a feature that is held as `dtype`.
  gbt_feature_spec Spec(int64_t feature, tensor_dtype dtype) const;

  // For each feature, which of `given` has its name; without names here, 0, 1, 2 and so on. Refuses
  // a name that is missing, extra or repeated. `source` is where they come from, for the message.
  std::vector<int64_t> Match(std::span<const std::string_view> given, const char* source) const;
  std::vector<int64_t> Match(const Schema& other, const char* source) const;

  // Refuses values in another unit than the feature's. Where features have no names, the message
  // uses that of the source's `column`, if it has one.
  void CheckUnit(int64_t feature, gbt_unit given, const char* source,
                 std::string_view column = {}) const {
    if (given != unit(feature)) CheckOtherUnit(feature, given, source, column);
  }

  // Refuses plain numbers for every feature, if one has another unit.
  void CheckNumbers(const char* source) const {
    if (first_time_ >= 0) CheckUnit(first_time_, GBT_UNIT_NUMBER, source);
  }

  // A copy with these names, if it had none. Refuses a name that is repeated or holds a NUL.
  Schema WithNames(std::vector<std::string> names) const;
  Schema WithNamesOf(const Schema& other) const;

  // A copy in which each unknown unit is the one in `units`, or a plain number.
  Schema WithUnits(std::vector<gbt_unit> units) const;
  Schema WithNumbers() const;

  // What is known once feature i has met feature order[i] of `other`. Refuses units that differ.
  Schema JoinedWith(const Schema& other, std::span<const int64_t> order, const char* source) const;

  void Save(Writer& writer) const;
  static Schema Load(Reader& reader, int64_t features);

 private:
  struct Names {
    std::vector<std::string> list;
    std::unordered_map<std::string_view, int64_t> index;
  };

  void CheckOtherUnit(int64_t feature, gbt_unit given, const char* source,
                      std::string_view column) const;

  int64_t features_;
  std::shared_ptr<const Names> names_;
  std::shared_ptr<const std::vector<gbt_unit>> units_;  // Null where all are `common_unit_`.
  gbt_unit common_unit_ = kUnknownUnit;
  bool has_unknown_unit_ = true;
  int64_t first_time_ = -1;  // The first feature that holds dates or timestamps.
};

// Refuses a number that is neither a gbt_unit nor kUnknownUnit. `name` is the argument's.
void CheckIsUnit(gbt_unit unit, std::string_view name, int64_t feature);

// Refuses a count outside 1 to GBT_MAX_FEATURES.
void CheckFeatureCount(int64_t features);

void CheckFeatureIndex(int64_t feature, int64_t features);

}  // namespace gbt
