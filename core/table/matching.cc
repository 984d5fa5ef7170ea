#include "core/table/matching.h"

#include "core/base/error.h"
#include "core/base/quote.h"

namespace gbt {

Matching MatchByName(std::span<const std::string_view> names, const Schema& schema,
                     const char* weight_column) {
  const bool picks = schema.is_named();
  Matching matching;
  if (picks) matching.columns.assign(schema.features(), Matching::kNone);
  TextIndex seen;
  for (int64_t column = 0; column < std::ssize(names); ++column) {
    const std::string_view name = names[column];
    int64_t* taker = nullptr;
    if (weight_column != nullptr && name == weight_column) {
      taker = &matching.weights;
    } else if (!picks) {
      const int32_t feature = seen.Insert(name);
      matching.columns.resize(seen.size(), Matching::kNone);
      taker = &matching.columns[feature];
    } else if (const int64_t feature = schema.Find(name); feature >= 0) {
      taker = &matching.columns[feature];
    } else {
      continue;
    }
    if (*taker != Matching::kNone)
      Fail(GBT_SHAPE_MISMATCH, "the name ", Quoted(name), " is repeated");
    *taker = column;
  }
  if (weight_column != nullptr && matching.weights == Matching::kNone) {
    Fail(GBT_SHAPE_MISMATCH, "the batch lacks the weight column ", Quoted(weight_column));
  }
  return matching;
}

}  // namespace gbt
