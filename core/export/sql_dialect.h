// All that differs between the SQL engines.
#pragma once

#include <string>
#include <string_view>

#include "gbtkit/export.h"

namespace gbt {

// SQL in which @ stands for a first argument, and # for a second.
struct Pattern {
  std::string operator()(std::string_view first, std::string_view second = {}) const;

  std::string_view text;
};

struct SqlDialect {
  // Refuses an unknown one.
  static const SqlDialect& Named(gbt_sql_dialect dialect);

  std::string Identifier(std::string_view name) const;

  char quote;   // Of identifiers.
  Pattern let;  // The value of #, in which `v` is @.

  // Tests of a column's type. All but `is_whole` accept a column of any type.
  Pattern is_boolean;
  Pattern is_float32;
  Pattern is_float64;
  Pattern is_decimal;
  Pattern is_whole;   // An integer, or a decimal with no places.
  Pattern has_nanos;  // Empty where no type has.

  Pattern as_float32;
  Pattern as_float64;
  Pattern as_text;
  Pattern column_as_float64;  // The nearest, for any type of number.
  Pattern column_as_bytes;    // # is its text, which stands for any column but a binary one.

  Pattern ascii_bytes;
  Pattern hex_bytes;
  Pattern local_time;
  Pattern zoned_time;
};

}  // namespace gbt
