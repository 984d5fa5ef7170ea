#include "core/sketch/block.h"

#include <algorithm>
#include <array>
#include <limits>

#include "core/simd/keys.h"
#include "core/simd/search.h"
#include "core/simd/sort.h"
#include "core/simd/ties.h"

namespace gbt {
namespace {

// Adds each row's weight to the cell at its position in the tree.
template <class Key, class Cell, class WeightOf>
void AddToCells(const simd::SearchTree<Key>& tree, RankedRows<Key> rows, WeightOf weight_of,
                Cell* cells) {
  alignas(64) std::array<int32_t, simd::kSearchChunk> positions;
  for (int64_t first = 0; first < rows.size; first += simd::kSearchChunk) {
    const int64_t count = std::min(simd::kSearchChunk, rows.size - first);
    simd::Positions(tree, rows.keys + first, count, positions.data());
#pragma GCC unroll 8
    for (int64_t i = 0; i < count; ++i) cells[positions[i]] += weight_of(first + i);
  }
}

// A key and its row in one integer that orders by both. No two are equal, so the weights of tied
// rows are added in the same order on every target.
int64_t Pack(int32_t key, int64_t row) { return int64_t{key} * (int64_t{1} << 32) + row; }
int64_t KeyIn(int64_t packed) { return packed >> 32; }
int64_t RowIn(int64_t packed) { return packed & 0xFFFFFFFF; }

hwy::uint128_t Pack(int64_t key, int64_t row) {
  return {.lo = static_cast<uint64_t>(row), .hi = simd::ValueOf<uint64_t>(key)};
}
int64_t KeyIn(hwy::uint128_t packed) { return simd::KeyOf(packed.hi); }
int64_t RowIn(hwy::uint128_t packed) { return static_cast<int64_t>(packed.lo); }

}  // namespace

template <class Key>
BlockCounts BlockCounter::Count(const Summary& summary, RankedRows<Key> rows) {
  const int64_t size = std::ssize(summary);
  // With an edge on either side of each entry, gap i is position 2i and entry i is 2i + 1.
  constexpr Key kLowest = std::numeric_limits<Key>::min();
  Key* edges = tree_.Reserve<Key>(simd::SearchTree<Key>::Footprint(2 * size));
  for (int64_t i = 0; i < size; ++i) {
    const auto key = static_cast<Key>(summary[i].key);
    edges[2 * i] = std::max<Key>(key, kLowest + 1) - 1;
    edges[2 * i + 1] = key;
  }
  const simd::SearchTree<Key> tree(edges, 2 * size);

  auto* in_gap = counts_.Reserve<double>(2 * size + 1);
  double* on_key = in_gap + size + 1;
  const auto count = [&]<class Cell>(Cell, auto weight_of) {
    Cell* cells = cells_.Reserve<Cell>(2 * size + 1);
    std::fill_n(cells, 2 * size + 1, 0);
    AddToCells(tree, rows, weight_of, cells);
    // No edge fits below the lowest key.
    if (summary.front().key == kLowest) std::swap(cells[0], cells[1]);
    for (int64_t i = 0; i < size; ++i) {
      in_gap[i] = cells[2 * i];
      on_key[i] = cells[2 * i + 1];
    }
    in_gap[size] = cells[2 * size];
  };
  if (rows.weights == nullptr) {
    count(int32_t{}, [](int64_t) { return 1; });
  } else {
    count(double{}, [=](int64_t row) { return rows.weights[row]; });
  }
  return {{in_gap, on_key}, {on_key, on_key + size}};
}

template <class Key>
RankedRows<Key> BlockCounter::Select(const Summary& summary, std::span<const Gaps> ranges,
                                     RankedRows<Key> rows) {
  // A range is the keys above one edge and up to the next, so the keys inside have odd positions.
  // One that starts below the minimum has no lower edge, and flips that.
  const bool open_below = ranges.front().first == 0;
  const int64_t size = 2 * std::ssize(ranges) - (open_below ? 1 : 0);
  Key* const memory = tree_.Reserve<Key>(simd::SearchTree<Key>::Footprint(size));
  Key* edge = memory;
  for (const auto [first, last] : ranges) {
    if (first > 0) *edge++ = static_cast<Key>(summary[first - 1].key);
    *edge++ = last < std::ssize(summary) ? static_cast<Key>(summary[last].key - 1)
                                         : std::numeric_limits<Key>::max();
  }
  auto* indices = indices_.Reserve<int32_t>(rows.size);
  const int64_t count = simd::IndicesWithParity(simd::SearchTree<Key>(memory, size), rows.keys,
                                                rows.size, open_below ? 0 : 1, indices);
  if (count == rows.size) return rows;
  const auto gather = [=]<class T>(const T* items, Scratch& scratch) -> const T* {
    if (items == nullptr) return nullptr;
    T* selected = scratch.Reserve<T>(count);
    for (int64_t i = 0; i < count; ++i) selected[i] = items[indices[i]];
    return selected;
  };
  return {gather(rows.keys, selected_keys_), gather(rows.weights, selected_weights_), count};
}

template <class Key>
DistinctKeys BlockCounter::Sort(RankedRows<Key> rows) {
  auto* keys = distinct_keys_.Reserve<int64_t>(rows.size);
  auto* weights = distinct_weights_.Reserve<double>(rows.size);
  // Tables often arrive ordered by a column.
  const simd::Order order = simd::OrderOf(rows.keys, rows.size);
  const std::span given(rows.keys, rows.size);
  if (rows.weights == nullptr) {
    if (order != simd::Order::kAscending) {
      Key* sorted = sorted_.Reserve<Key>(rows.size);
      std::ranges::reverse_copy(given, sorted);
      if (order == simd::Order::kNone) simd::Sort(sorted, rows.size);
      rows.keys = sorted;
    }
    const int64_t size = simd::CountTies(rows.keys, rows.size, keys, weights);
    return {{keys, keys + size}, {weights, weights + size}};
  }

  const auto join_ties = [=](auto key_at, auto row_at) -> DistinctKeys {
    size_t size = 0;
    for (int64_t i = 0; i < rows.size; ++size) {
      const int64_t key = keys[size] = key_at(i);
      double weight = rows.weights[row_at(i)];
      for (++i; i < rows.size && key_at(i) == key; ++i) weight += rows.weights[row_at(i)];
      weights[size] = weight;
    }
    return {{keys, size}, {weights, size}};
  };
  if (order != simd::Order::kNone) {
    const int64_t first = order == simd::Order::kAscending ? 0 : rows.size - 1;
    const int64_t step = order == simd::Order::kAscending ? 1 : -1;
    const auto row_at = [=](int64_t i) { return first + i * step; };
    return join_ties([=](int64_t i) { return given[row_at(i)]; }, row_at);
  }
  auto* sorted = sorted_.Reserve<decltype(Pack(Key{}, 0))>(rows.size);
  for (int64_t row = 0; row < rows.size; ++row) sorted[row] = Pack(given[row], row);
  simd::Sort(sorted, rows.size);
  return join_ties([=](int64_t i) { return KeyIn(sorted[i]); },
                   [=](int64_t i) { return RowIn(sorted[i]); });
}

#define GBT_INSTANTIATE(Key)                                                           \
  template BlockCounts BlockCounter::Count(const Summary&, RankedRows<Key>);           \
  template RankedRows<Key> BlockCounter::Select(const Summary&, std::span<const Gaps>, \
                                                RankedRows<Key>);                      \
  template DistinctKeys BlockCounter::Sort(RankedRows<Key>);
GBT_INSTANTIATE(int32_t)
GBT_INSTANTIATE(int64_t)

}  // namespace gbt
