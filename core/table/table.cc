#include "core/table/table.h"

#include "core/base/error.h"
#include "core/table/domain.h"
#include "core/tensor/view.h"

namespace gbt {

Table::Table(const gbt_batch& batch) : matrix_(batch.matrix), weights_(batch.weights) {
  if ((matrix_ != nullptr) == (batch.columns != nullptr)) {
    Fail(GBT_INVALID_ARGUMENT,
         "a batch needs exactly one of matrix, columns, sparse and arrow_array");
  }
  if (matrix_ != nullptr) {
    CheckValues(*matrix_, 2, "batch.matrix");
    rows_ = matrix_->shape[0];
    features_ = matrix_->shape[1];
    return;
  }
  CheckFeatureCount(batch.num_columns);
  features_ = batch.num_columns;
  columns_ = {batch.columns, static_cast<size_t>(features_)};
  rows_ = columns_[0].shape[0];
  for (int64_t feature = 0; feature < features_; ++feature) {
    CheckListedValues(columns_[feature], "batch.columns", feature);
    if (columns_[feature].shape[0] != rows_) {
      Fail(GBT_SHAPE_MISMATCH, "batch.columns[", feature, "] has ", columns_[feature].shape[0],
           " rows, but batch.columns[0] has ", rows_);
    }
  }
}

void Table::CheckFeatures(int64_t features) const {
  if (features_ != features) {
    Fail(GBT_SHAPE_MISMATCH, "the batch has ", features_, " features, but ", features,
         " are expected");
  }
}

void Table::CheckApartFrom(const tensor_view& output, std::string_view name) const {
  if (matrix_ != nullptr && MayOverlap(*matrix_, output)) {
    Fail(GBT_INVALID_ARGUMENT, name, " overlaps batch.matrix");
  }
  for (size_t feature = 0; feature < columns_.size(); ++feature) {
    if (MayOverlap(columns_[feature], output)) {
      Fail(GBT_INVALID_ARGUMENT, name, " overlaps batch.columns[", feature, "]");
    }
  }
}

void CheckValues(const tensor_view& values, int rank, std::string_view name) {
  CheckView(values, rank, name);
  if (Holders::Of(values.dtype).empty()) {
    Fail(GBT_TYPE_MISMATCH, name, " is ", NameOf(values.dtype), ", which has no order");
  }
}

void CheckListedValues(const tensor_view& values, std::string_view list, int64_t index) {
  // The name is put together only on failure, as that allocates.
  try {
    CheckValues(values, 1, "");
  } catch (const Error& error) {
    Fail(error.code(), list, "[", index, "]", error.what());
  }
}

void CheckFeatureCount(int64_t features) {
  if (features < 1) {
    Fail(GBT_INVALID_ARGUMENT, "the number of features is ", features, ", but must be at least 1");
  }
  if (features > GBT_MAX_FEATURES) {
    Fail(GBT_LIMIT_EXCEEDED, "the number of features is ", features, ", past the limit of ",
         GBT_MAX_FEATURES);
  }
}

void CheckFeatureIndex(int64_t feature, int64_t features) {
  if (feature < 0 || feature >= features) {
    Fail(GBT_OUT_OF_RANGE, "feature is ", feature, ", but there are ", features, " features");
  }
}

}  // namespace gbt
