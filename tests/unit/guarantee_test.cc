// True rank error <= certified error <= epsilon, whatever the order, weights, batches and merges.
#include "tests/unit/samples.h"

namespace gbt::test {
namespace {

std::vector<double> Weights(bool weighted, int64_t rows) {
  return weighted ? WideWeights(rows) : std::vector<double>();
}

template <class T>
void CheckBatchSizes(int64_t rows, double epsilon, std::initializer_list<int64_t> batch_sizes) {
  const std::vector<T> table = SampleTable<T>(rows);
  for (const bool weighted : {false, true}) {
    const std::vector<double> weights = Weights(weighted, rows);
    const auto truths = TruthsOf(table, weights);
    for (const int64_t batch : batch_sizes) {
      INFO("epsilon ", epsilon, ", weighted ", weighted, ", batches of ", batch);
      const Resource resource = Create(kOrders, {.epsilon = epsilon});
      for (int64_t row = 0; row < rows; row += batch) {
        AddRows(resource, table, weights, row, std::min(row + batch, rows));
      }
      CheckGuarantee(resource, truths);
      CHECK(Stats(resource).rows == rows);
    }
  }
}

TEST_CASE_TEMPLATE("batches from one row up", T, float, double, int64_t) {
  CheckBatchSizes<T>(30'000, 0.01, {1, 2, 17, 1000, 30'000});
}

TEST_CASE("coarse and fine epsilons") {
  for (const double epsilon : {0.9, 0.3, 0.05, 1e-4, GBT_MIN_EPSILON}) {
    CheckBatchSizes<float>(30'000, epsilon, {333, 30'000});
  }
}

TEST_CASE("a long stream at the default epsilon") {
  CheckBatchSizes<float>(400'000, GBT_DEFAULT_EPSILON, {4099, 400'000});
}

TEST_CASE("weights that rise or fall by 12 orders of magnitude along the stream") {
  constexpr int64_t kRows = 100'000;
  const auto table = SampleTable<float>(kRows);
  std::vector<double> weights = WideWeights(kRows);
  std::ranges::sort(weights);
  for (int direction = 0; direction < 2; ++direction) {
    const Resource resource = Create(kOrders, {.epsilon = 0.005});
    for (int64_t row = 0; row < kRows; row += 500)
      AddRows(resource, table, weights, row, row + 500);
    CheckGuarantee(resource, TruthsOf(table, weights));
    std::ranges::reverse(weights);
  }
}

TEST_CASE_TEMPLATE("a value that fills part of a batch, and changes between them", T, float,
                   int64_t) {
  constexpr int64_t kBatches = 12;
  constexpr int64_t kRowsEach = 6000;
  std::mt19937_64 random(3);
  auto table = SampleTable<T>(kBatches * kRowsEach);
  for (int64_t batch = 0; batch < kBatches; ++batch) {
    // The value is a new minimum, one from the batch, or zero, and takes up to all of the rows.
    const auto rows = std::span(table).subspan(batch * kRowsEach * kOrders, kRowsEach * kOrders);
    const T common =
        std::array<T, 3>{std::numeric_limits<T>::lowest(), rows[0], 0}[(batch + 1) % 3];
    const uint64_t percent = std::array{20, 35, 90, 100}[batch % 4];
    for (T& value : rows) value = random() % 100 < percent ? common : value;
  }
  for (const bool weighted : {false, true}) {
    CAPTURE(weighted);
    const std::vector<double> weights = Weights(weighted, kBatches * kRowsEach);
    const Resource resource = Create(kOrders, {.epsilon = 0.005});
    for (int64_t row = 0; row < kBatches * kRowsEach; row += kRowsEach) {
      AddRows(resource, table, weights, row, row + kRowsEach);
    }
    CheckGuarantee(resource, TruthsOf(table, weights));
  }
}

TEST_CASE("ordered batches whose ends are tied") {
  constexpr int64_t kRows = 50'000;
  auto table = SampleTable<float>(kRows);
  for (float& value : table) value = std::floor(3 * value);
  for (const bool weighted : {false, true}) {
    const std::vector<double> weights = Weights(weighted, kRows);
    // Ordered columns have about 600 values: more than the first keeps, and fewer than the second.
    for (const double epsilon : {0.02, 0.001}) {
      INFO("epsilon ", epsilon, ", weighted ", weighted);
      const Resource resource = Create(kOrders, {.epsilon = epsilon});
      for (int64_t row = 0; row < kRows; row += 5000) {
        AddRows(resource, table, weights, row, row + 5000);
      }
      CheckGuarantee(resource, TruthsOf(table, weights));
    }
  }
}

TEST_CASE("a random mix of weighted, unweighted and merged batches, with missing values") {
  constexpr int64_t kRows = 60'000;
  for (uint64_t seed = 1; seed <= 4; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    auto table = SampleTable<float>(kRows, seed);
    for (float& value : table) value = random() % 4 == 0 ? NAN : value;
    std::vector<double> weights(kRows, 1);
    const gbt_quantile_options options = {.epsilon = 0.02 / seed};
    const Resource resource = Create(kOrders, options);
    for (int64_t row = 0, end = 0; row < kRows; row = end) {
      end = std::min<int64_t>(kRows, row + 1 + random() % (1 << (random() % 15)));
      const bool weighted = random() % 2 == 0;
      for (int64_t i = row; weighted && i < end; ++i) weights[i] = 0.3 * (random() % 8);
      const Resource shard = Create(kOrders, options);
      const bool merged = random() % 3 == 0;
      AddRows(merged ? shard : resource, table, weighted ? weights : std::vector<double>(), row,
              end);
      if (merged) Call(gbt_quantile_resource_merge, resource, shard);
    }
    CheckGuarantee(resource, TruthsOf(table, weights));
  }
}

TEST_CASE("4,096 shards, merged in a chain and in a tree") {
  constexpr int kShards = 4096;
  constexpr int64_t kRowsEach = 64;
  const gbt_quantile_options options = {.epsilon = 0.02};
  const auto table = SampleTable<float>(kShards * kRowsEach);
  for (const bool weighted : {false, true}) {
    CAPTURE(weighted);
    const std::vector<double> weights = Weights(weighted, kShards * kRowsEach);
    const Resource chain = Create(kOrders, options);
    std::vector<Resource> tree;
    for (int shard = 0; shard < kShards; ++shard) {
      tree.push_back(Create(kOrders, options));
      AddRows(tree.back(), table, weights, shard * kRowsEach, (shard + 1) * kRowsEach);
      Call(gbt_quantile_resource_merge, chain, tree.back());
    }
    for (int step = 1; step < kShards; step *= 2) {
      for (int left = 0; left < kShards; left += 2 * step) {
        Call(gbt_quantile_resource_merge, tree[left], tree[left + step]);
      }
    }
    const auto truths = TruthsOf(table, weights);
    CheckGuarantee(chain, truths);
    CheckGuarantee(tree[0], truths);
    CHECK(Stats(chain).rows == kShards * kRowsEach);
    CHECK(Stats(tree[0]).rows == kShards * kRowsEach);
  }
}

TEST_CASE("more than 2^32 rows") {
  // Each round adds new rows and merges the resource with itself, which doubles all before.
  constexpr int kRounds = 24;
  constexpr int64_t kRowsEach = 5000;
  const auto table = SampleTable<float>(kRounds * kRowsEach);
  std::vector<double> copies;
  const Resource resource = Create(kOrders, {.epsilon = 0.005});
  for (int round = 0; round < kRounds; ++round) {
    AddRows(resource, table, {}, round * kRowsEach, (round + 1) * kRowsEach);
    Call(gbt_quantile_resource_merge, resource, resource);
    copies.insert(copies.end(), kRowsEach, std::ldexp(1, kRounds - round));
  }
  constexpr int64_t kRows = kRowsEach * ((int64_t{2} << kRounds) - 2);
  static_assert(kRows > int64_t{1} << 32);
  CHECK(Stats(resource).rows == kRows);
  CHECK(Stats(resource).total_weight == kRows);
  CheckGuarantee(resource, TruthsOf(table, copies));
}

TEST_CASE("up to 1 / epsilon distinct values are held exactly") {
  for (const int distinct : {2, 10, 100, 2000}) {
    CAPTURE(distinct);
    // Most of the values are so rare that the error bound alone would let them go.
    std::mt19937_64 random(distinct);
    std::vector<float> values(200'000);
    for (float& value : values) value = random() % 3 % distinct;
    for (int value = 0; value < distinct; ++value) values[value * 97] = value;

    const gbt_quantile_options options = {.epsilon = 1.0 / distinct};
    const Resource resource = Create(1, options);
    const Resource other = Create(1, options);
    for (int batch = 0; batch < 40; ++batch) {
      Add(batch % 2 == 0 ? resource : other,
          VectorOf(std::span(values).subspan(batch * 5000, 5000)));
    }
    Call(gbt_quantile_resource_merge, resource, other);

    const Truth truth(values);
    CHECK(TrueError(resource, truth, 0) == 0);
    CHECK(Stats(resource).is_exact);
    CHECK(Stats(resource).certified_error == 0);
    Flush(resource, distinct, {.mode = GBT_CUT_BALANCED_OBSERVED});
    CHECK(Boundaries<float>(resource) == truth.values);
  }
}

}  // namespace
}  // namespace gbt::test
