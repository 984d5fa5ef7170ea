// Text, dictionaries and decimals, well formed or not, against a plain reader. Arrow does not say
// how long a string column's bytes are, so its last offset is kept inside them.
#include <cstdlib>
#include <format>

#include "tests/fuzz/invariants.h"
#include "tests/support/text.h"

namespace gbt::fuzz {
namespace {

using namespace test;

int64_t WidthOf(char format) {
  if (format == 'u' || format == 'U') return format == 'u' ? 4 : 8;
  return 1 << std::string_view("cCsSiIlL").find(format) / 2;
}

int64_t IntegerAt(const Bytes& buffer, int64_t index, int64_t width, bool is_signed = true) {
  uint64_t bits = 0;
  std::memcpy(&bits, &buffer[index * width], width);
  const int64_t unused = is_signed ? 64 - 8 * width : 0;
  return static_cast<int64_t>(bits << unused) >> unused;
}

// Nothing if the column is malformed.
std::optional<Texts> Read(const ArrowColumn& column) {
  const std::optional<Texts> entries = column.dictionary ? Read(*column.dictionary) : Texts();
  if (!entries) return std::nullopt;
  const char format = column.format[0];
  const Bytes& first = column.buffers[0];
  Texts texts;
  for (int64_t row = column.offset; row < column.size; ++row) {
    auto& text = texts.emplace_back();
    const bool is_valid = column.valid.empty() || column.valid[row];
    const auto take = [&](const Bytes& bytes, int64_t begin, int64_t end) {
      if (begin < 0 || end < begin || end > std::ssize(bytes)) return false;
      if (is_valid) text.emplace(bytes.begin() + begin, bytes.begin() + end);
      return true;
    };
    if (format == 'u' || format == 'U') {
      if (!take(column.buffers[1], IntegerAt(first, row, WidthOf(format)),
                IntegerAt(first, row + 1, WidthOf(format)))) {
        return std::nullopt;
      }
    } else if (is_valid && format == 'v') {
      const auto field = [&](int64_t index) { return IntegerAt(first, 4 * row + index, 4); };
      const bool is_inline = field(0) <= 12;
      if (!is_inline && field(2) != 0 && field(2) != 1) return std::nullopt;
      const int64_t begin = is_inline ? 16 * row + 4 : field(3);
      if (!take(is_inline ? first : column.buffers[1 + field(2)], begin, begin + field(0))) {
        return std::nullopt;
      }
    } else if (is_valid) {
      const int64_t index = IntegerAt(first, row, WidthOf(format), std::islower(format));
      if (index < 0 || index >= std::ssize(*entries)) return std::nullopt;
      text = (*entries)[index];
    }
  }
  return texts;
}

// Overwrites one offset, index or field of a view.
void Spoil(Input& input, ArrowColumn& column, bool may_pass_end) {
  const char format = column.format[0];
  const int64_t width = format == 'v' ? 4 : WidthOf(format);
  const int64_t count = std::ssize(column.buffers[0]) / width;
  if (count == 0) return;
  const int64_t index = input.Between(0, count - 1);
  int64_t value = input.Mostly(0, 100);
  if ((format == 'u' || format == 'U') && index == count - 1 && !may_pass_end) {
    value = std::clamp<int64_t>(value, -1, std::ssize(column.buffers[1]));
  }
  std::memcpy(&column.buffers[0][index * width], &value, width);
}

Table PlainTable(const ArrowColumn& arrow) {
  Column column("x", arrow.buffers[1]);
  column.rows = arrow.size;
  column.offsets =
      tensor_view_vector(column.memory.Keep(arrow.buffers[0]).data(),
                         arrow.format == "u" ? TENSOR_INT32 : TENSOR_INT64, arrow.size + 1);
  if (!arrow.valid.empty()) column.SetValid({arrow.valid.begin(), arrow.valid.end()});
  return {column};
}

Texts SomeTexts(Input& input) {
  Texts distinct(input.Between(1, 8));
  for (auto& text : distinct) {
    if (input.OneIn(8)) continue;
    text.emplace(input.Between(0, 40), static_cast<char>(input.Bits(1)));
    if (!text->empty()) (*text)[input.Bits(1) % text->size()] = static_cast<char>(input.Bits(1));
  }
  Texts texts(input.Between(1, 70));
  for (auto& text : texts) text = distinct[input.Bits(1) % distinct.size()];
  return texts;
}

void RunText(Input& input) {
  const std::string format = input.Pick({"u", "U", "vu"});
  const bool is_plain = format != "vu" && input.OneIn(3);
  ArrowColumn column = !is_plain && input.OneIn(2) ? DictionaryText("cCsSiIlL"[input.Between(0, 7)],
                                                                    format, SomeTexts(input))
                                                   : ArrowText(format, SomeTexts(input));
  if (!is_plain) column.offset = input.Between(0, column.size - 1);
  for (int64_t spoils = input.Between(0, 2); spoils > 0; --spoils) {
    Spoil(input, column.dictionary && input.OneIn(2) ? *column.dictionary : column, is_plain);
  }
  const Table table =
      is_plain ? PlainTable(column) : ArrowTable({{"x", column}}, input.Between(0, 3));
  const std::optional<Texts> texts = Read(column);

  const Resource resource = Create(1, {.exact = input.OneIn(2)});
  const Bytes before = Save(resource);
  EXPECT(Accepts(gbt_quantile_resource_add, resource, &table) == texts.has_value());
  if (!texts) {
    const IdList ids(table.rows);
    const tensor_view output = MatrixOf(ids, 1);
    EXPECT(!Accepts(gbt_bucketizer_bucketize, Fit(Table{{"x", Texts{""}}}, 2), &table, &output,
                    nullptr));
    return EXPECT(Save(resource) == before);
  }
  const int64_t buckets = input.Between(1, 9);
  Call(gbt_quantile_resource_fit, resource, &table, buckets, nullptr);
  CheckResource(resource);
  const Strings vocabulary = Heaviest(CountsOf(*texts), buckets);
  EXPECT(Vocabulary(Snapshot(resource)) == vocabulary);
  EXPECT(Ids(Snapshot(resource), table) == IdsUnder(vocabulary, *texts));
}

// The value is the whole number or the nearest float64, for which the C library is the oracle.
void RunDecimal(Input& input) {
  const int64_t bytes = input.Pick({16, 4, 8, 32});
  const int64_t scale = input.Mostly(-40, 80);
  const auto unscaled = static_cast<int64_t>(input.Bits(std::min<int64_t>(bytes, 8)));
  Bytes value(bytes, unscaled < 0 ? 0xFF : 0);
  std::memcpy(value.data(), &unscaled, std::min<int64_t>(bytes, 8));
  const std::string format = std::format("d:{},{},{}", input.Mostly(1, 76), scale, 8 * bytes);
  const Table table = ArrowTable({{"x", {format, 1, {value}}}}, input.Between(0, 3));
  const Resource resource = Create();
  if (!Accepts(gbt_quantile_resource_add, resource, &table)) return;
  EXPECT(scale >= INT32_MIN && scale <= INT32_MAX);
  const std::string text =
      std::format("{}e{}", IntegerAt(value, 0, std::min<int64_t>(bytes, 8)), -scale);
  const gbt_value held = Stats(resource).max;
  EXPECT(NumberOf(held) == (held.dtype == TENSOR_INT64 ? std::strtold(text.c_str(), nullptr)
                                                       : std::strtod(text.c_str(), nullptr)));
}

}  // namespace
}  // namespace gbt::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gbt::fuzz::Input input({data, size});
  (input.OneIn(4) ? gbt::fuzz::RunDecimal : gbt::fuzz::RunText)(input);
  return 0;
}
