#include "core/table/described_columns.h"

#include "core/base/error.h"
#include "core/tensor/view.h"

namespace gbt {
namespace {

// A view that the caller left zero has no type.
bool IsGiven(const tensor_view& view) { return view.dtype != 0 || view.data != nullptr; }

void CheckContiguous(const tensor_view& view, const char* name, bool has_type, const char* types) {
  CheckView(view, 1, name);
  if (!has_type) Fail(GBT_TYPE_MISMATCH, name, " must be ", types, ", but is ", NameOf(view.dtype));
  if (ColumnOf(view).stride != 1)
    Fail(GBT_INVALID_ARGUMENT, name, " must be contiguous, but has the stride ", view.strides[0]);
}

// Checks the views that say how many there are.
int64_t RowsOf(const gbt_column& column) {
  if (column.texts != nullptr || column.num_texts != 0) {
    if (IsGiven(column.values) || IsGiven(column.offsets))
      Fail(GBT_INVALID_ARGUMENT, " has both texts and values: give one");
    return column.num_texts;
  }
  CheckValues(column.values, 1, ".values");
  if (!IsGiven(column.offsets)) return column.values.shape[0];
  CheckContiguous(column.values, ".values", column.values.dtype == TENSOR_UINT8,
                  "uint8 beside offsets");
  CheckContiguous(column.offsets, ".offsets",
                  column.offsets.dtype == TENSOR_INT32 || column.offsets.dtype == TENSOR_INT64,
                  "int32 or int64");
  if (column.offsets.shape[0] == 0)
    Fail(GBT_SHAPE_MISMATCH, ".offsets is empty, but needs one more than the rows");
  return column.offsets.shape[0] - 1;
}

Texts ReadListedTexts(const gbt_column& given, InputColumn& column) {
  const std::span texts(given.texts, given.num_texts);
  uint8_t* valid = nullptr;
  for (int64_t row = 0; row < given.num_texts; ++row) {
    if (texts[row].data == nullptr) {
      if (valid == nullptr) valid = column.OwnValidity(given.num_texts);
      valid[row] = 0;
    }
    if (texts[row].size < 0 && column.validity[row]) {
      Fail(GBT_INVALID_ARGUMENT, Culprit{.row = row}, " has a text of the negative size ",
           texts[row].size, " in row ", row);
    }
  }
  column.sources.push_back(
      {{texts.data(), TENSOR_UINT8, 1}, static_cast<int64_t>(texts.size_bytes())});
  return ListedTexts{given.texts};
}

template <class Offset>
Texts ReadOffsets(const gbt_column& given, int64_t rows) {
  return CheckedOffsets(static_cast<const char*>(given.values.data), given.values.shape[0],
                        static_cast<const Offset*>(given.offsets.data), rows);
}

}  // namespace

DescribedColumns::DescribedColumns(std::span<const gbt_column> columns) : columns_(columns) {
  for (int64_t i = 0; i < this->columns(); ++i) {
    if ((columns[i].name != nullptr) == is_named()) continue;
    Fail(GBT_INVALID_ARGUMENT, "batch.described_columns[", is_named() ? i : 0,
         "].name is NULL, but every column needs a name if one has");
  }
  rows_ = About([] { return "batch.described_columns[0]"; }, [&] { return RowsOf(columns[0]); },
                {.feature = is_named() ? -1 : 0});
}

InputColumn DescribedColumns::Read(int64_t index) const {
  const gbt_column& given = columns_[index];
  if (RowsOf(given) != rows_)
    Fail(GBT_SHAPE_MISMATCH, " has ", RowsOf(given), " rows, but the first column has ", rows_);
  CheckIsUnit(given.unit, ".unit");
  InputColumn column;
  column.unit = UnitOrNumber(given.unit);
  if (IsGiven(given.valid)) {
    CheckView(given.valid, 1, ".valid");
    if (given.valid.dtype != TENSOR_BOOL)
      Fail(GBT_TYPE_MISMATCH, ".valid must be bool, but is ", NameOf(given.valid.dtype));
    if (given.valid.shape[0] != rows_)
      Fail(GBT_SHAPE_MISMATCH, ".valid has ", given.valid.shape[0], " rows, but its values have ",
           rows_);
    column.validity = Validity(ColumnOf(given.valid));
  }
  for (const tensor_view* view : {&given.values, &given.offsets, &given.valid}) {
    if (IsGiven(*view)) column.sources.push_back({ColumnOf(*view), view->shape[0]});
  }
  if (given.texts == nullptr && !IsGiven(given.offsets)) {
    column.numbers = ColumnOf(given.values);
    return column;
  }
  if (given.unit != 0) Fail(GBT_INVALID_ARGUMENT, " is text, which has no unit");
  const Texts texts = given.texts != nullptr                ? ReadListedTexts(given, column)
                      : given.offsets.dtype == TENSOR_INT32 ? ReadOffsets<int32_t>(given, rows_)
                                                            : ReadOffsets<int64_t>(given, rows_);
  column.text = {texts, column.validity, {}, nullptr};
  column.unit = kTextUnit;
  return column;
}

}  // namespace gbt
