// Single values, as rows and rules give them.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/schema/domain.h"
#include "gbtkit/feature.h"

namespace gbt {

// A value that is not NaN, by its key.
struct Number {
  Domain domain;
  int64_t key;

  // The same, if it is an int64.
  std::optional<int64_t> AsInt64() const {
    const Place place = PlaceIn(Domain::kInt64, domain, key);
    return place.side == 0 ? std::optional(place.key) : std::nullopt;
  }

  bool operator==(const Number&) const = default;
};

// Nothing for NaN.
inline std::optional<Number> ReadNumber(const void* value, tensor_dtype dtype) {
  // Narrow integers compare exactly, as int64 does, whatever domain would hold them.
  const Domain domain = dtype < TENSOR_UINT64 ? Domain::kInt64 : DomainFor(dtype);
  const std::optional<int64_t> key = ReadKey(value, dtype, 0, domain);
  return key ? std::optional(Number{domain, *key}) : std::nullopt;
}

// Nothing for NaN, text and a missing value.
inline std::optional<Number> NumberOf(const gbt_scalar& scalar) {
  if (scalar.type == GBT_INT64) return Number{Domain::kInt64, scalar.as.int64};
  if (scalar.type == GBT_UINT64) return Number{Domain::kUint64, simd::KeyOf(scalar.as.uint64)};
  if ((scalar.type != GBT_FLOAT32 && scalar.type != GBT_FLOAT64) || std::isnan(scalar.as.real))
    return std::nullopt;
  if (scalar.type == GBT_FLOAT64) return Number{Domain::kFloat64, simd::KeyOf(scalar.as.real)};
  return Number{Domain::kFloat32, simd::KeyOf(static_cast<float>(scalar.as.real))};
}

gbt_scalar ScalarOf(Number number, gbt_unit unit);

// Refuses an unknown type or unit, and text that has no bytes to point to. The message goes on from
// the scalar's name.
void CheckScalar(const gbt_scalar& scalar);

// The same for text alone.
void CheckText(gbt_text text);

// A whole number as a category.
class Digits {
 public:
  // Nothing unless it is whole, and 64 bits hold it.
  static std::optional<Digits> Of(Number number);

  std::string_view view() const { return {digits_.data(), size_}; }

 private:
  std::array<char, 20> digits_;
  size_t size_;
};

}  // namespace gbt
