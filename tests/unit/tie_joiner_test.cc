// Joining ties, beside a map.
#include "core/table/tie_joiner.h"

#include <doctest/doctest.h>

#include <array>
#include <limits>
#include <map>
#include <random>
#include <vector>

namespace gbt {
namespace {

TEST_CASE_TEMPLATE("joined rows are what a map adds up", Key, int32_t, int64_t) {
  using Limits = std::numeric_limits<Key>;
  std::mt19937_64 random(1);
  TieJoiner joiner;
  int64_t joins = 0;
  for (int round = 0; round < 1500; ++round) {
    // Evenly spaced keys, which may wrap around the type's ends, and strays beside or far from
    // them.
    const std::array<uint64_t, 4> starts = {0, random(), Limits::max() - 9, uint64_t{0} - 9};
    const uint64_t start = starts[random() % 4];
    const uint64_t step = (round % 4 == 0 ? random() | 1 : 1) << random() % (Limits::digits + 1);
    const uint64_t distinct = 1 + random() % (2 << random() % 12);
    const uint64_t rows_per_stray = 2 << random() % 14;
    const auto size = static_cast<int64_t>(1 + random() % 6000);
    std::vector<Key> keys(size + Scratch::kPadding);
    std::vector<double> weights(size, 1);
    const bool has_weights = round % 3 == 0;
    std::map<Key, double> expected;
    for (int64_t row = 0; row < size; ++row) {
      const uint64_t stray = random() % rows_per_stray == 0 ? random() >> random() % 64 : 0;
      keys[row] = static_cast<Key>(start + random() % distinct * step + stray);
      if (has_weights) weights[row] = static_cast<double>(1 + random() % 64) / 8;
      expected[keys[row]] += weights[row];
    }

    const auto joined =
        joiner.Join(RankedRows<Key>{keys.data(), has_weights ? weights.data() : nullptr, size});
    CAPTURE(round);
    if (!joined) {
      CHECK((size < 256 || distinct == 1 || 50 * std::ssize(expected) > size));
      continue;
    }
    ++joins;
    std::map<Key, double> found;
    for (int64_t i = 0; i < joined->size; ++i) found[joined->keys[i]] = joined->weights[i];
    CHECK(joined->size == std::ssize(expected));
    CHECK((found == expected));
  }
  CHECK(joins > 750);
}

}  // namespace
}  // namespace gbt
