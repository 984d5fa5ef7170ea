#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <variant>

#include "core/base/scratch.h"
#include "core/buckets/thresholds.h"
#include "core/simd/ids.h"
#include "core/table/tile_reader.h"

namespace gbt {

// What one thread needs to turn runs of values into ids.
struct IdBuffers {
  // Writes the ids of column `index` of what the reader last read. `out` has Scratch's padding.
  void WriteIds(int64_t index, const Thresholds& thresholds, int32_t missing_id, int64_t id_size,
                void* out) {
    const auto write = [&]<class Key>(const simd::SearchTree<Key>& tree) {
      // In short steps, the CPU fetches the next values while it searches these.
      alignas(64) std::array<int32_t, simd::kSearchChunk> positions;
      for (int64_t first = 0; first < reader.rows(); first += simd::kSearchChunk) {
        const int64_t count = std::min(simd::kSearchChunk, reader.rows() - first);
        const KeyColumn<Key> column = reader.Keys<Key>(index, thresholds.domain, first, count);
        simd::Positions(tree, column.keys, count, positions.data());
        simd::MakeIds(positions.data(), count, thresholds.first_id, column.present, missing_id,
                      id_size, static_cast<std::byte*>(out) + first * id_size);
      }
    };
    std::visit(write, thresholds.tree);
  }

  TileReader reader;
  Scratch ids;
};

}  // namespace gbt
