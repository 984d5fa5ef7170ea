// Damaged bytes are refused, in memory that goes with their size.

#include <algorithm>

#include "tests/reliability/support.h"
#include "tests/support/heap.h"
#include "tests/support/seal.h"

namespace gbt::test {
namespace {

constexpr size_t kVersionOffset = 4;

// No load may take more than this much memory for each of its bytes.
constexpr int64_t kMemoryPerByte = 256;

gbt_status TryLoad(const std::string& name, const Bytes& bytes, gbt_error* error = nullptr) {
  Resource resource;
  Bucketizer bucketizer;
  return heap.Cap(4096 + kMemoryPerByte * std::ssize(bytes), [&] {
    return name.ends_with("bucketizer")
               ? gbt_bucketizer_load(bytes.data(), std::ssize(bytes), bucketizer.out(), error)
               : gbt_quantile_resource_load(bytes.data(), std::ssize(bytes), resource.out(), error);
  });
}

Bytes Flipped(Bytes bytes, size_t bit) {
  bytes[bit / 8] ^= 1 << bit % 8;
  return bytes;
}

TEST_CASE("every prefix and every flipped bit is refused") {
  for (const auto& [name, saved] : SmallSamples()) {
    REQUIRE_OK(TryLoad(name, saved, error));
    for (auto end = saved.begin(); end != saved.end(); ++end) {
      REQUIRE(TryLoad(name, {saved.begin(), end}) == GBT_CORRUPT_DATA);
    }
    for (size_t bit = 0; bit < 8 * saved.size(); ++bit) {
      // Flipping the one bit that is set in version 2 gives version 0.
      const bool is_newer = bit / 16 == kVersionOffset / 2 && bit % 16 != 1;
      REQUIRE(TryLoad(name, Flipped(saved, bit)) ==
              (is_newer ? GBT_UNSUPPORTED_VERSION : GBT_CORRUPT_DATA));
    }
  }
}

TEST_CASE("under a right checksum, no prefix loads and no count takes undue memory") {
  for (const auto& [name, saved] : SmallSamples()) {
    for (auto end = saved.begin() + 16; end != saved.end(); ++end) {
      REQUIRE(TryLoad(name, Sealed({saved.begin(), end})) == GBT_CORRUPT_DATA);
      Bytes forged = saved;
      forged.insert(forged.begin() + (end - saved.begin()), {0xFF, 0xFF, 0xFF});
      const gbt_status status = TryLoad(name, Sealed(forged));
      REQUIRE((status == GBT_OK || status == GBT_CORRUPT_DATA));
    }
  }
}

TEST_CASE("an uncertainty that merges could double without end is refused") {
  // Value, weight, min rank and max rank. The second entry has weight 1, no gap, and a slack of 61.
  const std::vector<float> entries = {1, 1, 0, 1, 2, 1, 1, 63, 3, 1, 64, 65};
  const gbt_summary summary = SummaryOf(entries);
  const Resource resource = Create();
  AddSummaries(resource, {&summary, 1});
  Bytes forged = Save(resource);
  const auto second = std::ranges::search(forged, Bytes{1, 0, 61});
  REQUIRE_FALSE(second.empty());
  second.back() = 200;
  CHECK_REFUSED(TryLoad("sketch", Sealed(forged), error), GBT_CORRUPT_DATA, "less certain");
}

TEST_CASE("values that have lost their unit are neither compared nor weighed") {
  const std::array resources = {Create(), Create()};
  Add(resources[0], Table{{"t", std::vector<int64_t>{1, 2}, GBT_UNIT_LOCAL_SECONDS}});
  Add(resources[1], Table{{"t", std::vector<int64_t>{1, 2}, GBT_UNIT_ZONED_SECONDS}});
  Bytes forged = Save(resources[0]);
  const Bytes other = Save(resources[1]);
  *std::ranges::mismatch(forged, other).in1 = 0;
  const Resource loaded = Load(Sealed(forged));

  gbt_drift drift;
  CHECK_REFUSED(gbt_quantile_resource_compare(loaded, resources[1], nullptr, &drift, 1, error),
                GBT_CORRUPT_DATA, "no unit");
  Flush(resources[1], 1);
  double weight = 0;
  gbt_weights_apart apart;
  CHECK_REFUSED(gbt_quantile_resource_bucket_weights(loaded, Snapshot(resources[1]), 0, &weight, 1,
                                                     &apart, error),
                GBT_CORRUPT_DATA, "no unit");
}

TEST_CASE("the states with the fewest bytes to a feature load within the bound on memory") {
  constexpr int64_t kFeatures = 1000;
  REQUIRE_OK(TryLoad("sketch", Save(Create(kFeatures)), error));
  REQUIRE_OK(TryLoad("exact", Save(Create(kFeatures, {.exact = true})), error));
  const std::vector lists(kFeatures, tensor_view_vector(nullptr, TENSOR_FLOAT64, 0));
  REQUIRE_OK(TryLoad("bucketizer", Save(CreateBucketizer(lists)), error));
}

TEST_CASE("a newer format is called that") {
  for (auto [name, saved] : SmallSamples()) {
    saved[kVersionOffset] = 3;
    CHECK_REFUSED(TryLoad(name, Sealed(saved), error), GBT_UNSUPPORTED_VERSION, "version 3",
                  "newer", "upgrade");
  }
}

}  // namespace
}  // namespace gbt::test
