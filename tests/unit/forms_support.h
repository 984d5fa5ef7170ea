// One table in every input form, and what a resource or bucketizer makes of it.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "tests/support/arrow.h"
#include "tests/support/resource.h"
#include "tests/unit/support.h"

namespace gbt::test {

template <class Value, class Index = int32_t>
struct Sparse {
  gbt_sparse_layout layout;
  int64_t rows;
  int64_t features;
  std::vector<Index> offsets;
  std::vector<Index> indices;
  std::vector<Value> values;
  bool absent_is_missing = false;

  gbt_sparse_matrix View() const {
    return {layout,
            absent_is_missing,
            rows,
            features,
            VectorOf(offsets),
            VectorOf(indices),
            VectorOf(values),
            {}};
  }
};

inline gbt_batch BatchOf(const gbt_sparse_matrix& matrix, const tensor_view* weights = nullptr) {
  gbt_batch batch{};
  batch.sparse = &matrix;
  batch.weights = weights;
  return batch;
}

inline Bucketizer Flushed(gbt_quantile_resource* resource, int64_t buckets) {
  Flush(resource, buckets);
  return Snapshot(resource);
}

// Checks the statistics and the guarantee of a float feature against its rows.
inline void CheckAgainstRows(const gbt_quantile_resource* resource, int64_t feature,
                             const std::vector<double>& values,
                             const std::vector<double>& weights) {
  std::vector<std::pair<double, double>> ranked;
  int64_t missing = 0;
  for (size_t row = 0; row < values.size(); ++row) {
    const double weight = weights.empty() ? 1 : weights[row];
    missing += std::isnan(values[row]) ? 1 : 0;
    if (!std::isnan(values[row]) && weight > 0) ranked.emplace_back(values[row], weight);
  }
  std::ranges::sort(ranked);
  std::vector<double> points;
  std::vector<long double> true_ranks;
  long double total = 0;
  for (size_t i = 0; i < ranked.size(); ++i) {
    total += ranked[i].second;
    if (i + 1 < ranked.size() && ranked[i + 1].first == ranked[i].first) continue;
    points.push_back(ranked[i].first);
    true_ranks.push_back(total);
  }
  const gbt_feature_stats stats = Stats(resource, feature);
  CHECK_EQ(stats.rows, std::ssize(values));
  CHECK_EQ(stats.missing_rows, missing);
  CHECK_LE(std::abs(stats.total_weight - total), 1e-12 * total);
  CHECK_LE(stats.certified_error, gbt_quantile_resource_epsilon(resource));
  if (ranked.empty()) return;
  CHECK_EQ(stats.min.as.real, points.front());
  CHECK_EQ(stats.max.as.real, points.back());
  std::vector<double> ranks(points.size());
  const tensor_view view = VectorOf(points);
  REQUIRE_OK(gbt_quantile_resource_ranks(resource, feature, &view, ranks.data(), error));
  long double worst = 0;
  for (size_t i = 0; i < points.size(); ++i) {
    worst = std::max(worst, std::abs(ranks[i] - true_ranks[i]));
  }
  CHECK_LE(worst, stats.certified_error * total * (1 + 1e-9));
}

}  // namespace gbt::test
