// A batch of rows, whatever form it came in, with its columns in the order of the features.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/schema/schema.h"
#include "core/table/input_column.h"
#include "core/table/sparse.h"
#include "gbtkit/batch.h"

namespace gbt {

// What a table is read for. That decides what becomes of a time that is finer than its feature's.
enum class Purpose : uint8_t {
  kFirstPass,   // The feature takes the finer unit, if it may.
  kLaterPass,   // The feature's unit stays, and a time between its ticks is refused.
  kUpperEdges,  // It rounds up, which leaves it on the same side of every boundary.
  kLowerEdges,  // It rounds down, for the same reason.
};

// Borrows the batch and the schema, and refuses a batch that is malformed or does not suit the
// schema. For a plain schema and `matrix` or `columns`, it allocates nothing.
class Table {
 public:
  Table(const gbt_batch& batch, const Schema& schema, Purpose purpose);

  // The features that a new resource would take from a batch. It reads no value.
  static int64_t CountFeatures(const gbt_batch& batch);

  int64_t rows() const { return rows_; }
  int64_t features() const { return schema_.features(); }

  tensor_dtype dtype(int64_t feature) const {
    return sparse_ ? sparse_->values().dtype : column(feature).dtype;
  }

  // Null unless the batch has that form, and its values are read where they lie.
  const tensor_view* matrix() const { return matrix_; }
  const SparseMatrix* sparse() const { return sparse_ ? &*sparse_ : nullptr; }

  // Whether column() says all that there is to say of every feature.
  bool is_plain() const { return inputs_.empty(); }

  // The numbers of a feature. Not for a sparse table.
  Column column(int64_t feature) const {
    return is_plain() ? PlainColumn(feature) : inputs_[feature].numbers;
  }
  Validity validity(int64_t feature) const {
    return is_plain() ? Validity() : inputs_[feature].validity;
  }

  // The values that count as missing among a feature's numbers, if there are any.
  MissingNumbers missing_numbers(int64_t feature) const;

  // Null unless the feature is categorical.
  const TextColumn* categories(int64_t feature) const {
    if (is_plain()) return nullptr;
    const std::optional<TextColumn>& text = inputs_[feature].text;
    return text ? &*text : nullptr;
  }

  // Float32 or float64, in a checked shape, or null. Only CheckWeights reads their values. A table
  // that is read for its ids has none.
  const tensor_view* weights() const { return weights_ ? &*weights_ : nullptr; }

  // The schema, with the names and units that this table gives it.
  Schema CompletedSchema() const;

  // Refuses an output that may share memory with the values.
  void CheckApartFrom(const tensor_view& output, std::string_view name) const;

 private:
  Column PlainColumn(int64_t feature) const {
    if (batch_.matrix == nullptr) return ColumnOf(batch_.columns[feature]);
    const tensor_view& matrix = *batch_.matrix;
    const int64_t offset = rows_ > 0 ? feature * matrix.strides[1] * SizeOf(matrix.dtype) : 0;
    return {static_cast<const std::byte*>(matrix.data) + offset, matrix.dtype,
            rows_ > 1 ? matrix.strides[0] : 1};
  }

  void CheckCount(int64_t features) const;
  void TakePlain();
  void TakeSparse();
  template <class Columns>
  void TakeColumns(const Columns& columns);
  void Adapt(int64_t feature, InputColumn& column) const;
  std::string TitleOf(int64_t feature) const;
  void TakeWeights(const tensor_view& weights);
  void TakeWeightColumn(InputColumn column);

  const gbt_batch& batch_;
  const Schema& schema_;
  Purpose purpose_;
  int64_t rows_ = 0;
  const tensor_view* matrix_ = nullptr;
  std::optional<SparseMatrix> sparse_;
  std::vector<InputColumn> inputs_;      // One per feature, or none.
  std::vector<std::string_view> names_;  // Those of their columns, if they have any.
  std::optional<tensor_view> weights_;
  std::vector<Scratch> weight_memory_;
};

}  // namespace gbt
