#include "core/exact/key_ranges.h"

#include <algorithm>

namespace gbt::exact {

KeyRanges::KeyRanges(std::span<const Range> ranges, int shift, Domain domain, int64_t searches)
    : shift_(shift) {
  entries_.reserve(ranges.size() + 1);
  for (const Range range : ranges) {
    entries_.push_back(
        {range.least, static_cast<uint64_t>(range.CellsAt(0)),
         static_cast<uint32_t>(slots_) - static_cast<uint32_t>(range.least >> shift)});
    slots_ += range.CellsAt(shift);
  }
  entries_.emplace_back();
  simd::VisitDomain(domain, [&]<class T, class Key = simd::KeyFor<T>>(T) {
    Key* const keys =
        tree_memory_.Reserve<Key>(simd::SearchTree<Key>::Footprint(std::ssize(ranges)));
    std::ranges::transform(ranges, keys,
                           [](Range range) { return static_cast<Key>(range.greatest); });
    auto& [tree, radix] = std::get<Index<Key>>(indices_);
    tree = {keys, std::ssize(ranges)};
    radix.emplace(tree, searches, radix_memory_);
  });
}

template <class Key>
bool KeyRanges::FindSlots(const Key* keys, int64_t count, int32_t* slots) const {
  std::get<Index<Key>>(indices_).radix->Positions(keys, count, slots, keys + count);
  const Entry* const entries = entries_.data();
  const int shift = shift_;
  uint32_t any_outside = 0;
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) {
    const Entry& entry = entries[slots[i]];
    const int64_t key = keys[i];
    const uint32_t outside = static_cast<uint64_t>(key) - entry.least < entry.keys ? 0 : ~0U;
    slots[i] = static_cast<int32_t>((static_cast<uint32_t>(key >> shift) + entry.offset) | outside);
    any_outside |= outside;
  }
  return any_outside == 0;
}

template bool KeyRanges::FindSlots(const int32_t*, int64_t, int32_t*) const;
template bool KeyRanges::FindSlots(const int64_t*, int64_t, int32_t*) const;

Cells KeyRanges::ToCells(const CellTable& table, SumScale scale) const {
  Cells cells(scale, slots_);
  int64_t slot = 0;
  for (const Entry& entry : std::span(entries_).first(entries_.size() - 1)) {
    const int64_t count =
        Range{entry.least, static_cast<int64_t>(entry.least + (entry.keys - 1))}.CellsAt(shift_);
    table.List(slot, count, entry.least, shift_, cells);
    slot += count;
  }
  return cells;
}

bool KeyRanges::Cover(const Cells& cells) const {
  auto entry = entries_.begin();
  const auto holds = [&](int64_t key) {
    return static_cast<uint64_t>(key) - entry->least < entry->keys;
  };
  for (int64_t i = 0; i < cells.size(); ++i) {
    while (entry->keys > 0 && !holds(cells.greatest(i))) ++entry;
    if (!holds(cells.least(i))) return false;
  }
  return true;
}

}  // namespace gbt::exact
