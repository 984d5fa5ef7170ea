// Rows that are kept as they came, while that takes less memory or time than counting them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "core/exact/buffers.h"
#include "core/exact/cells.h"
#include "core/simd/search.h"

namespace gbt::exact {

// Rows are counted this many at a time.
inline constexpr int64_t kChunk = simd::kSearchChunk;

template <class T>
using ChunkOf = std::array<T, kChunk + Scratch::kPadding>;

// They may be a whole table's, so keys keep their width, and blocks that never move leave little
// room unused. Key is the same type in every call.
class WaitingRows {
 public:
  int64_t size() const { return size_; }

  // Makes room, so that appending `other` cannot fail.
  template <class Key>
  void ReserveFor(const WaitingRows& other) {
    Reserve(other.size_, sizeof(Key), other.is_weighted_);
  }

  // The keys need no padding.
  template <class Key>
  void Append(RankedRows<Key> rows);

  // Calls visit(rows) with up to kChunk at a time, and with padding.
  template <class Key, class Visit>
  void ForEachChunk(const Visit& visit) const {
    alignas(64) ChunkOf<Key> keys;
    for (const Block& block : blocks_) {
      const auto size = static_cast<int64_t>(block.keys.size() / sizeof(Key));
      for (int64_t first = 0; first < size; first += kChunk) {
        const int64_t count = std::min(kChunk, size - first);
        std::memcpy(keys.data(), &block.keys[first * sizeof(Key)], count * sizeof(Key));
        visit(RankedRows<Key>{keys.data(), block.weights.empty() ? nullptr : &block.weights[first],
                              count});
      }
    }
  }

  // Sorts them.
  template <class Key>
  Cells ToCells(int shift, SumScale scale, CellBuffers& buffers) const;

 private:
  struct Block {
    std::vector<std::byte> keys;
    std::vector<double> weights;  // None in the blocks from before any row had a weight.
  };

  void Reserve(int64_t rows, int64_t key_size, bool weighted);

  std::vector<Block> blocks_;
  int64_t size_ = 0;
  bool is_weighted_ = false;
};

}  // namespace gbt::exact
