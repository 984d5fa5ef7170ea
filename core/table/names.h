#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace gbt {

// One distinct name per feature, or none at all. Copies share the strings, which never move.
class FeatureNames {
 public:
  FeatureNames() = default;

  // Refuses a name that is repeated or holds a NUL.
  explicit FeatureNames(std::vector<std::string> names);

  bool empty() const { return names_ == nullptr; }

  // Null without names.
  const char* operator[](int64_t feature) const {
    return empty() ? nullptr : (*names_)[feature].c_str();
  }

 private:
  std::shared_ptr<const std::vector<std::string>> names_;
};

}  // namespace gbt
