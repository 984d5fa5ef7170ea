#include "core/table/names.h"

#include <string_view>
#include <unordered_set>

#include "core/base/error.h"

namespace gbt {

FeatureNames::FeatureNames(std::vector<std::string> names) {
  std::unordered_set<std::string_view> seen;
  for (const std::string& name : names) {
    if (name.find('\0') != std::string::npos) {
      Fail(GBT_INVALID_ARGUMENT, "the name of feature ", seen.size(), " holds a NUL");
    }
    if (!seen.insert(name).second) {
      Fail(GBT_INVALID_ARGUMENT, "the feature name \"", name, "\" is repeated");
    }
  }
  names_ = std::make_shared<const std::vector<std::string>>(std::move(names));
}

}  // namespace gbt
