#pragma once

#include <cstdint>
#include <span>

namespace gbt {

// The rows of one feature that take part in its ranks: not missing, and of positive weight.
template <class Key>
struct RankedRows {
  const Key* keys;        // With Scratch's padding.
  const double* weights;  // Null where each weighs 1.
  int64_t size;

  std::span<const Key> key_span() const { return {keys, static_cast<size_t>(size)}; }

  RankedRows Part(int64_t first, int64_t count) const {
    return {keys + first, weights != nullptr ? weights + first : nullptr, count};
  }
};

}  // namespace gbt
