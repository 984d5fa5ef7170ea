#include "core/schema/text_index.h"

#include <bit>
#include <cstring>
#include <utility>

#include "core/base/reserve.h"

namespace gbt {

bool TextIndex::FindQuickly(std::span<const TextKey> keys, int32_t* numbers) const {
  if (empty()) {
    std::fill_n(numbers, keys.size(), kAbsent);
    return false;
  }
  const size_t mask = slots_.size() - 1;
  const int32_t* const slots = slots_.data();
  const TextKey* const known = keys_.data();
  int32_t any = 0;
  for (const TextKey& key : keys) {
    const int32_t number = slots[key.Hash() & mask];
    const bool found = known[std::max(number, 0)] == key && !key.is_long();
    any |= * numbers++ = number | (int32_t{found} - 1);
  }
  return any >= 0;
}

void TextIndex::ReserveFor(const TextIndex& other) {
  const int64_t most = int64_t{size()} + other.size();
  ReserveAtLeast(keys_, most);
  ReserveAtLeast(starts_, most);
  ReserveAtLeast(long_texts_, long_bytes() + other.long_bytes());
  if (std::ssize(slots_) < SlotsFor(most)) Rehash(most);
}

void TextIndex::Keep(std::span<const int32_t> numbers) {
  int64_t bytes = 0;
  for (size_t i = 0; i < numbers.size(); ++i) {
    const TextKey& key = keys_[i] = keys_[numbers[i]];
    if (!key.is_long()) continue;
    std::memmove(&long_texts_[bytes], &long_texts_[starts_[numbers[i]]], key.size());
    starts_[i] = bytes;
    bytes += static_cast<int64_t>(key.size());
  }
  keys_.resize(numbers.size());
  starts_.resize(numbers.size());
  long_texts_.resize(bytes);
  // It will fill up again, so only a great excess is given back.
  if (std::cmp_greater(long_texts_.capacity(), 5 * bytes)) long_texts_.shrink_to_fit();
  Rehash(size());
}

void TextIndex::Rehash(int64_t room) {
  const size_t count = std::max(slots_.size(), std::bit_ceil(static_cast<size_t>(SlotsFor(room))));
  slots_.assign(count, kAbsent);
  for (int32_t number = 0; number < size(); ++number) {
    size_t slot = keys_[number].Hash() & (count - 1);
    while (slots_[slot] != kAbsent) slot = (slot + 1) & (count - 1);
    slots_[slot] = number;
  }
}

}  // namespace gbt
