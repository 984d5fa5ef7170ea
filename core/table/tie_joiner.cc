#include "core/table/tie_joiner.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <ranges>
#include <type_traits>
#include <utility>

#include "core/simd/prefetch.h"
#include "core/simd/sort.h"
#include "core/simd/ties.h"
#include "core/table/probes.h"

namespace gbt {
namespace {

constexpr int64_t kLeastRows = 256;
constexpr int64_t kRowsPerKey = 3;  // On average, for hashing to pay.
constexpr int64_t kMostSlots = 1 << 15;
constexpr int64_t kMostProbes = 512;
constexpr int64_t kPartRows = 1024;
constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

// Calls use(parts), for rows that are all at hand.
template <class Key, class Use>
auto WithParts(RankedRows<Key> rows, const Use& use) {
  std::array<Key, kMostProbes> memory;
  const auto probe = [&](int64_t count) -> std::span<const Key> {
    Probe(rows.key_span(), std::span(memory.data(), count));
    return {memory.data(), static_cast<size_t>(count)};
  };
  const auto read = [=](int64_t first, int64_t count) { return rows.Part(first, count); };
  const auto address = [=](int64_t row) -> const void* { return rows.keys + row; };
  return use(RowsInParts<Key>{rows.size, rows.weights != nullptr, probe, read, address});
}

// A CPU tallies such rows slowly, unless all are alike. That key is better set aside in vectors.
template <class Key>
bool AreMostlyOneKey(std::span<const Key> probes) {
  return std::ranges::any_of(probes | std::views::take(3), [=](Key key) {
    const int64_t others = std::ssize(probes) - std::ranges::count(probes, key);
    return others > 0 && 10 * others < std::ssize(probes);
  });
}

}  // namespace

template <class Key>
std::optional<RankedRows<Key>> TieJoiner::Join(RankedRows<Key> rows) {
  return WithParts(rows, [&](const RowsInParts<Key>& parts) { return Join(parts); });
}

template <class Key>
std::optional<RankedRows<Key>> TieJoiner::Join(const RowsInParts<Key>& rows) {
  if (rows.size < kLeastRows) return std::nullopt;
  const int64_t wanted = std::min(static_cast<int64_t>(2 * std::sqrt(rows.size)), kMostProbes);
  const std::span<const Key> probes = rows.probe(wanted);
  if (probes.empty() || AreMostlyOneKey(probes)) return std::nullopt;
  const int64_t present = rows.size * std::ssize(probes) / wanted;
  const Window window = WindowFor(probes, present);
  if (window.size == 0 && !LookTied(probes, present)) return std::nullopt;

  // Few keys fall outside a window.
  const int64_t slots = std::min(window.size > 0 ? rows.size / 16 : rows.size, kMostSlots);
  shift_ = 64 - std::countr_zero(std::bit_floor<uint64_t>(slots));
  multiplier_ = kGoldenRatio;
  if (window.size == 0) ChooseMultiplier(probes);
  return rows.has_weights ? JoinInto(weights_, window, rows) : JoinInto(counts_, window, rows);
}

// It is empty unless the probes have a narrow range. Whole numbers do as floats too, since their
// keys differ only in a few high bits.
template <class Key>
TieJoiner::Window TieJoiner::WindowFor(std::span<const Key> probes, int64_t rows) {
  const auto [least, most] = simd::EndsOf(probes.data(), std::ssize(probes));
  uint64_t differences = 0;
  for (const int64_t key : probes) differences |= key ^ least;
  const int shift = std::countr_zero(differences) % 64;
  const uint64_t range = (static_cast<uint64_t>(most) - least) >> shift;
  if (std::cmp_greater(range, std::min(rows / 2, kMostSlots))) return {};
  const uint64_t margin = range / 4 + 16;
  // A window that went right round would hold some keys twice.
  if (std::bit_width(range + 2 * margin) + shift >= 64) return {};
  return {least - (margin << shift), shift, range + 2 * margin};
}

template <class Key>
bool TieJoiner::LookTied(std::span<const Key> probes, int64_t rows) {
  const int64_t size = std::ssize(probes);
  Key* const sorted = sorted_probes_.Reserve<Key>(size);
  std::ranges::copy(probes, sorted);
  simd::Sort(sorted, size);
  auto* const counts = joined_weights_.Reserve<double>(size);
  const int64_t seen = simd::CountTies(sorted, size, joined_keys_.Reserve<int64_t>(size), counts);

  // Chao's estimate of the keys not seen, from how many were seen once and how many twice.
  const int64_t once = std::count(counts, counts + seen, 1);
  const int64_t twice = std::count(counts, counts + seen, 2);
  const int64_t distinct = seen + once * once / (2 * twice + 2);
  return seen < size && distinct <= std::min(rows / kRowsPerKey, kMostSlots / 2);
}

// Any one multiplier crowds the multiples of some numbers together.
template <class Key>
void TieJoiner::ChooseMultiplier(std::span<const Key> probes) {
  const RankedRows<Key> rows{probes.data(), nullptr, std::ssize(probes)};
  for (int tries = 1; tries < 4; ++tries, multiplier_ *= kGoldenRatio) {
    WithParts(rows, [&](const RowsInParts<Key>& parts) { JoinInto(counts_, {}, parts); });
    if (steps_left_ >= rows.size * 31 / 32) return;
  }
}

template <class Key, class Sum>
std::optional<RankedRows<Key>> TieJoiner::JoinInto(std::vector<Slot<Sum>>& table, Window window,
                                                   const RowsInParts<Key>& rows) {
  table.resize(std::max(table.size(), size_t{1} << (64 - shift_)));
  taken_.assign(1, 0);
  steps_left_ = rows.size;
  const auto width = static_cast<int64_t>(window.size);
  Sum* const sums = window_sums_.Reserve<Sum>(width);
  std::fill_n(sums, width, 0);

  bool has_all = true;
  for (int64_t first = 0; first < rows.size && has_all; first += kPartRows) {
    const int64_t count = std::min(kPartRows, rows.size - first);
    const RankedRows<Key> part = rows.read(first, count);
    const void* const upcoming = rows.address(first + count);
    has_all = width > 0 ? Tally<true>(part, window, sums, table.data(), upcoming)
                        : Tally<false>(part, window, sums, table.data(), upcoming);
  }

  Key* const keys = joined_keys_.Reserve<Key>(width + std::ssize(taken_));
  auto* const weights = joined_weights_.Reserve<double>(width + std::ssize(taken_));
  int64_t size = 0;
  const auto keep = [&](uint64_t key, Sum sum) {
    keys[size] = static_cast<Key>(key);
    weights[size] = sum;
    size += sum > 0 ? 1 : 0;
  };
  for (uint64_t i = 0; i < window.size; ++i) keep(window.first + (i << window.shift), sums[i]);
  for (const int32_t index : taken_) {
    const Slot<Sum> slot = std::exchange(table[index], {});
    keep(slot.key, slot.sum);
  }
  return has_all ? std::optional(RankedRows<Key>{keys, weights, size}) : std::nullopt;
}

// Returns false if the table has become too full or too slow. Meanwhile it fetches as many bytes
// from `upcoming` into the cache.
template <bool kHasWindow, class Key, class Sum>
bool TieJoiner::Tally(RankedRows<Key> rows, Window window, Sum* sums, Slot<Sum>* table,
                      const void* upcoming) {
  const auto add = [=, this, multiplier = multiplier_, shift = shift_](int64_t row) {
    const int64_t key = rows.keys[row];
    Sum weight = 1;
    if constexpr (std::is_floating_point_v<Sum>) weight = rows.weights[row];
    // A key between two of the window's keys rotates to a huge index.
    const uint64_t index = std::rotr(key - window.first, window.shift);
    if (kHasWindow && index < window.size) [[likely]] {
      sums[index] += weight;
      return true;
    }
    Slot<Sum>* slot = table + (key * multiplier >> shift);
    if (slot->key != key) [[unlikely]] {
      slot = FindOrInsert(table, key);
      if (slot == nullptr) return false;
    }
    slot->sum += weight;
    return true;
  };
  // Neighbours often share a key and would wait for each other, so rows are taken far apart.
  const int64_t quarter = rows.size / 4;
  for (int64_t row = 0; row < quarter; ++row) {
    simd::PrefetchPast(upcoming, 4 * row * sizeof(Key));
    if (!add(row) || !add(row + quarter) || !add(row + 2 * quarter) || !add(row + 3 * quarter))
      return false;
  }
  for (int64_t row = 4 * quarter; row < rows.size; ++row) {
    if (!add(row)) return false;
  }
  return true;
}

template <class Sum>
TieJoiner::Slot<Sum>* TieJoiner::FindOrInsert(Slot<Sum>* table, int64_t key) {
  const uint64_t last = UINT64_MAX >> shift_;
  // It is odd, and long enough to leave a run of taken slots.
  const uint64_t step = (kGoldenRatio >> shift_) | 1;
  uint64_t index = key * multiplier_ >> shift_;
  for (; table[index].key != key; index = (index + step) & last) {
    if (table[index].key == 0 && index != 0) {
      if (taken_.size() > last / 2 + 1) return nullptr;
      taken_.push_back(static_cast<int32_t>(index));
      table[index].key = key;
      break;
    }
    if (--steps_left_ < 0) return nullptr;
  }
  return table + index;
}

template std::optional<RankedRows<int32_t>> TieJoiner::Join(const RowsInParts<int32_t>&);
template std::optional<RankedRows<int32_t>> TieJoiner::Join(RankedRows<int32_t>);
template std::optional<RankedRows<int64_t>> TieJoiner::Join(const RowsInParts<int64_t>&);
template std::optional<RankedRows<int64_t>> TieJoiner::Join(RankedRows<int64_t>);

}  // namespace gbt
