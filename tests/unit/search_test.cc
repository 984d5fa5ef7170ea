#include "core/simd/search.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <limits>
#include <random>
#include <vector>

#include "core/base/scratch.h"

using gbt::Scratch;
using gbt::simd::SearchTree;

TEST_CASE_TEMPLATE("a longer list never needs less memory", Key, int32_t, int64_t) {
  int64_t shrinks = 0;
  for (int64_t size = 0; size < 70'000; ++size) {
    shrinks += SearchTree<Key>::Footprint(size + 1) < SearchTree<Key>::Footprint(size) ? 1 : 0;
  }
  CHECK(shrinks == 0);
}

TEST_CASE_TEMPLATE("positions equal lower_bound's at every depth", Key, int32_t, int64_t) {
  std::mt19937_64 random(1);
  constexpr int64_t kCount = 1100;
  for (int depth = 0; depth <= 17; ++depth) {
    for (const int64_t size : {(1 << depth) - 1, 1 << depth, (1 << depth) + 1}) {
      const auto draw = [&]() -> Key {
        const uint64_t kind = random() % 50;
        if (kind == 0) return std::numeric_limits<Key>::min();
        if (kind == 1) return std::numeric_limits<Key>::max();
        return static_cast<Key>(static_cast<int64_t>(random() % (2 * size + 2)) - size);
      };
      Scratch memory;
      Key* list = memory.Reserve<Key>(SearchTree<Key>::Footprint(size));
      std::generate_n(list, size, draw);
      std::sort(list, list + size);
      const SearchTree<Key> tree(list, size);

      std::vector<Key> keys(kCount + Scratch::kPadding);
      std::ranges::generate(keys, draw);
      std::vector<int32_t> positions(keys.size());
      Positions(tree, keys.data(), kCount, positions.data());
      int64_t wrong = 0;
      for (int64_t i = 0; i < kCount; ++i) {
        const auto expected = std::lower_bound(list, list + size, keys[i]) - list;
        wrong += positions[i] != expected || Position(tree, keys[i]) != expected ? 1 : 0;
      }
      CAPTURE(size);
      CHECK(wrong == 0);
    }
  }
}
