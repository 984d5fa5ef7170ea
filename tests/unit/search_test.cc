#include "core/simd/search.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <limits>
#include <random>
#include <vector>

#include "core/base/scratch.h"
#include "core/simd/radix_index.h"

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

TEST_CASE_TEMPLATE("a radix index agrees with lower_bound on any spread of keys", Key, int32_t,
                   int64_t) {
  using Limits = std::numeric_limits<Key>;
  std::mt19937_64 random(2);
  int64_t tables = 0;
  for (int round = 0; round < 600; ++round) {
    // A few clusters, each of any width and anywhere, with or without the extreme keys.
    std::vector<std::pair<uint64_t, uint64_t>> clusters(1 + random() % 3);
    for (auto& [middle, width] : clusters) {
      const std::array<uint64_t, 4> middles = {0, random(), random() % 5000, Limits::max()};
      middle = middles[random() % 4];
      width =
          1 + (random() >> (64 - Limits::digits) >> random() % Limits::digits >> round % 2 * 50);
    }
    const auto draw = [&] {
      if (round % 5 == 0 && random() % 99 == 0) return random() % 2 ? Limits::min() : Limits::max();
      const auto [middle, width] = clusters[random() % clusters.size()];
      if (round % 3 == 0) {  // A long tail on either side of zero.
        const auto magnitude = static_cast<Key>(random() % width >> random() % 20);
        return static_cast<Key>(random() % 4 == 0 ? -magnitude : magnitude);
      }
      return static_cast<Key>(middle + random() % width - width / 2);
    };
    const auto size = static_cast<int64_t>(random() % (round % 50 == 0 ? 70'000 : 4 << round % 10));
    Scratch memory;
    Key* list = memory.Reserve<Key>(SearchTree<Key>::Footprint(size));
    std::generate_n(list, size, draw);
    std::sort(list, list + size);
    const SearchTree<Key> tree(list, size);
    Scratch table;
    const gbt::simd::RadixIndex<Key> index(tree, 1 << (11 + random() % 10), table);
    tables += index.has_table() ? 1 : 0;

    std::vector<Key> keys(gbt::simd::kSearchChunk + Scratch::kPadding);
    std::ranges::generate(keys, [&] {
      if (size == 0 || random() % 4 == 0) return random() % 2 ? draw() : static_cast<Key>(random());
      return static_cast<Key>(list[random() % size] + random() % 3 - 1);
    });
    keys[0] = Limits::min();
    keys[1] = Limits::max();
    const int64_t count = gbt::simd::kSearchChunk - round % 20;
    std::vector<int32_t> positions(keys.size());
    index.Positions(keys.data(), count, positions.data(), nullptr);
    int64_t wrong = 0;
    for (int64_t i = 0; i < count; ++i)
      wrong += positions[i] != std::lower_bound(list, list + size, keys[i]) - list ? 1 : 0;
    CAPTURE(round);
    CHECK(wrong == 0);
  }
  CHECK(tables > 5);
}
