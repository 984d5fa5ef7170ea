#pragma once

#include <cstdint>
#include <variant>

#include "core/base/scratch.h"
#include "core/quantile/thresholds.h"
#include "core/simd/ids.h"
#include "core/table/tile_reader.h"

namespace gbt {

// What one thread needs to turn runs of values into ids.
struct IdBuffers {
  // Writes the ids of column `index` of what the reader last read. `out` has Scratch's padding.
  void WriteIds(int64_t index, const Thresholds& thresholds, int32_t missing_id, int64_t id_size,
                void* out) {
    const auto write = [&]<class Key>(const simd::SearchTree<Key>& tree) {
      const KeyColumn<Key> column = reader.Keys<Key>(index, thresholds.domain);
      auto* found = positions.Reserve<int32_t>(column.size);
      simd::Positions(tree, column.keys, column.size, found);
      simd::MakeIds(found, column.size, thresholds.first_id, column.present, missing_id, id_size,
                    out);
    };
    std::visit(write, thresholds.tree);
  }

  TileReader reader;
  Scratch positions;
  Scratch ids;
};

}  // namespace gbt
