// An exact fit peaks at no more than four times its table, whatever the weights.
#include <map>

#include "tests/support/heap.h"
#include "tests/support/table.h"
#include "tests/unit/exact_support.h"

namespace gbt::test {
namespace {

constexpr int64_t kTimesTheTable = 4;

std::map<std::string, std::vector<double>> Weightings(int64_t rows) {
  Random random(1);
  const auto usual = Generate(rows, [&] { return std::exp(Bell(random)); });
  auto one_tiny = usual;
  one_tiny[rows / 2] = 1e-300;
  const auto any_size = [&] {
    return std::ldexp(Uniform(random), static_cast<int>(random() % 2070) - 1074);
  };
  return {{"none", {}},
          {"usual", usual},
          {"one of 1e-300", one_tiny},
          {"decayed", Decayed(rows)},
          {"of every size", Generate(rows, any_size)}};
}

int64_t PeakBytesOf(const auto& call) {
  const int64_t before = heap.peak_bytes = heap.live_bytes.load();
  call();
  return heap.peak_bytes - before;
}

template <class T>
std::vector<T> Values(int64_t count) {
  Random random(2);
  return Generate(count, [&] { return static_cast<T>(40 * Bell(random)); });
}

TEST_CASE_TEMPLATE("in one call", T, float, int8_t) {
  // A short feature is finished at once, and a longer one pass by pass.
  for (const auto& [rows, features] : {std::pair{4'000, 400}, {140'000, 40}}) {
    const std::vector<T> values = Values<T>(rows * features);
    for (const auto& [name, weights] : Weightings(rows)) {
      INFO(rows, " rows, with weights ", name);
      const int64_t peak =
          PeakBytesOf([&] { Fitted<T>(values, features, weights, {GBT_CUT_BALANCED, 64}); });
      CHECK_LE(peak, kTimesTheTable * std::span(values).size_bytes());
    }
  }
}

TEST_CASE("pass by pass, in batches or from workers' saved bytes") {
  constexpr int64_t kRows = 20'000;
  constexpr int64_t kFeatures = 60;
  constexpr int64_t kBatch = 1'000;
  const std::vector<float> values = Values<float>(kRows * kFeatures);
  const int64_t limit = kTimesTheTable * std::span(values).size_bytes();
  for (const auto& [name, weights] : Weightings(kRows)) {
    for (const Cut cut : {Cut{GBT_CUT_BALANCED, 255}, Cut{GBT_CUT_QUANTILES, 255}}) {
      INFO("weights ", name, ", mode ", cut.mode);
      const auto add = [&](gbt_quantile_resource* resource, int64_t first) {
        AddRows(resource, std::span(values).subspan(first * kFeatures, kBatch * kFeatures),
                weights.empty() ? std::span(weights) : std::span(weights).subspan(first, kBatch));
      };
      const Resource batched = NewExact(kFeatures, 1);
      const auto add_batches = [&] {
        for (int64_t first = 0; first < kRows; first += kBatch) add(batched, first);
      };
      CHECK_LE(PeakBytesOf([&] { RunPasses(batched, cut, add_batches); }), limit);

      // A merge that fails must change nothing, so it holds the old cells beside the new.
      const Resource driver = NewExact(kFeatures, 1);
      const auto merge_batches = [&] {
        const Resource start = Clone(driver);
        for (int64_t first = 0; first < kRows; first += kBatch) {
          const Resource worker = Clone(start);
          add(worker, first);
          Call(gbt_quantile_resource_merge, driver, Load(Save(worker)));
        }
      };
      if (name != "decayed" && name != "one of 1e-300") continue;
      CHECK_LE(PeakBytesOf([&] { RunPasses(driver, cut, merge_batches); }), 2 * limit);
      CHECK((Save(driver) == Save(batched)));
    }
  }
}

TEST_CASE("weighing categories takes little more for weights that are far apart") {
  constexpr int64_t kRows = 20'000;
  int row = 0;
  const Texts texts = Generate(kRows, [&] { return std::optional(std::to_string(++row)); });
  const auto peak_with = [&](double last_weight) {
    std::vector<double> weights(kRows, 0.1);
    weights.back() = last_weight;
    Table table{{"x", texts}};
    table.SetWeights(weights);
    const Resource resource = NewExact(1, 1);
    Add(resource, table);
    Flush(resource, 10);
    REQUIRE(gbt_quantile_resource_needs_pass(resource));
    return PeakBytesOf([&] { Add(resource, table); });
  };
  CHECK_LE(peak_with(1e-300), 2 * peak_with(0.1));
}

}  // namespace
}  // namespace gbt::test
