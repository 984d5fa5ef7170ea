// Ids that survive serving: noise in the last bits, and another width.
#include <cfloat>
#include <ranges>

#include "tests/unit/samples.h"

namespace gbt::test {
namespace {

template <class T>
Bucketizer FitColumn(const std::vector<T>& values, int64_t buckets, bool exact,
                     gbt_cut_mode mode = GBT_CUT_BALANCED) {
  const tensor_view column = VectorOf(values);
  return Fit(BatchOf(column), buckets, {.exact = exact}, {.mode = mode});
}

template <class T>
std::vector<T> Stepped(std::vector<T> values, T toward) {
  for (T& value : values) value = std::nextafter(value, toward);
  return values;
}

template <class T>
std::vector<float> AsFloat32(const std::vector<T>& values) {
  return {values.begin(), values.end()};
}

// Prices in cents, a third of them whole: heavy ties among many light ones, all on a grid.
template <class T>
std::vector<T> Prices(int64_t rows) {
  std::mt19937_64 random(1);
  std::lognormal_distribution<double> price(3, 0.7);
  std::vector<T> values(rows);
  for (T& value : values) {
    const double steps = random() % 3 == 0 ? 1 : 100;
    value = static_cast<T>(std::round(price(random) * steps) / steps);
  }
  return values;
}

TEST_CASE_TEMPLATE("a step in the last bit moves almost no id", T, float, double) {
  for (const int64_t rows : {500, 300'000}) {
    const std::vector<T> values = Prices<T>(rows);
    for (const bool exact : {false, true}) {
      INFO(rows, " rows, exact: ", exact);
      const Bucketizer bucketizer = FitColumn(values, 255, exact);
      const std::vector<int32_t> ids = Ids(bucketizer, VectorOf(values));
      const auto moved = [&](const auto& served) {
        return std::inner_product(ids.begin(), ids.end(), Ids(bucketizer, VectorOf(served)).begin(),
                                  int64_t{0}, std::plus(), std::not_equal_to());
      };
      CHECK(moved(Stepped(values, T{INFINITY})) <= rows / 1000);
      CHECK(moved(Stepped(values, -T{INFINITY})) <= rows / 1000);
      CHECK(moved(AsFloat32(values)) <= rows / 1000);
    }
  }
}

TEST_CASE("a heavy tie in a large column has room on both sides, and little else in its bucket") {
  std::vector<double> values = Sample<double>(kShuffled, 300'000);
  for (size_t row = 0; row < values.size(); row += 4) values[row] = 0.3;
  for (const bool exact : {false, true}) {
    const Bucketizer bucketizer = FitColumn(values, 255, exact);
    const std::vector near = {0.3, 0.1 + 0.2, 0.3 - 1e-9, 0.3 + 1e-9};
    const std::vector<int32_t> ids = Ids(bucketizer, VectorOf(near));
    CHECK(std::ranges::count(ids, ids[0]) == 4);
    CHECK(std::ranges::count(Ids(bucketizer, VectorOf(values)), ids[0]) <= 75'000 + 20);
  }
}

TEST_CASE_TEMPLATE("exact mode cuts midway between true neighbours, and moves no row", T, float,
                   double) {
  for (const Order order : {kShuffled, kDrifting, kMostlyZero}) {
    INFO(NameOf(order));
    const std::vector<T> values = Sample<T>(order, 100'000);
    const Truth truth(values);
    const Bucketizer observed = FitColumn(values, 255, true, GBT_CUT_BALANCED_OBSERVED);
    const Bucketizer midway = FitColumn(values, 255, true);
    CHECK((Ids(midway, VectorOf(values)) == Ids(observed, VectorOf(values))));
    const std::vector lower = ItemsOf<T>(BucketsOf(observed).boundaries);
    const std::vector cuts = ItemsOf<T>(BucketsOf(midway).boundaries);
    for (size_t i = 0; i + 1 < cuts.size(); ++i) {
      const T upper = *std::ranges::upper_bound(truth.values, lower[i]);
      // Neighbours that float32 hardly tells apart leave less choice.
      const T room = FLT_EPSILON * std::abs(upper);
      REQUIRE(std::abs(cuts[i] - (lower[i] + upper) / 2) <= room);
    }
  }
}

TEST_CASE_TEMPLATE("any distinct floats keep their own ids, in either width", T, float, double) {
  using Limits = std::numeric_limits<T>;
  const std::array<T, 10> anchors = {
      0, Limits::denorm_min(), Limits::min(), 1, 0.1F, 3, 0x1p24, FLT_MAX, Limits::max(), INFINITY};
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<T> values(2 + random() % 4);
    for (T& value : values) {
      value = anchors[random() % anchors.size()];
      for (int step = random() % 3; step > 0; --step) {
        value = random() % 2 == 0 ? std::nextafter(value, T{0})
                                  : std::nextafter(static_cast<float>(value), 0.0F);
      }
      if (random() % 2 == 0) value = -value;
    }
    values = Truth(values).values;
    const Bucketizer bucketizer = FitColumn(values, 8, trial % 2 == 0);
    const std::vector<int32_t> ids = Ids(bucketizer, VectorOf(values));
    REQUIRE(std::ranges::equal(ids, std::views::iota(0, static_cast<int>(values.size()))));
    const std::vector<float> narrow = AsFloat32(values);
    if (std::ranges::adjacent_find(narrow) == narrow.end())
      REQUIRE(Ids(bucketizer, VectorOf(narrow)) == ids);
  }
}

TEST_CASE("a large feature that has seen both widths gives a value one id") {
  const std::vector<double> wide = Sample<double>(kShuffled, 100'000);
  const std::vector<float> narrow = AsFloat32(wide);
  for (const gbt_cut_mode mode : {GBT_CUT_BALANCED, GBT_CUT_BALANCED_OBSERVED, GBT_CUT_QUANTILES}) {
    for (const bool exact : {false, true}) {
      INFO("mode ", mode, ", exact: ", exact);
      const auto fit = [&](const tensor_view& first, const tensor_view& second) {
        Resource resource = Create(1, {.exact = exact});
        do {
          Add(resource, first);
          Add(resource, second);
          Flush(resource, 255, {.mode = mode});
          resource = Load(Save(resource));
        } while (gbt_quantile_resource_needs_pass(resource));
        return resource;
      };
      const Resource resource = fit(VectorOf(narrow), VectorOf(wide));
      CHECK(Boundaries<float>(resource).size() == 255);
      CHECK((Ids(resource, VectorOf(wide)) == Ids(resource, VectorOf(narrow))));
      if (!exact) continue;
      CHECK((Boundaries<float>(fit(VectorOf(wide), VectorOf(narrow))) ==
             Boundaries<float>(resource)));
      CHECK((Boundaries<float>(fit(VectorOf(narrow), VectorOf(narrow))) ==
             Boundaries<float>(resource)));
    }
  }
}

TEST_CASE("boundaries that are given as int32 compare exactly with float32") {
  std::vector<int32_t> edges(50);
  std::iota(edges.begin(), edges.end(), 20'000'000);
  const std::vector<float> served = AsFloat32(edges);
  const std::vector<int32_t> whole(served.begin(), served.end());
  for (const gbt_rule rule : {GBT_UPPER_EDGE, GBT_LOWER_EDGE}) {
    const Bucketizer bucketizer = CreateBucketizer({VectorOf(edges)}, {.rule = rule});
    CHECK(Ids(bucketizer, VectorOf(served)) == Ids(bucketizer, VectorOf(whole)));
  }
}

}  // namespace
}  // namespace gbt::test
