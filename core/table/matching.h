// Which column of a batch each feature reads.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/schema/schema.h"

namespace gbt {

struct Matching {
  static constexpr int64_t kNone = -1;

  std::vector<int64_t> columns;  // One per feature, or kNone where the batch lacks it.
  int64_t weights = kNone;
};

// Named features pick their columns. Otherwise each column but that of the weights is a feature.
// Refuses a name that it uses and that is repeated, and a weight column that is not there.
// `weight_column` may be null.
Matching MatchByName(std::span<const std::string_view> names, const Schema& schema,
                     const char* weight_column);

}  // namespace gbt
