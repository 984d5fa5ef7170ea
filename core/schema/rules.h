// What a feature's spec asks for, besides its name and held type. It never changes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/format/format.h"
#include "core/schema/comparison.h"
#include "core/schema/scalar.h"
#include "core/schema/units.h"
#include "core/schema/vocabulary.h"

namespace gbt {

class Rules {
 public:
  // None.
  Rules() = default;

  // Copies the spec's lists, whose pointers are checked. Refuses bad values, and rules that
  // contradict each other. The message goes on from the spec's name.
  explicit Rules(const gbt_feature_spec& spec);
  Rules(const Rules&) = delete;
  Rules& operator=(const Rules&) = delete;

  // Whether a spec has anything for this to keep.
  static bool AreIn(const gbt_feature_spec& spec);

  // The unit that the feature starts with.
  gbt_unit first_unit() const { return first_unit_; }
  bool keeps_unit() const { return stated_.unit != 0; }

  // Whether a feature whose unit is unknown may take this one.
  bool Allows(gbt_unit unit) const;

  std::span<const gbt_scalar> forced_cuts() const { return forced_cuts_; }
  double min_bucket_weight() const { return stated_.min_bucket_weight; }
  const std::shared_ptr<const Vocabulary>& vocabulary() const { return vocabulary_; }

  // For a feature in `unit`: the greatest key of `domain` at or below each forced cut, increasing.
  std::vector<int64_t> ForcedKeys(gbt_unit unit, Domain domain, Rounding rounding) const;

  // The numbers that count as missing for a feature in `unit`, each by take(number).
  template <class Take>
  void ForEachMissingNumber(gbt_unit unit, const Take& take) const {
    for (const gbt_scalar& value : missing_values_) {
      if (const std::optional<Number> number = ExactlyIn(unit, value)) take(*number);
    }
  }
  bool has_missing_values() const { return !missing_values_.empty(); }
  bool IsMissing(Number number, gbt_unit unit) const;

  // With the digits of the whole numbers.
  const TextIndex& missing_texts() const { return missing_texts_; }

  bool HasMissingValuesOf(const Rules& other) const;

  // Points a spec's rules at these.
  void Describe(gbt_feature_spec& spec) const;

  void Save(Writer& writer) const;
  static std::shared_ptr<const Rules> Load(Reader& reader);

 private:
  static std::optional<Number> ExactlyIn(gbt_unit unit, const gbt_scalar& value);
  Number TakeNumber(gbt_scalar& value);
  void TakeCategories(std::span<const gbt_text> given);
  void DecideKind(const gbt_feature_spec& spec);

  gbt_feature_spec stated_{};  // Without its name and lists.
  gbt_unit first_unit_ = kUnknownUnit;
  bool has_plain_numbers_ = false;
  std::vector<gbt_scalar> forced_cuts_;
  std::vector<gbt_scalar> missing_values_;
  TextIndex missing_texts_;
  std::shared_ptr<const Vocabulary> vocabulary_;
};

// The numbers that count as missing among some values, which are in `unit`.
struct MissingNumbers {
  // Whether this value, which may be NaN, is one of them.
  bool Has(const void* value, tensor_dtype dtype) const {
    const std::optional<Number> number = rules != nullptr ? ReadNumber(value, dtype) : std::nullopt;
    return number && rules->IsMissing(*number, unit);
  }

  const Rules* rules = nullptr;  // Null if there are none.
  gbt_unit unit = GBT_UNIT_NUMBER;
};

// How input of a type meets a number among the rules: as it meets a boundary.
inline Comparison ComparisonWith(Number rule, tensor_dtype input) {
  return {input, rule.domain, Rounding::kFloatsToFloat32};
}

}  // namespace gbt
