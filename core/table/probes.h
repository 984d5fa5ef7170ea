// Rows drawn from a block as if at random, to guess its shape by. A wrong guess costs time and no
// accuracy.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

namespace gbt {

// Calls visit(row) for `count` of so many rows.
template <class Visit>
void ForEachProbe(uint64_t rows, int64_t count, const Visit& visit) {
  // The low bits of Knuth's generator take every value before they repeat, so no row comes twice.
  const int bits = std::bit_width(rows) - 1;
  uint64_t state = 0;
  for (int64_t i = 0; i < count; ++i) {
    state = state * 6364136223846793005 + 1442695040888963407;
    visit(static_cast<int64_t>((state & ~(UINT64_MAX << bits)) * rows >> bits));
  }
}

template <class Key>
void Probe(std::span<const Key> keys, std::span<Key> probes) {
  Key* next = probes.data();
  ForEachProbe(keys.size(), std::ssize(probes), [&](int64_t row) { *next++ = keys[row]; });
}

}  // namespace gbt
