// Summaries going out of and into a resource.
#include "tests/unit/samples.h"

namespace gbt::test {
namespace {

using Floats = std::vector<float>;

Summaries FlushSummaries(gbt_quantile_resource* resource) {
  Summaries summaries;
  Call(gbt_quantile_resource_flush_summaries, resource, summaries.out());
  return summaries;
}

TEST_CASE("a small batch has an exact summary, in the feature's type") {
  const Floats values = {2, NAN, 1, 2, 3};
  const Floats weights = {1, 1, 0.5, 2, 0};
  const tensor_view weight_view = VectorOf(weights);
  const Summaries summaries = Summarize(BatchOf(VectorOf(values), &weight_view));
  REQUIRE(ViewOf(summaries).size() == 1);
  const gbt_summary& summary = ViewOf(summaries)[0];
  CHECK(TensorFlowForm(summary) == Floats{1, 0.5, 0, 0.5, 2, 3, 0.5, 3.5});
  CHECK(summary.rows == 5);
  CHECK(summary.missing_rows == 1);

  const std::vector<uint64_t> large = {UINT64_MAX - 1, UINT64_MAX};
  const Summaries of_large = Summarize(BatchOf(VectorOf(large)));
  CHECK(ItemsOf<uint64_t>(ViewOf(of_large)[0].values) == large);
  const Resource resource = Create();
  AddSummaries(resource, ViewOf(of_large));
  Flush(resource, 2);
  CHECK(Boundaries<uint64_t>(resource) == large);
}

TEST_CASE("each entry's ranks enclose the true ones") {
  const auto table = SampleTable<float>(100'000);
  const auto weights = WideWeights(100'000);
  const tensor_view weight_view = VectorOf(weights);
  const Summaries summaries =
      Summarize(BatchOf(MatrixOf(table, kOrders), &weight_view), {.epsilon = 0.01});
  for (int order = 0; order < kOrders; ++order) {
    INFO(NameOf(order));
    const Truth truth(table, weights, order, kOrders);
    const gbt_summary& summary = ViewOf(summaries)[order];
    const Floats values = ItemsOf<float>(summary.values);
    REQUIRE(values.size() >= 100);
    CHECK(std::ranges::includes(truth.values, values));
    CHECK(summary.rounding < 1e-9 * truth.total());
    for (int64_t i = 0; i < std::ssize(values); ++i) {
      const auto field = [&](int column) {
        const int64_t* strides = summary.ranks.strides;
        return static_cast<const double*>(summary.ranks.data)[i * strides[0] + column * strides[1]];
      };
      REQUIRE(field(0) <= truth.UpTo(values[i]) - truth.Below(values[i]) + summary.rounding);
      REQUIRE(field(1) <= truth.Below(values[i]) + summary.rounding);
      REQUIRE(field(2) >= truth.UpTo(values[i]) - summary.rounding);
    }
  }
}

TEST_CASE("flush_summaries hands the streams over, and the boundaries stay") {
  const Resource resource = Create(2);
  Add(resource, MatrixOf(Floats{1, NAN, 2, NAN}, 2));
  Flush(resource, 2);
  const Summaries summaries = FlushSummaries(resource);
  CHECK(Stats(resource).rows == 0);
  CHECK(Boundaries<float>(resource) == Floats{1.5, 2});
  CHECK(TensorFlowForm(ViewOf(summaries)[0]) == Floats{1, 1, 0, 1, 2, 1, 1, 2});
  CHECK(ViewOf(summaries)[1].values.shape[0] == 0);

  AddSummaries(resource, ViewOf(summaries));
  CHECK(Stats(resource, 0).total_weight == 2);
  CHECK(Stats(resource, 0).is_exact);
  CHECK(Stats(resource, 1).rows == 2);
  CHECK(Stats(resource, 1).missing_rows == 2);
}

TEST_CASE("the guarantee survives two levels of summaries") {
  constexpr int64_t kRows = 128'000;
  const gbt_quantile_options options = {.epsilon = 0.01};
  const auto table = SampleTable<double>(kRows);
  for (const auto& weights : {std::vector<double>(), WideWeights(kRows)}) {
    const Resource worker = Create(kOrders, options);
    const Resource region = Create(kOrders, options);
    const Resource total = Create(kOrders, options);
    for (int64_t end = 2000; end <= kRows; end += 2000) {
      AddRows(worker, table, weights, end - 2000, end);
      AddSummaries(region, ViewOf(FlushSummaries(worker)));
      if (end % 16'000 == 0) AddSummaries(total, ViewOf(FlushSummaries(region)));
    }
    CheckGuarantee(total, TruthsOf(table, weights));
    CHECK(Stats(total).rows == kRows);
  }
}

TEST_CASE("TensorFlow's float32 form is taken with its rounding, which is certified") {
  constexpr int64_t kRows = 30'000;
  const auto weights = WideWeights(kRows);
  for (const Order order : {kShuffled, kTied, kMostlyZero}) {
    INFO(NameOf(order));
    const auto values = Sample<float>(order, kRows);
    const tensor_view weight_view = VectorOf(weights);
    const Truth truth(values, weights);
    const Summaries summaries = Summarize(BatchOf(VectorOf(values), &weight_view));
    const Floats rounded_once = TensorFlowForm(ViewOf(summaries)[0]);

    // TensorFlow keeps a running sum in float32, so its errors pile up.
    Floats summed;
    float rank = 0;
    for (size_t i = 0; i < truth.values.size(); ++i) {
      const auto weight = static_cast<float>(truth.below[i + 1] - truth.below[i]);
      summed.insert(summed.end(), {truth.values[i], weight, rank, rank + weight});
      rank += weight;
    }

    for (const Floats& matrix : {rounded_once, summed}) {
      const Resource resource = Create();
      AddSummaries(resource, std::array{SummaryOf(matrix)});
      CHECK(TrueError(resource, truth, 0) <= Stats(resource).certified_error);
      CHECK(Stats(resource).certified_error <= GBT_DEFAULT_EPSILON);
      CHECK(Stats(resource).rows == std::ssize(matrix) / 4);
    }
  }
}

TEST_CASE("a max rank may be off on the scale of a heavy later entry") {
  const Floats merged = {1, 0.1, 0, 0.1, 2, 0.1, 0.1, 0.19997558, 3, 1000, 0.2, 1000.19995};
  const Resource resource = Create();
  AddSummaries(resource, std::array{SummaryOf(merged)});
  const Truth truth(Floats{1, 2, 3}, {0.1, 0.1, 1000});
  CHECK(Stats(resource).is_exact);
  CHECK(TrueError(resource, truth, 0) <= Stats(resource).certified_error);
  CHECK(Stats(resource).certified_error < 1e-6);
}

TEST_CASE("a light value that was dropped before a heavy one leaves a summary inexact") {
  const Floats compressed = {1, 1, 0, 1, 3, 1e6, 2, 1e6 + 2};
  const Resource resource = Create();
  AddSummaries(resource, std::array{SummaryOf(compressed)});
  CHECK_FALSE(Stats(resource).is_exact);
}

TEST_CASE("a heavy entry excuses only what rounding can do") {
  const Resource resource = Create();
  const auto refuses = [&](const Floats& matrix, const char* cause) {
    const gbt_summary summary = SummaryOf(matrix);
    CHECK_REFUSED(gbt_quantile_resource_add_summaries(resource, &summary, 1, error),
                  GBT_INVALID_ARGUMENT, "inconsistent", cause);
  };
  // A min rank, which no later entry touches.
  refuses({1, 0.1, 0, 0.1, 2, 0.1, 0.099, 0.2, 3, 1000, 0.2, 1000.2}, "entry 1");
  // The first entry's max rank, likewise.
  refuses({1, 0.1, 0, 0.101, 2, 0.1, 0.1, 0.2, 3, 1000, 0.2, 1000.2}, "entry 0");
  // Small whole numbers, which add exactly.
  refuses({1, 1, 0, 1, 2, 1, 1, 1, 3, 500'000, 2, 500'002}, "entry 1");
  // A max rank below the entry's own weight.
  refuses({1, 0.1, 0, 0.1, 2, 0.1, 0.1, 0.09, 3, 1000, 0.2, 1000.2}, "entry 1");
}

TEST_CASE("a summary's stated rounding excuses as much, and is certified") {
  const Floats drifted = {1, 10.5, 0, 10.5, 2, 10.5, 10.5, 20};
  gbt_summary summary = SummaryOf(drifted);
  const Resource resource = Create();
  CHECK_REFUSED(gbt_quantile_resource_add_summaries(resource, &summary, 1, error),
                GBT_INVALID_ARGUMENT, "inconsistent at entry 1");
  summary.rounding = 0.5;
  AddSummaries(resource, std::array{summary});
  CHECK(Stats(resource).certified_error >= 1.5 / 21);
}

TEST_CASE("a coarse summary raises the certified error, and finer rows dilute it") {
  Floats values(1001);
  std::iota(values.begin(), values.end(), 0.0F);
  const Floats coarse = {0, 1, 0, 1, 500, 1, 500, 501, 1000, 1, 1000, 1001};
  const Resource resource = Create(1, {.epsilon = 0.01});
  AddSummaries(resource, std::array{SummaryOf(coarse)});
  CHECK_FALSE(Stats(resource).is_exact);
  CHECK(Stats(resource).certified_error > 0.2);
  CHECK(TrueError(resource, Truth(values), 0) <= Stats(resource).certified_error);

  Floats more = Sample<float>(kShuffled, 20'000);
  for (float& value : more) value = 500 + 200 * value;
  Add(resource, VectorOf(more));
  values.insert(values.end(), more.begin(), more.end());
  CHECK(Stats(resource).certified_error < 0.04);
  CHECK(TrueError(resource, Truth(values), 0) <= Stats(resource).certified_error);
}

}  // namespace
}  // namespace gbt::test
