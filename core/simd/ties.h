// Order and ties among keys. Every array has Scratch's padding, and holds at least one key.
#pragma once

#include <algorithm>
#include <cstdint>

namespace gbt::simd {

// Equal neighbours fit either order, and keys that are all equal are ascending.
enum class Order : uint8_t { kAscending, kDescending, kNone };

// On shuffled keys this ends at once.
template <class Key>
Order OrderOf(const Key* keys, int64_t count);

// These keys need no padding.
template <class Key>
std::ranges::minmax_result<Key> EndsOf(const Key* keys, int64_t count);

// Sets a bit for each key that is not `key`.
template <class Key>
void MarkOthers(const Key* keys, int64_t count, Key key, uint64_t* marks);

// Writes each distinct key of a sorted list, and how often it occurs. Returns their number.
template <class Key>
int64_t CountTies(const Key* sorted, int64_t count, int64_t* keys, double* counts);

}  // namespace gbt::simd
