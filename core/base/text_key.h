// Texts as keys of one size, so that hashing and comparing them takes no loop and no branch.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/base/exact_sum.h"
#include "gbtkit/feature.h"

namespace gbt {

inline std::string_view ViewOf(gbt_text text) {
  return {text.data, static_cast<size_t>(text.size)};
}
inline gbt_text TextOf(std::string_view view) {
  return {view.data(), static_cast<int64_t>(view.size())};
}

// A short text is its size in one byte, then its bytes, then zeros. So the first few words stand
// for all of a text that fits in them. A long one is a first byte that says so, its size, and a
// hash of its bytes: equal keys then mean only that the texts may be.
struct alignas(16) TextKey {
  static constexpr int kWords = 4;
  static constexpr int64_t kSize = 8 * kWords;

  static TextKey Of(std::string_view text) {
    const char* const bytes = text.data();
    const int64_t size = std::ssize(text);
    if (size >= kSize) return OfLong(text);
    TextKey key{};
    if (size >= 8) {
      key.words[0] = Load<uint64_t>(bytes);
      for (int64_t i = 1; i < size / 8; ++i) key.words[i] = Load<uint64_t>(&bytes[8 * i - 1]);
      key.words[size / 8] = Load<uint64_t>(&bytes[size - 8]) >> (56 - size % 8 * 8);
    } else if (size >= 4) {
      const uint64_t last = Load<uint32_t>(&bytes[size - 4]);
      key.words[0] = Load<uint32_t>(bytes) | last << (size - 4) * 8;
    } else if (size > 0) {
      for (const int64_t i : {int64_t{0}, size / 2, size - 1}) {
        key.words[0] |= Load<uint8_t>(&bytes[i]) << i * 8;
      }
    }
    key.words[0] = key.words[0] << 8 | size;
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
    return {{text.size() << 8 | kLong, hash, 0, 0}};
  }

  bool is_long() const { return (words[0] & 0xFF) == kLong; }
  size_t size() const { return is_long() ? words[0] >> 8 : words[0] & 0xFF; }

  // Of a key that is not long. It points into the key.
  std::string_view short_text() const {
    return {reinterpret_cast<const char*>(words.data()) + 1, words[0] & 0xFF};
  }

  // The key in one word, which is not yet mixed. A word of zeros adds nothing, and so costs nothing
  // where the compiler can see it.
  uint64_t Digest() const {
    return words[0] + std::rotl(words[1] * kOdd[1], 29) + std::rotl(words[2] * kOdd[2], 37) +
           std::rotl(words[3] * kOdd[3], 45);
  }

  // A well-mixed hash of the key and one more word.
  uint64_t HashWith(uint64_t other) const {
    return Fold(Fold(Digest() ^ kOdd[0], kOdd[1]) ^ other, kOdd[2]);
  }

  bool Equals(const TextKey& other) const {
    uint64_t difference = 0;
#pragma GCC unroll 4
    for (int i = 0; i < kWords; ++i) difference |= words[i] ^ other.words[i];
    return difference == 0;
  }

  std::array<uint64_t, kWords> words;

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
