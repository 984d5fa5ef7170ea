// Every kind of call on one handle at once. `./dev check thread` runs these under ThreadSanitizer.
#include <atomic>
#include <functional>
#include <numeric>

#include "tests/reliability/support.h"

namespace gbt::test {
namespace {

constexpr int kRounds = 8;

// Runs each of `counted` kRounds times, and each of `others` until those are done.
void RunTogether(const std::vector<std::function<void(int)>>& counted,
                 const std::vector<std::function<void()>>& others) {
  std::atomic<size_t> running = counted.size();
  std::vector<std::thread> threads;
  threads.reserve(counted.size() + others.size());
  for (const auto& work : others) {
    threads.emplace_back([&] {
      do {
        work();
        std::this_thread::sleep_for(std::chrono::microseconds(200));
      } while (running > 0);
    });
  }
  for (const auto& work : counted) {
    threads.emplace_back([&] {
      for (int round = 0; round < kRounds; ++round) work(round);
      --running;
    });
  }
  for (std::thread& thread : threads) thread.join();
}

// Every feature gets the same values, so any state that mixes two moments has features that differ.
struct Twins {
  explicit Twins(int64_t count) : rows(0, count), columns(4, VectorOf(rows.masses)) {}

  gbt_batch batch() const { return {.columns = columns.data(), .num_columns = 4}; }

  void CheckIdsAgree(const gbt_quantile_resource* resource) const {
    const std::vector<int32_t> ids = IdsOf(resource, batch(), std::ssize(rows.masses));
    size_t agreeing = 0;
    for (size_t i = 0; i < ids.size(); ++i) agreeing += ids[i] == ids[i / 4 * 4] ? 1 : 0;
    CHECK(agreeing == ids.size());
  }

  MixedRows rows;
  std::vector<tensor_view> columns;
};

TEST_CASE("add, commit, merge, flush, deserialize, save and bucketize on one resource") {
  const Twins large(kRowsForThreads);
  const Twins small(10);
  const Resource resource = Create(4, {.epsilon = 0.01});
  const Resource shard = Create(4, {.epsilon = 0.01});
  Add(shard, small.batch());
  Add(resource, small.batch());
  Flush(resource, 4);
  const std::vector lists(4, VectorOf(small.rows.times));
  const Transaction transaction = Begin(resource);
  const gbt_batch small_batch = small.batch();
  RunTogether(
      {
          [&](int) { Add(resource, large.batch()); },
          [&](int) { Add(resource, small.batch()); },
          [&](int) { Call(gbt_quantile_resource_merge, resource, shard); },
          [&](int) { AddSummaries(resource, ViewOf(Summarize(small.batch()))); },
          [&](int) { Call(gbt_transaction_add, transaction, &small_batch); },
          [&](int) {
            const Transaction own = Begin(resource);
            for (gbt_transaction* each : {own.get(), transaction.get()})
              Call(gbt_transaction_add, each, &small_batch);
            Call(gbt_transaction_commit, own);
          },
          [&](int round) { Call(gbt_quantile_resource_set_max_threads, resource, round % 3); },
          [&](int) { large.CheckIdsAgree(resource); },
      },
      {
          [&] { Flush(resource, 50); },
          [&] {
            Call(gbt_quantile_resource_deserialize, resource, lists.data(), 4, GBT_LOWER_EDGE);
          },
          [&] { small.CheckIdsAgree(resource); },
          [&] { CHECK(BucketsOf(Snapshot(resource), 3).num_buckets >= 4); },
          [&] { CHECK(Stats(resource).rows % 10 == 0); },
          [&] {
            const Resource copy = Load(Save(Clone(resource)));
            CHECK(Stats(copy, 0).total_weight == Stats(copy, 3).rows);
            small.CheckIdsAgree(copy);
          },
      });
  Call(gbt_transaction_commit, transaction);
  CHECK(Stats(resource, 3).total_weight == 10 + kRounds * (kRowsForThreads + 60));
}

TEST_CASE("threads that fit one resource each get the boundaries of their own table") {
  const Resource resource = Create(4);
  const auto fit = [&](int64_t first) {
    return [&, first](int) {
      const MixedRows rows(first, first + 2000);
      const gbt_batch table = rows.batch();
      Bucketizer fitted;
      Call(gbt_quantile_resource_fit_bucketizer, resource, &table, 8, nullptr, fitted.out());
      CHECK((Save(fitted) == Save(Fit(table, 8))));
    };
  };
  RunTogether({fit(0), fit(1000), fit(2000), fit(3000)},
              {[&] { Call(gbt_quantile_resource_reset, resource); }});
}

TEST_CASE("two resources merge each other, and themselves, without deadlock") {
  const Twins small(10);
  const std::array resources = {Create(4), Create(4)};
  for (const Resource& resource : resources) Add(resource, small.batch());
  const auto merge = [&](int to, int from) {
    return
        [&, to, from](int) { Call(gbt_quantile_resource_merge, resources[to], resources[from]); };
  };
  RunTogether({merge(0, 1), merge(1, 0), merge(0, 0), merge(1, 1)}, {});
  CHECK(Stats(resources[0]).rows >= 10 << kRounds);
}

TEST_CASE("two resources are compared every way round, and weighed, while both take rows") {
  const std::array rows = {Twins(1000), Twins(10)};
  const std::array resources = {Create(4), Create(4)};
  const auto add = [&](int to) { return [&, to](int) { Add(resources[to], rows[to].batch()); }; };
  for (const int to : {0, 1}) add(to)(0);
  const Bucketizer bucketizer = Fit(rows[0].batch(), 4);
  const auto compare = [&](int ours, int theirs) {
    return [&, ours, theirs](int) {
      std::array<gbt_drift, 4> drifts{};
      Call(gbt_quantile_resource_compare, resources[ours], resources[theirs], nullptr,
           drifts.data(), 4);
      CHECK((drifts[0].ks == drifts[3].ks && drifts[0].psi == drifts[3].psi));
      CHECK((drifts[0].ks > drifts[0].ks_error) == (ours != theirs));
    };
  };
  const auto weigh = [&] {
    std::array<double, 4> weights{};
    gbt_weights_apart apart{};
    Call(gbt_quantile_resource_bucket_weights, resources[0], bucketizer, 3, weights.data(), 4,
         &apart);
    CHECK(apart.rows % 1000 == 0);
    CHECK(std::accumulate(weights.begin(), weights.end(), 0.0) == apart.rows);
  };
  RunTogether({add(0), add(1), compare(0, 1), compare(1, 0), compare(0, 0)}, {weigh});
}

TEST_CASE("threads that share the passes of an exact resource get what one thread does") {
  constexpr int64_t kRows = 1000;
  const MixedRows all(0, 3 * kRounds * kRows);
  const gbt_batch table = all.batch();
  const Resource alone = Create(4, {.exact = true});
  Call(gbt_quantile_resource_fit, alone, &table, 200, nullptr);

  const Resource shared = Create(4, {.exact = true});
  const auto add = [&](int64_t part) {
    return [&, part](int64_t round) {
      const int64_t first = (3 * round + part) * kRows;
      Add(shared, MixedRows(first, first + kRows).batch());
    };
  };
  do {
    RunTogether({add(0), add(1), add(2)},
                {[&] { CHECK(Stats(Load(Save(shared))).rows % kRows == 0); },
                 [&] { CHECK(gbt_quantile_resource_needs_pass(shared)); }});
    Flush(shared, 200);
  } while (gbt_quantile_resource_needs_pass(shared));
  CHECK((Save(shared) == Save(alone)));
}

TEST_CASE("assignments and reads that use the pool see each other whole") {
  constexpr int64_t kSize = 1 << 18;
  Variable variable;
  REQUIRE_OK(tensor_variable_create(TENSOR_INT64, 1, &kSize, variable.out(), error));
  const tensor_slice all{};
  const auto fill = [&](int64_t first) {
    return [&, first](int round) {
      const std::vector<int64_t> items(kSize, first + round);
      const tensor_view value = VectorOf(items);
      Call(tensor_strided_slice_assign, variable, &all, &value, nullptr);
    };
  };
  const auto read = [&] {
    const std::vector<int64_t> items(kSize, -1);
    const tensor_view result = VectorOf(items);
    Call(tensor_strided_slice, variable, &all, &result, nullptr);
    CHECK((items[0] >= 0 && items == std::vector(kSize, items[0])));
  };
  RunTogether({fill(100), fill(200)}, {read, read});
}

TEST_CASE("additions and scatters that use the pool lose nothing") {
  constexpr int64_t kRows = 1 << 12;
  constexpr int64_t kWidth = 64;
  std::vector<int64_t> items(kRows * kWidth);
  const tensor_view own = MatrixOf(items, kWidth);
  Variable variable;
  REQUIRE_OK(tensor_variable_wrap(&own, variable.out(), error));
  const std::vector<int64_t> ones(items.size(), 1);
  const tensor_view value = MatrixOf(ones, kWidth);
  std::vector<int32_t> rows(kRows);
  for (int32_t i = 0; i < kRows; ++i) rows[i] = i * 7 % kRows;
  const tensor_view indices = VectorOf(rows);
  const tensor_slice all{};

  std::atomic<int64_t> calls = 0;
  const auto add = [&](int /*round*/) {
    Call(tensor_strided_slice_add, variable, &all, &value, nullptr);
    ++calls;
  };
  const auto scatter = [&](int /*round*/) {
    Call(tensor_scatter_add, variable, &indices, &value, nullptr);
    ++calls;
  };
  const auto gather = [&] {
    const std::vector<int64_t> copy(items.size(), -1);
    const tensor_view result = MatrixOf(copy, kWidth);
    Call(tensor_gather, variable, &indices, &result, nullptr);
    CHECK((copy[0] >= 0 && copy == std::vector(copy.size(), copy[0])));
  };
  RunTogether({add, scatter}, {gather});
  CHECK((items == std::vector(items.size(), calls.load())));
}

}  // namespace
}  // namespace gbt::test
