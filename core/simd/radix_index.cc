#include "core/simd/radix_index.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <span>

#include "core/base/checked.h"
#include "core/simd/prefetch.h"

namespace gbt::simd {
namespace {

constexpr int kMostCompared = 2;
constexpr int64_t kMostSlotsPerSide = 1 << 15;  // They stay in the second level of cache.
constexpr int64_t kSlotsPerKey = 16;            // More would part few more keys.
constexpr int64_t kSearchesPerSlot = 2;         // These two pay for making the table.
constexpr int64_t kSearchesPerKey = 6;
constexpr int64_t kFillWidth = 16;
constexpr int64_t kGroup = 8;  // Of keys that are looked up together.

constexpr int64_t MagnitudeOf(int64_t key) { return key < 0 ? ~key : key; }

template <class Key>
constexpr auto Flipped(Key key) {
  return std::bit_cast<std::make_unsigned_t<Key>>(
      static_cast<Key>(key ^ std::numeric_limits<Key>::min()));
}

// The slots for a list, less the `outliers` least and greatest magnitudes of each sign. There is a
// spare slot at each end, for the keys beyond.
template <class Key>
RadixSlots SlotsFor(std::span<const Key> list, int64_t outliers, int64_t most_slots) {
  int64_t least = INT64_MAX;
  int64_t most = 0;
  const auto negatives = static_cast<size_t>(std::ranges::lower_bound(list, 0) - list.begin());
  for (const std::span<const Key> side : {list.first(negatives), list.subspan(negatives)}) {
    if (std::ssize(side) <= 2 * outliers) continue;
    for (const Key key : {side[outliers], side[side.size() - 1 - outliers]}) {
      least = std::min(least, MagnitudeOf(key));
      most = std::max(most, MagnitudeOf(key));
    }
  }
  least = std::min(least, most);
  // Integers with a long tail would crowd into the lowest slots.
  const auto is_low = [=](Key key) { return MagnitudeOf(key) < most / 16; };
  const bool is_logarithmic = sizeof(Key) == 8 && most - least >= most_slots && least < most / 16 &&
                              2 * std::ranges::count_if(list, is_low) > std::ssize(list);
  if (is_logarithmic) {
    least = std::bit_cast<int64_t>(static_cast<double>(least) + 1);
    most = std::bit_cast<int64_t>(static_cast<double>(most) + 1);
  }
  const int shift = std::bit_width(static_cast<uint64_t>((most - least) / most_slots));
  const int64_t width = int64_t{1} << shift;
  return {std::max<int64_t>(least - width, 0) & -width,
          most + std::min(std::numeric_limits<Key>::max() - most, width), shift, is_logarithmic};
}

// The loads of the table and the list are not worth gathering: they take as long one by one.
template <int kCompared, class Key, class Unsigned>
void LookUp(const uint16_t* starts, const Unsigned* list, const Key* keys, int64_t count,
            int32_t* __restrict slots_then_positions, const void* upcoming) {
  for (int64_t first = 0; first < count; first += kGroup) {
    PrefetchPast(upcoming, first * sizeof(Key));
#pragma GCC unroll 8
    for (int64_t i = first; i < first + kGroup; ++i) {
      const size_t start = starts[static_cast<uint32_t>(slots_then_positions[i])];
      size_t position = start;
      for (size_t j = 0; j != kCompared; ++j)
        position += list[start + j] < Flipped(keys[i]) ? 1 : 0;
      slots_then_positions[i] = static_cast<int32_t>(position);
    }
  }
}

}  // namespace

template <class Key>
RadixIndex<Key>::RadixIndex(const SearchTree<Key>& tree, int64_t searches, Scratch& memory)
    : tree_(&tree) {
  const int64_t size = tree.size();
  // A tree's time goes with its depth over the lanes of a vector, and a table's with its loads.
  const auto beats_tree = [&](int compared) {
    return 3 * std::bit_width(static_cast<uint64_t>(size)) > (2 + compared) * VectorLanes<Key>();
  };
  if (searches < std::max(kSearchesPerKey * size, 4 * kSearchChunk) || size >= UINT16_MAX ||
      !beats_tree(0))
    return;

  const std::span list(tree.level(0), size);
  const int64_t most_slots = std::min(searches / kSearchesPerSlot, kMostSlotsPerSide);
  slots_ = SlotsFor(list, 0, most_slots);
  if (slots_.shift > 0) {
    compared_ = 1;
    if (!beats_tree(compared_)) return;
    slots_ = SlotsFor(list, 1, std::min(most_slots, kSlotsPerKey * size));
  }

  const int64_t room = RoundUp(size + 1 + kMostCompared, Scratch::kPadding);
  const int64_t bytes = room * (sizeof(Unsigned) + sizeof(int32_t)) +
                        (2 * slots_.per_side() + kFillWidth) * sizeof(uint16_t);
  auto* const flipped = reinterpret_cast<Unsigned*>(memory.Reserve<std::byte>(bytes));
  auto* const slot_of = reinterpret_cast<int32_t*>(flipped + room);
  auto* const starts = reinterpret_cast<uint16_t*>(slot_of + room);
  FindSlots(slots_, list.data(), size, slot_of);

  // The list's keys are spread as the searched ones are, so they tell how many will be crowded.
  for (; compared_ > 0; ++compared_) {
    if (compared_ > kMostCompared || !beats_tree(compared_)) return;
    int64_t excess = 0;
    for (int64_t i = compared_; i < size; ++i)
      excess += slot_of[i] == slot_of[i - compared_] ? 1 : 0;
    has_crowded_ = excess > 0;
    if (excess * (compared_ < kMostCompared ? 32 : 8) <= size) break;
  }
  Fill(slot_of, starts);
  std::fill(std::ranges::transform(list, flipped, Flipped<Key>).out, flipped + room,
            std::numeric_limits<Unsigned>::max());
  starts_ = starts;
  list_ = flipped;
}

template <class Key>
void RadixIndex<Key>::Fill(const int32_t* slot_of, uint16_t* starts) const {
  const int64_t size = tree_->size();
  // Each run is written in whole vectors, and the next run writes over the excess.
  for (int64_t i = 0, slot = 0; i <= size; ++i) {
    const int64_t end = i < size ? slot_of[i] + 1 : 2 * slots_.per_side();
    int64_t at = slot;
    do {
      std::fill_n(starts + at, kFillWidth, static_cast<uint16_t>(i));
    } while ((at += kFillWidth) < end);
    slot = end;
  }
  for (int64_t i = compared_; has_crowded_ && i < size; ++i) {
    if (slot_of[i] == slot_of[i - compared_]) starts[slot_of[i]] = static_cast<uint16_t>(crowded());
  }
}

template <class Key>
void RadixIndex<Key>::Positions(const Key* keys, int64_t count, int32_t* positions,
                                const void* upcoming) const {
  if (!has_table()) return simd::Positions(*tree_, keys, count, positions);
  FindSlots(slots_, keys, RoundUp(count, kGroup), positions);
  if (compared_ == 0) LookUp<0>(starts_, list_, keys, count, positions, upcoming);
  if (compared_ == 1) LookUp<1>(starts_, list_, keys, count, positions, upcoming);
  if (compared_ == 2) LookUp<2>(starts_, list_, keys, count, positions, upcoming);
  if (has_crowded_) SearchCrowded(keys, count, positions);
}

template <class Key>
void RadixIndex<Key>::SearchCrowded(const Key* keys, int64_t count, int32_t* positions) const {
  alignas(64) std::array<int32_t, kSearchChunk + Scratch::kPadding> indices;
  alignas(64) std::array<Key, kSearchChunk + Scratch::kPadding> chosen;
  alignas(64) std::array<int32_t, kSearchChunk + Scratch::kPadding> found;
  const int64_t size = IndicesOf(crowded(), positions, count, indices.data());
  for (int64_t i = 0; i < size; ++i) chosen[i] = keys[indices[i]];
  simd::Positions(*tree_, chosen.data(), size, found.data());
  for (int64_t i = 0; i < size; ++i) positions[indices[i]] = found[i];
}

template class RadixIndex<int32_t>;
template class RadixIndex<int64_t>;

}  // namespace gbt::simd
