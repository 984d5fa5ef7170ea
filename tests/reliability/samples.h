// Resources in every kind of state. Their rows come from exact arithmetic, so that they are the
// same on every CPU.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "tests/support/text.h"

namespace gbt::test {

// Four features, one held in each type, and weights in each of their saved forms. The fixtures were
// saved from these rows, so they must not change.
class MixedRows {
 public:
  static constexpr int64_t kFeatures = 4;
  static constexpr std::array<const char*, kFeatures> kNames = {"price", "mass", "time", "größe"};

  MixedRows(int64_t begin, int64_t end);
  MixedRows(const MixedRows&) = delete;
  MixedRows& operator=(const MixedRows&) = delete;

  gbt_batch batch() const {
    return {.columns = columns_.data(), .num_columns = kFeatures, .weights = &weight_view_};
  }

  std::vector<float> prices;  // One in fifty is missing.
  std::vector<double> masses;
  std::vector<int64_t> times;
  std::vector<uint64_t> sizes;  // Seven distinct values.
  std::vector<double> weights;

 private:
  std::array<tensor_view, kFeatures> columns_;
  tensor_view weight_view_;
};

// The same rows as a CSR matrix of float32, with two entries in each.
class SparseRows {
 public:
  explicit SparseRows(const MixedRows& rows);
  SparseRows(const SparseRows&) = delete;
  SparseRows& operator=(const SparseRows&) = delete;

  gbt_batch batch() const { return {.sparse = &matrix, .weights = weights_}; }

  gbt_sparse_matrix matrix;

 private:
  std::vector<int64_t> offsets_ = {0};
  std::vector<int32_t> indices_;
  std::vector<float> values_;
  const tensor_view* weights_;
};

// Features that format 1 could not hold, with the weights of the same rows: text, whole numbers as
// categories, a given vocabulary, a duration, and decimals. All but the first have rules.
Table TableOf(const MixedRows& rows, int64_t distinct_cities = 12);
gbt_quantile_options TableOptions(bool exact = false);

// The values of that table's first and third features.
Texts CitiesOf(int64_t rows, int64_t distinct);

// Row-major.
std::vector<int32_t> IdsOf(const gbt_quantile_resource* resource, const gbt_batch& batch,
                           int64_t rows);

using Samples = std::map<std::string, Bytes>;

// Saved resources and a bucketizer, of a few kilobytes at most.
constexpr int64_t kSampleRows = 5000;
constexpr int64_t kTableRows = 40;
Samples SmallSamples();

// What each call that computes makes of the rows.
Samples ResultsFrom(const MixedRows& mixed);

}  // namespace gbt::test
