// Units of time: those of one family convert exactly, and no others meet.
#include "tests/unit/table_support.h"

namespace gbt::test {
namespace {

struct TimeUnit {
  gbt_unit unit;
  const char* format;
  char family;
  int64_t ticks;  // In one of its family's coarsest.
};

constexpr std::array<TimeUnit, 19> kUnits = {{
    {GBT_UNIT_NUMBER, "l", 'n', 1},
    {GBT_UNIT_DATE_DAYS, "tdD", 'd', 1},
    {GBT_UNIT_DATE_MILLIS, "tdm", 'd', 86'400'000},
    {GBT_UNIT_LOCAL_SECONDS, "tss:", 'l', 1},
    {GBT_UNIT_LOCAL_MILLIS, "tsm:", 'l', 1000},
    {GBT_UNIT_LOCAL_MICROS, "tsu:", 'l', 1'000'000},
    {GBT_UNIT_LOCAL_NANOS, "tsn:", 'l', 1'000'000'000},
    {GBT_UNIT_ZONED_SECONDS, "tss:UTC", 'z', 1},
    {GBT_UNIT_ZONED_MILLIS, "tsm:Asia/Tokyo", 'z', 1000},
    {GBT_UNIT_ZONED_MICROS, "tsu:+01:00", 'z', 1'000'000},
    {GBT_UNIT_ZONED_NANOS, "tsn:UTC", 'z', 1'000'000'000},
    {GBT_UNIT_DURATION_SECONDS, "tDs", 'D', 1},
    {GBT_UNIT_DURATION_MILLIS, "tDm", 'D', 1000},
    {GBT_UNIT_DURATION_MICROS, "tDu", 'D', 1'000'000},
    {GBT_UNIT_DURATION_NANOS, "tDn", 'D', 1'000'000'000},
    {GBT_UNIT_TIME_OF_DAY_SECONDS, "tts", 't', 1},
    {GBT_UNIT_TIME_OF_DAY_MILLIS, "ttm", 't', 1000},
    {GBT_UNIT_TIME_OF_DAY_MICROS, "ttu", 't', 1'000'000},
    {GBT_UNIT_TIME_OF_DAY_NANOS, "ttn", 't', 1'000'000'000},
}};

// The times are in the family's coarsest unit.
Table ArrowTimes(Longs times, const TimeUnit& unit) {
  for (int64_t& time : times) time *= unit.ticks;
  const bool is_narrow = std::string_view("tdD tts ttm").contains(unit.format);
  return ArrowTable({{"t", is_narrow ? Primitive(unit.format, IdList(times.begin(), times.end()))
                                     : Primitive(unit.format, times)}});
}

Table Times(Longs ticks, gbt_unit unit) { return {{"t", std::move(ticks), unit}}; }

void ForEachPair(bool same_family, const std::function<void(TimeUnit, TimeUnit)>& check) {
  for (const TimeUnit& first : kUnits) {
    for (const TimeUnit& second : kUnits) {
      INFO(std::string(first.format), " then ", std::string(second.format));
      if ((first.family == second.family) == same_family) check(first, second);
    }
  }
}

TEST_CASE("two ticks are added or merged, in either order, as if all rows had the finer") {
  ForEachPair(true, [](TimeUnit first, TimeUnit second) {
    const TimeUnit finer = first.ticks > second.ticks ? first : second;
    const Table early = ArrowTimes({-7, 3, 3, 50}, first);
    const Table late = ArrowTimes({3, 4, 86'399}, second);
    for (const bool exact : {false, true}) {
      const Bucketizer expected =
          Fit(ArrowTimes({-7, 3, 3, 50, 3, 4, 86'399}, finer), 4, {.exact = exact});
      CHECK(SpecOf(expected).unit == finer.unit);
      for (const bool merges : {false, true}) {
        const Resource resource = Create(1, {.exact = exact});
        const Bucketizer fitted = RunPasses(resource, 4, [&] {
          const Resource shard = Clone(resource);
          Add(resource, early);
          Add(merges ? shard : resource, late);
          if (merges) Merge(resource, Load(Save(shard)));
        });
        CHECK(Described(fitted, 0) == Described(expected, 0));
        CHECK((Ids(fitted, late) == Ids(expected, late)));
      }
    }
  });
}

TEST_CASE("a time in another tick gets the id of its instant, in a batch and in a row") {
  ForEachPair(true, [](TimeUnit fitted, TimeUnit served) {
    const Longs cuts = {-5 * fitted.ticks - 1, 0, 7 * fitted.ticks + 1, 9 * fitted.ticks};
    Longs ticks;
    for (int turn = 0; turn < 3; ++turn) {
      for (const int64_t time : {-6, -5, 0, 7, 8, 9}) {
        for (const int64_t step : {-1, 0, 1}) ticks.push_back(time * served.ticks + step);
      }
    }
    const gbt_feature_spec spec = {.unit = fitted.unit};
    for (const gbt_rule rule : {GBT_UPPER_EDGE, GBT_LOWER_EDGE}) {
      const Bucketizer bucketizer =
          CreateBucketizer({VectorOf(cuts)}, {.rule = rule, .specs = &spec, .num_specs = 1});
      IdList expected;
      IdList by_rows;
      for (const int64_t tick : ticks) {
        // Each product is below 2^64, so a long double holds it.
        const auto id = std::ranges::count_if(cuts, [&](int64_t cut) {
          const long double lead = tick * (1.0L * fitted.ticks) - cut * (1.0L * served.ticks);
          return rule == GBT_UPPER_EDGE ? lead > 0 : lead >= 0;
        });
        expected.push_back(rule == GBT_UPPER_EDGE ? std::min<int32_t>(id, 3) : id);
        by_rows.push_back(RowIds(bucketizer, {Scalar(tick, served.unit)})[0]);
      }
      CHECK((Ids(bucketizer, Times(ticks, served.unit)) == expected));
      CHECK((by_rows == expected));
    }
  });
}

TEST_CASE("other units never meet, unless the batch states the unit") {
  ForEachPair(false, [](TimeUnit first, TimeUnit second) {
    const Resource resource = Create();
    Add(resource, ArrowTimes({1, 2}, first));
    Flush(resource, 2);
    Table table = ArrowTimes({0}, second);
    const Resource other = Create();
    Add(other, table);
    const Fault fault = {GBT_TYPE_MISMATCH, {"\"t\""}, 0};
    CheckUnchanged(resource, fault, [&] { Add(resource, table); });
    CheckUnchanged(resource, fault, [&] { Merge(resource, other); });
    CheckRefused(fault, [&] { Ids(Snapshot(resource), table); });
    CheckRefused({GBT_TYPE_MISMATCH, {"\"t\""}, 0, 0},
                 [&] { RowIds(Snapshot(resource), {Scalar(0, second.unit)}); });
    table.SetUnits({first.unit});
    Add(resource, table);
    CHECK((Ids(Snapshot(resource), table) == IdList{0}));
  });
}

TEST_CASE("a batch's units go by feature, and apply to a matrix too") {
  const Specs specs = {{.name = "a"}, {.name = "b", .unit = GBT_UNIT_ZONED_MILLIS}};
  Table swapped{{"b", Longs{1, 2}}, {"a", Longs{1, 2}}};
  const Bucketizer bucketizer = FitWith(specs, swapped.SetUnits({0, GBT_UNIT_ZONED_SECONDS}), 2);
  CHECK((ItemsOf<int64_t>(BucketsOf(bucketizer, 1).boundaries) == Longs{1000, 2000}));
  const Longs cells = {2, 1'000'000, 1, 1'000'001};
  const tensor_view view = MatrixOf(cells, 2);
  CHECK((Ids(bucketizer, Table(BatchOf(view), 2).SetUnits({0, GBT_UNIT_ZONED_MICROS})) ==
         IdList{1, 0, 0, 1}));
}

TEST_CASE("a sketch that has dropped values keeps its guarantee when its tick changes") {
  Longs seconds(50'000);
  for (int64_t i = 0; int64_t& time : seconds) time = 1'700'000'000 + i++ * 7919 % 50'000;
  const Resource resource = Create(1, {.epsilon = 0.01});
  Add(resource, Times(seconds, GBT_UNIT_ZONED_SECONDS));
  Add(resource, Times({1'700'025'000'000'000'001}, GBT_UNIT_ZONED_NANOS));
  const gbt_feature_stats stats = Stats(resource);
  CHECK_FALSE(stats.is_exact);
  CHECK(stats.min.as.int64 == 1'700'000'000'000'000'000);
  const Longs points = {1'700'010'000'000'000'000, 1'700'040'000'000'000'000};
  const tensor_view view = VectorOf(points);
  Doubles ranks(2);
  Call(gbt_quantile_resource_ranks, resource, 0, &view, ranks.data());
  CHECK(stats.certified_error <= 0.01);
  CHECK(IsNear(ranks, {10'001, 40'002}, stats.certified_error * stats.total_weight));
}

TEST_CASE("boundaries keep their meaning when later rows bring a finer tick") {
  const Table seconds = Times({10, 20}, GBT_UNIT_LOCAL_SECONDS);
  const Resource resource = Create();
  Add(resource, seconds);
  Flush(resource, 2);
  const Table millis = Times({10'000, 10'001}, GBT_UNIT_LOCAL_MILLIS);
  Add(resource, millis);
  for (const Table& table : {seconds, millis}) {
    CHECK((Ids(Snapshot(Load(Save(resource))), table) == IdList{0, 1}));
  }
}

TEST_CASE("a stated unit takes finer times that lie on its ticks, and refuses one between") {
  const Resource resource = CreateFrom({{.name = "t", .unit = GBT_UNIT_DURATION_SECONDS}});
  Add(resource, Times({-2000, 3000}, GBT_UNIT_DURATION_MILLIS));
  CHECK(SpecOf(resource).unit == GBT_UNIT_DURATION_SECONDS);
  CHECK(Stats(resource).summary_size == 2);
  const Table between = Times({1000, -1500}, GBT_UNIT_DURATION_MILLIS);
  CheckUnchanged(resource, {GBT_TYPE_MISMATCH, {"\"t\"", "-1500"}, 0, 1},
                 [&] { Add(resource, between); });
}

TEST_CASE("a time that overflows its unit is refused, whichever comes first") {
  constexpr int64_t kLast = INT64_MAX / 1'000'000'000;
  const Table nanos = Times({1}, GBT_UNIT_ZONED_NANOS);
  for (const int64_t sign : {1, -1}) {
    const Table far = Times({0, sign * kLast, sign * (kLast + 1)}, GBT_UNIT_ZONED_SECONDS);
    for (const bool exact : {false, true}) {
      const Resource fine = Create(1, {.exact = exact});
      const Resource coarse = Clone(fine);
      Add(fine, nanos);
      Add(coarse, far);
      Fault fault = {GBT_LIMIT_EXCEEDED, {"\"t\""}, 0};
      CheckUnchanged(coarse, fault, [&] { Add(coarse, nanos); });
      CheckUnchanged(coarse, fault, [&] { Merge(coarse, fine); });
      CheckUnchanged(fine, fault, [&] { Merge(fine, coarse); });
      fault.row = 2;
      CheckUnchanged(fine, fault, [&] { Add(fine, far); });
      // What lies under a null is no time.
      Add(fine, Table{Column("t", Longs{sign * kLast, INT64_MIN}, GBT_UNIT_ZONED_SECONDS)
                          .SetValid({1, 0})});
    }
  }
}

}  // namespace
}  // namespace gbt::test
