#pragma once

#include <cstdint>
#include <span>

namespace gbt {

// Fills `probes` with keys drawn from a block as if at random, to guess its shape by. A wrong guess
// costs time and no accuracy.
template <class Key>
void Probe(std::span<const Key> keys, std::span<Key> probes) {
  uint64_t state = 0;
  for (Key& probe : probes) {
    state = state * 6364136223846793005 + 1442695040888963407;  // Knuth's generator.
    probe = keys[(state >> 32) * keys.size() >> 32];
  }
}

}  // namespace gbt
