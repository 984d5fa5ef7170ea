// Exact mode's passes: what each call does in each state, and what is refused.
#include <cstring>

#include "core/base/crc32c.h"
#include "tests/unit/exact_support.h"

namespace gbt::test {
namespace {

constexpr Cut kCut{GBT_CUT_QUANTILES, 20};

// Two features: the first takes two passes, and the second is done in one.
struct Rows {
  explicit Rows(uint64_t seed = 1) {
    Random random(seed);
    for (int row = 0; row < 6000; ++row) {
      values.push_back(static_cast<float>(Bell(random)));
      values.push_back(static_cast<float>(row % 7));
      weights.push_back(1 + row % 3);
    }
  }

  void AddTo(gbt_quantile_resource* resource) const { AddRows<float>(resource, values, weights); }

  Resource InSecondPass(Cut cut = kCut) const {
    Resource resource = NewExact(2);
    AddTo(resource);
    REQUIRE_OK(TryFlush(resource, cut, error));
    REQUIRE(gbt_quantile_resource_needs_pass(resource));
    return resource;
  }

  std::vector<float> values;
  std::vector<double> weights;
};

TEST_CASE("passes spread over workers") {
  const Rows rows;
  const tensor_view matrix = MatrixOf(rows.values, 2);
  const gbt_batch table = BatchOf(matrix);
  const Resource fitted = NewExact(2);
  REQUIRE_OK(gbt_quantile_resource_fit(fitted, &table, 16, nullptr, error));

  const Resource driver = NewExact(2);
  do {
    const std::string start = Saved(driver);
    for (const auto shard :
         {std::span(rows.values).first(500), std::span(rows.values).subspan(500)}) {
      const Resource worker = Loaded(start);
      AddRows(worker, shard);
      REQUIRE_OK(gbt_quantile_resource_merge(driver, Loaded(Saved(worker)), error));
    }
    REQUIRE_OK(gbt_quantile_resource_merge(driver, Loaded(start), error));
    REQUIRE_OK(gbt_quantile_resource_flush(driver, 16, nullptr, error));
  } while (gbt_quantile_resource_needs_pass(driver));
  CHECK(Saved(driver) == Saved(fitted));
}

TEST_CASE("any change to the data is refused, and a saved copy carries on") {
  const Rows rows;
  const std::string start = Saved(rows.InSecondPass());
  const auto check = [&](const char* fragment, auto change) {
    Rows changed = rows;
    change(changed);
    const Resource resource = Loaded(start);
    changed.AddTo(resource);
    const std::string before = Saved(resource);
    CHECK_REFUSED(TryFlush(resource, kCut, error), GBT_FAILED_PRECONDITION, "data changed",
                  fragment);
    CHECK(Saved(resource) == before);
    CHECK_FALSE(gbt_quantile_resource_is_ready(resource));
  };
  check("feature 0", [](Rows& r) { r.values[10] = std::nextafter(r.values[10], 9.F); });
  check("feature 1", [](Rows& r) { r.values[11] = 0; });
  check("feature 1", [](Rows& r) { r.values[1] = 6; });
  check("feature 1 is missing", [](Rows& r) { r.values[1] = NAN; });
  check("other weights", [](Rows& r) { r.weights[0] = std::nextafter(1.0, 2.0); });
  check("feature 0", [](Rows& r) { std::swap(r.weights[0], r.weights[1]); });
  check("6001 rows", [](Rows& r) {
    r.values.resize(r.values.size() + 2);
    r.weights.push_back(0);
  });

  const Resource retried = Loaded(start);
  CHECK_EQ(RunPasses(retried, kCut, [&] { rows.AddTo(retried); }), 1);
}

TEST_CASE("a pass that is short of rows takes the rest") {
  const Rows rows;
  const Resource resource = rows.InSecondPass();
  CHECK_REFUSED(TryFlush(resource, kCut, error), GBT_FAILED_PRECONDITION, "pass 2 has 0 rows",
                "6000");
  rows.AddTo(resource);
  CHECK_REFUSED(TryFlush(resource, {GBT_CUT_QUANTILES, 21}, error), GBT_INVALID_ARGUMENT, "21",
                "20");
  CHECK_REFUSED(TryFlush(resource, {GBT_CUT_BALANCED, 20}, error), GBT_INVALID_ARGUMENT,
                "options.mode");
  const std::vector<double> wider = {1, 0.1};
  const tensor_view matrix = MatrixOf(wider, 2);
  const gbt_batch batch = BatchOf(matrix);
  CHECK_REFUSED(gbt_quantile_resource_add(resource, &batch, error), GBT_TYPE_MISMATCH, "feature 1",
                "float32 cannot hold 0.1");
  REQUIRE_OK(TryFlush(resource, kCut, error));
  CHECK(gbt_quantile_resource_is_ready(resource));
}

TEST_CASE("only states of the same pass and plan merge") {
  const Rows rows;
  const Resource resource = rows.InSecondPass();
  const std::string before = Saved(resource);
  const auto merge = [&](const Resource& other, gbt_error* error) {
    return gbt_quantile_resource_merge(resource, other, error);
  };
  CHECK_REFUSED(merge(Create(2), error), GBT_INVALID_ARGUMENT, "options.exact");
  CHECK_REFUSED(merge(NewExact(2), error), GBT_FAILED_PRECONDITION, "pass 1", "pass 2");
  CHECK_REFUSED(merge(Rows(2).InSecondPass(), error), GBT_FAILED_PRECONDITION, "another plan");
  CHECK_REFUSED(merge(rows.InSecondPass({GBT_CUT_QUANTILES, 21}), error), GBT_FAILED_PRECONDITION,
                "another plan");
  const Resource finished = rows.InSecondPass();
  RunPasses(finished, kCut, [&] { rows.AddTo(finished); });
  CHECK_REFUSED(merge(finished, error), GBT_FAILED_PRECONDITION, "last pass");
  REQUIRE_OK(merge(rows.InSecondPass(), error));
  CHECK(Saved(resource) == before);
}

TEST_CASE("stats describe the first pass, and the last one closes the resource until a reset") {
  Rows rows;
  rows.values[0] = NAN;
  rows.values[2] = -8;
  rows.values[4] = 9;
  const Resource resource = NewExact(2);
  CHECK(gbt_quantile_resource_needs_pass(resource));
  CHECK_REFUSED(TryFlush(resource, kCut, error), GBT_FAILED_PRECONDITION, "empty");
  const auto check_stats = [&] {
    const gbt_feature_stats stats = Stats(resource, 0);
    CHECK_EQ(stats.rows, 6000);
    CHECK_EQ(stats.missing_rows, 1);
    CHECK_EQ(stats.total_weight, 11'999);
    CHECK_EQ(stats.min.as.real, -8);
    CHECK_EQ(stats.max.as.real, 9);
    CHECK_FALSE(stats.is_exact);
    CHECK(Stats(resource, 1).is_exact);
    CHECK_EQ(Stats(resource, 1).summary_size, 7);
  };
  RunPasses(resource, kCut, [&] {
    rows.AddTo(resource);
    check_stats();
  });
  check_stats();

  const std::string finished = Saved(resource);
  CHECK_FALSE(gbt_quantile_resource_needs_pass(Loaded(finished)));
  const tensor_view matrix = MatrixOf(rows.values, 2);
  const gbt_batch batch = BatchOf(matrix);
  CHECK_REFUSED(gbt_quantile_resource_add(resource, &batch, error), GBT_FAILED_PRECONDITION,
                "reset_streams");
  CHECK_REFUSED(TryFlush(resource, {GBT_CUT_QUANTILES, 5}, error), GBT_INVALID_ARGUMENT,
                "first pass");
  REQUIRE_OK(TryFlush(resource, kCut, error));
  CHECK(Saved(resource) == finished);

  const gbt_flush_options reset{kCut.mode, true, nullptr, {}};
  REQUIRE_OK(gbt_quantile_resource_flush(resource, kCut.buckets, &reset, error));
  CHECK_FALSE(gbt_quantile_resource_needs_pass(resource));
  CHECK(gbt_quantile_resource_is_ready(resource));
  CHECK_EQ(Stats(resource, 0).rows, 0);
  const std::vector<float> row = {4, 5};
  AddRows<float>(resource, row);
  CHECK(gbt_quantile_resource_needs_pass(resource));
  REQUIRE_OK(TryFlush(resource, {GBT_CUT_BALANCED, 3}, error));
  CHECK(BoundariesOf<float>(resource, 1) == std::vector<float>{5});
}

TEST_CASE("what only a sketch can do is refused") {
  const Resource resource = NewExact(1);
  const std::vector<float> values = {1, 2};
  AddRows<float>(resource, values);
  const tensor_view view = VectorOf(values);
  std::array<double, 2> numbers = {0.5};
  gbt_value value{};
  Summaries summaries;
  const gbt_summary summary{};
  CHECK_REFUSED(gbt_quantile_resource_quantiles(resource, 0, numbers.data(), 1, &value, error),
                GBT_FAILED_PRECONDITION, "options.exact");
  CHECK_REFUSED(gbt_quantile_resource_ranks(resource, 0, &view, numbers.data(), error),
                GBT_FAILED_PRECONDITION, "options.exact");
  CHECK_REFUSED(gbt_quantile_resource_flush_summaries(resource, summaries.out(), error),
                GBT_FAILED_PRECONDITION, "options.exact");
  CHECK_REFUSED(gbt_quantile_resource_add_summaries(resource, &summary, 1, error),
                GBT_FAILED_PRECONDITION, "options.exact");
  CHECK_FALSE(gbt_quantile_resource_needs_pass(Create(1)));
  CHECK_FALSE(gbt_quantile_resource_needs_pass(nullptr));
}

TEST_CASE("the limit on the total weight is exact") {
  const Resource resource = NewExact(1);
  const std::vector<float> values = {1};
  AddRows<float>(resource, values, std::vector{1.79e308});
  const std::vector<double> least = {5e-324};
  const tensor_view weights = VectorOf(least);
  const tensor_view matrix = MatrixOf(values, 1);
  const gbt_batch batch = BatchOf(matrix, &weights);
  CHECK_REFUSED(gbt_quantile_resource_add(resource, &batch, error), GBT_LIMIT_EXCEEDED,
                "overflows");
  CHECK_REFUSED(gbt_quantile_resource_merge(resource, resource, error), GBT_LIMIT_EXCEEDED,
                "overflows");
  CHECK_EQ(Stats(Loaded(Saved(resource)), 0).total_weight, 1.79e308);
}

TEST_CASE("a source that fails adds nothing to the pass") {
  const Rows rows;
  const Resource resource = rows.InSecondPass();
  const std::string before = Saved(resource);
  struct Source {
    tensor_view matrix;
    int calls = 0;
  } source{MatrixOf(rows.values, 2)};
  const auto next = [](void* context, gbt_batch* batch, gbt_error*) -> gbt_status {
    batch->matrix = &static_cast<Source*>(context)->matrix;
    return static_cast<Source*>(context)->calls++ == 0 ? GBT_OK : GBT_INTERNAL;
  };
  CHECK_REFUSED(gbt_quantile_resource_add_all(resource, next, &source, error), GBT_SOURCE_FAILED,
                "source");
  CHECK(Saved(resource) == before);
}

TEST_CASE("damaged states with a good checksum are refused, or else work") {
  const Rows rows;
  std::vector<std::string> states;
  for (const gbt_cut_mode mode : {GBT_CUT_BALANCED, GBT_CUT_QUANTILES}) {
    const Resource resource = NewExact(2);
    AddRows<float>(resource, std::span(rows.values).first(20), std::vector(10, 0.1));
    states.push_back(Saved(resource));
    REQUIRE_OK(TryFlush(resource, {mode, 20}, error));
    states.push_back(Saved(resource));
  }
  const Resource second = rows.InSecondPass();
  rows.AddTo(second);
  states.push_back(Saved(second));

  // Tiny floats with a long tail, whose second pass has a grid of several shifts.
  Random tails(2);
  auto tiny = Generate(100'000, [&] {
    return std::ldexp(static_cast<float>(tails() % 1024), static_cast<int>(tails() % 15) - 149);
  });
  for (int i = 0; i < 2000; ++i) tiny[i] = std::ldexp(1.0F, static_cast<int>(tails() % 250) - 125);
  const Resource on_grid = NewExact(2);
  AddRows<float>(on_grid, tiny);
  REQUIRE_OK(TryFlush(on_grid, {GBT_CUT_BALANCED, 2}, error));
  AddRows<float>(on_grid, std::span(tiny).last(100));
  states.push_back(Saved(on_grid));

  Random random(3);
  const tensor_view matrix = MatrixOf(std::span(rows.values).first(400), 2);
  const gbt_batch batch = BatchOf(matrix);
  int refused = 0;
  int loaded = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string bytes = states[trial % states.size()];
    const size_t body = bytes.size() - 4;
    bytes[16 + random() % (body - 16)] ^=
        static_cast<char>(random() % 2 == 0 ? 1 << random() % 8 : random());
    const uint32_t checksum = Crc32c({reinterpret_cast<const uint8_t*>(bytes.data()), body});
    std::memcpy(&bytes[body], &checksum, 4);
    Resource resource;
    const gbt_status status =
        gbt_quantile_resource_load(bytes.data(), std::ssize(bytes), resource.out(), nullptr);
    if (status != GBT_OK) {
      REQUIRE_EQ(status, GBT_CORRUPT_DATA);
      ++refused;
      continue;
    }
    ++loaded;
    // Whatever these answer, they leave a state that loads.
    Stats(resource, 0);
    if (trial % 3 == 0)
      CHECK_NE(gbt_quantile_resource_add(resource, &batch, nullptr), GBT_INTERNAL);
    if (trial % 3 == 1)
      CHECK_NE(gbt_quantile_resource_merge(resource, resource, nullptr), GBT_INTERNAL);
    CHECK_NE(TryFlush(resource, kCut, nullptr), GBT_INTERNAL);
    Loaded(Saved(resource));
  }
  CHECK_GT(refused, 1000);
  CHECK_GT(loaded, 1000);
}

}  // namespace
}  // namespace gbt::test
