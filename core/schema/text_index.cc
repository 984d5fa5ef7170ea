#include "core/schema/text_index.h"

#include <bit>
#include <cstring>
#include <utility>

#include "core/base/reserve.h"

namespace gbt {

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
  slots_.resize(count);
  constexpr int kTries = 12;
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  homes_ = {1, 64 - std::countr_zero(count)};
  for (int i = 0; i < kTries; ++i) {
    homes_.factor *= kGoldenRatio;
    std::ranges::fill(slots_, kAbsent);
    bool all_at_home = true;
    for (int32_t number = 0; number < size(); ++number) {
      size_t slot = homes_(keys_[number]);
      for (; slots_[slot] != kAbsent; slot = (slot + 1) & (count - 1)) all_at_home = false;
      slots_[slot] = number;
    }
    if (all_at_home || size() > kFew) return;
  }
}

}  // namespace gbt
