// Running exact mode, and oracles for it that share no code with the library.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <span>
#include <tuple>
#include <vector>

#include "tests/unit/forms_support.h"

namespace gbt::test {

using Random = std::mt19937_64;

// In [0, 1). The standard distributions differ between libraries.
inline double Uniform(Random& random) { return static_cast<double>(random() >> 11) * 0x1p-53; }

inline double Bell(Random& random) {
  return 2 * (Uniform(random) + Uniform(random) + Uniform(random) - 1.5);
}

template <class Make>
auto Generate(int64_t count, const Make& make) {
  std::vector<decltype(make())> items(count);
  for (auto& item : items) item = make();
  return items;
}

struct Cut {
  gbt_cut_mode mode;
  int64_t buckets;
};

inline Resource NewExact(int64_t features, int32_t max_threads = 0) {
  gbt_quantile_options options{};
  options.exact = true;
  options.max_threads = max_threads;
  return Create(features, options);
}

inline std::string Saved(const gbt_quantile_resource* resource) {
  const Bytes bytes = Save(resource);
  return {bytes.begin(), bytes.end()};
}

inline Resource Loaded(const std::string& bytes) { return Load({bytes.begin(), bytes.end()}); }

inline gbt_status TryFlush(gbt_quantile_resource* resource, Cut cut, gbt_error* error) {
  gbt_flush_options options{};
  options.mode = cut.mode;
  return gbt_quantile_resource_flush(resource, cut.buckets, &options, error);
}

// Calls feed() in each pass, and returns how many there were.
template <class Feed>
int RunPasses(gbt_quantile_resource* resource, Cut cut, const Feed& feed) {
  int passes = 0;
  do {
    REQUIRE_LE(++passes, 15);
    feed();
    REQUIRE_OK(TryFlush(resource, cut, error));
  } while (gbt_quantile_resource_needs_pass(resource));
  return passes;
}

// Weights whose sums need many words: each is e^-700 times the one `rows` later.
inline std::vector<double> Decayed(int64_t rows) {
  int64_t age = rows;
  return Generate(rows, [&] {
    return std::exp(-700 * static_cast<double>(--age) / static_cast<double>(rows));
  });
}

// Row-major. No weights means that each is 1.
template <class T>
void AddRows(gbt_quantile_resource* resource, std::span<const T> values,
             std::span<const double> weights = {}) {
  const tensor_view matrix = MatrixOf(values, gbt_quantile_resource_num_features(resource));
  const tensor_view view = VectorOf(weights);
  Add(resource, BatchOf(matrix, weights.empty() ? nullptr : &view));
}

// The same in one call, on one thread.
template <class T>
Resource Fitted(std::span<const T> values, int64_t features, std::span<const double> weights,
                Cut cut) {
  const tensor_view matrix = MatrixOf(values, features);
  const tensor_view view = VectorOf(weights);
  const gbt_batch batch = BatchOf(matrix, weights.empty() ? nullptr : &view);
  gbt_flush_options options{};
  options.mode = cut.mode;
  Resource resource = NewExact(features, 1);
  REQUIRE_OK(gbt_quantile_resource_fit(resource, &batch, cut.buckets, &options, error));
  return resource;
}

template <class T>
std::vector<T> BoundariesOf(const gbt_quantile_resource* resource, int64_t feature = 0) {
  Bucketizer bucketizer;
  gbt_feature_buckets buckets{};
  REQUIRE_OK(gbt_quantile_resource_get_bucket_boundaries(resource, bucketizer.out(), error));
  REQUIRE_OK(gbt_bucketizer_view_feature(bucketizer, feature, &buckets, error));
  REQUIRE_EQ(buckets.boundaries.dtype, kDtype<T>);
  const auto* first = static_cast<const T*>(buckets.boundaries.data);
  return {first, first + buckets.boundaries.shape[0]};
}

// A sum of doubles times small integers, in base 2^20 with the largest digit first.
class BigNumber {
 public:
  void Add(double weight, uint64_t times) {
    int exponent = 0;
    auto mantissa = static_cast<uint64_t>(std::ldexp(std::frexp(weight, &exponent), 53));
    for (int bit = exponent + 1100; mantissa != 0; mantissa >>= 20, bit += 20) {
      uint64_t carry = (mantissa & 0xFFFFF) * times << (bit % 20);
      for (size_t digit = digits_.size() - 1 - bit / 20; carry != 0; --digit, carry >>= 20) {
        carry += digits_.at(digit);
        digits_[digit] = carry & 0xFFFFF;
      }
    }
  }

  void Add(const BigNumber& other) {
    uint32_t carry = 0;
    for (size_t digit = digits_.size(); digit-- > 0; carry >>= 20) {
      carry += digits_[digit] + other.digits_[digit];
      digits_[digit] = carry & 0xFFFFF;
    }
  }

  bool operator>(const BigNumber& other) const { return digits_ > other.digits_; }

 private:
  std::array<uint32_t, 112> digits_{};
};

// The rows that are neither missing nor weightless, by value.
template <class T>
std::vector<std::pair<T, double>> Ranked(const std::vector<T>& values,
                                         const std::vector<double>& weights) {
  std::vector<std::pair<T, double>> rows;
  for (size_t i = 0; i < values.size(); ++i) {
    const double weight = weights.empty() ? 1 : weights[i];
    if (!std::isnan(values[i]) && weight > 0) rows.emplace_back(values[i], weight);
  }
  std::sort(rows.begin(), rows.end());
  return rows;
}

template <class T>
std::vector<T> TrueQuantiles(const std::vector<std::pair<T, double>>& rows, int64_t count) {
  if (rows.empty()) return {};
  BigNumber total;
  for (const auto& row : rows) total.Add(row.second, 1);
  std::vector<T> quantiles;
  BigNumber target;   // i x the total.
  BigNumber reached;  // (count - 1) x the cumulative weight.
  for (const auto& [value, weight] : rows) {
    reached.Add(weight, count - 1);
    for (; reached > target; target.Add(total)) quantiles.push_back(value);
  }
  quantiles.push_back(rows.back().first);
  return quantiles;
}

inline double Bits(double share) { return share > 0 ? -share * std::log2(share) : 0; }

// The highest entropy of any cut into `buckets`, where below[i] is the share of the first i values.
// The best start of the last bucket never moves left as its end moves right.
inline double BestEntropy(const std::vector<double>& below, int64_t buckets) {
  const int64_t size = std::ssize(below) - 1;
  std::vector<double> best(below.size());
  std::ranges::transform(below, best.begin(), Bits);
  std::vector<double> next(best.size());
  const auto solve = [&](const auto& self, int64_t low, int64_t high, int64_t from, int64_t to) {
    if (low > high) return;
    const int64_t end = (low + high) / 2;
    int64_t chosen = from;
    next[end] = -1;
    for (int64_t start = from; start <= std::min(to, end); ++start) {
      const double entropy = best[start] + Bits(below[end] - below[start]);
      if (entropy > next[end]) std::tie(next[end], chosen) = std::pair(entropy, start);
    }
    self(self, low, end - 1, from, chosen);
    self(self, end + 1, high, chosen, to);
  };
  for (int64_t bucket = 1; bucket < buckets; ++bucket) {
    solve(solve, 0, size, 0, size);
    best.swap(next);
  }
  return best.back();
}

// Whether a float boundary lies where balanced mode puts one between these neighbours.
template <class T>
bool IsMidway(T low, T boundary, T high) {
  const T most = std::numeric_limits<T>::max();
  const T middle = std::midpoint(std::max(low, -most), std::min(high, most));
  if (middle >= high) return boundary == low;
  const auto is_whole = [](T x) { return std::abs(x) < 0x1p22 && x == std::trunc(x); };
  if (is_whole(low) && is_whole(middle) && is_whole(high)) {
    return boundary == std::nextafter(static_cast<float>(middle), -INFINITY);
  }
  // Neighbours that float32 tells apart must stay apart in it.
  const auto narrow = [](T x) { return static_cast<float>(x); };
  if (narrow(low) == narrow(high) || narrow(middle) != narrow(high)) return boundary == middle;
  return low <= boundary && narrow(boundary) < narrow(high);
}

// Every promise of balanced mode.
template <class T>
void CheckBalanced(const std::vector<std::pair<T, double>>& rows, int64_t buckets,
                   const std::vector<T>& boundaries) {
  std::vector<T> distinct;
  std::vector<double> below = {0};
  for (const auto& [value, weight] : rows) {
    if (distinct.empty() || distinct.back() != value) {
      distinct.push_back(value);
      below.push_back(below.back());
    }
    below.back() += weight;
  }
  REQUIRE_EQ(std::ssize(boundaries), std::min(buckets, std::ssize(distinct)));
  CHECK_EQ(boundaries.back(), distinct.back());
  for (double& share : below) share /= below.back();
  std::vector<double> shares;
  int64_t start = 0;
  for (const T boundary : boundaries) {
    const int64_t end = std::ranges::upper_bound(distinct, boundary) - distinct.begin();
    REQUIRE(end > start);
    if constexpr (std::is_integral_v<T>) {
      REQUIRE(distinct[end - 1] == boundary);
    } else if (end < std::ssize(distinct)) {
      REQUIRE(IsMidway(distinct[end - 1], boundary, distinct[end]));
    }
    shares.push_back(below[end] - below[std::exchange(start, end)]);
  }
  if (std::ssize(distinct) <= buckets) return;
  double entropy = 0;
  for (const double share : shares) entropy += Bits(share);
  CHECK_GE(entropy, BestEntropy(below, buckets) - 0.01);
}

}  // namespace gbt::test
