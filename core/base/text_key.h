// Texts as keys of one size, so that hashing and comparing them takes no loop and no branch.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/base/exact_sum.h"
#include "gbtkit/feature.h"

namespace gbt {

inline std::string_view ViewOf(gbt_text text) {
  return {text.data, static_cast<size_t>(text.size)};
}
inline gbt_text TextOf(std::string_view view) { return {view.data(), std::ssize(view)}; }

// A short text is its bytes, then zeros, and its size in the last byte. A long one is a hash of its
// bytes, its size, and a last byte that says so: equal keys then mean only that the texts may be.
struct alignas(16) TextKey {
  static constexpr int64_t kSize = 32;

  static TextKey Of(std::string_view text) {
    const int64_t size = std::ssize(text);
    if (size >= kSize) return OfLong(text);
    TextKey key{};
    if (size >= 8) {
      for (int64_t i = 0; i < size / 8; ++i) key.words[i] = Load<uint64_t>(&text[8 * i]);
      key.words[size / 8] = Load<uint64_t>(&text[size - 8]) >> 8 >> (56 - size % 8 * 8);
    } else if (size >= 4) {
      key.words[0] = Load<uint32_t>(text.data()) | Load<uint32_t>(&text[size - 4])
                                                       << (size - 4) * 8;
    } else if (size > 0) {
      for (const int64_t i : {int64_t{0}, size / 2, size - 1})
        key.words[0] |= Load<uint8_t>(&text[i]) << i * 8;
    }
    key.words[3] |= static_cast<uint64_t>(size) << 56;
    return key;
  }

  static TextKey OfLong(std::string_view text) {
    uint64_t hash = 0;
    const auto take = [&](const char* bytes) {
      hash =
          Fold(Load<uint64_t>(bytes) ^ kOdd[0], Load<uint64_t>(bytes + 8) ^ kOdd[1] ^ hash) + hash;
    };
    for (size_t i = 0; i + 16 < text.size(); i += 16) take(&text[i]);
    take(&text[text.size() - 16]);
    return {{hash, text.size(), 0, kLong << 56}};
  }

  bool is_long() const { return words[3] >> 56 == kLong; }
  size_t size() const { return is_long() ? words[1] : words[3] >> 56; }

  // Of a key that is not long. It points into the key.
  std::string_view short_text() const {
    return {reinterpret_cast<const char*>(words.data()), words[3] >> 56};
  }

  uint64_t Hash() const {
    return Fold(words[0] ^ kOdd[0], words[1] ^ kOdd[1]) +
           Fold(words[2] ^ kOdd[2], words[3] ^ kOdd[3]);
  }

  bool operator==(const TextKey& other) const {
    return ((words[0] ^ other.words[0]) | (words[1] ^ other.words[1]) |
            (words[2] ^ other.words[2]) | (words[3] ^ other.words[3])) == 0;
  }

  std::array<uint64_t, kSize / 8> words;

 private:
  static constexpr uint64_t kLong = 0xFF;
  static constexpr std::array<uint64_t, 4> kOdd = {0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93,
                                                   0xC2B2AE3D27D4EB4F, 0xB492B66FBE98F273};

  template <class T>
  static uint64_t Load(const char* bytes) {
    T word;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  // The two halves of the product, combined. Every bit depends on many bits of both.
  static uint64_t Fold(uint64_t a, uint64_t b) {
    const DoubleWord product = DoubleWord{a} * b;
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }
};

}  // namespace gbt
