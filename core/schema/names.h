// What the features are called and what their values count, so that columns are never mixed up.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gbt {

// These numbers are saved. A timestamp with a time zone counts from one instant, whatever the zone;
// one without is a reading of some local clock.
enum class Unit : uint8_t {
  kOpen,  // Nothing has said yet, so it agrees with any other.
  kNumber,
  kDateDays,
  kDateMillis,
  kLocalSeconds,
  kLocalMillis,
  kLocalMicros,
  kLocalNanos,
  kZonedSeconds,
  kZonedMillis,
  kZonedMicros,
  kZonedNanos,
  kLast = kZonedNanos,
};

// One distinct name per feature, or none at all, and each feature's unit. Only a named feature can
// hold dates or timestamps. Copies share the strings, which never move.
class FeatureNames {
 public:
  FeatureNames() = default;

  // Refuses a name that is repeated or holds a NUL. Without `units`, they are open.
  explicit FeatureNames(std::vector<std::string> names, std::vector<Unit> units = {});

  bool empty() const { return names_ == nullptr; }

  // Null without names.
  const char* operator[](int64_t feature) const {
    return empty() ? nullptr : (*names_)[feature].c_str();
  }

  Unit unit(int64_t feature) const {
    return units_ == nullptr || (*units_)[feature] == Unit::kOpen ? unstated_ : (*units_)[feature];
  }

  // For each feature, which of `given` has its name; without names here, 0, 1, 2 and so on. Refuses
  // a name that is missing, extra or repeated. `source` is where they come from, for the message.
  std::vector<int64_t> Match(std::span<const std::string_view> given, const char* source) const;
  std::vector<int64_t> Match(const FeatureNames& other, int64_t features, const char* source) const;

  // Refuses values in another unit than the feature's. `name` is what they are called.
  void CheckUnit(int64_t feature, Unit given, std::string_view name, const char* source) const;

  // Refuses plain numbers for every feature, if one has another unit.
  void CheckNumbers(const char* source) const {
    if (first_dated_ >= 0) CheckUnit(first_dated_, Unit::kNumber, (*this)[first_dated_], source);
  }

  // A copy in which the open units are plain numbers.
  FeatureNames Closed() const;

  // A copy in which the open units are `units`, which CheckUnit has passed.
  FeatureNames WithUnits(std::vector<Unit> units) const;

  // A copy that has the names of `other` if it had none.
  FeatureNames WithNamesOf(const FeatureNames& other) const;

  // What is known once feature i has met feature order[i] of `other`. Refuses units that differ.
  FeatureNames Joined(const FeatureNames& other, std::span<const int64_t> order,
                      const char* source) const;

 private:
  void SetUnits(std::vector<Unit> units);

  std::shared_ptr<const std::vector<std::string>> names_;
  std::shared_ptr<const std::vector<Unit>> units_;
  Unit unstated_ = Unit::kOpen;  // Stands in wherever `units_` is null or open.
  int64_t first_dated_ = -1;
};

}  // namespace gbt
