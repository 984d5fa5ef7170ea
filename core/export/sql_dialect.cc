#include "core/export/sql_dialect.h"

#include "core/base/error.h"

namespace gbt {
namespace {

constexpr SqlDialect kDuckDb = {
    .quote = '"',
    .let = {"[# FOR v IN [@]][1]"},
    .is_boolean = {"typeof(@) = 'BOOLEAN'"},
    .is_float32 = {"typeof(@) = 'FLOAT'"},
    .is_float64 = {"typeof(@) = 'DOUBLE'"},
    .is_decimal = {"starts_with(typeof(@), 'DECIMAL')"},
    .is_whole = {"regexp_matches(typeof(@), 'INT|,0[)]')"},
    .has_nanos = {"ends_with(typeof(@), '_NS')"},
    .as_float32 = {"CAST(@ AS FLOAT)"},
    .as_float64 = {"CAST(@ AS DOUBLE)"},
    .as_text = {"CAST(@ AS VARCHAR)"},
    // A direct cast of a long decimal may miss the nearest.
    .column_as_float64 = {"CASE WHEN starts_with(typeof(@), 'DECIMAL') "
                          "THEN CAST(CAST(@ AS VARCHAR) AS DOUBLE) ELSE CAST(@ AS DOUBLE) END"},
    .column_as_bytes = {"CASE WHEN typeof(@) = 'BLOB' THEN CAST(@ AS BLOB) ELSE encode(#) END"},
    .ascii_bytes = {"'@'"},
    .hex_bytes = {"unhex('@')"},
    .local_time = {"TIMESTAMP '@'"},
    .zoned_time = {"TIMESTAMPTZ '@'"},
};

// COALESCE turns a domain into its base type, and OFFSET makes the planner compute `v` once.
constexpr SqlDialect kPostgreSql = {
    .quote = '"',
    .let = {"(SELECT # FROM (SELECT @ AS v OFFSET 0) AS t)"},
    .is_boolean = {"pg_typeof(COALESCE(@, NULL)) = 'boolean'::regtype"},
    .is_float32 = {"pg_typeof(COALESCE(@, NULL)) = 'real'::regtype"},
    .is_float64 = {"pg_typeof(COALESCE(@, NULL)) = 'double precision'::regtype"},
    .is_decimal = {"pg_typeof(COALESCE(@, NULL)) = 'numeric'::regtype"},
    .is_whole = {"pg_typeof(COALESCE(@, NULL)) NOT IN ('real'::regtype, "
                 "'double precision'::regtype) AND scale(CAST(@ AS NUMERIC)) = 0"},
    .has_nanos = {},
    .as_float32 = {"CAST(@ AS REAL)"},
    .as_float64 = {"CAST(@ AS DOUBLE PRECISION)"},
    .as_text = {"CAST(@ AS TEXT)"},
    .column_as_float64 = {"CAST(@ AS DOUBLE PRECISION)"},
    .column_as_bytes = {"CASE WHEN pg_typeof(COALESCE(@, NULL)) = 'bytea'::regtype "
                        "THEN CAST(CAST(@ AS TEXT) AS BYTEA) ELSE convert_to(#, 'UTF8') END"},
    .ascii_bytes = {"'@'"},
    .hex_bytes = {"decode('@', 'hex')"},
    .local_time = {"TIMESTAMP '@'"},
    .zoned_time = {"TIMESTAMPTZ '@'"},
};

constexpr SqlDialect kSpark = {
    .quote = '`',
    .let = {"transform(array(@), v -> #)[0]"},
    .is_boolean = {"typeof(@) = 'boolean'"},
    .is_float32 = {"typeof(@) = 'float'"},
    .is_float64 = {"typeof(@) = 'double'"},
    .is_decimal = {"startswith(typeof(@), 'decimal')"},
    .is_whole = {"typeof(@) RLIKE 'int|,0[)]'"},
    .has_nanos = {},
    .as_float32 = {"CAST(@ AS FLOAT)"},
    .as_float64 = {"CAST(@ AS DOUBLE)"},
    .as_text = {"CAST(@ AS STRING)"},
    .column_as_float64 = {"CAST(@ AS DOUBLE)"},
    .column_as_bytes = {"CAST(# AS BINARY)"},
    .ascii_bytes = {"CAST('@' AS BINARY)"},
    .hex_bytes = {"X'@'"},
    .local_time = {"TIMESTAMP_NTZ '@'"},
    .zoned_time = {"TIMESTAMP_LTZ '@'"},
};

}  // namespace

std::string Pattern::operator()(std::string_view first, std::string_view second) const {
  std::string filled;
  for (const char& letter : text)
    filled += letter == '@' ? first : letter == '#' ? second : std::string_view(&letter, 1);
  return filled;
}

const SqlDialect& SqlDialect::Named(gbt_sql_dialect dialect) {
  if (dialect == GBT_SQL_DUCKDB) return kDuckDb;
  if (dialect == GBT_SQL_POSTGRESQL) return kPostgreSql;
  if (dialect == GBT_SQL_SPARK) return kSpark;
  Fail(GBT_INVALID_ARGUMENT, "dialect is the unknown dialect ", dialect);
}

std::string SqlDialect::Identifier(std::string_view name) const {
  std::string quoted(1, quote);
  for (const char letter : name) quoted.append(letter == quote ? 2 : 1, letter);
  return quoted + quote;
}

}  // namespace gbt
