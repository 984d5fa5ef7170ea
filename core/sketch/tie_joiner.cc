#include "core/sketch/tie_joiner.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>
#include <type_traits>
#include <utility>

#include "core/simd/ties.h"
#include "core/sketch/probes.h"

namespace gbt {
namespace {

constexpr int64_t kLeastRows = 256;
constexpr int64_t kRowsPerKey = 3;  // On average, for joining to pay.
constexpr int64_t kMostSlots = 1 << 15;
constexpr int64_t kMostProbes = 512;
constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

}  // namespace

template <class Key>
std::optional<RankedRows<Key>> TieJoiner::Join(RankedRows<Key> rows) {
  if (rows.size < kLeastRows || !LookTied(rows)) return std::nullopt;
  return rows.weights != nullptr ? JoinInto(weights_, rows) : JoinInto(counts_, rows);
}

// It also chooses the hash for these rows.
template <class Key>
bool TieJoiner::LookTied(RankedRows<Key> rows) {
  std::array<Key, kMostProbes> memory{};
  const std::span probes(memory.data(),
                         std::min(static_cast<int64_t>(2 * std::sqrt(rows.size)), kMostProbes));
  Probe(rows.key_span(), probes);
  const auto [least, most] = simd::EndsOf(probes.data(), std::ssize(probes));
  const auto slots = std::bit_floor<uint64_t>(std::min(rows.size, kMostSlots));
  shift_ = 64 - std::countr_zero(slots);
  // Keys in a narrow range are best placed by their low bits: side by side, with no collisions.
  multiplier_ = static_cast<uint64_t>(most) - least < slots ? uint64_t{1} << shift_ : kGoldenRatio;

  RankedRows<Key> seen{};
  for (int tries = 1;; ++tries, multiplier_ = (multiplier_ | 1) * kGoldenRatio) {
    seen = JoinInto(counts_, RankedRows<Key>{probes.data(), nullptr, std::ssize(probes)})
               .value_or(seen);
    // Any multiplier crowds the multiples of some numbers together.
    if (steps_left_ >= std::ssize(probes) * 31 / 32 || tries == 4) break;
  }

  // Chao's estimate of the keys not seen, from how many were seen once and how many twice.
  const int64_t once = std::count(seen.weights, seen.weights + seen.size, 1);
  const int64_t twice = std::count(seen.weights, seen.weights + seen.size, 2);
  const int64_t distinct = seen.size + once * once / (2 * twice + 2);
  return seen.size > 0 && distinct <= std::min(rows.size / kRowsPerKey, kMostSlots / 2);
}

template <class Key, class Sum>
std::optional<RankedRows<Key>> TieJoiner::JoinInto(std::vector<Slot<Sum>>& table,
                                                   RankedRows<Key> rows) {
  const size_t slots = size_t{1} << (64 - shift_);
  table.resize(std::max(table.size(), slots));
  taken_.assign(1, 0);
  most_keys_ = slots / 2;
  steps_left_ = rows.size;

  const auto add_all = [this, rows, table = table.data(), multiplier = multiplier_,
                        shift = shift_] {
#pragma GCC unroll 4
    for (int64_t row = 0; row < rows.size; ++row) {
      const int64_t key = rows.keys[row];
      Slot<Sum>* slot = table + (key * multiplier >> shift);
      if (slot->key != key) [[unlikely]] {
        slot = FindOrInsert(table, key);
        if (slot == nullptr) return false;
      }
      if constexpr (std::is_integral_v<Sum>) {
        ++slot->sum;
      } else {
        slot->sum += rows.weights[row];
      }
    }
    return true;
  };
  const bool has_all = add_all();

  Key* const keys = joined_keys_.Reserve<Key>(std::ssize(taken_));
  auto* const weights = joined_weights_.Reserve<double>(std::ssize(taken_));
  int64_t size = 0;
  for (const int32_t index : taken_) {
    const Slot<Sum> slot = std::exchange(table[index], {});
    keys[size] = static_cast<Key>(slot.key);
    weights[size] = slot.sum;
    if (slot.sum > 0) ++size;
  }
  return has_all ? std::optional(RankedRows<Key>{keys, weights, size}) : std::nullopt;
}

// Returns null if the table has become too full or too slow.
template <class Sum>
TieJoiner::Slot<Sum>* TieJoiner::FindOrInsert(Slot<Sum>* table, int64_t key) {
  // It is odd, and long enough to leave a run of taken slots.
  const uint64_t step = (kGoldenRatio >> shift_) | 1;
  uint64_t index = key * multiplier_ >> shift_;
  for (; table[index].key != key; index = (index + step) & (UINT64_MAX >> shift_)) {
    if (table[index].key == 0 && index != 0) {
      if (taken_.size() > most_keys_) return nullptr;
      taken_.push_back(static_cast<int32_t>(index));
      table[index].key = key;
      break;
    }
    if (--steps_left_ < 0) return nullptr;
  }
  return table + index;
}

template std::optional<RankedRows<int32_t>> TieJoiner::Join(RankedRows<int32_t>);
template std::optional<RankedRows<int64_t>> TieJoiner::Join(RankedRows<int64_t>);

}  // namespace gbt
