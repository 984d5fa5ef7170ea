// Forced cuts, the least weight of a bucket, and the shares that buckets report.
#include <limits>
#include <ranges>

#include "tests/unit/samples.h"

namespace gbt::test {
namespace {

using Numbers = std::vector<double>;

struct Request {
  int buckets;
  Numbers forced;  // Increasing.
  double least = 0;
  gbt_cut_mode mode = GBT_CUT_BALANCED;
};

Resource CreateFor(const Request& request, bool exact) {
  std::vector<gbt_scalar> forced;
  for (const double cut : request.forced) forced.push_back({GBT_FLOAT64, 0, {.real = cut}});
  const gbt_feature_spec spec{.forced_cuts = forced.data(),
                              .num_forced_cuts = std::ssize(forced),
                              .min_bucket_weight = request.least};
  return Create(1, {.exact = exact, .specs = &spec, .num_specs = 1});
}

// In each pass, every shard goes to a loaded copy of the resource, and these are merged.
template <class T>
Bucketizer Fitted(const std::vector<T>& values, const Numbers& weights, const Request& request,
                  bool exact, size_t shards = 1) {
  const Resource resource = CreateFor(request, exact);
  do {
    const Bytes start = Save(resource);
    for (size_t shard = 0; shard < shards; ++shard) {
      const size_t first = values.size() * shard / shards;
      const size_t size = values.size() * (shard + 1) / shards - first;
      const Resource worker = Load(start);
      Add(worker, VectorOf(std::span(values).subspan(first, size)),
          VectorOf(std::span(weights).subspan(first, size)));
      Call(gbt_quantile_resource_merge, resource, worker);
    }
    Flush(resource, request.buckets, {.mode = request.mode});
  } while (gbt_quantile_resource_needs_pass(resource));
  return Snapshot(Load(Save(resource)));
}

template <class T = double>
std::vector<T> BoundariesOf(const Bucketizer& bucketizer) {
  return ItemsOf<T>(BucketsOf(bucketizer).boundaries);
}

Numbers WeightsOf(const Bucketizer& bucketizer, const Numbers& values, const Numbers& weights) {
  Numbers sums(BucketsOf(bucketizer).num_buckets);
  const std::vector<int32_t> ids = Ids(bucketizer, VectorOf(values));
  for (size_t row = 0; row < ids.size(); ++row) sums.at(ids[row]) += weights[row];
  return sums;
}

void CheckShares(const Bucketizer& bucketizer, const Numbers& sums, double tolerance) {
  const double total = std::reduce(sums.begin(), sums.end());
  double reported = 0;
  for (int id = 0; id < std::ssize(sums); ++id) {
    gbt_bucket bucket{};
    Call(gbt_bucketizer_view_bucket, bucketizer, 0, id, &bucket);
    REQUIRE(std::abs(bucket.share - sums[id] / total) <= tolerance);
    reported += bucket.share;
  }
  CHECK(std::abs(reported - 1) < 1e-9);
}

// Checks both rules against the rows, and returns the entropy of the buckets.
double CheckRules(const Bucketizer& bucketizer, const Numbers& sums, const Request& request) {
  const Numbers boundaries = BoundariesOf(bucketizer);
  REQUIRE(std::ssize(boundaries) <= request.buckets);
  REQUIRE(std::ranges::adjacent_find(boundaries, std::greater_equal()) == boundaries.end());
  REQUIRE(std::ranges::includes(std::span(boundaries).first(sums.size() - 1), request.forced));
  const auto is_fixed = [&](size_t edge) {
    return edge == 0 || edge == sums.size() ||
           std::ranges::contains(request.forced, boundaries[edge - 1]);
  };
  const double total = std::reduce(sums.begin(), sums.end());
  double entropy = 0;
  for (size_t id = 0; id < sums.size(); ++id) {
    if (!is_fixed(id) || !is_fixed(id + 1)) REQUIRE(sums[id] >= std::max(request.least, 1.0));
    if (sums[id] > 0) entropy -= sums[id] / total * std::log2(sums[id] / total);
  }
  return entropy;
}

// The highest entropy that the rules allow, by trying every last bucket for every prefix.
double BestAllowedEntropy(const Truth<double>& truth, const Request& request) {
  // The weight below each place where a bucket may end, and whether one must.
  std::vector<std::pair<double, bool>> places = {{0, true}, {truth.total(), true}};
  for (const double value : truth.values) places.emplace_back(truth.UpTo(value), false);
  for (const double cut : request.forced) places.emplace_back(truth.UpTo(cut), true);
  std::ranges::sort(places);
  const double total = places.back().first;
  std::vector best(places.size(), Numbers(request.buckets + 1, -INFINITY));
  best[0][0] = 0;
  for (size_t end = 1; end < places.size(); ++end) {
    for (size_t start = end; start-- > 0;) {
      const double weight = places[end].first - places[start].first;
      const double bits = weight > 0 ? -weight / total * std::log2(weight / total) : 0;
      if (weight >= request.least || (places[start].second && places[end].second)) {
        for (int used = 0; used < request.buckets; ++used) {
          best[end][used + 1] = std::max(best[end][used + 1], best[start][used] + bits);
        }
      }
      if (places[start].second) break;
    }
  }
  return std::ranges::max(best.back());
}

struct Table {
  Numbers values;
  Numbers weights;  // Whole, so that their sums are exact.
};

// Clusters far apart, which exact mode must open, with perhaps ties and uneven weights.
Table RandomTable(int rows, std::mt19937_64& random) {
  std::normal_distribution<double> normal;
  const uint64_t clusters = 1 + random() % 5;
  const uint64_t tied_of_ten = random() % 2 == 0 ? 0 : random() % 4;
  const double spread = static_cast<double>(random() % 3);
  Table table;
  for (int row = 0; row < rows; ++row) {
    const double noise = normal(random);
    const auto centre = 1e9 * static_cast<double>(random() % clusters);
    table.values.push_back(centre + (random() % 10 < tied_of_ten ? std::round(noise) : noise));
    table.weights.push_back(std::ceil(std::exp(spread * normal(random))));
  }
  return table;
}

Request RandomRequest(const Table& table, int most_buckets, std::mt19937_64& random) {
  Request request{2 + static_cast<int>(random() % most_buckets), {}};
  for (uint64_t i = random() % 2 * (random() % std::min(request.buckets, 6)); i > 0; --i) {
    const double offset = std::array{0.0, 0.0, 0.25, 1e3, -1e12, 1e12}[random() % 6];
    request.forced.push_back(table.values[random() % table.values.size()] + offset);
  }
  std::ranges::sort(request.forced);
  request.forced.erase(std::ranges::unique(request.forced).begin(), request.forced.end());
  const double total = std::reduce(table.weights.begin(), table.weights.end());
  const uint64_t parts = random() % (2 * request.buckets);
  request.least = parts == 0 ? 0 : std::floor(total / static_cast<double>(parts));
  return request;
}

Bucketizer CheckNearOptimal(const Table& table, const Request& request, bool exact) {
  Bucketizer bucketizer = Fitted(table.values, table.weights, request, exact);
  const Numbers sums = WeightsOf(bucketizer, table.values, table.weights);
  const double loss = BestAllowedEntropy(Truth(table.values, table.weights), request) -
                      CheckRules(bucketizer, sums, request);
  CHECK(loss <= 0.01);
  CHECK(loss >= -1e-9);
  CheckShares(bucketizer, sums, 1e-9);
  return bucketizer;
}

TEST_CASE("with few values, both methods are within 0.01 bit of the best that the rules allow") {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 1200; ++trial) {
    CAPTURE(trial);
    const Table table = RandomTable(1 + random() % (trial < 1000 ? 30 : 400), random);
    CheckNearOptimal(table, RandomRequest(table, 24, random), trial % 2 == 0);
  }
}

TEST_CASE("exact mode is as near with many values, and gives the same model in any order") {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 8; ++trial) {
    CAPTURE(trial);
    Table table = RandomTable(6000, random);
    const Request request = RandomRequest(table, 6, random);
    const Bytes saved = Save(CheckNearOptimal(table, request, true));
    std::ranges::sort(std::views::zip(table.values, table.weights));
    CHECK((Save(Fitted(table.values, table.weights, request, true, 7)) == saved));
  }
}

TEST_CASE("exact mode finds the only cut that leaves no weight to spare") {
  constexpr int kRows = 120'000;
  Numbers values = Sample<double>(kShuffled, kRows);
  const Numbers ones(kRows, 1);
  for (const int count : {2, 10, 200}) {
    CAPTURE(count);
    const double least = static_cast<double>(kRows) / count;
    const Numbers wanted(count, least);
    CHECK(WeightsOf(Fitted(values, ones, {255, {}, least}, true, 3), values, ones) == wanted);
    // The same about a forced cut, which lies inside a cell of the first pass.
    Numbers sorted = values;
    std::ranges::sort(sorted);
    const Request halves{count, {sorted[kRows / 2 - 1]}, least};
    CHECK(WeightsOf(Fitted(values, ones, halves, true, 3), values, ones) == wanted);
  }
}

TEST_CASE("a sketch with gaps obeys the rules on the rows themselves") {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 40; ++trial) {
    CAPTURE(trial);
    const Table table = RandomTable(30'000, random);
    Request request = RandomRequest(table, 60, random);
    if (trial % 4 == 0) request.mode = GBT_CUT_BALANCED_OBSERVED;
    const auto fit = [&](const Request& asked, bool exact) {
      const Bucketizer bucketizer =
          Fitted(table.values, table.weights, asked, exact, 1 + trial % 7);
      const Numbers sums = WeightsOf(bucketizer, table.values, table.weights);
      CheckShares(bucketizer, sums, exact ? 1e-9 : 4 * GBT_DEFAULT_EPSILON);
      return CheckRules(bucketizer, sums, asked);
    };
    const double entropy = fit(request, false);
    // It needs a margin to be sure of a bucket's weight.
    const double total = std::reduce(table.weights.begin(), table.weights.end());
    if (request.least > 0) request.least += 4 * GBT_DEFAULT_EPSILON * total;
    CHECK(entropy >= fit(request, true) - 0.01);
  }
}

TEST_CASE("a least weight forgives rounding, and sees light values beside heavy ones") {
  for (const bool exact : {false, true}) {
    Numbers values(30);
    std::iota(values.begin(), values.end(), 0);
    CHECK(BoundariesOf(Fitted(values, Numbers(30, 0.1), {8, {}, 1}, exact)) ==
          Numbers{9.5, 19.5, 29});
    const Numbers weights = {1e30, 1, 1, 1, 1, 1e30};
    values.resize(weights.size());
    CHECK(BoundariesOf(Fitted(values, weights, {8, {}, 2}, exact)) == Numbers{0.5, 2.5, 4.5, 5});
  }
}

TEST_CASE("a least weight that no bucket is near changes no boundary of a sketch") {
  const Numbers values = Sample<double>(kShuffled, 50'000);
  const Numbers ones(values.size(), 1);
  CHECK(BoundariesOf(Fitted(values, ones, {64, {}, 20}, false)) ==
        BoundariesOf(Fitted(values, ones, {64, {}}, false)));
}

TEST_CASE("a forced cut is a boundary at the end of a type, and with no rows to rank") {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  for (const bool exact : {false, true}) {
    CHECK(BoundariesOf(Fitted(Numbers{1, 2}, {1, 1}, {4, {-kInfinity, kInfinity}}, exact)) ==
          Numbers{-kInfinity, 1.5, kInfinity, kInfinity});
    const Bucketizer empty = Fitted(Numbers{NAN}, {1}, {4, {0, 5}}, exact);
    CHECK(Ids(empty, VectorOf(Numbers{0, 1, 5, 6})) == std::vector{0, 1, 1, 2});
  }
}

TEST_CASE("quantiles report their shares, and a repeated one has none") {
  for (const bool exact : {false, true}) {
    const Request request{.buckets = 5, .mode = GBT_CUT_QUANTILES};
    const Bucketizer tied = Fitted(Numbers{1, 2, 3}, {1, 6, 1}, request, exact);
    CHECK(BoundariesOf(tied) == Numbers{1, 2, 2, 2, 3});
    CheckShares(tied, {1, 6, 0, 0, 1}, 1e-9);

    const Numbers values = Sample<double>(kDrifting, 50'000);
    const Numbers weights = WideWeights(50'000);
    const Bucketizer large = Fitted(values, weights, request, exact, 4);
    CheckShares(large, WeightsOf(large, values, weights), exact ? 1e-9 : 2 * GBT_DEFAULT_EPSILON);
  }
}

TEST_CASE("a fit refuses more forced cuts than its buckets allow") {
  const Numbers values = {1, 2, 3, 4, 5};
  const tensor_view rows = VectorOf(values);
  const gbt_batch batch = BatchOf(rows);
  for (const bool exact : {false, true}) {
    for (const int buckets : {1, 2, 3}) {
      const Resource resource = CreateFor({buckets, {-2, -1, 2.5}}, exact);
      CHECK_REFUSED(gbt_quantile_resource_fit(resource, &batch, buckets, nullptr, error),
                    GBT_INVALID_ARGUMENT, "3 forced_cuts, which need 4 buckets");
    }
  }
}

}  // namespace
}  // namespace gbt::test
