// Distinct texts, numbered in the order that they came: a hash table with open addressing.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/text_key.h"
#include "core/simd/texts.h"

namespace gbt {

class TextIndex {
 public:
  static constexpr int32_t kAbsent = -1;

  int32_t size() const { return static_cast<int32_t>(keys_.size()); }
  bool empty() const { return keys_.empty(); }

  // The bytes of the texts that are too long to lie in their keys.
  int64_t long_bytes() const { return std::ssize(long_texts_); }

  // Both are valid until the index changes.
  const TextKey& key(int32_t number) const { return keys_[number]; }
  std::string_view operator[](int32_t number) const {
    const TextKey& key = keys_[number];
    return key.is_long() ? std::string_view(&long_texts_[starts_[number]], key.size())
                         : key.short_text();
  }

  // The text's number, or kAbsent. `text` gives the whole of it, and is called only for a long one.
  template <class Text>
  int32_t Find(const TextKey& key, const Text& text) const {
    return empty() ? kAbsent : slots_[SlotOf(key, text)];
  }
  int32_t Find(std::string_view text) const {
    return Find(TextKey::Of(text), [=] { return text; });
  }

  // The same, where a new text gets the next number.
  template <class Text>
  int32_t Insert(const TextKey& key, const Text& text) {
    if (std::ssize(slots_) < SlotsFor(size() + 1)) Rehash(size() + 1);
    const size_t slot = SlotOf(key, text);
    if (slots_[slot] != kAbsent) return slots_[slot];
    starts_.push_back(long_bytes());
    if (key.is_long()) {
      const std::string_view whole = text();
      long_texts_.insert(long_texts_.end(), whole.begin(), whole.end());
    }
    keys_.push_back(key);
    slots_[slot] = size() - 1;
    if (size() <= kFew && slot != homes_(key)) Rehash(size());
    return size() - 1;
  }
  int32_t Insert(std::string_view text) {
    return Insert(TextKey::Of(text), [=] { return text; });
  }

  // Valid until the index changes.
  simd::TextProber prober() const { return {slots_.data(), keys_.data(), homes_}; }

  // Makes room, so that inserting all of `other` cannot fail.
  void ReserveFor(const TextIndex& other);

  // Keeps these texts, whose numbers increase, and numbers them again from 0.
  void Keep(std::span<const int32_t> numbers);

 private:
  // Any of so few texts may fill much of a column, so it pays to try for no collision at all.
  static constexpr int32_t kFew = 128;

  // A quarter full at most. A small table is far emptier, so that its texts seldom collide.
  static int64_t SlotsFor(int64_t size) {
    return std::max(4 * size, std::min({16 * size * size, 32 * size, int64_t{1} << 15}));
  }

  // The slot that has the text, or the empty one where it belongs.
  template <class Text>
  size_t SlotOf(const TextKey& key, const Text& text) const {
    for (size_t slot = homes_(key);; slot = (slot + 1) & (slots_.size() - 1)) {
      const int32_t number = slots_[slot];
      if (number == kAbsent) return slot;
      if (key.Equals(keys_[number]) && (!key.is_long() || (*this)[number] == text())) return slot;
    }
  }

  void Rehash(int64_t room);

  std::vector<int32_t> slots_;  // A power of two of them.
  simd::TextProber::Homes homes_;
  std::vector<TextKey> keys_;
  std::vector<int64_t> starts_;  // Of each long text.
  std::vector<char> long_texts_;
};

}  // namespace gbt
