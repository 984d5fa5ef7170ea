// Large batches, of every shape that steers a stream towards one way of counting or another.
#include <functional>
#include <map>

#include "tests/unit/samples.h"
#include "tests/unit/table_support.h"

namespace gbt::test {
namespace {

constexpr int64_t kRows = 150'000;

// Each gives a row's value from a normal variate, a uniform one, and the progress from 0 to 1.
std::map<std::string, std::function<double(double, double, double)>> Shapes() {
  return {
      {"lognormal", [](double x, double, double) { return std::exp(2 * x); }},
      {"heavy tails", [](double x, double u, double) { return x / (u + 1e-6); }},
      {"negative", [](double, double u, double) { return -1000 - u; }},
      {"walk", [sum = 0.0](double x, double, double) mutable { return sum += x; }},
      {"waves", [](double x, double, double t) { return 300 * std::sin(20 * t) + x; }},
      {"narrowing", [](double x, double, double t) { return x * std::exp(-9 * t); }},
      {"drifting tail", [](double x, double, double t) { return std::exp(2 * x) + 40 * t - 20; }},
      {"clipped", [](double x, double, double) { return std::clamp(x, -1.5, 2.0); }},
      {"light ties",
       [](double x, double u, double) { return u < 0.1 ? std::round(20 * x) / 20 : x; }},
      {"late tie", [](double x, double u, double t) { return t > 0.5 && u < 0.01 ? 0.25 : x; }},
      {"clusters", [](double x, double u, double) { return std::floor(40 * u) + x / 1000; }},
      {"outliers", [](double x, double u, double) { return u < 1e-4 ? 1e9 * x : x; }},
      {"1,000 values", [](double, double u, double) { return std::floor(1000 * u) - 500; }},
      {"1,001 values", [](double, double u, double) { return std::floor(1001 * u) / 100; }},
      {"cents", [](double x, double, double) { return std::round(100 * std::exp(x)) / 100; }},
      {"narrow, then wide",
       [](double x, double, double t) { return std::round(x * (t < 0.4 ? 9 : 1e4)); }},
      {"narrow, with strays",
       [](double x, double u, double) { return std::round(50 * x) + (u < 1e-3 ? 32768 : 0); }},
  };
}

template <class T>
std::vector<T> ValuesOf(const std::function<double(double, double, double)>& shape, double scale) {
  std::mt19937_64 random(5);
  std::normal_distribution<double> normal;
  std::uniform_real_distribution<double> uniform;
  std::vector<T> values(kRows);
  for (int64_t row = 0; row < kRows; ++row) {
    const double x = normal(random);
    values[row] =
        static_cast<T>(scale * shape(x, uniform(random), static_cast<double>(row) / kRows));
  }
  return values;
}

template <class T>
void CheckColumn(const std::vector<T>& values, const std::vector<double>& weights) {
  constexpr double kEpsilon = 0.001;
  const Truth<T> truth(values, weights);
  for (const int64_t batch : {int64_t{33'000}, kRows}) {
    INFO(weights.size(), " weights, batches of ", batch);
    const Resource resource = Create(1, {.epsilon = kEpsilon});
    for (int64_t row = 0; row < kRows; row += batch) {
      const int64_t size = std::min(batch, kRows - row);
      const tensor_view rows = VectorOf(std::span(values).subspan(row, size));
      if (weights.empty()) {
        Add(resource, rows);
      } else {
        Add(resource, rows, VectorOf(std::span(weights).subspan(row, size)));
      }
    }
    CheckGuarantee(Load(Save(resource)), truth, 0);
    CHECK(Stats(resource).summary_size < 6 / kEpsilon);
  }
}

TEST_CASE_TEMPLATE("the guarantee holds for every shape", T, float, double, int64_t) {
  std::mt19937_64 random(6);
  std::lognormal_distribution<double> lognormal;
  std::vector<double> weights(kRows);
  for (double& weight : weights) weight = lognormal(random);
  for (const auto& entry : Shapes()) {
    CAPTURE(entry.first);
    const bool is_whole = entry.first.starts_with("narrow,");
    const std::vector<T> values =
        ValuesOf<T>(entry.second, std::is_integral_v<T> && !is_whole ? 1e6 : 1);
    CheckColumn(values, {});
    CheckColumn(values, weights);
  }
}

TEST_CASE("missing and weightless rows are left out of every shape, as NaN or as nulls") {
  std::mt19937_64 random(8);
  for (const auto& entry : Shapes()) {
    for (const uint64_t percent : {20, 97}) {
      INFO(entry.first, ", ", percent, "% missing");
      const std::vector<double> all = ValuesOf<double>(entry.second, 1);
      std::vector<double> values = all;
      std::vector<double> weights(kRows);
      Bytes valid(kRows);
      for (int64_t row = 0; row < kRows; ++row) {
        valid[row] = random() % 100 >= percent ? 1 : 0;
        if (valid[row] == 0) values[row] = NAN;
        weights[row] = static_cast<double>(random() % 4);
      }
      const Resource weighted = Create(1, {.epsilon = 0.001});
      Add(weighted, VectorOf(values), VectorOf(weights));
      CheckGuarantee(weighted, Truth<double>(values, weights), 0);
      CHECK(Stats(weighted).missing_rows == std::ranges::count(valid, 0));

      const Resource nans = Create(1);
      const Resource nulls = Create(1);
      Add(nans, Table{Column("x", values)});
      Add(nulls, Table{Column("x", all).SetValid(valid)});
      CHECK((Save(nans) == Save(nulls)));
    }
  }
}

TEST_CASE_TEMPLATE("and for keys from one end of a type to the other", T, float, double, int64_t,
                   uint64_t) {
  using Limits = std::numeric_limits<T>;
  std::mt19937_64 random(7);
  std::vector<T> values(kRows);
  for (T& value : values) {
    do {
      value = std::bit_cast<T>(
          static_cast<std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>(random()));
    } while (std::isnan(value));
  }
  values[100] = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  values[200] = Limits::has_infinity ? Limits::infinity() : Limits::max() - 1;
  CheckColumn(values, {});
  CheckColumn(values, WideWeights(kRows));
}

TEST_CASE("a table of many shards has true ranks, and the same bytes on any threads") {
  constexpr int64_t kLong = (5 << 20) + 12'345;
  constexpr int64_t kFeatures = 3;
  // Each column has every number below kLong once: ascending, descending and scattered.
  std::vector<float> table(kLong * kFeatures);
  for (int64_t row = 0; row < kLong; ++row) {
    table[kFeatures * row] = static_cast<float>(row);
    table[kFeatures * row + 1] = static_cast<float>(kLong - 1 - row);
    table[kFeatures * row + 2] = static_cast<float>(row * 3'240'299 % kLong);
  }
  REQUIRE(std::gcd(kLong, 3'240'299) == 1);
  std::vector<float> weights(kLong, 1);
  const auto sketch = [&](int32_t threads) {
    Resource resource = Create(kFeatures, {.max_threads = threads});
    Add(resource, MatrixOf(table, kFeatures));
    return resource;
  };
  const Resource resource = sketch(1);
  CHECK((Save(resource) == Save(sketch(0))));
  CHECK(Save(resource).size() <= kFeatures * 48 * 1024);
  std::vector<float> points;
  for (int64_t point = 0; point < kLong; point += 997) points.push_back(static_cast<float>(point));
  for (int64_t feature = 0; feature < kFeatures; ++feature) {
    const std::vector<double> ranks = Ranks(resource, VectorOf(points), feature);
    double worst = 0;
    for (size_t i = 0; i < points.size(); ++i)
      worst = std::max(worst, std::abs(ranks[i] - points[i] - 1));
    CHECK(worst / kLong <= Stats(resource, feature).certified_error);
    CHECK(Stats(resource, feature).certified_error <= GBT_DEFAULT_EPSILON);
  }

  weights[3'000'000] = weights[5'000'000] = -1;
  const tensor_view rows = MatrixOf(table, kFeatures);
  const tensor_view bad = VectorOf(weights);
  const gbt_batch batch{.matrix = &rows, .weights = &bad};
  CHECK_REFUSED(gbt_quantile_resource_add(resource, &batch, error), GBT_INVALID_ARGUMENT,
                "row 3000000");
}

}  // namespace
}  // namespace gbt::test
