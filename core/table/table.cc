#include "core/table/table.h"

#include "core/base/error.h"
#include "core/schema/domain.h"
#include "core/tensor/view.h"

namespace gbt {

Table::Table(const gbt_batch& batch, const FeatureNames& expected)
    : matrix_(batch.matrix), weights_(batch.weights) {
  const bool is_arrow = batch.arrow_array != nullptr || batch.arrow_schema != nullptr;
  const int forms = int{matrix_ != nullptr} + int{batch.columns != nullptr} +
                    int{batch.sparse != nullptr} + int{is_arrow};
  if (forms != 1) {
    Fail(GBT_INVALID_ARGUMENT,
         "a batch needs exactly one of matrix, columns, sparse and arrow_array");
  }
  if (batch.weight_column != nullptr && (!is_arrow || weights_ != nullptr)) {
    Fail(GBT_INVALID_ARGUMENT, "batch.weight_column is set, but ",
         is_arrow ? "so is batch.weights: give one" : "only an Arrow batch has named columns");
  }
  if (matrix_ != nullptr) {
    CheckValues(*matrix_, 2, "batch.matrix");
    rows_ = matrix_->shape[0];
    features_ = matrix_->shape[1];
  } else if (batch.columns != nullptr) {
    TakeColumns(batch);
  } else if (batch.sparse != nullptr) {
    sparse_.emplace(*batch.sparse, "batch.sparse");
    rows_ = sparse_->rows();
    features_ = sparse_->features();
  } else {
    arrow_ = std::make_unique<const ArrowBatch>(batch, expected);
    columns_ = arrow_->views();
    rows_ = arrow_->rows();
    features_ = std::ssize(columns_);
    if (weights_ == nullptr) weights_ = arrow_->weights();
  }
  if (!is_arrow) expected.CheckNumbers("the batch");
}

void Table::TakeColumns(const gbt_batch& batch) {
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
  if (sparse_) return sparse_->CheckApartFrom(output, name);
  if (arrow_) return arrow_->CheckApartFrom(output, name);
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
