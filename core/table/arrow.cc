#include "core/table/arrow.h"

#include <algorithm>
#include <bit>
#include <string>
#include <tuple>
#include <utility>

#include "core/base/error.h"
#include "core/base/quote.h"
#include "core/tensor/view.h"

namespace gbt {
namespace {

// Far past any array, and small enough that sums of positions and their sizes in bytes fit.
constexpr int64_t kMaxPosition = int64_t{1} << 56;

// The messages of these checks go on from the name of what is checked.

template <class T>
void CheckAligned(const T* pointer, const char* problem) {
  if (reinterpret_cast<uintptr_t>(pointer) % alignof(T) != 0) Fail(GBT_INVALID_ARGUMENT, problem);
}

template <class Struct>
const Struct& Live(const Struct* given) {
  if (given == nullptr) Fail(GBT_INVALID_ARGUMENT, " is NULL");
  CheckAligned(given, " is misaligned");
  if (given->release == nullptr) Fail(GBT_INVALID_ARGUMENT, " has been released");
  if (given->n_children < 0 || (given->n_children > 0 && given->children == nullptr)) {
    Fail(GBT_INVALID_ARGUMENT, " has ", given->n_children, " children, but no list of them");
  }
  CheckAligned(given->children, " has a misaligned list of children");
  return *given;
}

void CheckField(const ArrowSchema* field) {
  if (Live(field).format == nullptr) Fail(GBT_INVALID_ARGUMENT, " has no format");
}

void CheckArray(const ArrowArray* given, int64_t buffers) {
  const ArrowArray& array = Live(given);
  if (std::min(array.length, array.offset) < 0 ||
      std::max(array.length, array.offset) > kMaxPosition) {
    Fail(GBT_INVALID_ARGUMENT, " has length ", array.length, " and offset ", array.offset);
  }
  if (buffers == 0) return;  // Producers differ on whether the null type lists a buffer.
  if (array.n_buffers != buffers || array.buffers == nullptr) {
    Fail(GBT_INVALID_ARGUMENT, " has ", array.buffers == nullptr ? 0 : array.n_buffers,
         " buffers, but its type has ", buffers);
  }
  CheckAligned(array.buffers, " has a misaligned list of buffers");
  if (array.null_count < -1 || (array.null_count > 0 && array.buffers[0] == nullptr)) {
    Fail(GBT_INVALID_ARGUMENT, " has the null count ", array.null_count,
         array.null_count > 0 ? ", but no validity buffer" : "");
  }
}

// Runs check(), and starts its refusal with name(), which allocates and so waits until then.
template <class Name, class Check>
auto About(const Name& name, const Check& check, Culprit culprit = {}) {
  try {
    return check();
  } catch (const Error& error) {
    Fail(error.code(), culprit, name(), error.what());
  }
}

// A null count of -1 means that nobody has counted.
Bitmap ValidBits(const ArrowArray& array, int64_t first) {
  return array.null_count == 0 ? Bitmap() : Bitmap(array.buffers[0], first);
}

std::string_view ColumnName(const ArrowSchema& field) {
  return field.name == nullptr ? "" : field.name;
}

void CheckRecordBatch(const gbt_batch& batch) {
  About([] { return "batch.arrow_schema"; },
        [&] {
          CheckField(batch.arrow_schema);
          if (std::string_view(batch.arrow_schema->format) != "+s") {
            Fail(GBT_TYPE_MISMATCH, " is ", DescribeType(*batch.arrow_schema),
                 ", but a record batch is a struct");
          }
        });
  About([] { return "batch.arrow_array"; }, [&] { CheckArray(batch.arrow_array, 1); });
  const int64_t columns = batch.arrow_schema->n_children;
  if (batch.arrow_array->n_children != columns) {
    Fail(GBT_SHAPE_MISMATCH, "batch.arrow_array has ", batch.arrow_array->n_children,
         " columns, but batch.arrow_schema has ", columns);
  }
  CheckFeatureCount(columns - (batch.weight_column != nullptr && columns > 0 ? 1 : 0));
  for (int64_t i = 0; i < columns; ++i) {
    About([=] { return Text("column ", i, " of batch.arrow_schema"); },
          [&] { CheckField(batch.arrow_schema->children[i]); });
  }
}

std::pair<ArrowColumn, tensor_view> ReadColumn(const gbt_batch& batch, int64_t index,
                                               Culprit culprit = {}) {
  const ArrowSchema& field = *batch.arrow_schema->children[index];
  const ArrowArray& parent = *batch.arrow_array;
  const ArrowArray* array = parent.children[index];
  const auto read = [&] {
    const std::optional<ArrowType> type = TypeOf(field);
    if (!type) {
      Fail(GBT_TYPE_MISMATCH, " has the type ", DescribeType(field),
           ", but must be numeric, boolean, date or timestamp");
    }
    CheckArray(array, type->is_null() ? 0 : 2);
    if (array->length < parent.offset + parent.length) {
      Fail(GBT_SHAPE_MISMATCH, " has ", array->length, " rows, but the batch needs ",
           parent.offset + parent.length);
    }
    static constexpr uint8_t kFalse = 0;
    ArrowColumn column{ColumnName(field), *type, {}, {}};
    tensor_view view = VectorView(&kFalse, type->dtype, parent.length, 0);
    if (type->is_null() || parent.length == 0) return std::pair(column, view);

    // A slice of the batch moves the struct's offset, and leaves each child's as it was.
    const int64_t first = parent.offset + array->offset;
    const auto* values = static_cast<const std::byte*>(array->buffers[1]);
    if (values == nullptr) Fail(GBT_INVALID_ARGUMENT, " has rows, but no buffer of values");
    column.valid = ValidBits(*array, first);
    if (type->dtype == TENSOR_BOOL) {
      column.booleans = Bitmap(values, first);
    } else {
      view = VectorView(values + first * SizeOf(type->dtype), type->dtype, parent.length);
      CheckView(view, "");
    }
    return std::pair(column, view);
  };
  return About([&] { return "column " + Quoted(ColumnName(field)); }, read, culprit);
}

}  // namespace

ArrowBatch::ArrowBatch(const gbt_batch& batch, const Schema& expected) {
  CheckRecordBatch(batch);
  rows_ = batch.arrow_array->length;
  valid_rows_ = ValidBits(*batch.arrow_array, batch.arrow_array->offset);

  std::vector<std::string_view> names;
  std::vector<int64_t> children;
  for (int64_t i = 0; i < batch.arrow_schema->n_children; ++i) {
    const std::string_view name = ColumnName(*batch.arrow_schema->children[i]);
    if (batch.weight_column == nullptr || name != batch.weight_column) {
      names.push_back(name);
      children.push_back(i);
    } else if (weight_column_) {
      Fail(GBT_SHAPE_MISMATCH, "the name ", Quoted(name), " is repeated");
    } else {
      std::tie(weight_column_, weight_view_) = ReadColumn(batch, i);
    }
  }
  if (batch.weight_column != nullptr && !weight_column_) {
    Fail(GBT_SHAPE_MISMATCH, "the batch lacks the weight column ", Quoted(batch.weight_column));
  }

  columns_.reserve(names.size());
  views_.reserve(names.size());
  for (const int64_t given : expected.Match(names, "the batch")) {
    const auto [column, view] =
        ReadColumn(batch, children[given], {.feature = std::ssize(columns_)});
    columns_.push_back(column);
    views_.push_back(view);
  }
}

void ArrowBatch::CheckWeightColumn() const {
  if (!weight_column_) return;
  const ArrowColumn& column = *weight_column_;
  if (column.type.dtype != TENSOR_FLOAT32 && column.type.dtype != TENSOR_FLOAT64) {
    Fail(GBT_TYPE_MISMATCH, "the weight column ", Quoted(column.name),
         " must be float32 or float64, but is ",
         column.type.is_null() ? "null" : NameOf(column.type.dtype));
  }
  const Validity validity = ValidityOf(column);
  for (int64_t first = 0; first < rows_ && validity.may_have_nulls(); first += 64) {
    const int64_t count = std::min<int64_t>(rows_ - first, 64);
    if (const int valid = std::countr_one(validity.Word(first, count)); valid < count) {
      Fail(GBT_INVALID_ARGUMENT, Culprit{.row = first + valid}, "the weight column ",
           Quoted(column.name), " is null in row ", first + valid);
    }
  }
}

void ArrowBatch::CheckApartFrom(const tensor_view& output, std::string_view name) const {
  const auto overlaps = [&](const Bitmap& bits) {
    return !bits.all_set() && MayOverlap(bits.Bytes(rows_), output);
  };
  if (overlaps(valid_rows_)) Fail(GBT_INVALID_ARGUMENT, name, " overlaps batch.arrow_array");
  for (size_t i = 0; i < columns_.size(); ++i) {
    const ArrowColumn& column = columns_[i];
    if (overlaps(column.valid) ||
        (column.booleans ? overlaps(*column.booleans) : MayOverlap(views_[i], output))) {
      Fail(GBT_INVALID_ARGUMENT, Culprit{.feature = static_cast<int64_t>(i)}, name,
           " overlaps column ", Quoted(column.name));
    }
  }
}

}  // namespace gbt
