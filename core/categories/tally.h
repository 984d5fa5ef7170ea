// Counting how often each small number occurs.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace gbt {

// Adds 1 to count_of(number) for each of the numbers, which are less than `limit`.
template <class CountOf>
void Tally(std::span<const int32_t> numbers, int32_t limit, const CountOf& count_of) {
  constexpr int kGroup = 8;
  // A group's numbers are loaded first, so that no load waits to learn where a store goes.
  const auto count_groups = [&](const auto& count_at) {
    for (; numbers.size() >= kGroup; numbers = numbers.subspan(kGroup)) {
      std::array<int64_t, kGroup> group;
#pragma GCC unroll 8
      for (int i = 0; i < kGroup; ++i) group[i] = numbers[i];
      asm volatile("" : : : "memory");  // Or the compiler moves those loads among the stores.
#pragma GCC unroll 8
      for (int i = 0; i < kGroup; ++i) ++count_at(group[i], i);
    }
  };
  // Among few numbers, each increment would wait for the last. So they take turns at four tallies.
  constexpr int kFew = 8;
  if (limit <= kFew) {
    std::array<std::array<int32_t, kFew>, 4> tallies{};
    count_groups([&](int64_t number, int i) -> auto& { return tallies[i % 4][number]; });
    for (const auto& tally : tallies) {
      for (int32_t number = 0; number < limit; ++number) count_of(number) += tally[number];
    }
  } else {
    count_groups([&](int64_t number, int /*i*/) -> auto& { return count_of(number); });
  }
  for (const int32_t number : numbers) ++count_of(number);
}

}  // namespace gbt
