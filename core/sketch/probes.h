#pragma once

#include <bit>
#include <cstdint>
#include <span>

namespace gbt {

// Fills `probes` with keys drawn from a block as if at random, to guess its shape by. A wrong guess
// costs time and no accuracy.
template <class Key>
void Probe(std::span<const Key> keys, std::span<Key> probes) {
  // The low bits of Knuth's generator take every value before they repeat, so no row comes twice.
  const int bits = std::bit_width(keys.size()) - 1;
  uint64_t state = 0;
  for (Key& probe : probes) {
    state = state * 6364136223846793005 + 1442695040888963407;
    probe = keys[(state & ~(UINT64_MAX << bits)) * keys.size() >> bits];
  }
}

}  // namespace gbt
