// Replacing or adding to the elements of a view. All views here are checked, and the two sides have
// one shape and type.
#pragma once

#include "core/simd/loop_nest.h"
#include "core/simd/update.h"
#include "gbtkit/tensor.h"

namespace gbt {

// As CopyElements and CopyNest, for any update. A sum needs the default float mode.
void UpdateElements(const tensor_view& to, const tensor_view& from, simd::Update update,
                    int max_threads = 1);
void UpdateNest(simd::LoopNest& nest, simd::Update update);

// Whether `from` is `to` moved by some distance, which may be zero.
bool IsShift(const tensor_view& to, const tensor_view& from);

// Updates a view from a shift of it that may overlap it, on this thread and with no temporary.
void UpdateFromShift(const tensor_view& to, const tensor_view& from, simd::Update update);

}  // namespace gbt
