// Seeded columns of data, and their true ranks from a full sort.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "tests/support/resource.h"
#include "tests/unit/support.h"

namespace gbt::test {

enum Order { kShuffled, kSorted, kReversed, kDrifting, kTied, kMostlyZero, kOrders };

inline std::string NameOf(int order) {
  return std::array{"shuffled", "sorted", "reversed", "drifting", "tied", "99% zero"}.at(order);
}

template <class T>
std::vector<T> Sample(Order order, int64_t rows, uint64_t seed = 1) {
  std::mt19937_64 random(seed * kOrders + order);
  std::normal_distribution<double> normal;
  const auto draw = [&](double progress) {
    const double noise = normal(random);
    switch (order) {
      case kSorted:
        return 200 * progress - 100;
      case kReversed:
        return 100 - 200 * progress;
      case kDrifting:
        return 30 * progress + noise * (1.01 - progress);
      case kTied:
        return std::floor(std::exp(std::min(3 * noise, 20.0)));
      case kMostlyZero:
        return random() % 100 == 0 ? noise : 0;
      default:
        return noise;
    }
  };
  std::vector<T> values(rows);
  for (int64_t row = 0; row < rows; ++row) {
    const double value = draw(static_cast<double>(row) / rows);
    values[row] = static_cast<T>(std::is_integral_v<T> ? 1e9 * value : value);
  }
  return values;
}

// Row-major, with one column in each order.
template <class T>
std::vector<T> SampleTable(int64_t rows, uint64_t seed = 1) {
  std::vector<T> table(rows * kOrders);
  for (int order = 0; order < kOrders; ++order) {
    const std::vector<T> column = Sample<T>(static_cast<Order>(order), rows, seed);
    for (int64_t row = 0; row < rows; ++row) table[row * kOrders + order] = column[row];
  }
  return table;
}

// Spread evenly over 12 orders of magnitude.
inline std::vector<double> WideWeights(int64_t rows, uint64_t seed = 1) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<double> exponent(-6, 6);
  std::vector<double> weights(rows);
  for (double& weight : weights) weight = std::pow(10, exponent(random));
  return weights;
}

// Adds rows [begin, end) of a SampleTable, with their weights if there are any.
template <class T>
void AddRows(gbt_quantile_resource* resource, const std::vector<T>& table,
             const std::vector<double>& weights, int64_t begin, int64_t end) {
  const tensor_view rows =
      MatrixOf(std::span(table).subspan(begin * kOrders, (end - begin) * kOrders), kOrders);
  if (weights.empty()) return Add(resource, rows);
  Add(resource, rows, VectorOf(std::span(weights).subspan(begin, end - begin)));
}

template <class T>
T ValueOf(const gbt_value& value) {
  if (value.dtype != kDtype<T>) FAIL("a value is ", std::string(tensor_dtype_name(value.dtype)));
  if constexpr (std::is_floating_point_v<T>) return static_cast<T>(value.as.real);
  return static_cast<T>(std::is_signed_v<T> ? value.as.int64 : value.as.uint64);
}

template <class T>
std::vector<T> Quantiles(const gbt_quantile_resource* resource,
                         const std::vector<double>& fractions, int64_t feature = 0) {
  std::vector<gbt_value> answers(fractions.size());
  Call(gbt_quantile_resource_quantiles, resource, feature, fractions.data(), std::ssize(fractions),
       answers.data());
  std::vector<T> values(answers.size());
  std::ranges::transform(answers, values.begin(), ValueOf<T>);
  return values;
}

inline std::vector<double> Ranks(const gbt_quantile_resource* resource, const tensor_view& values,
                                 int64_t feature = 0) {
  std::vector<double> ranks(values.shape[0], -1);
  Call(gbt_quantile_resource_ranks, resource, feature, &values, ranks.data());
  return ranks;
}

// One column's distinct values, and the weight below each.
template <class T>
struct Truth {
  // No weights means weights of one.
  explicit Truth(const std::vector<T>& table, const std::vector<double>& weights = {},
                 int column = 0, int columns = 1) {
    std::vector<std::pair<T, double>> rows;
    for (size_t row = 0; row < table.size() / columns; ++row) {
      const T value = table[row * columns + column];
      const double weight = weights.empty() ? 1 : weights[row];
      if (!std::isnan(value) && weight > 0) rows.emplace_back(value, weight);
    }
    std::ranges::sort(rows);
    for (const auto& [value, weight] : rows) {
      if (values.empty() || values.back() != value) {
        values.push_back(value);
        below.push_back(below.back());
      }
      below.back() += weight;
    }
  }

  long double total() const { return below.back(); }
  long double Below(T x) const {
    return below[std::ranges::lower_bound(values, x) - values.begin()];
  }
  long double UpTo(T x) const {
    return below[std::ranges::upper_bound(values, x) - values.begin()];
  }

  std::vector<T> values;
  std::vector<long double> below = {0};  // It ends with the total.
};

template <class T>
std::vector<Truth<T>> TruthsOf(const std::vector<T>& table, const std::vector<double>& weights) {
  std::vector<Truth<T>> truths;
  truths.reserve(kOrders);
  for (int order = 0; order < kOrders; ++order) truths.emplace_back(table, weights, order, kOrders);
  return truths;
}

// The worst error, as a share of the total weight, of the rank of every value seen and of a point
// just above it.
template <class T>
double RankError(const gbt_quantile_resource* resource, const Truth<T>& truth, int64_t feature) {
  long double worst = 0;
  const auto note = [&](long double error) { worst = error <= worst ? worst : error; };

  std::vector<T> points = truth.values;
  for (int pass = 0; pass < 2; ++pass) {
    const std::vector<double> ranks = Ranks(resource, VectorOf(points), feature);
    for (size_t i = 0; i < points.size(); ++i) {
      if (std::isnan(ranks[i])) return INFINITY;
      const bool reaches_next = i + 1 < points.size() && points[i] == truth.values[i + 1];
      note(std::abs(ranks[i] - truth.below[i + (reaches_next ? 2 : 1)]));
      if constexpr (std::is_integral_v<T>) {
        if (points[i] < std::numeric_limits<T>::max()) ++points[i];
      } else {
        points[i] = std::nextafter(points[i], T{INFINITY});
      }
    }
  }
  return static_cast<double>(worst / truth.total());
}

// The same for 1,025 quantiles.
template <class T>
double QuantileError(const gbt_quantile_resource* resource, const Truth<T>& truth,
                     int64_t feature) {
  long double worst = 0;
  const auto note = [&](long double error) { worst = error <= worst ? worst : error; };
  std::vector<double> fractions(1025);
  for (int i = 0; i < 1025; ++i) fractions[i] = i / 1024.0;
  const std::vector<T> quantiles = Quantiles<T>(resource, fractions, feature);
  for (int i = 0; i < 1025; ++i) {
    note(truth.Below(quantiles[i]) - fractions[i] * truth.total());
    note(fractions[i] * truth.total() - truth.UpTo(quantiles[i]));
  }
  return static_cast<double>(worst / truth.total());
}

template <class T>
double TrueError(const gbt_quantile_resource* resource, const Truth<T>& truth, int64_t feature) {
  return std::max(RankError(resource, truth, feature), QuantileError(resource, truth, feature));
}

// The guarantee: true error <= certified error <= epsilon.
template <class T>
void CheckGuarantee(const gbt_quantile_resource* resource, const Truth<T>& truth, int64_t feature) {
  const double epsilon = gbt_quantile_resource_epsilon(resource);
  const gbt_feature_stats stats = Stats(resource, feature);
  CHECK(TrueError(resource, truth, feature) <= stats.certified_error);
  CHECK(stats.certified_error <= epsilon);
  CHECK(std::abs(stats.total_weight / truth.total() - 1) <= stats.certified_error);
  CHECK(ValueOf<T>(stats.min) == truth.values.front());
  CHECK(ValueOf<T>(stats.max) == truth.values.back());
  CHECK(stats.summary_size >= std::min<double>(truth.values.size(), std::floor(1 / epsilon)));
  if (stats.is_exact) CHECK(stats.summary_size == std::ssize(truth.values));
  if (std::ssize(truth.values) <= 1 / epsilon) CHECK(stats.is_exact);
}

template <class T>
void CheckGuarantee(const gbt_quantile_resource* resource, const std::vector<Truth<T>>& truths) {
  for (int order = 0; order < kOrders; ++order) {
    INFO("order: ", NameOf(order));
    CheckGuarantee(resource, truths[order], order);
  }
}

}  // namespace gbt::test
