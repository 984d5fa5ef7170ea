// The kernels for order and ties, beside the standard library, at every length around a few
// vectors.
#include "core/simd/ties.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <map>
#include <random>
#include <span>
#include <vector>

#include "core/base/scratch.h"

namespace gbt::simd {
namespace {

// Calls check(keys) on ascending lists with few and with many ties. Noise follows each as padding.
template <class Key, class Check>
void ForSortedLists(const Check& check) {
  using Limits = std::numeric_limits<Key>;
  std::mt19937_64 random(1);
  for (int64_t count = 1; count <= 200; ++count) {
    for (const uint64_t distinct : {1, 3, 40, 1'000'000}) {
      INFO(count, " keys among ", distinct);
      std::vector<Key> memory(count + Scratch::kPadding);
      for (Key& key : memory) {
        const auto drawn = static_cast<Key>(random() % distinct);
        key = drawn % 2 == 0 ? Limits::min() + drawn : Limits::max() - drawn / 2;
      }
      const std::span<Key> keys(memory.data(), count);
      std::ranges::sort(keys);
      check(keys, random);
    }
  }
}

TEST_CASE_TEMPLATE("one swap anywhere spoils an order", Key, int32_t, int64_t) {
  ForSortedLists<Key>([](std::span<Key> keys, auto& /*random*/) {
    int64_t wrong = 0;
    const auto check = [&] {
      Order order =
          std::ranges::is_sorted(keys, std::greater()) ? Order::kDescending : Order::kNone;
      if (std::ranges::is_sorted(keys)) order = Order::kAscending;
      wrong += OrderOf(keys.data(), std::ssize(keys)) != order ? 1 : 0;
    };
    for (int direction = 0; direction < 2; ++direction) {
      check();
      for (size_t i = 1; i < keys.size(); ++i) {
        std::swap(keys[i - 1], keys[i]);
        check();
        std::swap(keys[i - 1], keys[i]);
      }
      std::ranges::reverse(keys);
    }
    CHECK(wrong == 0);
  });
}

TEST_CASE_TEMPLATE("ends and marks of shuffled keys", Key, int32_t, int64_t) {
  ForSortedLists<Key>([](std::span<Key> keys, auto& random) {
    const std::array expected{keys.front(), keys.back()};
    std::ranges::shuffle(keys, random);
    const std::vector<Key> unpadded(keys.begin(), keys.end());
    const auto [least, most] = EndsOf(unpadded.data(), std::ssize(keys));
    CHECK(std::array{least, most} == expected);

    std::array<uint64_t, 4> marks{};
    MarkOthers(keys.data(), std::ssize(keys), keys[0], marks.data());
    int64_t wrong = 0;
    for (size_t i = 0; i < keys.size(); ++i) {
      wrong += ((marks[i / 64] >> i % 64 & 1) != 0) != (keys[i] != keys[0]) ? 1 : 0;
    }
    CHECK(wrong == 0);
  });
}

TEST_CASE_TEMPLATE("ties are counted as a map counts them", Key, int32_t, int64_t) {
  ForSortedLists<Key>([](std::span<Key> keys, auto& /*random*/) {
    std::map<int64_t, double> map;
    for (const Key key : keys) ++map[key];
    std::vector<int64_t> distinct(keys.size() + Scratch::kPadding);
    std::vector<double> counts(distinct.size());
    const int64_t size = CountTies(keys.data(), std::ssize(keys), distinct.data(), counts.data());
    REQUIRE(size == std::ssize(map));
    int64_t wrong = 0;
    for (int64_t i = 0; const auto& [key, count] : map) {
      wrong += distinct[i] != key || counts[i] != count ? 1 : 0;
      ++i;
    }
    CHECK(wrong == 0);
  });
}

}  // namespace
}  // namespace gbt::simd
