#pragma once

#include <cstdint>

namespace gbt::simd {

// Writes first_id + position, or `missing_id` where `present` has no bit, as ids of `id_size`
// bytes: 1, 2 or 4. `present` is null if nothing is missing. Both arrays have Scratch's padding.
void MakeIds(const int32_t* positions, int64_t count, int32_t first_id, const uint64_t* present,
             int32_t missing_id, int64_t id_size, void* ids);

}  // namespace gbt::simd
