// Finding the types that will hold features once they have more rows, before anything is changed.
// Each function refuses values that no type holds together, and name them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/accumulator/feature.h"
#include "core/table/table.h"

namespace gbt {

struct TypeChange {
  int64_t feature;
  HeldType type;
};

// For a table whose weights are checked. Its values are read only where input types do not settle
// the matter. If the types are `fixed` there are no changes, and each must hold what it is given.
std::vector<TypeChange> TypeChangesFor(const Table& table, std::span<const Feature> features,
                                       bool fixed, int max_threads);

// `index` is that of `ours`, for the message.
HeldType MergedType(const Feature& ours, const Feature& theirs, int64_t index);

// Brings feature `index`, whose times are in the unit `from`, to the finer one that it has in
// `schema`.
void RefineTicks(Feature& feature, gbt_unit from, const Schema& schema, int64_t index,
                 SumScale scale);

}  // namespace gbt
