#include "core/table/weights.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/simd/sums.h"
#include "core/tensor/view.h"

namespace gbt {

namespace {

constexpr int64_t kRowsPerTask = 1 << 20;

// The sum of the weights of rows [first, end), which it checks.
template <class WeightOf>
double CheckedSum(WeightOf weight_of, int64_t first, int64_t end) {
  // A bad weight spoils the sum or the minimum, and only then is it looked for.
  constexpr int kLanes = 8;
  std::array<double, kLanes> sums{};
  std::array<double, kLanes> least{};
  const auto take = [&](int lane, double weight) {
    sums[lane] += weight;
    least[lane] = weight < least[lane] ? weight : least[lane];
  };
  int64_t row = first;
  for (; row + kLanes <= end; row += kLanes) {
    for (int lane = 0; lane < kLanes; ++lane) take(lane, weight_of(row + lane));
  }
  for (; row < end; ++row) take(0, weight_of(row));
  for (int lane = 1; lane < kLanes; ++lane) sums[0] += sums[lane];
  if (std::isfinite(sums[0]) && std::ranges::min(least) >= 0) return sums[0];
  for (row = first; row < end; ++row) {
    if (weight_of(row) < 0 || !std::isfinite(weight_of(row))) {
      Fail(GBT_INVALID_ARGUMENT, Culprit{.row = row}, "the weight of row ", row, " is ",
           weight_of(row), ", but weights must be finite and not negative");
    }
  }
  return sums[0];
}

}  // namespace

double CheckWeights(const Table& table, int max_threads) {
  if (table.weights() == nullptr) return static_cast<double>(table.rows());
  const tensor_view& weights = *table.weights();
  const int64_t count = NumElements(weights);
  const double total = VisitWeights(weights, [=](auto weight_of) {
    if (count <= kRowsPerTask) return CheckedSum(weight_of, 0, count);
    std::vector<double> sums(DivideRoundingUp(count, kRowsPerTask));
    ParallelFor(std::ssize(sums), ThreadsFor(std::ssize(sums), max_threads), [&](int64_t i, int) {
      sums[i] = CheckedSum(weight_of, i * kRowsPerTask, std::min(count, (i + 1) * kRowsPerTask));
    });
    return std::accumulate(sums.begin(), sums.end(), 0.0);
  });
  return IsOneWeight(weights) ? total * static_cast<double>(table.rows()) : total;
}

ExactTotal ExactTotalWeight(const Table& table) {
  ExactTotal total;
  if (table.rows() == 0) return total;
  if (table.weights() == nullptr) {
    total.Add(1, table.rows());
    return total;
  }
  VisitWeights(*table.weights(), [&](auto weight_of) {
    if (IsOneWeight(*table.weights())) return total.Add(weight_of(0), table.rows());
    for (int64_t row = 0; row < table.rows(); ++row) total.Add(weight_of(row), 1);
  });
  return total;
}

template <class RowOf>
void WeightReader::ReadRows(const Table& table, int64_t size, RowOf row_of) {
  size_ = size;
  weights_ = nullptr;
  positive_ = nullptr;
  if (table.weights() == nullptr) return;
  int64_t zeros = 0;
  VisitWeights(*table.weights(), [&](auto weight_of) {
    if (IsOneWeight(*table.weights()) && weight_of(0) == 1) return;
    auto* weights = converted_.Reserve<double>(size);
    for (int64_t i = 0; i < size; ++i) weights[i] = weight_of(row_of(i));
    weights_ = weights;
    zeros = size - simd::SplitWeights(all(), 0).heavy_count;
  });
  if (zeros == 0) return;
  auto* positive = marks_.Reserve<uint64_t>(size / 64);
  std::fill_n(positive, DivideRoundingUp(size, 64), 0);
  for (int64_t i = 0; i < size; ++i) positive[i / 64] |= uint64_t{weights_[i] > 0} << (i % 64);
  positive_ = positive;
}

void WeightReader::Read(const Table& table, const Tile& tile) {
  ReadRows(table, tile.rows, [first = tile.first_row](int64_t i) { return first + i; });
}

void WeightReader::Read(const Table& table, const int64_t* rows, int64_t size) {
  ReadRows(table, size, [rows](int64_t i) { return rows[i]; });
}

template <class Key>
RankedRows<Key> WeightReader::Rank(KeyColumn<Key> column, int64_t first, int64_t& missing) {
  const double* const given = weights_ != nullptr ? weights_ + first : nullptr;
  const uint64_t* marks = positive_ != nullptr ? positive_ + first / 64 : nullptr;
  if (column.present != nullptr) {
    for (int64_t row = 0; row < column.size; row += 64) {
      uint64_t& word = column.present[row / 64];
      missing += std::popcount(~word << std::max<int64_t>(row + 64 - column.size, 0));
      if (marks != nullptr) word &= marks[row / 64];
    }
    marks = column.present;
  }
  if (marks == nullptr) return {column.keys, given, column.size};
  double* weights = nullptr;
  if (given != nullptr) {
    weights = kept_.Reserve<double>(column.size);
    simd::KeepMarked(given, marks, column.size, weights);
  }
  return {column.keys, weights, simd::KeepMarked(column.keys, marks, column.size, column.keys)};
}

template RankedRows<int32_t> WeightReader::Rank(KeyColumn<int32_t>, int64_t, int64_t&);
template RankedRows<int64_t> WeightReader::Rank(KeyColumn<int64_t>, int64_t, int64_t&);

}  // namespace gbt
