#include "core/table/table.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/base/error.h"
#include "core/base/quote.h"
#include "core/table/arrow.h"
#include "core/table/described_columns.h"
#include "core/table/matching.h"
#include "core/tensor/view.h"

namespace gbt {
namespace {

bool IsArrow(const gbt_batch& batch) {
  return batch.arrow_array != nullptr || batch.arrow_schema != nullptr;
}

void CheckForm(const gbt_batch& batch) {
  const int forms = int{batch.matrix != nullptr} + int{batch.columns != nullptr} +
                    int{batch.described_columns != nullptr} + int{batch.sparse != nullptr} +
                    int{IsArrow(batch)};
  if (forms != 1) {
    Fail(GBT_INVALID_ARGUMENT,
         "a batch needs exactly one of matrix, columns, described_columns, sparse and arrow_array");
  }
  if (batch.columns != nullptr || batch.described_columns != nullptr)
    CheckFeatureCount(batch.num_columns);
  if (batch.weight_column == nullptr) return;
  if (batch.weights != nullptr)
    Fail(GBT_INVALID_ARGUMENT, "batch.weight_column is set, but so is batch.weights: give one");
  if (!IsArrow(batch) &&
      (batch.described_columns == nullptr || batch.described_columns->name == nullptr)) {
    Fail(GBT_INVALID_ARGUMENT, "batch.weight_column is set, but the batch has no named columns");
  }
}

// Gathers what is wrong with a batch's columns, so that one refusal lists it all.
class Problems {
 public:
  void AddAbsent(int64_t feature, std::string_view name) {
    Note(GBT_SHAPE_MISMATCH, {.feature = feature});
    absent_ += Text(absent_.empty() ? "" : ", ", Quoted(name));
  }
  void AddUnreadable(int64_t feature, std::string_view name, std::string_view type) {
    Note(GBT_TYPE_MISMATCH, {.feature = feature});
    unreadable_ += Text(unreadable_.empty() ? "" : ", ", Quoted(name), " (", type, ")");
  }
  void Add(int64_t feature, std::string_view title, const Error& error) {
    Note(error.code(), {error.culprit().row, feature});
    // The schema's messages name the feature already.
    others_ += Text("; ", error.culprit().feature < 0 ? title : "", error.what());
  }

  void RefuseAny() const {
    if (count_ == 0) return;
    std::string list;
    if (!unreadable_.empty()) list += "; no feature can hold the column " + unreadable_;
    if (!absent_.empty()) list += "; the batch lacks the feature " + absent_;
    list += others_;
    Fail(code_, culprit_, count_ > 1 ? Text(count_, " columns cannot be read: ") : "",
         list.substr(2));
  }

 private:
  void Note(gbt_status code, Culprit culprit) {
    if (count_++ == 0) std::tie(code_, culprit_) = std::pair(code, culprit);
  }

  int64_t count_ = 0;
  gbt_status code_ = GBT_OK;  // These two are of the first.
  Culprit culprit_;
  std::string absent_;
  std::string unreadable_;
  std::string others_;
};

}  // namespace

int64_t Table::CountFeatures(const gbt_batch& batch) {
  CheckForm(batch);
  if (batch.sparse != nullptr) return batch.sparse->num_columns;
  if (batch.matrix != nullptr) {
    CheckValues(*batch.matrix, 2, "batch.matrix");
    return batch.matrix->shape[1];
  }
  const int64_t columns = IsArrow(batch) ? ArrowBatch(batch).columns() : batch.num_columns;
  return columns - (batch.weight_column != nullptr ? 1 : 0);
}

Table::Table(const gbt_batch& batch, const Schema& schema, Purpose purpose)
    : batch_(batch), schema_(schema), purpose_(purpose) {
  CheckForm(batch);
  if (batch.num_units != 0 && batch.num_units != features()) {
    Fail(GBT_SHAPE_MISMATCH, "the batch has ", batch.num_units, " units, but there are ",
         features(), " features");
  }
  if (batch.sparse != nullptr) {
    TakeSparse();
  } else if (IsArrow(batch)) {
    TakeColumns(ArrowBatch(batch));
  } else if (batch.described_columns != nullptr) {
    TakeColumns(
        DescribedColumns({batch.described_columns, static_cast<size_t>(batch.num_columns)}));
  } else {
    TakePlain();
  }
  if (batch.weights != nullptr && purpose <= Purpose::kLaterPass) TakeWeights(*batch.weights);
}

void Table::CheckCount(int64_t features) const {
  if (features != this->features()) {
    Fail(GBT_SHAPE_MISMATCH, "the batch has ", features, " features, but ", this->features(),
         " are expected");
  }
}

void Table::TakePlain() {
  matrix_ = batch_.matrix;
  if (matrix_ != nullptr) CheckValues(*matrix_, 2, "batch.matrix");
  CheckCount(matrix_ != nullptr ? matrix_->shape[1] : batch_.num_columns);
  rows_ = (matrix_ != nullptr ? matrix_ : batch_.columns)->shape[0];
  for (int64_t i = 0; matrix_ == nullptr && i < features(); ++i) {
    CheckListedValues(batch_.columns[i], "batch.columns", i);
    if (batch_.columns[i].shape[0] != rows_) {
      Fail(GBT_SHAPE_MISMATCH, Culprit{.feature = i}, "batch.columns[", i, "] has ",
           batch_.columns[i].shape[0], " rows, but batch.columns[0] has ", rows_);
    }
  }
  if (schema_.is_plain() && batch_.num_units == 0) return;
  Problems problems;
  inputs_.resize(features());
  for (int64_t i = 0; i < features(); ++i) {
    inputs_[i].numbers = PlainColumn(i);
    try {
      Adapt(i, inputs_[i]);
    } catch (const Error& error) {
      problems.Add(i, TitleOf(i), error);
    }
    if (inputs_[i].numbers.data != PlainColumn(i).data) matrix_ = nullptr;
  }
  problems.RefuseAny();
}

void Table::TakeSparse() {
  sparse_.emplace(*batch_.sparse, "batch.sparse");
  rows_ = sparse_->rows();
  CheckCount(sparse_->features());
  if (batch_.num_units != 0)
    Fail(GBT_INVALID_ARGUMENT, "batch.units is set, but a sparse matrix holds only plain numbers");
  schema_.CheckTakesNumbers("the sparse matrix");
}

// Columns is ArrowBatch or DescribedColumns.
template <class Columns>
void Table::TakeColumns(const Columns& columns) {
  Matching matching;
  if (columns.is_named() || batch_.weight_column != nullptr) {
    std::vector<std::string_view> names(columns.columns());
    for (int64_t i = 0; i < columns.columns(); ++i) names[i] = columns.name(i);
    matching = MatchByName(names, schema_, batch_.weight_column);
    for (const int64_t column : matching.columns)
      names_.push_back(column != Matching::kNone ? names[column] : "");
  } else {
    matching.columns.resize(columns.columns());
    std::iota(matching.columns.begin(), matching.columns.end(), 0);
  }
  CheckCount(std::ssize(matching.columns));
  rows_ = columns.rows();

  Problems problems;
  inputs_.resize(features());
  for (int64_t i = 0; i < features(); ++i) {
    const int64_t column = matching.columns[i];
    try {
      if (column == Matching::kNone && !batch_.absent_features_are_missing) {
        problems.AddAbsent(i, schema_.name(i));
      } else if (const auto type =
                     column != Matching::kNone ? columns.UnreadableType(column) : std::nullopt) {
        problems.AddUnreadable(i, names_[i], *type);
      } else {
        inputs_[i] = column != Matching::kNone ? columns.Read(column) : InputColumn::AllNull();
        Adapt(i, inputs_[i]);
      }
    } catch (const Error& error) {
      problems.Add(i, TitleOf(i), error);
    }
  }
  problems.RefuseAny();
  if (matching.weights == Matching::kNone || purpose_ > Purpose::kLaterPass) return;
  try {
    TakeWeightColumn(columns.Read(matching.weights));
  } catch (const Error& error) {
    Fail(error.code(), error.culprit(), "the weight column ", Quoted(batch_.weight_column),
         error.what());
  }
}

std::string Table::TitleOf(int64_t feature) const {
  if (!names_.empty()) return "column " + Quoted(names_[feature]);
  if (schema_.is_named()) return "column " + Quoted(schema_.name(feature));
  return Text(batch_.described_columns != nullptr ? "batch.described_columns["
              : batch_.columns != nullptr         ? "batch.columns["
                                                  : "batch.matrix[:, ",
              feature, "]");
}

// Brings a column to its feature's kind and unit.
void Table::Adapt(int64_t feature, InputColumn& column) const {
  if (const gbt_unit stated = batch_.num_units != 0 ? batch_.units[feature] : 0; stated != 0) {
    CheckIsUnit(stated, "'s unit in batch.units");
    if (column.text) Fail(GBT_INVALID_ARGUMENT, " is text, which has no unit");
    if (column.unit != kUnknownUnit) column.unit = stated;
  }
  const gbt_unit held = schema_.unit(feature);
  column.missing_numbers = schema_.missing_rules(feature);
  if (IsCategorical(held) && column.unit <= GBT_UNIT_NUMBER)
    ConvertToCategories(column, rows_, held);
  const gbt_unit after =
      schema_.UnitAfter(feature, column.unit, "the batch", names_.empty() ? "" : names_[feature]);
  const gbt_unit unit = purpose_ == Purpose::kFirstPass ? after : held;
  if (unit == kUnknownUnit && after > GBT_UNIT_NUMBER) {
    Fail(GBT_FAILED_PRECONDITION, " has ", NameOfUnit(after),
         ", but was all null in the first pass");
  }
  if (Converts(column.unit, unit) && column.unit != unit) {
    ConvertTimes(column, rows_, unit,
                 purpose_ == Purpose::kUpperEdges   ? BetweenTicks::kRoundUp
                 : purpose_ == Purpose::kLowerEdges ? BetweenTicks::kRoundDown
                                                    : BetweenTicks::kRefuse);
  }
  column.unit = unit;
  if (column.text && schema_.missing_rules(feature) != nullptr)
    column.text->missing = &schema_.missing_rules(feature)->missing_texts();
}

void Table::TakeWeights(const tensor_view& weights) {
  CheckView(weights, "batch.weights");
  CheckValues(weights, weights.rank, "batch.weights");
  const int64_t count = NumElements(weights);
  const bool is_column = weights.rank <= 1 || (weights.rank == 2 && weights.shape[1] == 1);
  if (!is_column || (count != 1 && count != rows_)) {
    Fail(GBT_SHAPE_MISMATCH, "batch.weights has shape ", ShapeText(weights), ", but the batch has ",
         rows_, " rows: give a scalar, or one weight per row");
  }
  const int64_t stride = count > 1 ? weights.strides[0] : 0;
  weights_ = VectorView(weights.data, weights.dtype, count, stride);
  if (weights.dtype == TENSOR_FLOAT32 || weights.dtype == TENSOR_FLOAT64) return;
  auto* const converted = weight_memory_.emplace_back().Reserve<double>(count);
  simd::VisitRealType(weights.dtype, [&]<class T>(T) {
    for (int64_t i = 0; i < count; ++i)
      converted[i] = simd::ConvertValue<double>(static_cast<const T*>(weights.data)[i * stride]);
  });
  weights_ = VectorView(converted, TENSOR_FLOAT64, count);
}

void Table::TakeWeightColumn(InputColumn column) {
  if (column.unit > GBT_UNIT_NUMBER)
    Fail(GBT_TYPE_MISMATCH, " must hold plain numbers, but has ", NameOfUnit(column.unit));
  column.validity.ForEachNull(0, rows_, [](int64_t row) {
    Fail(GBT_INVALID_ARGUMENT, Culprit{.row = row}, " is null in row ", row);
  });
  weight_memory_ = std::move(column.owned);
  TakeWeights(VectorView(column.numbers.data, column.numbers.dtype, rows_, column.numbers.stride));
}

MissingNumbers Table::missing_numbers(int64_t feature) const {
  if (is_plain()) return {schema_.missing_rules(feature), GBT_UNIT_NUMBER};
  return {inputs_[feature].missing_numbers, inputs_[feature].unit};
}

Schema Table::CompletedSchema() const {
  if (is_plain()) return schema_.WithNumbers();
  std::vector<gbt_unit> units(features());
  std::ranges::transform(inputs_, units.begin(), &InputColumn::unit);
  const Schema completed = schema_.WithUnits(std::move(units));
  return names_.empty() || schema_.is_named() ? completed
                                              : completed.WithNames({names_.begin(), names_.end()});
}

void Table::CheckApartFrom(const tensor_view& output, std::string_view name) const {
  if (sparse_) return sparse_->CheckApartFrom(output, name);
  if (batch_.matrix != nullptr) {
    if (MayOverlap(*batch_.matrix, output))
      Fail(GBT_INVALID_ARGUMENT, name, " overlaps batch.matrix");
    return;
  }
  const auto overlaps = [&](InputColumn::Source source) {
    return MayOverlap(
        VectorView(source.values.data, source.values.dtype, source.size, source.values.stride),
        output);
  };
  for (int64_t i = 0; i < features(); ++i) {
    if (batch_.columns != nullptr ? MayOverlap(batch_.columns[i], output)
                                  : std::ranges::any_of(inputs_[i].sources, overlaps)) {
      Fail(GBT_INVALID_ARGUMENT, Culprit{.feature = i}, name, " overlaps ", TitleOf(i));
    }
  }
}

}  // namespace gbt
