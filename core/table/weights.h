// The weights of a batch's rows, and the rows that they leave to be ranked.
#pragma once

#include <cstdint>
#include <span>

#include "core/base/exact_sum.h"
#include "core/base/scratch.h"
#include "core/table/ranked_rows.h"
#include "core/table/table.h"
#include "core/table/tile_reader.h"

namespace gbt {

// The total weight of the table's rows, which is infinite if it overflows. Refuses a weight that
// is negative or not finite.
double CheckWeights(const Table& table, int max_threads);

// The same without rounding, for weights that are checked.
ExactTotal ExactTotalWeight(const Table& table);

// Whether one weight stands for every row.
inline bool IsOneWeight(const tensor_view& weights) { return NumElements(weights) == 1; }

// Calls visit(weight_of), where weight_of(row) gives a double. Each layout gets a loop of its own,
// so that the contiguous ones vectorize.
template <class Visit>
auto VisitWeights(const tensor_view& weights, const Visit& visit) {
  const auto typed = [&]<class T>(const T* data) {
    const int64_t stride = IsOneWeight(weights) ? 0 : weights.strides[0];
    if (stride == 1) return visit([=](int64_t row) -> double { return data[row]; });
    return visit([=](int64_t row) -> double { return data[row * stride]; });
  };
  return weights.dtype == TENSOR_FLOAT32 ? typed(static_cast<const float*>(weights.data))
                                         : typed(static_cast<const double*>(weights.data));
}

// Reads checked weights a tile at a time.
class WeightReader {
 public:
  void Read(const Table& table, const Tile& tile);

  // The same for the listed rows. The list may be null if the table has no weights.
  void Read(const Table& table, const int64_t* rows, int64_t size);

  // The weights last read, or none where each is 1.
  std::span<const double> all() const {
    return {weights_, weights_ + (weights_ != nullptr ? size_ : 0)};
  }

  // Drops the missing and weightless rows from a column of that tile, in place, and adds the number
  // that were missing to `missing`. The column starts at row `first`, which is a multiple of 64.
  // Valid until the next call.
  template <class Key>
  RankedRows<Key> Rank(KeyColumn<Key> column, int64_t first, int64_t& missing);

 private:
  template <class RowOf>
  void ReadRows(const Table& table, int64_t size, RowOf row_of);

  int64_t size_ = 0;
  const double* weights_ = nullptr;
  const uint64_t* positive_ = nullptr;  // A bit for each row; null if all are.
  Scratch converted_;
  Scratch marks_;
  Scratch kept_;
};

}  // namespace gbt
