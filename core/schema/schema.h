// What the features are called, what their values count, and their rules.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/format/format.h"
#include "core/schema/rules.h"
#include "core/schema/units.h"
#include "gbtkit/feature.h"

namespace gbt {

// One distinct name per feature, or none at all, and each feature's unit and rules. Copies are
// cheap, and share the names and the rules, which never move.
class Schema {
 public:
  // No names, no rules, and unknown units.
  explicit Schema(int64_t features) : features_(features) {}

  // No names, and these rules, of which any may be null.
  explicit Schema(std::vector<std::shared_ptr<const Rules>> rules);

  int64_t features() const { return features_; }
  bool is_named() const { return names_ != nullptr; }

  // Null without names.
  const char* name(int64_t feature) const {
    return is_named() ? names_->list[feature].c_str() : nullptr;
  }

  // Such as `feature "age"` or `feature 3`, for messages.
  std::string Title(int64_t feature) const;

  gbt_unit unit(int64_t feature) const { return units_ ? (*units_)[feature] : common_unit_; }
  bool is_categorical(int64_t feature) const { return IsCategorical(unit(feature)); }

  // Null where the feature has none.
  const Rules* rules(int64_t feature) const { return rules_ ? (*rules_)[feature].get() : nullptr; }

  // Null unless the feature has missing values.
  const Rules* missing_rules(int64_t feature) const {
    const Rules* given = rules(feature);
    return given != nullptr && given->has_missing_values() ? given : nullptr;
  }

  // Whether every feature takes plain numbers as they are: none has times, categories or missing
  // values.
  bool is_plain() const { return has_plain_units_ && !has_missing_values_; }

  // The feature with this name, or -1.
  int64_t Find(std::string_view name) const { return is_named() ? names_->index.Find(name) : -1; }

  // The spec of a feature whose numbers are held as `dtype`.
  gbt_feature_spec Spec(int64_t feature, tensor_dtype dtype) const;

  // For each feature, which of the other's has its name; unless both have names, 0, 1, 2 and so on.
  // They have as many features. `source` names the other in messages.
  std::vector<int64_t> Match(const Schema& other, const char* source) const;

  // The same for one feature, where the other may have more features if both have names.
  int64_t Match(int64_t feature, const Schema& other, const char* source) const;

  // Refuses missing values that differ from those of feature `theirs` of the other.
  void CheckMissingValues(int64_t feature, const Schema& other, int64_t theirs,
                          const char* source) const;

  // The feature's unit once it has met values in the `given` one: the finer, if it may change.
  // Refuses a unit that does not convert. Where features have no names, the message uses that of
  // the source's `column`, if it has one.
  gbt_unit UnitAfter(int64_t feature, gbt_unit given, const char* source,
                     std::string_view column = {}) const {
    return given == unit(feature) ? given : OtherUnitAfter(feature, given, source, column);
  }

  // Refuses a categorical feature, which has no `what`.
  void CheckNumeric(int64_t feature, const char* what) const;

  // Refuses a source of plain numbers if any feature holds something else.
  void CheckTakesNumbers(const char* source) const;

  // A copy with these names, if it had none. Refuses a name that is repeated or holds a NUL.
  Schema WithNames(std::vector<std::string> names) const;
  Schema WithNamesOf(const Schema& other) const;

  Schema WithUnits(std::vector<gbt_unit> units) const;

  // A copy in which each unknown unit is that of plain numbers.
  Schema WithNumbers() const;

  // What is known once feature i has met feature order[i] of `other`. Refuses units that do not
  // convert, and missing values that differ.
  Schema JoinedWith(const Schema& other, std::span<const int64_t> order, const char* source) const;

  // Just these features, which are distinct.
  Schema Selected(std::span<const int64_t> features) const;

  void Save(Writer& writer) const;
  static Schema Load(Reader& reader, int64_t features);

 private:
  struct Names {
    std::vector<std::string> list;
    TextIndex index;
  };

  gbt_unit OtherUnitAfter(int64_t feature, gbt_unit given, const char* source,
                          std::string_view column) const;

  int64_t features_;
  std::shared_ptr<const Names> names_;
  std::shared_ptr<const std::vector<std::shared_ptr<const Rules>>> rules_;  // Null if none has any.
  std::shared_ptr<const std::vector<gbt_unit>> units_;  // Null where all are `common_unit_`.
  gbt_unit common_unit_ = kUnknownUnit;
  bool has_unknown_unit_ = true;
  bool has_plain_units_ = true;
  bool has_missing_values_ = false;
};

// Refuses a count outside 1 to GBT_MAX_FEATURES.
void CheckFeatureCount(int64_t features);

void CheckFeatureIndex(int64_t feature, int64_t features);

}  // namespace gbt
