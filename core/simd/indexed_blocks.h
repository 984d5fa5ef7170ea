// One block for each index, between a table that the indices point into and a list that follows
// their order. No byte is on both sides.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/simd/indices.h"
#include "core/simd/update.h"

namespace gbt::simd {

struct IndexedRows {
  IndexList indices;
  // An index outside these is passed over. So threads can share a table, and an index that changes
  // after it was checked cannot lead outside it.
  int64_t first_row;
  int64_t end_row;
  int64_t table_step;  // From a row to the next, in bytes.
  int64_t list_step;
};

void GatherBlocks(const IndexedRows& rows, int64_t block, std::byte* list, const std::byte* table);

// In the order of the indices.
void ScatterBlocks(const IndexedRows& rows, int64_t block, std::byte* table, const std::byte* list,
                   Update update);

}  // namespace gbt::simd
