// What a bucketizer says of itself: each bucket's ends, share and label, and the printed table.
#include "tests/unit/table_support.h"

namespace gbt::test {
namespace {

TEST_CASE("shares are those of the fitted rows' ids, as exactly as the sketch was") {
  constexpr int64_t kRows = 30'000;
  const Doubles weights = Eighths(kRows, 1);
  Doubles many(kRows);
  for (int64_t i = 0; i < kRows; ++i) many[i] = i % 8 == 0 ? NAN : std::sqrt(i * 7919 % kRows);
  Table table{{"many", many}, {"few", Eighths(kRows, 2)}, {"text", SkewedTexts(kRows, 99, 3)}};
  table.SetWeights(weights);
  for (const bool exact : {false, true}) {
    for (const gbt_cut_mode mode :
         {GBT_CUT_BALANCED, GBT_CUT_QUANTILES, GBT_CUT_BALANCED_OBSERVED}) {
      const Bucketizer bucketizer =
          LoadBucketizer(Save(Fit(table, 12, {.epsilon = 0.002, .exact = exact}, {.mode = mode})));
      const IdList ids = Ids(bucketizer, table);
      for (int64_t feature = 0; feature < 3; ++feature) {
        INFO("exact: ", exact, ", mode: ", mode, ", feature: ", feature);
        const gbt_feature_buckets buckets = BucketsOf(bucketizer, feature);
        Doubles shares(buckets.num_buckets);
        double total = 0;
        double missing = 0;
        for (int64_t row = 0; row < kRows; ++row) {
          const int32_t id = ids[row * 3 + feature];
          if (id == buckets.missing_id) {
            ++missing;
          } else {
            shares[id] += weights[row];
            total += weights[row];
          }
        }
        for (double& share : shares) share /= total;
        CHECK(IsNear(Shares(bucketizer, feature), shares, exact || feature > 0 ? 1e-12 : 0.004));
        CHECK(buckets.missing_share == missing / kRows);
      }
    }
  }
}

TEST_CASE("a bucketizer that was not fitted knows no shares") {
  const Bucketizer bucketizer = CreateBucketizer({VectorOf(Doubles{1, 2})});
  CHECK(std::isnan(BucketOf(bucketizer, 0, 1).share));
  CHECK(std::isnan(BucketsOf(bucketizer).missing_share));
  CHECK_FALSE(Described(bucketizer, 0).contains("nan"));
}

TEST_CASE("a range has its ends in the feature's type and unit, and none outside") {
  const Longs cuts = {INT64_MAX - 2, INT64_MAX - 1};
  const gbt_feature_spec spec = {.unit = GBT_UNIT_DURATION_NANOS};
  for (const gbt_rule rule : {GBT_UPPER_EDGE, GBT_LOWER_EDGE}) {
    const Bucketizer bucketizer =
        CreateBucketizer({VectorOf(cuts)}, {.rule = rule, .specs = &spec, .num_specs = 1});
    const int32_t count = BucketsOf(bucketizer).num_buckets;
    CHECK(BucketOf(bucketizer, 0, 0).lower.type == GBT_MISSING);
    CHECK(BucketOf(bucketizer, 0, count - 1).upper.type == GBT_MISSING);
    for (int32_t id = 0; id + 1 < count; ++id) {
      CHECK(BucketOf(bucketizer, 0, id).category.type == GBT_MISSING);
      for (const gbt_scalar& end :
           {BucketOf(bucketizer, 0, id).upper, BucketOf(bucketizer, 0, id + 1).lower}) {
        CHECK((end.type == GBT_INT64 && end.unit == spec.unit && end.as.int64 == cuts[id]));
        CHECK(RowIds(bucketizer, {end})[0] == id + (rule == GBT_LOWER_EDGE));
      }
    }
    for (const int32_t id : {-1, count}) {
      CheckRefused({GBT_OUT_OF_RANGE, {std::to_string(id)}, 0},
                   [&] { BucketOf(bucketizer, 0, id); });
    }
  }
}

TEST_CASE("labels of ranges") {
  const std::vector cuts = {0.1F, 2.5F, 7.0F};
  CHECK((Labels(CreateBucketizer({VectorOf(cuts)})) == Strings{"<= 0.1", "(0.1, 2.5]", "> 2.5"}));
  CHECK((Labels(CreateBucketizer({VectorOf(cuts)}, {.rule = GBT_LOWER_EDGE})) ==
         Strings{"< 0.1", "[0.1, 2.5)", "[2.5, 7)", ">= 7"}));
  CHECK((Labels(CreateBucketizer({VectorOf(Doubles{1})})) == Strings{"all"}));
}

TEST_CASE("labels of times") {
  const auto label = [](int64_t ticks, gbt_unit unit) {
    const gbt_feature_spec spec = {.unit = unit};
    return Labels(
               CreateBucketizer({VectorOf(Longs{ticks, ticks})}, {.specs = &spec, .num_specs = 1}))
        .back();
  };
  CHECK(label(11'016, GBT_UNIT_DATE_DAYS) == "> 2000-02-29");
  CHECK(label(-86'400'000, GBT_UNIT_DATE_MILLIS) == "> 1969-12-31");
  CHECK(label(1'370'062'800, GBT_UNIT_ZONED_SECONDS) == "> 2013-06-01 05:00:00Z");
  CHECK(label(-1, GBT_UNIT_LOCAL_MILLIS) == "> 1969-12-31 23:59:59.999");
  CHECK(label(INT64_MAX, GBT_UNIT_ZONED_NANOS) == "> 2262-04-11 23:47:16.854775807Z");
  CHECK(label(45'296'000'000, GBT_UNIT_TIME_OF_DAY_MICROS) == "> 12:34:56");
  CHECK(label(-90, GBT_UNIT_DURATION_SECONDS) == "> -90 s");
  for (gbt_unit unit = GBT_UNIT_NUMBER; unit <= GBT_UNIT_TIME_OF_DAY_NANOS; ++unit) {
    CHECK(label(INT64_MIN, unit) != label(INT64_MAX, unit));
  }
}

TEST_CASE("a category comes back as its bytes, and its label is short and printable") {
  std::string euros;
  while (euros.size() < 3000) euros += "€";
  const Texts texts = {std::string("\0\n\xff", 3), "JFK", euros};
  const Bucketizer bucketizer = Fit(Table{{"x", texts}}, 8);
  for (int32_t id = 0; id < 3; ++id) {
    const gbt_bucket bucket = BucketOf(bucketizer, 0, id);
    REQUIRE(bucket.category.type == GBT_TEXT);
    CHECK((StringOf(bucket.category.as.text) == texts[id]));
    CHECK((bucket.lower.type == GBT_MISSING && bucket.upper.type == GBT_MISSING));
  }
  CHECK(BucketOf(bucketizer, 0, 3).category.type == GBT_MISSING);
  const Strings labels = Labels(bucketizer);
  CHECK(labels[0] == R"("\x00\x0a\xff")");
  CHECK(labels[1] == "\"JFK\"");
  CHECK(labels[2].ends_with("€...\""));
  CHECK(labels[3] == "other");
  CHECK(Described(bucketizer, 0).find_first_of(std::string("\0\xff", 2)) == std::string::npos);
}

TEST_CASE("the table lists every feature, and as many of its buckets as were asked for") {
  const Table table{{"größe", Eighths(500, 1)}, {"city", SkewedTexts(500, 99, 2)}};
  const Bucketizer bucketizer = Fit(table, 30);
  for (const int32_t most : {0, 1, 16, 30, INT32_MAX}) {
    const std::string text = Described(bucketizer, most);
    for (int64_t feature = 0; feature < 2; ++feature) {
      CHECK(text.contains(SpecOf(bucketizer, feature).name));
      const auto listed =
          std::ranges::count_if(Labels(bucketizer, feature),
                                [&](const std::string& label) { return text.contains(label); });
      CHECK(listed == (most == 0 ? 30 : std::min(most, 30)));
    }
  }
}

}  // namespace
}  // namespace gbt::test
