// Picks out the rows that lie in given cells.
#pragma once

#include <cstdint>
#include <span>
#include <tuple>

#include "core/base/scratch.h"
#include "core/exact/cells.h"
#include "core/simd/search.h"
#include "core/simd/sieve.h"

namespace gbt::exact {

class Selector {
 public:
  // The cells are given by their greatest keys, which increase.
  Selector(std::span<const int64_t> cells, int shift, Domain domain);

  // Valid until the buffers is next used for this.
  template <class Key>
  RankedRows<Key> Select(RankedRows<Key> rows, CellBuffers& buffers) const;

 private:
  simd::Sieve sieve_;
  Scratch edges_;
  std::tuple<simd::SearchTree<int32_t>, simd::SearchTree<int64_t>> trees_;  // The domain's is set.
  int32_t inside_parity_ = 1;
};

}  // namespace gbt::exact
