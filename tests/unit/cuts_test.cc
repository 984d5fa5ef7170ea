// The boundaries that flush gives, in each mode.
#include "core/simd/entropy.h"
#include "core/simd/target.h"
#include "tests/unit/samples.h"

namespace gbt::test {
namespace {

double Bits(long double share) {
  const auto p = static_cast<double>(share);
  return -p * std::log2(p);
}

// The highest entropy of any cut into `buckets`, by trying every last bucket for every prefix.
double BestEntropy(const Truth<float>& truth, int buckets) {
  const int count = static_cast<int>(truth.values.size());
  std::vector<std::vector<double>> best(count + 1, std::vector<double>(buckets + 1, -INFINITY));
  best[0][0] = 0;
  for (int end = 1; end <= count; ++end) {
    for (int begin = 0; begin < end; ++begin) {
      const double last = Bits((truth.below[end] - truth.below[begin]) / truth.total());
      for (int used = 0; used < buckets; ++used) {
        best[end][used + 1] = std::max(best[end][used + 1], best[begin][used] + last);
      }
    }
  }
  return best[count][buckets];
}

// Flushes, checks the form of the boundaries, and returns each bucket's true share of the weight.
std::vector<double> BalancedShares(const Resource& resource, const Truth<float>& truth,
                                   int buckets) {
  Flush(resource, buckets, {.mode = GBT_CUT_BALANCED_OBSERVED});
  CHECK(std::ranges::includes(truth.values, Boundaries<float>(resource)));
  Flush(resource, buckets);
  const std::vector<float> boundaries = Boundaries<float>(resource);
  REQUIRE(boundaries.size() == std::min<size_t>(buckets, truth.values.size()));
  REQUIRE(std::ranges::adjacent_find(boundaries, std::greater_equal()) == boundaries.end());
  CHECK(boundaries.back() == truth.values.back());
  std::vector<double> shares;
  long double below = 0;
  for (const float boundary : boundaries) {
    shares.push_back(static_cast<double>((truth.UpTo(boundary) - below) / truth.total()));
    below = truth.UpTo(boundary);
  }
  return shares;
}

double Entropy(const std::vector<double>& shares) {
  return std::transform_reduce(shares.begin(), shares.end(), 0.0, std::plus(), Bits);
}

constexpr int kShapes = 10;

// Weights of consecutive values, in shapes that mislead a greedy cut.
std::vector<double> TieWeights(int shape, int count, std::mt19937_64& random) {
  std::normal_distribution<double> normal;
  std::vector<double> weights(count);
  for (int i = 0; i < count; ++i) {
    weights[i] = std::array{1.0,
                            1.0 + random() % 10,
                            std::exp(2 * normal(random)),
                            1 / std::pow(i + 1, 1.5),
                            1 / std::pow(count - i, 1.5),
                            i % 10 == 0 ? 30.0 : 1.0,
                            random() % 50 == 0 ? 1.0 * count : 1.0,
                            std::exp(normal(random)),
                            i == count / 3 ? 50.0 * count : std::exp(normal(random)),
                            i % (count / 4 + 1) == 7 ? 0.2 * count : 1.0}[shape];
  }
  return weights;
}

void CheckNearOptimal(int shape, int count, int buckets, std::mt19937_64& random) {
  INFO("shape ", shape, ", ", count, " values, ", buckets, " buckets");
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), -5.0F);
  const std::vector<double> weights = TieWeights(shape, count, random);
  const Resource resource = Create();
  Add(resource, VectorOf(values), VectorOf(weights));
  const Truth truth(values, weights);
  const double gap = BestEntropy(truth, std::min(buckets, count)) -
                     Entropy(BalancedShares(resource, truth, buckets));
  CHECK(gap <= 0.01);
  CHECK(gap >= -1e-9);
}

TEST_CASE("balanced cuts of an exact summary are within 0.01 bit of the optimum") {
  std::mt19937_64 random(1);
  for (int shape = 0; shape < kShapes; ++shape) {
    for (int trial = 0; trial < 60; ++trial) {
      const int count = 1 + random() % (trial < 30 ? 20 : 200);
      CheckNearOptimal(shape, count, 1 + random() % (count + 2), random);
    }
    for (const int buckets : {2, 3, 16}) CheckNearOptimal(shape, 1500, buckets, random);
    for (const int count : {256, 380, 900}) CheckNearOptimal(shape, count, 255, random);
  }
}

TEST_CASE("the cost of a bucket is near the true one, and strictly convex") {
  double slope = -INFINITY;
  for (int step = -9000; step < 0; ++step) {
    const double mass = std::exp2(step / 300.0);
    const double next = std::exp2((step + 1) / 300.0);
    REQUIRE(std::abs(simd::EntropyCost(mass) + Bits(mass)) <= simd::kLogError * mass);
    const double next_slope = (simd::EntropyCost(next) - simd::EntropyCost(mass)) / (next - mass);
    REQUIRE(std::exchange(slope, next_slope) < next_slope);
  }
}

TEST_CASE("every SIMD target makes the same balanced cuts") {
  const simd::Target best = simd::ActiveTarget();
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 40 * kShapes; ++trial) {
    std::vector<float> values(2 + random() % 2000);
    std::iota(values.begin(), values.end(), 0.0F);
    const auto weights = TieWeights(trial % kShapes, static_cast<int>(values.size()), random);
    const int buckets = 1 + random() % (1 << random() % 11);
    const Resource resource = Create();
    Add(resource, VectorOf(values), VectorOf(weights));
    Flush(resource, buckets);
    const std::vector<float> wanted = Boundaries<float>(resource);
    for (const simd::Target target : {simd::Target::kBaseline, simd::Target::kAvx2}) {
      simd::internal::active_target = std::min(target, best);
      Flush(resource, buckets);
      simd::internal::active_target = best;
      REQUIRE(Boundaries<float>(resource) == wanted);
    }
  }
}

TEST_CASE("balanced cuts of an inexact summary are even within the certified error") {
  for (const Order order : {kShuffled, kSorted, kReversed, kDrifting}) {
    const auto values = Sample<float>(order, 200'000);
    const Truth truth(values);
    const Resource resource = Create();
    Add(resource, VectorOf(values));
    REQUIRE_FALSE(Stats(resource).is_exact);
    for (const int buckets : {1, 2, 16, 255}) {
      INFO(NameOf(order), ", ", buckets, " buckets");
      const std::vector<double> shares = BalancedShares(resource, truth, buckets);
      CHECK(Entropy(shares) >= std::log2(buckets) - 0.01);
      // Each of a bucket's two edges may be off.
      CHECK(std::ranges::max(shares) <= 1.0 / buckets + 2 * GBT_DEFAULT_EPSILON);
    }
    BalancedShares(resource, truth, 2000);
  }
}

TEST_CASE("a column that is 99% one value spreads the rest evenly") {
  constexpr int64_t kRows = 2'000'000;
  const auto both_sides = Sample<float>(kMostlyZero, kRows);
  for (const int side : {0, 1, -1}) {
    std::vector<float> values = both_sides;
    for (float& value : values) value = side == 0 ? value : side * std::abs(value);
    const Truth truth(values);
    const auto rest = static_cast<double>(1 - (truth.UpTo(0) - truth.Below(0)) / truth.total());
    for (const int64_t batch : {int64_t{1000}, kRows}) {
      const Resource resource = Create();
      for (int64_t row = 0; row < kRows; row += batch) {
        Add(resource, VectorOf(std::span(values).subspan(row, batch)));
      }
      for (const int buckets : {16, 64, 255}) {
        INFO("side ", side, ", batches of ", batch, ", ", buckets, " buckets");
        std::vector<double> shares = BalancedShares(resource, truth, buckets);
        std::ranges::sort(shares, std::greater());
        CHECK(shares[1] <= 1.5 * rest / (buckets - 1));
        CHECK(shares[0] <= 1 - rest + 1.5 * rest / (buckets - 1));
      }
    }
  }
}

TEST_CASE("1 / epsilon buckets are allowed, and any number of an exact summary") {
  const auto values = Sample<float>(kShuffled, 50'000);
  for (const int buckets : {3, 49, 100, 1000}) {
    const Resource resource = Create(1, {.epsilon = 1.0 / buckets});
    Add(resource, VectorOf(values));
    BalancedShares(resource, Truth(values), buckets);
  }
  const Resource resource = Create(1, {.epsilon = 0.1});
  const std::vector<float> few = {3, 1, 2, 2};
  Add(resource, VectorOf(few));
  BalancedShares(resource, Truth(few), GBT_MAX_BUCKETS);
}

TEST_CASE("max_buckets chooses an epsilon that serves that many") {
  CHECK(gbt_quantile_resource_epsilon(Create()) == 0.0005);
  CHECK(gbt_quantile_resource_epsilon(Create(1, {.max_buckets = 16})) == 0.0005);
  CHECK(gbt_quantile_resource_epsilon(Create(1, {.epsilon = 0.01, .max_buckets = 12})) == 0.01);
  CHECK(gbt_quantile_resource_epsilon(Create(1, {.epsilon = 0.01, .max_buckets = 16})) == 1. / 128);
  const Resource resource = Create(1, {.max_buckets = 4096});
  CHECK(gbt_quantile_resource_epsilon(resource) == 1.0 / (8 * 4096));
  const auto values = Sample<float>(kShuffled, 400'000);
  Add(resource, VectorOf(values));
  CHECK(Entropy(BalancedShares(resource, Truth(values), 4096)) >= 12 - 0.01);
}

TEST_CASE("quantile cuts of an exact summary follow their definition") {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 500; ++trial) {
    std::vector<float> values(1 + random() % 60);
    std::vector<double> weights(values.size());
    for (float& value : values) value = random() % 40;
    for (double& weight : weights) weight = 1 + random() % 3;
    const int count = 2 + random() % 100;

    const Truth truth(values, weights);
    std::vector<float> wanted(count, truth.values.back());
    for (int i = 0; i < count - 1; ++i) {
      wanted[i] = *std::ranges::find_if(
          truth.values, [&](float x) { return truth.UpTo(x) * (count - 1) > i * truth.total(); });
    }
    const Resource resource = Create();
    Add(resource, VectorOf(values), VectorOf(weights));
    Flush(resource, count, {.mode = GBT_CUT_QUANTILES});
    REQUIRE(Boundaries<float>(resource) == wanted);
  }
}

TEST_CASE("a fraction means the ratio that was written, whatever the equal weights") {
  for (const int count : {7, 100, 1000}) {
    std::vector<float> values(3 * count);
    std::vector<double> fractions(count);
    for (int i = 0; i < 3 * count; ++i) values[i] = i % count;
    for (int i = 0; i < count; ++i) fractions[i] = static_cast<double>(i) / count;
    const std::vector wanted(values.begin(), values.begin() + count);
    for (const double weight : {1.0, 0.1, 1 / 3.0, 1e-300, 1e300}) {
      INFO(count, " values of weight ", weight);
      const Resource resource = Create();
      Add(resource, VectorOf(values), tensor_view_scalar(&weight, TENSOR_FLOAT64));
      CHECK(Quantiles<float>(resource, fractions) == wanted);
    }
  }
}

TEST_CASE("equal weights change no quantile of a large column") {
  for (int order = 0; order < kOrders; ++order) {
    const auto values = Sample<float>(static_cast<Order>(order), 200'000);
    const auto quantiles = [&](double weight) {
      const Resource resource = Create();
      Add(resource, VectorOf(values), tensor_view_scalar(&weight, TENSOR_FLOAT64));
      Flush(resource, 1001, {.mode = GBT_CUT_QUANTILES});
      return Boundaries<float>(resource);
    };
    INFO(NameOf(order));
    CHECK((quantiles(0.1) == quantiles(1)));
  }
}

TEST_CASE("quantile cuts of an inexact summary are within the certified error") {
  constexpr int kCount = 513;  // More than 1 / epsilon, which limits only balanced cuts.
  const auto table = SampleTable<float>(50'000);
  const auto weights = WideWeights(50'000);
  const Resource resource = Create(kOrders, {.epsilon = 0.01});
  AddRows(resource, table, weights, 0, 50'000);
  Flush(resource, kCount, {.mode = GBT_CUT_QUANTILES});
  for (int order = 0; order < kOrders; ++order) {
    INFO(NameOf(order));
    const Truth truth(table, weights, order, kOrders);
    const std::vector<float> boundaries = Boundaries<float>(resource, order);
    REQUIRE(boundaries.size() == kCount);
    CHECK(std::ranges::is_sorted(boundaries));
    CHECK(boundaries.back() == truth.values.back());
    const double slack = Stats(resource, order).certified_error;
    for (int i = 0; i < kCount; ++i) {
      REQUIRE(truth.Below(boundaries[i]) / truth.total() <= i / (kCount - 1.0) + slack);
      REQUIRE(truth.UpTo(boundaries[i]) / truth.total() >= i / (kCount - 1.0) - slack);
    }
  }
}

TEST_CASE("each feature may have its own count, and one with no ranked rows gets no boundaries") {
  const std::vector<float> table = {1, 1, NAN, 2, 2, NAN, 3, 3, NAN, 4, 4, NAN};
  const std::array<int64_t, 3> counts = {2, 4, 3};
  const Resource resource = Create(3);
  Add(resource, MatrixOf(table, 3));
  for (const gbt_cut_mode mode : {GBT_CUT_BALANCED_OBSERVED, GBT_CUT_QUANTILES}) {
    Flush(resource, 0, {.mode = mode, .num_buckets_per_feature = counts.data()});
    CHECK(Boundaries<float>(resource, 0) ==
          std::vector{mode == GBT_CUT_QUANTILES ? 1.F : 2.F, 4.F});
    CHECK(Boundaries<float>(resource, 1) == std::vector<float>{1, 2, 3, 4});
    CHECK(Boundaries<float>(resource, 2).empty());
  }
}

}  // namespace
}  // namespace gbt::test
