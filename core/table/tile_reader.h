// Delivers a table as tiles: a few adjacent columns, over a run of rows, as keys.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "core/base/scratch.h"
#include "core/schema/domain.h"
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

// Asks the cache for part `part` of `parts` of a tile, if its rows are contiguous.
void Prefetch(const Table& table, const Tile& tile, int64_t part, int64_t parts);

// Whether a table's columns are best read from a TransposedTile, which fetches each row only once.
bool IsRowMajor(const Table& table);

// A copy of a tile of a matrix, with contiguous columns.
class TransposedTile {
 public:
  // Makes room for a tile, and copies nothing.
  void Reserve(const Table& table, const Tile& tile);

  // Copies some of the tile's rows. Threads may copy different rows at once.
  void Copy(const Table& table, int64_t first, int64_t rows);

  const Tile& tile() const { return tile_; }
  Column column(int64_t index) const;

 private:
  Tile tile_{};
  tensor_dtype dtype_{};
  int64_t pitch_ = 0;
  std::byte* values_ = nullptr;
  Scratch memory_;
};

class TileReader {
 public:
  // For any table but a sparse one.
  void Read(const Table& table, const Tile& tile);

  // The same for a tile that has been copied already. It borrows the copy.
  void Read(const Table& table, const TransposedTile& copy);

  // Makes `size` values a tile of one column.
  void Read(Column values, int64_t size, MissingNumbers missing);

  // Column `index` of the last tile read, in a domain whose keys are Key. Valid until the next
  // call.
  template <class Key>
  KeyColumn<Key> Keys(int64_t index, Domain domain) {
    return Keys<Key>(index, domain, 0, tile_.rows);
  }

  // The same for some of the tile's rows.
  template <class Key>
  KeyColumn<Key> Keys(int64_t index, Domain domain, int64_t first, int64_t rows) {
    Key* keys = keys_.Reserve<Key>(rows);
    return {keys, WriteKeys(index, domain, first, rows, keys), rows};
  }

  // The keys of `count` probes of a column, less those that are missing.
  template <class Key>
  std::span<const Key> Probes(int64_t index, Domain domain, int64_t count);

  int64_t rows() const { return tile_.rows; }

  // Of a value of the last tile read, or else of its column's last.
  const void* Address(int64_t index, int64_t row) const {
    return columns_[index].From(std::min(row, tile_.rows - 1)).data;
  }

 private:
  void Start(const Table& table, const Tile& tile);
  uint64_t* WriteKeys(int64_t index, Domain domain, int64_t first, int64_t rows, void* keys);
  const void* Contiguous(Column column, int64_t rows);
  uint64_t* MakeKeys(int64_t index, const void* values, int64_t rows, Domain domain, void* keys);
  Validity ValidityOf(int64_t index) const;
  void MarkMissingNumbers(MissingNumbers missing, const void* values, tensor_dtype dtype,
                          int64_t rows, uint64_t* present);

  Tile tile_{};
  const Table* table_ = nullptr;  // Null where the columns are plain.
  std::array<Column, Tile::kMaxWidth> columns_{};
  MissingNumbers missing_;  // Of a lone column.
  TransposedTile transposed_;
  Scratch values_;
  Scratch rule_keys_;
  Scratch rule_marks_;
  Scratch keys_;
  Scratch present_;
};

}  // namespace gbt
