#include "core/table/arrow.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/schema/schema.h"
#include "core/table/arrow_type.h"
#include "core/table/decimal.h"
#include "core/table/dictionary.h"
#include "core/tensor/view.h"

namespace gbt {
namespace {

using enum ArrowType::Layout;
using simd::TextView;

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

// A view's buffers are two, any number that hold text, and one with the sizes of those.
constexpr int64_t kViewBuffers = 3;

void CheckArray(const ArrowArray* given, int64_t buffers, bool may_have_more = false) {
  const ArrowArray& array = Live(given);
  if (std::min(array.length, array.offset) < 0 ||
      std::max(array.length, array.offset) > kMaxPosition) {
    Fail(GBT_INVALID_ARGUMENT, " has length ", array.length, " and offset ", array.offset);
  }
  if (buffers == 0) return;  // Producers differ on whether the null type lists a buffer.
  if (array.buffers == nullptr || array.n_buffers < buffers ||
      array.n_buffers - buffers > (may_have_more ? INT32_MAX : 0)) {
    Fail(GBT_INVALID_ARGUMENT, " has ", array.buffers == nullptr ? 0 : array.n_buffers,
         " buffers, but its type has ", buffers);
  }
  CheckAligned(array.buffers, " has a misaligned list of buffers");
  if (array.null_count < -1 || (array.null_count > 0 && array.buffers[0] == nullptr)) {
    Fail(GBT_INVALID_ARGUMENT, " has the null count ", array.null_count,
         array.null_count > 0 ? ", but no validity buffer" : "");
  }
}

// A null count of -1 means that nobody has counted.
Bitmap ValidBits(const ArrowArray& array, int64_t first) {
  return array.null_count == 0 ? Bitmap() : Bitmap(array.buffers[0], first);
}

// Reads some rows of an array that is not a dictionary.
class ArrayReader {
 public:
  // `valid_rows` are those of the whole batch.
  ArrayReader(const ArrowSchema& field, const ArrowArray* array, int64_t first, int64_t rows,
              Bitmap valid_rows)
      : rows_(rows) {
    const std::optional<ArrowType> type = TypeOf(field);
    if (!type)
      Fail(GBT_TYPE_MISMATCH, " has the type ", DescribeType(field), ", which no feature can hold");
    type_ = *type;
    CheckArray(array,
               type_.layout == kNull                                ? 0
               : type_.layout == kOffsets || type_.layout == kViews ? 3
                                                                    : 2,
               type_.layout == kViews);
    if (array->length < first + rows)
      Fail(GBT_SHAPE_MISMATCH, " has ", array->length, " rows, but the batch needs ", first + rows);
    array_ = array;
    first_ = first + array->offset;
    column_.unit = type_.unit;
    if (type_.layout == kNull) {
      column_ = InputColumn::AllNull();
    } else if (rows > 0) {
      column_.validity = Validity(Noted(ValidBits(*array, first_)), Noted(valid_rows));
    }
  }

  InputColumn Read() && {
    if (type_.layout == kBits) ReadBits();
    if (type_.layout == kNumbers)
      column_.numbers = {Aligned(1, SizeOf(type_.dtype), rows_), type_.dtype, 1};
    if (type_.layout == kDecimals) ReadDecimals();
    if (type_.unit == kTextUnit)
      column_.text = {rows_ > 0 ? ReadTexts() : Texts(), column_.validity, {}, nullptr};
    return std::move(column_);
  }

 private:
  void Note(const void* bytes, int64_t size) {
    const tensor_view view = VectorView(bytes, TENSOR_UINT8, size);
    CheckView(view, "");
    column_.sources.push_back({ColumnOf(view), size});
  }

  Bitmap Noted(Bitmap bits) {
    if (const tensor_view bytes = bits.Bytes(rows_); bytes.shape[0] > 0)
      Note(bytes.data, bytes.shape[0]);
    return bits;
  }

  // `count` items of a buffer, from the first row on.
  const std::byte* Items(int64_t buffer, int64_t item_size, int64_t count) {
    const auto* items = static_cast<const std::byte*>(array_->buffers[buffer]);
    if (item_size == 0 || count == 0) return nullptr;
    if (items == nullptr) Fail(GBT_INVALID_ARGUMENT, " has rows, but no buffer of values");
    CheckedMultiply(first_ + count, item_size, "'s size");
    Note(items + first_ * item_size, count * item_size);
    return items + first_ * item_size;
  }

  // Arrow recommends alignment but does not require it, so a misaligned buffer is copied.
  const void* Aligned(const void* bytes, int64_t size, int64_t alignment) {
    if (reinterpret_cast<uintptr_t>(bytes) % alignment == 0) return bytes;
    return std::memcpy(column_.Allocate<std::byte>(size), bytes, size);
  }
  const void* Aligned(int buffer, int64_t item_size, int64_t count) {
    return Aligned(Items(buffer, item_size, count), item_size * count,
                   std::min<int64_t>(item_size, 8));
  }

  void ReadBits() {
    if (rows_ > 0 && array_->buffers[1] == nullptr)
      Fail(GBT_INVALID_ARGUMENT, " has rows, but no buffer of values");
    const Bitmap bits = Noted(Bitmap(array_->buffers[1], first_));
    auto* values = column_.Allocate<uint64_t>(rows_ / 8);
    for (int64_t row = 0; row < rows_; row += 64) {
      uint64_t word = bits.Word(row, std::min<int64_t>(rows_ - row, 64));
      // Byte i keeps bit i of eight. That is enough, as any byte but zero is true.
      for (int64_t i = 0; i < 8; ++i, word >>= 8) {
        values[row / 8 + i] = (word & 0xFF) * 0x0101010101010101 & 0x8040201008040201;
      }
    }
    column_.numbers = {values, TENSOR_BOOL, 1};
  }

  void ReadDecimals() {
    const Decimals decimals{Items(1, type_.width, rows_), type_.width, type_.scale};
    auto* const wholes = column_.Allocate<int64_t>(rows_);
    bool fits = decimals.scale <= 0;
    for (int64_t row = 0; fits && row < rows_; ++row)
      fits = ToInt64(decimals, row, wholes[row]) || !column_.validity[row];
    if (!fits) ToDoubles(decimals, rows_, reinterpret_cast<double*>(wholes));
    column_.numbers = {wholes, fits ? TENSOR_INT64 : TENSOR_FLOAT64, 1};
  }

  Texts ReadTexts() {
    if (type_.layout == kViews) return ReadViews();
    if (type_.layout == kOffsets)
      return type_.dtype == TENSOR_INT32 ? ReadOffsets<int32_t>() : ReadOffsets<int64_t>();
    return FixedSizeTexts{reinterpret_cast<const char*>(Items(1, type_.width, rows_)), type_.width};
  }

  template <class Offset>
  Texts ReadOffsets() {
    const auto* offsets = static_cast<const Offset*>(Aligned(1, sizeof(Offset), rows_ + 1));
    const auto texts =
        CheckedOffsets(static_cast<const char*>(array_->buffers[2]), std::nullopt, offsets, rows_);
    Note(texts.bytes, texts.end);
    return texts;
  }

  TextViews ReadViews() {
    static constexpr const char* kNoBuffer = "";
    static constexpr int64_t kNoBytes = 0;
    const int64_t buffers = array_->n_buffers - kViewBuffers;
    TextViews views{static_cast<const TextView*>(Aligned(1, sizeof(TextView), rows_)),
                    rows_,
                    buffers,
                    &kNoBuffer,
                    &kNoBytes,
                    0};
    if (buffers > 0) {
      const void* sizes = array_->buffers[array_->n_buffers - 1];
      if (sizes == nullptr) Fail(GBT_INVALID_ARGUMENT, " has buffers of text, but not their sizes");
      views.buffers = reinterpret_cast<const char* const*>(array_->buffers + 2);
      views.buffer_sizes = static_cast<const int64_t*>(Aligned(sizes, 8 * buffers, 8));
    }
    for (int64_t i = 0; i < buffers; ++i) Note(views.buffers[i], views.buffer_sizes[i]);
    // A view in place is taken to refer to no bytes of buffer 0, which spares a branch.
    const auto is_bad = [&](TextView view) {
      const int32_t apart = view.size > TextView::kMostInPlace ? -1 : 0;
      const bool has_buffer = static_cast<uint32_t>(view.buffer) < buffers;
      const int64_t room = views.buffer_sizes[has_buffer ? view.buffer : 0] - view.offset;
      return (view.size |
              (apart & (view.offset | -int32_t{!has_buffer} | -int32_t{view.size > room}))) < 0;
    };
    constexpr int64_t kBlock = 128;
    for (int64_t first = 0; first < rows_; first += kBlock) {
      const int64_t end = std::min(first + kBlock, rows_);
      const simd::ViewSurvey survey = simd::SurveyViews(views.views + first, end - first);
      views.longest = std::max(views.longest, survey.longest);
      if (views.HasRoomFor(survey, 0)) continue;
      for (int64_t row = first; row < end; ++row) {
        const TextView view = views.views[row];
        if (is_bad(view) && column_.validity[row]) [[unlikely]] {
          Fail(GBT_OUT_OF_RANGE, Culprit{.row = row}, " has a view in row ", row,
               " that lies outside its buffers: ", view.size, " bytes at ", view.offset,
               " in buffer ", view.buffer);
        }
      }
    }
    return views;
  }

  ArrowType type_{};
  const ArrowArray* array_ = nullptr;
  int64_t first_ = 0;
  int64_t rows_;
  InputColumn column_;
};

}  // namespace

ArrowBatch::ArrowBatch(const gbt_batch& batch)
    : schema_(batch.arrow_schema), array_(batch.arrow_array) {
  About([] { return "batch.arrow_schema"; },
        [&] {
          CheckField(schema_);
          if (std::string_view(schema_->format) != "+s")
            Fail(GBT_TYPE_MISMATCH, " is ", DescribeType(*schema_),
                 ", but a record batch is a struct");
        });
  About([] { return "batch.arrow_array"; }, [&] { CheckArray(array_, 1); });
  if (columns() != schema_->n_children) {
    Fail(GBT_SHAPE_MISMATCH, "batch.arrow_array has ", columns(),
         " columns, but batch.arrow_schema has ", schema_->n_children);
  }
  if (columns() > 1) CheckFeatureCount(columns() - (batch.weight_column != nullptr ? 1 : 0));
  for (int64_t i = 0; i < columns(); ++i) {
    About([=] { return Text("column ", i, " of batch.arrow_schema"); },
          [&] {
            CheckField(schema_->children[i]);
            if (schema_->children[i]->dictionary != nullptr)
              CheckField(schema_->children[i]->dictionary);
          });
  }
}

bool ArrowBatch::is_named() const {
  return columns() == 0 || std::ranges::any_of(std::span(schema_->children, columns()),
                                               [](auto* field) { return field->name != nullptr; });
}

std::string_view ArrowBatch::name(int64_t column) const {
  const char* name = schema_->children[column]->name;
  return name != nullptr ? name : "";
}

std::optional<std::string> ArrowBatch::UnreadableType(int64_t column) const {
  const ArrowSchema& field = *schema_->children[column];
  const ArrowSchema* entries = field.dictionary;
  if (entries == nullptr) return TypeOf(field) ? std::nullopt : std::optional(DescribeType(field));
  if (entries->dictionary != nullptr) return "dictionary of dictionaries";
  return TypeOf(*entries) ? std::nullopt : std::optional("dictionary of " + DescribeType(*entries));
}

InputColumn ArrowBatch::Read(int64_t column) const {
  const ArrowSchema& field = *schema_->children[column];
  const ArrowArray* array = array_->children[column];
  // A slice of the batch moves the struct's offset, and leaves each child's as it was.
  InputColumn read =
      ArrayReader(field, array, array_->offset, rows(), ValidBits(*array_, array_->offset)).Read();
  if (field.dictionary == nullptr) return read;
  InputColumn entries =
      About([] { return "'s dictionary"; },
            [&] {
              return ArrayReader(*field.dictionary, array->dictionary, 0,
                                 std::max<int64_t>(Live(array->dictionary).length, 0), {})
                  .Read();
            });
  ApplyDictionary(read, rows(), std::move(entries), array->dictionary->length);
  return read;
}

}  // namespace gbt
