// Delivers a table as tiles: a few adjacent columns, over a run of rows, as keys.
#pragma once

#include <array>
#include <cstdint>

#include "core/base/scratch.h"
#include "core/table/domain.h"
#include "core/table/table.h"

namespace gbt {

struct Tile {
  // As many float32 columns as fill a cache line, so a row-major table is fetched only once.
  static constexpr int64_t kMaxWidth = 16;

  int64_t first_row;
  int64_t rows;
  int64_t first_feature;
  int64_t width;
};

// One column of a tile. The memory is the reader's, with Scratch's padding, and may be modified.
template <class Key>
struct KeyColumn {
  Key* keys;
  uint64_t* present;  // A bit for each key, set where it is a value; null if none is missing.
  int64_t size;
};

// The elements between the columns of a tile's buffer. It is padded, and an odd number of cache
// lines, so that the columns do not compete for the same cache sets.
int64_t TilePitch(int64_t rows, int64_t element_size);

class TileReader {
 public:
  void Read(const Table& table, const Tile& tile);

  // Column `index` of the last tile read, in a domain whose keys are Key. Valid until the next
  // call.
  template <class Key>
  KeyColumn<Key> Keys(int64_t index, Domain domain) {
    Key* keys = keys_.Reserve<Key>(rows_);
    return {keys, WriteKeys(columns_[index], domain, keys), rows_};
  }

 private:
  uint64_t* WriteKeys(Column column, Domain domain, void* keys);

  int64_t rows_ = 0;
  std::array<Column, Tile::kMaxWidth> columns_{};
  Scratch values_;
  Scratch keys_;
  Scratch present_;
};

}  // namespace gbt
