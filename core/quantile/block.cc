#include "core/quantile/block.h"

#include <algorithm>
#include <array>
#include <limits>

#include "core/simd/search.h"
#include "core/simd/sort.h"

namespace gbt {
namespace {

// Calls add(cell, row) for each row. Gap i is cell i, and entry i is cell i + tree.size() + 1.
template <class Key, class Add>
void ForEachCell(const simd::SearchTree<Key>& tree, RankedRows<Key> rows, const Add& add) {
  constexpr int64_t kChunk = 512;
  alignas(64) std::array<int32_t, kChunk> positions;
  const Key* entries = tree.level(0);
  const uint32_t gaps = tree.size() + 1;
  for (int64_t first = 0; first < rows.size; first += kChunk) {
    const int64_t count = std::min(kChunk, rows.size - first);
    const Key* keys = rows.keys + first;
    simd::Positions(tree, keys, count, positions.data());
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) {
      const uint32_t position = positions[i];
      add(position + (entries[position] == keys[i] ? gaps : 0), first + i);
    }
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
Tally BlockCounter::Count(const Summary& summary, RankedRows<Key> rows) {
  const int64_t size = std::ssize(summary);
  Key* memory = tree_.Reserve<Key>(simd::SearchTree<Key>::Footprint(size));
  for (int64_t i = 0; i < size; ++i) memory[i] = static_cast<Key>(summary[i].key);
  const simd::SearchTree<Key> tree(memory, size);

  const int64_t cells = 2 * (size + 1);
  auto* tally = tally_.Reserve<double>(cells);
  if (rows.weights == nullptr) {
    auto* counts = counts_.Reserve<int32_t>(cells);
    std::fill_n(counts, cells, 0);
    ForEachCell(tree, rows, [=](uint32_t cell, int64_t) { ++counts[cell]; });
    std::copy_n(counts, cells, tally);
  } else {
    std::fill_n(tally, cells, 0);
    ForEachCell(tree, rows, [=](uint32_t cell, int64_t row) { tally[cell] += rows.weights[row]; });
  }
  // The largest Key matches the tree's padding, though it belongs past the maximum.
  tally[size] += tally[cells - 1];
  return {{tally, tally + size + 1}, {tally + size + 1, tally + cells - 1}};
}

template <class Key>
RankedRows<Key> BlockCounter::Select(const Summary& summary, std::span<const int64_t> gaps,
                                     RankedRows<Key> rows) {
  // A gap is the keys above one edge and up to the next, so the keys inside have odd positions.
  // The gap below the minimum has no lower edge, and flips that.
  const bool open_below = gaps.front() == 0;
  const int64_t size = 2 * std::ssize(gaps) - (open_below ? 1 : 0);
  Key* const memory = tree_.Reserve<Key>(simd::SearchTree<Key>::Footprint(size));
  Key* edge = memory;
  for (const int64_t gap : gaps) {
    if (gap > 0) *edge++ = static_cast<Key>(summary[gap - 1].key);
    *edge++ = gap < std::ssize(summary) ? static_cast<Key>(summary[gap].key - 1)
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
  size_t last = 0;
  if (rows.weights == nullptr) {
    Key* sorted = sorted_.Reserve<Key>(rows.size);
    std::copy_n(rows.keys, rows.size, sorted);
    simd::Sort(sorted, rows.size);
    int64_t run = 0;
    for (int64_t i = 0; i < rows.size; ++i) {
      const int64_t is_new = i > 0 && sorted[i] != sorted[i - 1] ? 1 : 0;
      last += is_new;
      run = (run & (is_new - 1)) + 1;
      keys[last] = sorted[i];
      weights[last] = static_cast<double>(run);
    }
  } else {
    auto* sorted = sorted_.Reserve<decltype(Pack(Key{}, 0))>(rows.size);
    for (int64_t row = 0; row < rows.size; ++row) sorted[row] = Pack(rows.keys[row], row);
    simd::Sort(sorted, rows.size);
    std::fill_n(weights, rows.size, 0);
    for (int64_t i = 0; i < rows.size; ++i) {
      last += i > 0 && KeyIn(sorted[i]) != KeyIn(sorted[i - 1]) ? 1 : 0;
      keys[last] = KeyIn(sorted[i]);
      weights[last] += rows.weights[RowIn(sorted[i])];
    }
  }
  return {{keys, last + 1}, {weights, last + 1}};
}

#define GBT_INSTANTIATE(Key)                                                              \
  template Tally BlockCounter::Count(const Summary&, RankedRows<Key>);                    \
  template RankedRows<Key> BlockCounter::Select(const Summary&, std::span<const int64_t>, \
                                                RankedRows<Key>);                         \
  template DistinctKeys BlockCounter::Sort(RankedRows<Key>);
GBT_INSTANTIATE(int32_t)
GBT_INSTANTIATE(int64_t)

}  // namespace gbt
