// The ids of one column of numbers.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <variant>

#include "core/base/scratch.h"
#include "core/buckets/thresholds.h"
#include "core/simd/ids.h"
#include "core/simd/radix_index.h"
#include "core/table/tile_reader.h"

namespace gbt {

// One thread's memory.
struct IdBuffers {
  TileReader reader;
  Scratch ids;
};

// Borrows the thresholds. Many threads may use it at once.
class NumberIds {
 public:
  // It will be given about so many rows in all.
  NumberIds(const Thresholds& thresholds, int64_t rows, int32_t missing_id)
      : thresholds_(thresholds),
        missing_id_(missing_id),
        index_(std::visit(
            [&](const auto& tree) -> Index { return simd::RadixIndex(tree, rows, memory_); },
            thresholds.tree)) {}

  // Writes the ids of column `column` of what the reader last read. `out` has Scratch's padding.
  void Write(TileReader& reader, int64_t column, int64_t id_size, void* out) const {
    const auto write = [&]<class Key>(const simd::RadixIndex<Key>& index) {
      // In short steps, the next values are fetched while these are searched.
      alignas(64) std::array<int32_t, simd::kSearchChunk> positions;
      for (int64_t first = 0; first < reader.rows(); first += simd::kSearchChunk) {
        const int64_t count = std::min(simd::kSearchChunk, reader.rows() - first);
        const KeyColumn<Key> keys = reader.Keys<Key>(column, thresholds_.domain, first, count);
        index.Positions(keys.keys, count, positions.data(), reader.Address(column, first + count));
        simd::MakeIds(positions.data(), count, thresholds_.first_id, keys.present, missing_id_,
                      id_size, static_cast<std::byte*>(out) + first * id_size);
      }
    };
    std::visit(write, index_);
  }

 private:
  using Index = std::variant<simd::RadixIndex<int32_t>, simd::RadixIndex<int64_t>>;

  const Thresholds& thresholds_;
  int32_t missing_id_;
  Scratch memory_;
  Index index_;
};

}  // namespace gbt
