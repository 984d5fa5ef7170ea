// What Arrow's format strings say.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/schema/units.h"
#include "core/table/arrow_abi.h"
#include "gbtkit/tensor.h"

namespace gbt {

struct ArrowType {
  enum class Layout : uint8_t { kNull, kBits, kNumbers, kDecimals, kOffsets, kViews, kFixedSize };

  Layout layout;
  tensor_dtype dtype = 0;  // Of the numbers, or of the offsets.
  gbt_unit unit = kTextUnit;
  int32_t width = 0;  // The bytes of a decimal, or of a text of fixed size.
  int32_t scale = 0;
};

// That of a field's own buffers, which for a dictionary are its indices, and for an extension type
// its storage. Nothing for a type that no feature can hold. Both take a field that has a format.
std::optional<ArrowType> TypeOf(const ArrowSchema& field);

// Such as "list", for messages.
std::string DescribeType(const ArrowSchema& field);

}  // namespace gbt
