// Scalars, columns and tables that own their memory, and what a bucketizer makes of them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/resource.h"

namespace gbt::test {

using Strings = std::vector<std::string>;
using Texts = std::vector<std::optional<std::string>>;
using IdList = std::vector<int32_t>;

// Keeps values at fixed addresses for as long as it, or a copy of it, lives.
class Arena {
 public:
  template <class T>
  T& Keep(T value) {
    const auto kept = std::make_shared<T>(std::move(value));
    kept_.push_back(kept);
    return *kept;
  }

 private:
  std::vector<std::shared_ptr<void>> kept_;
};

inline gbt_text TextOf(std::string_view text) { return {std::data(text), std::ssize(text)}; }
inline std::string StringOf(const gbt_text& text) { return {text.data, text.data + text.size}; }

// It points into `text`.
inline gbt_scalar Scalar(std::string_view text) { return {GBT_TEXT, 0, {.text = TextOf(text)}}; }

template <class T>
  requires std::is_arithmetic_v<T>
gbt_scalar Scalar(T number, gbt_unit unit = 0) {
  if constexpr (std::is_floating_point_v<T>) {
    return {std::is_same_v<T, float> ? GBT_FLOAT32 : GBT_FLOAT64, unit, {.real = number}};
  } else if constexpr (std::is_signed_v<T>) {
    return {GBT_INT64, unit, {.int64 = number}};
  } else {
    return {GBT_UINT64, unit, {.uint64 = number}};
  }
}

struct Column : gbt_column {
  template <class T>
  Column(const char* column_name, std::vector<T> numbers, gbt_unit number_unit = 0)
      : gbt_column{.name = column_name, .unit = number_unit}, rows(std::ssize(numbers)) {
    values = VectorOf(memory.Keep(std::move(numbers)));
  }

  Column(const char* column_name, Texts cells)
      : gbt_column{.name = column_name, .num_texts = std::ssize(cells)}, rows(num_texts) {
    auto& list = memory.Keep(std::vector<gbt_text>());
    list.reserve(rows + 1);  // `texts` is not NULL even with no rows.
    for (const auto& cell : memory.Keep(std::move(cells))) {
      list.push_back(cell ? TextOf(*cell) : gbt_text{});
    }
    texts = list.data();
  }

  Column& SetValid(std::vector<uint8_t> flags) {
    valid = tensor_view_vector(memory.Keep(std::move(flags)).data(), TENSOR_BOOL, rows);
    return *this;
  }

  int64_t rows;
  Arena memory;
};

struct Table : gbt_batch {
  explicit Table(std::vector<Column> list) : gbt_batch{}, rows(list.at(0).rows) {
    num_columns = std::ssize(list);
    described_columns = memory.Keep(std::vector<gbt_column>(list.begin(), list.end())).data();
    memory.Keep(std::move(list));
  }
  Table(std::initializer_list<Column> list) : Table(std::vector(list)) {}
  // It points where `batch` does.
  Table(const gbt_batch& batch, int64_t num_rows) : gbt_batch(batch), rows(num_rows) {}

  template <class T>
  Table& SetWeights(std::vector<T> list) {
    weights = &memory.Keep(VectorOf(memory.Keep(std::move(list))));
    return *this;
  }

  Table& SetUnits(std::vector<gbt_unit> list) {
    num_units = std::ssize(list);
    units = memory.Keep(std::move(list)).data();
    return *this;
  }

  int64_t rows;
  Arena memory;
};

inline Resource Select(const gbt_quantile_resource* resource,
                       const std::vector<const char*>& names) {
  Resource selected;
  Call(gbt_quantile_resource_select_named, resource, names.data(), std::ssize(names),
       selected.out());
  return selected;
}

inline IdList Ids(const gbt_bucketizer* bucketizer, const Table& table) {
  return Ids(bucketizer, table, table.rows);
}

inline IdList RowIds(const gbt_bucketizer* bucketizer, const std::vector<gbt_scalar>& values,
                     const int64_t* features = nullptr) {
  IdList ids(gbt_bucketizer_num_features(bucketizer), -1);
  Call(gbt_bucketizer_bucketize_row, bucketizer, values.data(), features, std::ssize(values),
       ids.data(), std::ssize(ids));
  return ids;
}

inline Strings Vocabulary(const gbt_bucketizer* bucketizer, int64_t feature = 0) {
  const gbt_feature_spec spec = SpecOf(bucketizer, feature);
  Strings vocabulary;
  for (const gbt_text& text : std::span(spec.categories, spec.num_categories)) {
    vocabulary.push_back(StringOf(text));
  }
  return vocabulary;
}

inline gbt_bucket BucketOf(const gbt_bucketizer* bucketizer, int64_t feature, int32_t id) {
  gbt_bucket bucket{};
  Call(gbt_bucketizer_view_bucket, bucketizer, feature, id, &bucket);
  return bucket;
}

inline Strings Labels(const gbt_bucketizer* bucketizer, int64_t feature = 0) {
  Strings labels;
  for (int32_t id = 0; id < BucketsOf(bucketizer, feature).num_buckets; ++id) {
    labels.emplace_back(BucketOf(bucketizer, feature, id).label);
  }
  return labels;
}

inline std::vector<double> Shares(const gbt_bucketizer* bucketizer, int64_t feature = 0) {
  std::vector<double> shares(BucketsOf(bucketizer, feature).num_buckets);
  for (int32_t id = 0; double& share : shares) share = BucketOf(bucketizer, feature, id++).share;
  return shares;
}

inline std::string Described(const gbt_bucketizer* bucketizer, int32_t max_buckets) {
  gbt_buffer buffer{};
  Call(gbt_bucketizer_describe, bucketizer, max_buckets, &buffer);
  const Bytes text = Take(buffer);
  return {text.begin(), text.end()};
}

}  // namespace gbt::test
