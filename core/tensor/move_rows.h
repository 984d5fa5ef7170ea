// The engine of gather and scatter. Rows move between a *table*, which the indices point into, and
// a *list*, which has the shape of the indices followed by that of a row. The views are checked,
// have one type and some elements, and do not overlap. On one thread, nothing is allocated.
#pragma once

#include "core/simd/update.h"
#include "core/tensor/indices.h"
#include "gbtkit/tensor.h"

namespace gbt {

void GatherRows(const tensor_view& table, const Indices& indices, const tensor_view& list,
                int max_threads);

// Each element takes its updates in the order of the indices. A sum needs the default float mode.
void ScatterRows(const tensor_view& table, const Indices& indices, const tensor_view& list,
                 simd::Update update, int max_threads);

}  // namespace gbt
