#include "core/table/arrow_type.h"

#include <array>
#include <cstring>
#include <string_view>

#include "core/base/error.h"
#include "core/base/quote.h"
#include "core/tensor/dtype.h"

namespace gbt {
namespace {

struct Format {
  std::string_view text;
  ArrowType type;
};

constexpr std::array<Format, 19> kFormats = {{
    {"f", {TENSOR_FLOAT32, GBT_UNIT_NUMBER}},
    {"g", {TENSOR_FLOAT64, GBT_UNIT_NUMBER}},
    {"e", {TENSOR_FLOAT16, GBT_UNIT_NUMBER}},
    {"c", {TENSOR_INT8, GBT_UNIT_NUMBER}},
    {"s", {TENSOR_INT16, GBT_UNIT_NUMBER}},
    {"i", {TENSOR_INT32, GBT_UNIT_NUMBER}},
    {"l", {TENSOR_INT64, GBT_UNIT_NUMBER}},
    {"C", {TENSOR_UINT8, GBT_UNIT_NUMBER}},
    {"S", {TENSOR_UINT16, GBT_UNIT_NUMBER}},
    {"I", {TENSOR_UINT32, GBT_UNIT_NUMBER}},
    {"L", {TENSOR_UINT64, GBT_UNIT_NUMBER}},
    {"b", {TENSOR_BOOL, GBT_UNIT_NUMBER}},
    {"n", {TENSOR_BOOL, kUnknownUnit}},
    {"tdD", {TENSOR_INT32, GBT_UNIT_DATE_DAYS}},
    {"tdm", {TENSOR_INT64, GBT_UNIT_DATE_MILLIS}},
    {"tss:", {TENSOR_INT64, GBT_UNIT_LOCAL_SECONDS}},
    {"tsm:", {TENSOR_INT64, GBT_UNIT_LOCAL_MILLIS}},
    {"tsu:", {TENSOR_INT64, GBT_UNIT_LOCAL_MICROS}},
    {"tsn:", {TENSOR_INT64, GBT_UNIT_LOCAL_NANOS}},
}};

gbt_unit Zoned(gbt_unit local) { return local + (GBT_UNIT_ZONED_NANOS - GBT_UNIT_LOCAL_NANOS); }

struct Family {
  std::string_view prefix;
  const char* name;
};

constexpr std::array<Family, 19> kRefusedFamilies = {{
    {"u", "string"},       {"U", "large string"}, {"vu", "string view"},       {"z", "binary"},
    {"Z", "large binary"}, {"vz", "binary view"}, {"w:", "fixed-size binary"}, {"d:", "decimal"},
    {"tt", "time of day"}, {"tD", "duration"},    {"ti", "interval"},          {"+l", "list"},
    {"+L", "large list"},  {"+v", "list view"},   {"+w:", "fixed-size list"},  {"+s", "struct"},
    {"+m", "map"},         {"+u", "union"},       {"+r", "run-end encoded"},
}};

// Metadata is a count of pairs and then their strings, each after its length. All are int32.
std::optional<std::string_view> ExtensionName(const char* metadata) {
  if (metadata == nullptr) return std::nullopt;
  const auto read_count = [&] {
    int32_t count = 0;
    std::memcpy(&count, metadata, sizeof count);
    metadata += sizeof count;
    if (count < 0) Fail(GBT_INVALID_ARGUMENT, "Arrow metadata holds the negative length ", count);
    return static_cast<size_t>(count);
  };
  const auto read_text = [&] {
    const size_t size = read_count();
    metadata += size;
    return std::string_view(metadata - size, size);
  };
  for (size_t pairs = read_count(); pairs > 0; --pairs) {
    const std::string_view key = read_text();
    const std::string_view value = read_text();
    if (key == "ARROW:extension:name") return value;
  }
  return std::nullopt;
}

}  // namespace

std::optional<ArrowType> TypeOf(const ArrowSchema& field) {
  // These two borrow the format of their storage, whose order need not be theirs.
  if (field.dictionary != nullptr || ExtensionName(field.metadata)) return std::nullopt;
  const std::string_view format = field.format;
  for (const auto& [text, type] : kFormats) {
    if (format == text) return type;
    if (text.back() == ':' && format.starts_with(text)) {
      return ArrowType{type.dtype, Zoned(type.unit)};
    }
  }
  return std::nullopt;
}

std::string DescribeType(const ArrowSchema& field) {
  if (const auto extension = ExtensionName(field.metadata)) {
    return "extension " + Quoted(*extension);
  }
  if (field.dictionary != nullptr) return "dictionary";
  const std::string_view format = field.format;
  const char* name = "unknown";
  for (const Family& family : kRefusedFamilies) {
    if (format.starts_with(family.prefix)) name = family.name;
  }
  if (const auto type = TypeOf(field)) {
    name = type->unit == GBT_UNIT_NUMBER ? NameOf(type->dtype)
           : type->is_null()             ? "null"
                                         : "date or timestamp";
  }
  return Text(name, " (format ", Quoted(format), ")");
}

}  // namespace gbt
