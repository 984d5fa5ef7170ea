// The files in format1/ were saved by release 0.1, and those in format2/ by 0.2. Unless a test says
// otherwise, each is what SmallSamples gave. They never change, and every later release must load
// them as what they were saved from.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iterator>

#include "tests/reliability/support.h"
#include "tests/unit/forms_support.h"

namespace gbt::test {
namespace {

Bytes Fixture(int format, const std::string& name) {
  const char* folder = std::getenv("GBTKIT_FIXTURES");
  REQUIRE(folder != nullptr);
  std::ifstream file(folder + ("/format" + std::to_string(format)) + "/" + name + ".bin",
                     std::ios::binary);
  REQUIRE(file.is_open());
  Bytes bytes(std::istreambuf_iterator<char>(file), {});
  REQUIRE(bytes.at(4) == format);
  return bytes;
}

// Runs the rest of the test once with each format.
int EachFormat() {
  int format = 0;
  SUBCASE("format 1") { format = 1; }
  SUBCASE("format 2") { format = 2; }
  return format;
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

TEST_CASE("a bucketizer") { CheckBoundaries(LoadBucketizer(Fixture(EachFormat(), "bucketizer"))); }

TEST_CASE("a sketch with names, boundaries and ten weighted rows waiting") {
  const Resource resource = Load(Fixture(EachFormat(), "sketch"));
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
  const Resource resource = Load(Fixture(EachFormat(), "exact_in_second_pass"));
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

// One exact fit of the sample rows into 6 balanced buckets, saved after its first 100 rows, after
// its first pass, and as the bucketizer that 0.1 ended with.
TEST_CASE("a balanced exact fit that 0.1 began ends with the boundaries that it would have") {
  const Bucketizer expected = LoadBucketizer(Fixture(1, "balanced_result"));
  const MixedRows rows(0, kSampleRows);
  for (const auto& [name, added] :
       {std::pair("balanced_in_first_pass", 100), {"balanced_between_passes", 0}}) {
    INFO(std::string(name));
    Resource resource = Load(Fixture(1, name));
    REQUIRE(gbt_quantile_resource_needs_pass(resource));
    for (int64_t first = added; gbt_quantile_resource_needs_pass(resource); first = 0) {
      Add(resource, MixedRows(first, kSampleRows).batch());
      resource = Load(Save(resource));
      Flush(resource, 6);
    }
    ForEachFeature(rows, [&]<class T>(int64_t feature, const std::vector<T>&) {
      CAPTURE(feature);
      CHECK((Boundaries<T>(resource, feature) ==
             ItemsOf<T>(BucketsOf(expected, feature).boundaries)));
    });
  }
}

TEST_CASE("a balanced exact fit that 0.2 began ends as a new one does") {
  const Resource resource = Load(Fixture(2, "exact_in_first_pass"));
  Flush(resource, 4);
  const MixedRows rows(kSampleRows, kSampleRows + 10);
  CHECK((Save(Snapshot(resource)) == Save(Fit(rows.batch(), 4, {.exact = true}))));
}

TEST_CASE("so does one that is in its second pass, at its end, or finished") {
  const MixedRows rows(0, kSampleRows);
  const Resource begun = Load(Fixture(2, "balanced_in_second_pass"));
  Add(begun, MixedRows(kTableRows, kSampleRows).batch());
  for (Flush(begun, 2); gbt_quantile_resource_needs_pass(begun); Flush(begun, 2))
    Add(begun, rows.batch());
  CHECK((Save(Snapshot(begun)) == Save(Fit(rows.batch(), 2, {.exact = true}))));

  const gbt_flush_options quantiles = {.mode = GBT_CUT_QUANTILES};
  const Resource at_end = Load(Fixture(2, "exact_at_end_of_second_pass"));
  Flush(at_end, 4, quantiles);
  CHECK((Save(Snapshot(at_end)) == Save(Fit(rows.batch(), 4, {.exact = true}, quantiles))));

  const MixedRows few(kSampleRows, kSampleRows + 10);
  CHECK((Save(Flushed(Load(Fixture(2, "exact_finished")), 4)) ==
         Save(Fit(few.batch(), 4, {.exact = true}))));
}

TEST_CASE("summaries that were coarser than epsilon keep their error") {
  const Resource resource = Load(Fixture(2, "coarse_summaries"));
  Add(resource, MixedRows(0, kTableRows).batch());
  CHECK(Stats(resource).rows == kSampleRows + kTableRows);
  CHECK(Stats(resource).certified_error > 10 * gbt_quantile_resource_epsilon(resource));
  CHECK(Stats(resource).certified_error <= 0.1);
}

TEST_CASE("given lower edges of dates, and given categories") {
  const Bucketizer bucketizer = LoadBucketizer(Fixture(2, "given_bucketizer"));
  const auto day = [](int64_t days) { return Scalar(days, GBT_UNIT_DATE_DAYS); };
  CHECK((RowIds(bucketizer, {day(19'000), Scalar("\xff")}) == IdList{1, 1}));
  CHECK((RowIds(bucketizer, {day(19'007), Scalar("M")}) == IdList{2, 2}));
  CHECK(std::isnan(BucketOf(bucketizer, 0, 0).share));
}

// It gives each of the int32 values from 20,000,000 to 20,000,007 a bucket.
TEST_CASE("a bucketizer that 0.1 fitted on large integers still meets float32 in float32") {
  const std::vector<int32_t> integers = {20'000'000, 20'000'002, 20'000'004, 20'000'006};
  const std::vector<float> floats(integers.begin(), integers.end());
  const Bucketizer loaded = LoadBucketizer(Fixture(1, "large_int32"));
  for (const Bucketizer& bucketizer :
       {LoadBucketizer(Save(loaded)), LoadBucketizer(Fixture(1, "large_int32"))}) {
    CHECK((Ids(bucketizer, VectorOf(integers)) == std::vector{0, 2, 4, 6}));
    CHECK((Ids(bucketizer, VectorOf(floats)) == std::vector{0, 2, 3, 6}));
  }
}

// It is a sketch of this Arrow batch, flushed into 3 buckets.
TEST_CASE("features that 0.1 took from Arrow keep their names and units") {
  RecordBatch arrow(3);
  arrow.Add("day", "tdD", std::array{19'000, 19'001, 19'002})
      .Add("seen", "tsu:UTC", std::array<int64_t, 3>{300, 200, 100})
      .Add("price", "f", std::array{1.0F, 2.0F, 3.0F});
  const Resource resource = Load(Fixture(1, "dated"));
  const Bucketizer bucketizer = Snapshot(resource);
  for (int64_t feature = 0;
       const gbt_unit unit : {GBT_UNIT_DATE_DAYS, GBT_UNIT_ZONED_MICROS, GBT_UNIT_NUMBER}) {
    CHECK(gbt_bucketizer_find_feature(bucketizer, arrow.fields[feature].name) == feature);
    CHECK(SpecOf(resource, feature).unit == unit);
    CHECK(SpecOf(bucketizer, feature).unit == unit);
    ++feature;
  }
  CHECK((Ids(bucketizer, *arrow.batch(), 3) == std::vector{0, 2, 0, 1, 1, 1, 2, 0, 2}));
  Add(resource, *arrow.batch());
  CHECK(Stats(resource).rows == 6);
  arrow.fields[1].format = "tsu:";
  CHECK_REFUSED(gbt_quantile_resource_add(resource, arrow.batch(), error), GBT_TYPE_MISMATCH,
                "seen", "timestamp[us]");
}

TEST_CASE("features with a stated type, two widths, integers that turned float, and dates") {
  const Resource resource = Load(Fixture(2, "changed_types"));
  for (int flush = 0; flush < 2; ++flush) {
    CHECK((Boundaries<float>(resource, 1) == std::vector{0.475F, 0.7F}));
    CHECK((Boundaries<double>(resource, 2) ==
           std::vector<double>{std::nextafter(15.0F, 0.0F), 20.5, 21}));
    CHECK((ThresholdsOf<float>(Snapshot(resource), 3) == std::vector{20'000'002.0F}));
    Flush(resource, 4);
  }
  CHECK(SpecOf(resource, 1).dtype == TENSOR_FLOAT64);
  CHECK(SpecOf(resource, 3).unit == GBT_UNIT_DATE_DAYS);
  Call(gbt_quantile_resource_reset, resource);
  CHECK(SpecOf(resource, 0).dtype == TENSOR_INT64);
}

TEST_CASE("categories, rules, a duration and decimals") {
  const MixedRows rows(0, kTableRows);
  const Table table = TableOf(rows);
  const Strings cities = Heaviest(CountsOf(CitiesOf(kTableRows, 12), rows.weights), 4);
  const auto check = [&](const Bucketizer& loaded, bool exact) {
    CHECK((Vocabulary(loaded, 0) == cities));
    CHECK((Vocabulary(loaded, 2) == Strings{"7", "unseen", "0"}));
    CHECK(BucketOf(loaded, 4, 0).upper.as.real == 0);
    CHECK(SpecOf(loaded, 4).min_bucket_weight == 1);
    const IdList ids = RowIds(loaded, {Scalar(cities[2]), Scalar(-1), Scalar(0),
                                       Scalar(-1'000'000, GBT_UNIT_DURATION_MICROS), Scalar(99.0)});
    CHECK((ids == IdList{2, 4, 2, 4, 3}));
    const Bucketizer fitted = Fit(table, 4, TableOptions(exact));
    CHECK((Ids(loaded, table) == Ids(fitted, table)));
    CHECK(Described(loaded, 0) == Described(fitted, 0));
  };
  check(LoadBucketizer(Fixture(2, "table_bucketizer")), false);
  check(Snapshot(Load(Fixture(2, "table"))), false);
  check(Flushed(Load(Fixture(2, "table")), 4), false);
  const Resource exact = Load(Fixture(2, "exact_table"));
  for (Flush(exact, 4); gbt_quantile_resource_needs_pass(exact); Flush(exact, 4)) Add(exact, table);
  check(Snapshot(exact), true);
  for (const char* name : {"exact_table_in_second_pass", "exact_table_finished"}) {
    check(Flushed(Load(Fixture(2, name)), 4), true);
  }
}

TEST_CASE("every kind of sample has a fixture") {
  for (const auto& [name, saved] : SmallSamples()) {
    INFO(name);
    CHECK(Fixture(2, name).at(6) == saved.at(6));  // A resource, or a bucketizer.
  }
}

}  // namespace
}  // namespace gbt::test
