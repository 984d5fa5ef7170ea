// The files in format1/ are what SmallSamples gave in the first release. They never change, and
// every later release must load them as what they were saved from.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iterator>

#include "tests/reliability/support.h"

namespace gbt::test {
namespace {

Bytes Fixture(const std::string& name) {
  const char* folder = std::getenv("GBTKIT_FIXTURES");
  REQUIRE(folder != nullptr);
  std::ifstream file(folder + ("/" + name) + ".bin", std::ios::binary);
  REQUIRE(file.is_open());
  return {std::istreambuf_iterator<char>(file), {}};
}

template <class T>
void CheckList(const gbt_bucketizer* bucketizer, int64_t feature, const std::vector<T>& expected) {
  const gbt_feature_buckets buckets = BucketsOf(bucketizer, feature);
  CHECK((ItemsOf<T>(buckets.boundaries) == expected));
  CHECK(buckets.rule == GBT_UPPER_EDGE);
  CHECK(buckets.missing_id == 99);
  CHECK(std::string(buckets.name) == MixedRows::kNames[feature]);
}

void CheckBoundaries(const gbt_bucketizer* bucketizer) {
  REQUIRE(gbt_bucketizer_num_features(bucketizer) == MixedRows::kFeatures);
  CheckList<float>(bucketizer, 0, {-62477, -914.5, 60851.5, 137124.25});
  CheckList<double>(bucketizer, 1, {-21155.125, -6.923e-320, 18040.125, 68562.125});
  CheckList<int64_t>(
      bucketizer, 2,
      {-1151621881862815743, -1150322259118784511, -1149022636374753279, -1147425045979594751});
  CheckList<uint64_t>(bucketizer, 3, {UINT64_MAX - 5, UINT64_MAX - 3, UINT64_MAX - 1, UINT64_MAX});
}

// The weight of the values up to `most`.
template <class T>
double RankIn(const MixedRows& rows, const std::vector<T>& values, T most) {
  double rank = 0;
  for (size_t i = 0; i < values.size(); ++i) rank += values[i] <= most ? rows.weights[i] : 0;
  return rank;
}

// Calls check(feature, values) for each.
void ForEachFeature(const MixedRows& rows, const auto& check) {
  check(0, rows.prices);
  check(1, rows.masses);
  check(2, rows.times);
  check(3, rows.sizes);
}

TEST_CASE("a bucketizer") {
  const Bytes bytes = Fixture("bucketizer");
  Bucketizer bucketizer;
  REQUIRE_OK(gbt_bucketizer_load(bytes.data(), std::ssize(bytes), bucketizer.out(), error));
  CheckBoundaries(bucketizer);
}

TEST_CASE("a sketch with names, boundaries and ten weighted rows waiting") {
  const Resource resource = Load(Fixture("sketch"));
  CHECK(gbt_quantile_resource_epsilon(resource) == 0.1);
  CheckBoundaries(Snapshot(resource));
  const MixedRows rows(0, kSampleRows + 10);
  ForEachFeature(rows, [&]<class T>(int64_t feature, const std::vector<T>& values) {
    CAPTURE(feature);
    const gbt_feature_stats stats = Stats(resource, feature);
    CHECK(std::string(stats.name) == MixedRows::kNames[feature]);
    CHECK(stats.max.dtype == kDtype<T>);
    CHECK(stats.rows == kSampleRows + 10);
    CHECK(stats.missing_rows == (feature == 0 ? 101 : 0));
    CHECK(stats.is_exact == (feature == 3));
    CHECK(stats.certified_error <= 0.1);
    const double total = RankIn(rows, values, std::numeric_limits<T>::max());
    CHECK(std::abs(stats.total_weight - total) < 1e-9);

    const tensor_view points = VectorOf(std::span(values).last(9));
    std::array<double, 9> ranks{};
    REQUIRE_OK(gbt_quantile_resource_ranks(resource, feature, &points, ranks.data(), error));
    for (size_t i = 0; i < ranks.size(); ++i) {
      const double truth = RankIn(rows, values, values[values.size() - 9 + i]);
      CHECK(std::abs(ranks[i] - truth) <= stats.certified_error * total + 1e-9);
    }
  });
}

TEST_CASE("an exact resource, half way through its second pass") {
  const Resource resource = Load(Fixture("exact_in_second_pass"));
  const MixedRows rows(0, kSampleRows);
  CHECK(Stats(resource).rows == kSampleRows);
  REQUIRE(gbt_quantile_resource_needs_pass(resource));
  Add(resource, MixedRows(kSampleRows / 2, kSampleRows).batch());
  Flush(resource, 4, {.mode = GBT_CUT_QUANTILES});
  REQUIRE_FALSE(gbt_quantile_resource_needs_pass(resource));
  ForEachFeature(rows, [&]<class T>(int64_t feature, const std::vector<T>& values) {
    std::vector<T> sorted = values;
    std::erase_if(sorted, [](T value) { return std::isnan(value); });
    std::ranges::sort(sorted);
    const double total = RankIn(rows, values, sorted.back());
    const auto quantile = [&](double fraction) {
      return *std::ranges::partition_point(
          sorted, [&](T value) { return RankIn(rows, values, value) <= fraction * total; });
    };
    CHECK((Boundaries<T>(resource, feature) ==
           std::vector{sorted.front(), quantile(1 / 3.0), quantile(2 / 3.0), sorted.back()}));
  });
}

}  // namespace
}  // namespace gbt::test
