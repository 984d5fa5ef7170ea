#pragma once

#include <optional>
#include <string>

#include "core/schema/schema.h"
#include "core/table/arrow_abi.h"
#include "gbtkit/tensor.h"

namespace gbt {

// How a column's values are stored, and what they count. Arrow's null type is a bool with the
// unknown unit, which keeps it from deciding anything about its feature.
struct ArrowType {
  tensor_dtype dtype;
  gbt_unit unit;

  bool is_null() const { return unit == kUnknownUnit; }
};

// Nothing for a type that cannot be ranked. Both functions take a field that has a format.
std::optional<ArrowType> TypeOf(const ArrowSchema& field);

// Such as `string (format "u")`.
std::string DescribeType(const ArrowSchema& field);

}  // namespace gbt
