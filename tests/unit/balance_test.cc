// How even a sketch's buckets are, measured on the rows themselves.
#include <deque>
#include <ranges>

#include "tests/unit/samples.h"

namespace gbt::test {
namespace {

constexpr int64_t kRows = 400'000;

// Uniform on [0, top), with `share` of the rows floored to whole numbers.
std::vector<double> PartlyFloored(double top, double share) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> uniform;
  std::vector<double> values(kRows);
  for (double& value : values) {
    value = top * uniform(random);
    if (uniform(random) < share) value = std::floor(value);
  }
  return values;
}

std::vector<double> CountsOf(const Bucketizer& bucketizer, const tensor_view& values) {
  std::vector<double> counts(BucketsOf(bucketizer).num_buckets);
  for (const int32_t id : Ids(bucketizer, values)) ++counts.at(id);
  return counts;
}

double Entropy(const std::vector<double>& counts) {
  const double total = std::reduce(counts.begin(), counts.end());
  double entropy = 0;
  for (const double count : counts)
    entropy -= count > 0 ? count / total * std::log2(count / total) : 0;
  return entropy;
}

// At least the highest entropy of any cut of PartlyFloored's values: the most that the buckets
// could carry if the rows between the ties could be split freely. Each further bucket goes where it
// gains most, which is optimal as the gains fall.
double BestEntropyOfAges(const std::vector<double>& values, int top, int buckets) {
  std::vector<double> counts(top);
  std::vector<double> between(top);
  for (const double value : values)
    ++(value == std::floor(value) ? counts : between)[static_cast<int>(value)];
  std::vector<int> parts(top, 1);
  const auto gain = [&](int i) { return between[i] * std::log2(1 + 1.0 / parts[i]); };
  for (int used = 2 * top; used < buckets; ++used) {
    ++parts[std::ranges::max(std::views::iota(0, top), {}, gain)];
  }
  for (int i = 0; i < top; ++i) counts.insert(counts.end(), parts[i], between[i] / parts[i]);
  return Entropy(counts);
}

template <class T>
Bucketizer Streamed(const std::vector<T>& values, int buckets,
                    const gbt_quantile_options& options = {}) {
  const Resource resource = Create(1, options);
  for (int64_t row = 0; row < kRows; row += 8000)
    Add(resource, VectorOf(std::span(values).subspan(row, 8000)));
  Flush(resource, buckets);
  return Snapshot(resource);
}

template <class T>
Bucketizer Merged(const std::vector<T>& values, int buckets) {
  std::deque<Resource> shards;
  for (int64_t row = 0; row < kRows; row += 12'500) {
    Add(shards.emplace_back(Create()), VectorOf(std::span(values).subspan(row, 12'500)));
  }
  for (; shards.size() > 1; shards.erase(shards.begin(), shards.begin() + 2)) {
    Call(gbt_quantile_resource_merge, shards[0], shards[1]);
    shards.push_back(std::move(shards[0]));
  }
  Flush(shards[0], buckets);
  return Snapshot(shards[0]);
}

TEST_CASE_TEMPLATE("256 buckets keep the promise among heavy ties, in any order", T, float, double,
                   int64_t) {
  const std::vector<double> ages = PartlyFloored(90, 0.7);
  const double best = BestEntropyOfAges(ages, 90, 256);
  constexpr double kScale = std::is_integral_v<T> ? 1 << 20 : 1;
  std::vector<T> values(kRows);
  std::ranges::transform(ages, values.begin(),
                         [](double age) { return static_cast<T>(age * kScale); });
  const auto check = [&](const Bucketizer& bucketizer) {
    CHECK(best - Entropy(CountsOf(bucketizer, VectorOf(values))) <= 0.01);
  };
  check(Streamed(values, 256));
  check(Merged(values, 256));
  // The ties come only once the summary has dropped their neighbours.
  std::ranges::stable_partition(values, [](T value) { return std::fmod(value, kScale) != 0; });
  check(Streamed(values, 256));
  std::ranges::sort(values);
  check(Streamed(values, 256));
}

TEST_CASE("a count that is known in advance keeps the promise, and any other its bound") {
  constexpr int kBuckets = 1024;
  for (const auto& [top, share] : {std::pair{90, 0.7}, {400, 0.9}, {1500, 0.7}}) {
    CAPTURE(top);
    const std::vector<double> values = PartlyFloored(top, share);
    const tensor_view column = VectorOf(values);
    const double exact = Entropy(CountsOf(Fit(BatchOf(column), kBuckets, {.exact = true}), column));
    const auto loss = [&](const Bucketizer& bucketizer) {
      return exact - Entropy(CountsOf(bucketizer, column));
    };
    CHECK(loss(Fit(BatchOf(column), kBuckets)) <= 0.005);
    CHECK(loss(Streamed(values, kBuckets, {.max_buckets = kBuckets})) <= 0.005);
    CHECK(loss(Streamed(values, kBuckets)) <=
          0.003 + std::pow(GBT_DEFAULT_EPSILON * kBuckets, 2) / 3);
  }
}

TEST_CASE("a fit of many buckets spreads the rest of a column of zeros, and keeps its epsilon") {
  std::vector<float> values = Sample<float>(kShuffled, kRows);
  for (int64_t row = 0; row < kRows; ++row) values[row] *= row % 10 == 0 ? 1 : 0;
  const tensor_view column = VectorOf(values);
  const gbt_batch batch = BatchOf(column);
  const Resource resource = Create();
  Call(gbt_quantile_resource_fit, resource, &batch, 4096, nullptr);
  std::vector<double> counts = CountsOf(Snapshot(resource), column);
  std::ranges::sort(counts, std::greater());
  CHECK(counts.size() == 4096);
  CHECK(counts[1] <= 1.5 * (kRows / 10.0) / 4095);

  CHECK(gbt_quantile_resource_epsilon(resource) == GBT_DEFAULT_EPSILON);
  const Resource loaded = Load(Save(resource));
  Add(resource, batch);
  Add(loaded, batch);
  CHECK((Save(resource) == Save(loaded)));
}

}  // namespace
}  // namespace gbt::test
