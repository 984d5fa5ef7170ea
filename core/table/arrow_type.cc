#include "core/table/arrow_type.h"

#include <array>
#include <charconv>
#include <ranges>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/error.h"
#include "core/base/quote.h"
#include "core/tensor/dtype.h"

namespace gbt {
namespace {

using enum ArrowType::Layout;

constexpr ArrowType Numbers(tensor_dtype dtype, gbt_unit unit = GBT_UNIT_NUMBER) {
  return {kNumbers, dtype, unit};
}

constexpr auto kFormats = std::to_array<std::pair<std::string_view, ArrowType>>({
    {"f", Numbers(TENSOR_FLOAT32)},
    {"g", Numbers(TENSOR_FLOAT64)},
    {"e", Numbers(TENSOR_FLOAT16)},
    {"c", Numbers(TENSOR_INT8)},
    {"s", Numbers(TENSOR_INT16)},
    {"i", Numbers(TENSOR_INT32)},
    {"l", Numbers(TENSOR_INT64)},
    {"C", Numbers(TENSOR_UINT8)},
    {"S", Numbers(TENSOR_UINT16)},
    {"I", Numbers(TENSOR_UINT32)},
    {"L", Numbers(TENSOR_UINT64)},
    {"b", {kBits, TENSOR_BOOL, GBT_UNIT_NUMBER}},
    {"n", {kNull, TENSOR_BOOL, kUnknownUnit}},
    {"u", {kOffsets, TENSOR_INT32}},
    {"z", {kOffsets, TENSOR_INT32}},
    {"U", {kOffsets, TENSOR_INT64}},
    {"Z", {kOffsets, TENSOR_INT64}},
    {"vu", {kViews}},
    {"vz", {kViews}},
    {"tdD", Numbers(TENSOR_INT32, GBT_UNIT_DATE_DAYS)},
    {"tdm", Numbers(TENSOR_INT64, GBT_UNIT_DATE_MILLIS)},
});

constexpr auto kRefusedFamilies = std::to_array<std::pair<std::string_view, const char*>>({
    {"ti", "interval"},
    {"+l", "list"},
    {"+L", "large list"},
    {"+v", "list view"},
    {"+w:", "fixed-size list"},
    {"+s", "struct"},
    {"+m", "map"},
    {"+u", "union"},
    {"+r", "run-end encoded"},
});

// The integers of a list such as "15,2,128". None if it holds anything else.
std::vector<int32_t> IntegersIn(std::string_view list) {
  std::vector<int32_t> integers;
  for (const auto item : std::views::split(list, ',')) {
    const char* const end = item.data() + item.size();
    const auto parsed = std::from_chars(item.data(), end, integers.emplace_back());
    if (parsed.ec != std::errc() || parsed.ptr != end) return {};
  }
  return integers;
}

// Their third letter is the tick, and a timestamp's time zone follows a colon.
std::optional<ArrowType> TimeType(std::string_view format) {
  const size_t found =
      format.size() < 3 ? std::string_view::npos : std::string_view("smun").find(format[2]);
  if (found == std::string_view::npos) return std::nullopt;
  const auto tick = static_cast<gbt_unit>(found);
  if (format.starts_with("ts") && format.substr(3).starts_with(':')) {
    return Numbers(TENSOR_INT64,
                   (format.size() > 4 ? GBT_UNIT_ZONED_SECONDS : GBT_UNIT_LOCAL_SECONDS) + tick);
  }
  if (format.size() > 3) return std::nullopt;
  if (format.starts_with("tD")) return Numbers(TENSOR_INT64, GBT_UNIT_DURATION_SECONDS + tick);
  if (!format.starts_with("tt")) return std::nullopt;
  return Numbers(tick < 2 ? TENSOR_INT32 : TENSOR_INT64, GBT_UNIT_TIME_OF_DAY_SECONDS + tick);
}

}  // namespace

std::optional<ArrowType> TypeOf(const ArrowSchema& field) {
  const std::string_view format = field.format;
  for (const auto& [text, type] : kFormats) {
    if (format == text) return type;
  }
  if (format.starts_with("w:")) {
    const std::vector<int32_t> size = IntegersIn(format.substr(2));
    if (size.size() == 1 && size[0] >= 0) return ArrowType{.layout = kFixedSize, .width = size[0]};
  }
  if (format.starts_with("d:")) {
    std::vector<int32_t> parts =
        IntegersIn(format.substr(2));  // Precision, scale, and perhaps bits.
    if (parts.size() == 2) parts.push_back(128);
    if (parts.size() == 3 &&
        (parts[2] == 32 || parts[2] == 64 || parts[2] == 128 || parts[2] == 256)) {
      return ArrowType{kDecimals, 0, GBT_UNIT_NUMBER, parts[2] / 8, parts[1]};
    }
  }
  return TimeType(format);
}

std::string DescribeType(const ArrowSchema& field) {
  const std::string_view format = field.format;
  for (const auto& [prefix, name] : kRefusedFamilies) {
    if (format.starts_with(prefix)) return name;
  }
  const std::optional<ArrowType> type = TypeOf(field);
  return type && type->unit == GBT_UNIT_NUMBER && type->dtype != 0 ? NameOf(type->dtype)
                                                                   : "format " + Quoted(format);
}

}  // namespace gbt
