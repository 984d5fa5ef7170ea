// A quick first test of whether keys lie in any of a few hundred cells.
#pragma once

#include <array>
#include <cstdint>

namespace gbt::simd {

// A bit for each value of (key >> shift) % kBits. It is small enough to stay in registers.
struct Sieve {
  static constexpr int kBits = 4096;

  void Admit(int64_t key) {
    const auto bit = static_cast<uint32_t>(key >> shift) % kBits;
    words[bit / 32] |= uint32_t{1} << bit % 32;
  }

  int shift = 0;  // Less than the bits of a Key.
  std::array<uint32_t, kBits / 32> words{};
};

// Sets a bit for each key that the sieve admits. Both arrays have Scratch's padding.
template <class Key>
void Sift(const Sieve& sieve, const Key* keys, int64_t count, uint64_t* marks);

}  // namespace gbt::simd
