#include "core/sketch/block.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "core/simd/keys.h"
#include "core/simd/radix_index.h"
#include "core/simd/search.h"
#include "core/simd/sort.h"
#include "core/simd/ties.h"
#include "core/table/probes.h"

namespace gbt {
namespace {

// Adds each row's weight to the cell at its position in the index, and keeps those positions.
template <class Key, class Cell, class WeightOf>
void AddToCells(const simd::RadixIndex<Key>& index, RankedRows<Key> rows, WeightOf weight_of,
                int32_t* __restrict all_positions, Cell* __restrict cells) {
  for (int64_t first = 0; first < rows.size; first += simd::kSearchChunk) {
    const int64_t count = std::min(simd::kSearchChunk, rows.size - first);
    int32_t* const positions = all_positions + first;
    index.Positions(rows.keys + first, count, positions, rows.keys + first + count);
#pragma GCC unroll 8
    for (int64_t i = 0; i < count; ++i) cells[positions[i]] += weight_of(first + i);
  }
}

// Entries that include all from the least of the rows to the greatest. Under drift these are few. A
// few rows tell whether it is worth reading all of them to find out.
template <class Key>
std::span<const Entry> EntriesAmong(const Summary& summary, RankedRows<Key> rows) {
  const auto within = [&](std::ranges::minmax_result<Key> ends) {
    return std::span(std::ranges::lower_bound(summary, ends.min, {}, &Entry::key),
                     std::ranges::upper_bound(summary, ends.max, {}, &Entry::key));
  };
  std::array<Key, 16> probes;
  Probe<Key>(rows.key_span(), probes);
  if (2 * within(std::ranges::minmax(probes)).size() > summary.size()) return summary;
  return within(simd::EndsOf(rows.keys, rows.size));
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
  const std::span<const Entry> entries = EntriesAmong(summary, rows);
  const int64_t size = std::ssize(entries);
  first_entry_ = entries.data() - summary.data();
  last_position_ = 2 * size;
  // There is an edge on either side of each entry.
  constexpr Key kLowest = std::numeric_limits<Key>::min();
  Key* edges = tree_.Reserve<Key>(simd::SearchTree<Key>::Footprint(2 * size));
  for (int64_t i = 0; i < size; ++i) {
    const auto key = static_cast<Key>(entries[i].key);
    edges[2 * i] = std::max<Key>(key, kLowest + 1) - 1;
    edges[2 * i + 1] = key;
  }
  const simd::SearchTree<Key> tree(edges, 2 * size);
  const simd::RadixIndex<Key> index(tree, rows.size, index_);

  const size_t all = summary.size();
  const std::span counts(counts_.Reserve<double>(2 * std::ssize(summary) + 1), 2 * all + 1);
  if (entries.size() < all) std::ranges::fill(counts, 0);
  double* const in_gap = counts.data() + first_entry_;
  double* const on_key = in_gap + all + 1;
  const auto count = [&]<class Cell>(Cell, auto weight_of) {
    Cell* cells = cells_.Reserve<Cell>(2 * size + 1);
    std::fill_n(cells, 2 * size + 1, 0);
    AddToCells(index, rows, weight_of, positions_.Reserve<int32_t>(rows.size), cells);
    // No edge fits below the lowest key.
    if (size > 0 && entries.front().key == kLowest) std::swap(cells[0], cells[1]);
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
  return {counts.first(all + 1), counts.last(all)};
}

template <class Key>
RankedRows<Key> BlockCounter::Select(std::span<const int32_t> gaps, RankedRows<Key> rows) {
  auto* const is_selected = is_selected_.Reserve<uint8_t>(last_position_ + 1);
  std::fill_n(is_selected, last_position_ + 1, 0);
  for (const int64_t gap : gaps) is_selected[2 * (gap - first_entry_)] = 1;
  return selector_.Select(rows, positions_.Reserve<int32_t>(rows.size), is_selected);
}

// Keys that fit in half of the width are sorted in less than half of the time.
std::optional<DistinctKeys> BlockCounter::SortNarrowed(RankedRows<int64_t> rows) {
  const auto [least, most] = simd::EndsOf(rows.keys, rows.size);
  const int shift = std::countr_zero(
      std::ranges::fold_left(rows.key_span(), uint64_t{0},
                             [=](uint64_t bits, int64_t key) { return bits | (key ^ least); }));
  if ((static_cast<uint64_t>(most) - least) >> shift > INT32_MAX) return std::nullopt;
  auto* const narrow = narrow_keys_.Reserve<int32_t>(rows.size);
  std::ranges::transform(rows.key_span(), narrow, [=](uint64_t key) {
    return static_cast<int32_t>((key - least) >> shift);
  });
  const DistinctKeys distinct = Sort(RankedRows<int32_t>{narrow, rows.weights, rows.size});
  for (int64_t& key : std::span(distinct_keys_.Reserve<int64_t>(rows.size), distinct.size()))
    key = static_cast<int64_t>((static_cast<uint64_t>(key) << shift) + least);
  return distinct;
}

template <class Key>
DistinctKeys BlockCounter::Sort(RankedRows<Key> rows) {
  auto* keys = distinct_keys_.Reserve<int64_t>(rows.size);
  auto* weights = distinct_weights_.Reserve<double>(rows.size);
  // Tables often arrive ordered by a column.
  const simd::Order order = simd::OrderOf(rows.keys, rows.size);
  const std::span given(rows.keys, rows.size);
  if constexpr (sizeof(Key) == 8) {
    if (order == simd::Order::kNone) {
      if (const auto distinct = SortNarrowed(rows)) return *distinct;
    }
  }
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

#define GBT_INSTANTIATE(Key)                                                                \
  template BlockCounts BlockCounter::Count(const Summary&, RankedRows<Key>);                \
  template RankedRows<Key> BlockCounter::Select(std::span<const int32_t>, RankedRows<Key>); \
  template DistinctKeys BlockCounter::Sort(RankedRows<Key>);
GBT_INSTANTIATE(int32_t)
GBT_INSTANTIATE(int64_t)

}  // namespace gbt
