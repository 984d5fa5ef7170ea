// The weights of a batch's rows, and the rows that they leave to be ranked.
#pragma once

#include <cstdint>

#include "core/base/scratch.h"
#include "core/table/table.h"
#include "core/table/tile_reader.h"

namespace gbt {

// Just under the largest double, so that no order of summing overflows.
inline constexpr double kMaxTotalWeight = 1.79e308;

// The total weight of the table's rows, which is infinite if it overflows. Refuses weights of the
// wrong type or shape, and any that is negative or not finite.
double CheckWeights(const Table& table);

// Keys with positive weights. The keys have Scratch's padding.
template <class Key>
struct RankedRows {
  const Key* keys;
  const double* weights;  // Null where each weighs 1.
  int64_t size;
};

// Reads checked weights a tile at a time.
class WeightReader {
 public:
  void Read(const Table& table, const Tile& tile);

  // Drops the missing and weightless rows from a column of that tile, in place, and adds the number
  // that were missing to `missing`. Valid until the next call.
  template <class Key>
  RankedRows<Key> Rank(KeyColumn<Key> column, int64_t& missing);

 private:
  const double* weights_ = nullptr;
  const uint64_t* positive_ = nullptr;  // A bit for each row; null if all are.
  Scratch converted_;
  Scratch marks_;
  Scratch kept_;
};

}  // namespace gbt
