#include "core/exact/key_ranges.h"

#include <algorithm>
#include <iterator>

namespace gbt::exact {

KeyRanges::KeyRanges(std::span<const Range> ranges, Domain domain, int64_t searches) {
  entries_.reserve(ranges.size() + 1);
  for (const Range range : ranges) {
    entries_.push_back(
        {range.least, static_cast<uint64_t>(range.greatest - range.least + 1),
         static_cast<uint32_t>(spare_slot_) - static_cast<uint32_t>(range.least >> range.shift),
         range.shift});
    spare_slot_ += static_cast<int32_t>(range.cells());
    shift_ = std::max(shift_, range.shift);
    finest_shift_ = std::min(finest_shift_, range.shift);
  }
  entries_.emplace_back();
  simd::VisitDomain(domain, [&]<class T, class Key = simd::KeyFor<T>>(T) {
    Key* const keys =
        tree_memory_.Reserve<Key>(simd::SearchTree<Key>::Footprint(std::ssize(ranges)));
    std::ranges::transform(ranges, keys,
                           [](Range range) { return static_cast<Key>(range.greatest); });
    auto& [tree, radix] = std::get<Index<Key>>(indices_);
    tree = {keys, std::ssize(ranges)};
    radix = std::make_unique<const simd::RadixIndex<Key>>(tree, searches, radix_memory_);
  });
}

int KeyRanges::ShiftAt(int64_t key) const {
  const auto next =
      std::ranges::upper_bound(entries_.begin() + 1, entries_.end() - 1, key, {}, &Entry::least);
  return std::prev(next)->shift;
}

template <class Key>
void KeyRanges::FindSlots(const Key* keys, int64_t count, int32_t* slots) const {
  const auto& [tree, radix] = std::get<Index<Key>>(indices_);
  radix->Positions(keys, count, slots, keys + count);
  const auto replace_positions = [=, spare = spare_slot_](auto slot_at, auto is_inside) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) {
      const auto position = static_cast<uint32_t>(slots[i]);
      // The key may be as likely outside as in, so this has no branch.
      const int32_t inside = -static_cast<int32_t>(is_inside(position, keys[i]));
      slots[i] = ((static_cast<int32_t>(slot_at(position, keys[i])) ^ spare) & inside) ^ spare;
    }
  };
  if (shift_ == 0 && spare_slot_ == tree.size()) {
    // Each range is one key. The position past the last is the spare slot's own.
    return replace_positions(
        [](uint32_t position, Key) { return position; },
        [list = tree.level(0)](uint32_t position, Key key) { return list[position] == key; });
  }
  const Entry* const entries = entries_.data();
  replace_positions(
      [=](uint32_t position, Key key) {
        return static_cast<uint32_t>(int64_t{key} >> entries[position].shift) +
               entries[position].offset;
      },
      [=](uint32_t position, Key key) { return entries[position].Holds(key); });
}

template void KeyRanges::FindSlots(const int32_t*, int64_t, int32_t*) const;
template void KeyRanges::FindSlots(const int64_t*, int64_t, int32_t*) const;

Cells KeyRanges::ToCells(const CellTable& table, SumScale scale) const {
  Cells cells(scale, spare_slot_);
  int64_t slot = 0;
  for (const Entry& entry : std::span(entries_).first(entries_.size() - 1)) {
    const auto greatest = static_cast<int64_t>(entry.least + (entry.keys - 1));
    const int64_t count = Range{entry.least, greatest, entry.shift}.cells();
    table.List(slot, count, entry.least, entry.shift, cells);
    slot += count;
  }
  return cells;
}

bool KeyRanges::Cover(const Cells& cells) const {
  auto entry = entries_.begin();
  for (int64_t i = 0; i < cells.size(); ++i) {
    while (entry->keys > 0 && !entry->Holds(cells.greatest(i))) ++entry;
    if (!entry->Holds(cells.least(i))) return false;
  }
  return true;
}

}  // namespace gbt::exact
