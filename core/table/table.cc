#include "core/table/table.h"

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "core/base/error.h"
#include "core/tensor/view.h"

namespace gbt {
namespace {

constexpr const char* kDescribed = "batch.described_columns";

// A view that the caller left zero has no type.
bool HasValidity(const gbt_column& column) { return column.valid.dtype != 0; }

void CheckDescribed(const gbt_column& column, int64_t feature) {
  CheckIsUnit(column.unit, kDescribed, feature);
  if (!HasValidity(column) && column.valid.data == nullptr) return;
  CheckListedValues(column.valid, kDescribed, feature, ".valid");
  if (column.valid.dtype != TENSOR_BOOL) {
    Fail(GBT_TYPE_MISMATCH, Culprit{.feature = feature}, kDescribed, "[", feature,
         "].valid must be bool, but is ", NameOf(column.valid.dtype));
  }
  if (column.valid.shape[0] != column.values.shape[0]) {
    Fail(GBT_SHAPE_MISMATCH, Culprit{.feature = feature}, kDescribed, "[", feature, "].valid has ",
         column.valid.shape[0], " rows, but its values have ", column.values.shape[0]);
  }
}

}  // namespace

Table::Table(const gbt_batch& batch, const Schema* schema)
    : matrix_(batch.matrix),
      columns_(batch.columns),
      described_(batch.described_columns),
      weights_(batch.weights) {
  const bool is_arrow = batch.arrow_array != nullptr || batch.arrow_schema != nullptr;
  const int forms = int{matrix_ != nullptr} + int{columns_ != nullptr} +
                    int{described_ != nullptr} + int{batch.sparse != nullptr} + int{is_arrow};
  if (forms != 1) {
    Fail(GBT_INVALID_ARGUMENT,
         "a batch needs exactly one of matrix, columns, described_columns, sparse and arrow_array");
  }
  if (batch.weight_column != nullptr && (!is_arrow || weights_ != nullptr)) {
    Fail(GBT_INVALID_ARGUMENT, "batch.weight_column is set, but ",
         is_arrow ? "so is batch.weights: give one" : "only an Arrow batch has named columns");
  }
  if (matrix_ != nullptr) {
    CheckValues(*matrix_, 2, "batch.matrix");
    rows_ = matrix_->shape[0];
    features_ = matrix_->shape[1];
  } else if (batch.sparse != nullptr) {
    sparse_.emplace(*batch.sparse, "batch.sparse");
    rows_ = sparse_->rows();
    features_ = sparse_->features();
  } else if (is_arrow) {
    arrow_ = std::make_unique<const ArrowBatch>(batch, schema != nullptr ? *schema : Schema(0));
    columns_ = arrow_->views().data();
    rows_ = arrow_->rows();
    features_ = std::ssize(arrow_->views());
    if (weights_ == nullptr) weights_ = arrow_->weights();
  } else {
    TakeColumns(batch.num_columns);
  }
  if (schema != nullptr) CheckFits(*schema);
}

void Table::TakeColumns(int64_t count) {
  CheckFeatureCount(count);
  features_ = count;
  const char* const list = described_ != nullptr ? kDescribed : "batch.columns";
  for (int64_t feature = 0; feature < features_; ++feature) {
    const tensor_view& values =
        described_ != nullptr ? described_[feature].values : columns_[feature];
    CheckListedValues(values, list, feature, described_ != nullptr ? ".values" : "");
    if (feature == 0) rows_ = values.shape[0];
    if (values.shape[0] != rows_) {
      Fail(GBT_SHAPE_MISMATCH, Culprit{.feature = feature}, list, "[", feature, "] has ",
           values.shape[0], " rows, but ", list, "[0] has ", rows_);
    }
    if (described_ != nullptr) CheckDescribed(described_[feature], feature);
  }
}

void Table::CheckFits(const Schema& schema) const {
  if (features_ != schema.features()) {
    Fail(GBT_SHAPE_MISMATCH, "the batch has ", features_, " features, but ", schema.features(),
         " are expected");
  }
  if (is_plain()) return schema.CheckNumbers("the batch");
  for (int64_t i = 0; i < features_; ++i) {
    schema.CheckUnit(i, unit(i), "the batch", arrow_ ? arrow_->column(i).name : std::string_view());
  }
}

// For a table that is not plain.
gbt_unit Table::unit(int64_t feature) const {
  if (arrow_) return arrow_->column(feature).type.unit;
  return described_[feature].unit != 0 ? described_[feature].unit : GBT_UNIT_NUMBER;
}

Validity Table::validity(int64_t feature) const {
  if (arrow_) return arrow_->ValidityOf(arrow_->column(feature));
  if (described_ == nullptr || !HasValidity(described_[feature])) return {};
  return Validity(ColumnOf(described_[feature].valid));
}

const Bitmap* Table::packed_booleans(int64_t feature) const {
  if (!arrow_) return nullptr;
  const std::optional<Bitmap>& booleans = arrow_->column(feature).booleans;
  return booleans ? &*booleans : nullptr;
}

const void* Table::NullableValueAt(int64_t row, int64_t feature) const {
  static constexpr std::array<uint8_t, 2> kFalseAndTrue = {0, 1};
  if (!validity(feature)[row]) return nullptr;
  const Bitmap* booleans = packed_booleans(feature);
  return booleans != nullptr ? &kFalseAndTrue[(*booleans)[row]] : column(feature).From(row).data;
}

Schema Table::Complete(const Schema& schema) const {
  if (is_plain()) return schema.WithNumbers();
  std::vector<gbt_unit> units(features_);
  for (int64_t i = 0; i < features_; ++i) units[i] = unit(i);
  const Schema completed = schema.WithUnits(std::move(units));
  if (!arrow_ || schema.is_named()) return completed;
  std::vector<std::string> names(features_);
  for (int64_t i = 0; i < features_; ++i) names[i] = arrow_->column(i).name;
  return completed.WithNames(std::move(names));
}

void Table::CheckApartFrom(const tensor_view& output, std::string_view name) const {
  if (sparse_) return sparse_->CheckApartFrom(output, name);
  if (arrow_) return arrow_->CheckApartFrom(output, name);
  if (matrix_ != nullptr) {
    if (MayOverlap(*matrix_, output)) Fail(GBT_INVALID_ARGUMENT, name, " overlaps batch.matrix");
    return;
  }
  const auto overlaps = [&](const gbt_column& column) {
    return MayOverlap(column.values, output) ||
           (HasValidity(column) && MayOverlap(column.valid, output));
  };
  for (int64_t i = 0; i < features_; ++i) {
    if (described_ != nullptr ? overlaps(described_[i]) : MayOverlap(columns_[i], output)) {
      Fail(GBT_INVALID_ARGUMENT, Culprit{.feature = i}, name, " overlaps ",
           described_ != nullptr ? kDescribed : "batch.columns", "[", i, "]");
    }
  }
}

}  // namespace gbt
