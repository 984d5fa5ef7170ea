// DuckDB finds the header and the types, from the whole file. One more pass over the cells settles
// the columns that it may have guessed too loosely.
#include "csv.h"

#include <cstdio>
#include <format>
#include <print>
#include <ranges>
#include <span>
#include <utility>

#include "csv_grid.h"

namespace {

using Row = Database::Row;

// Cells that mean a missing value in a column of numbers or times. In text they are categories.
constexpr std::string_view kMissing =
    R"(['', 'NA', 'N/A', 'n/a', '#N/A', '<NA>', 'NULL', 'null', 'None', '\N', '?', '-'])";

// An `as_` macro gives NULL for a cell that is not of its kind. Codes such as 007 are not numbers.
constexpr std::string_view kMacros = R"(
    CREATE MACRO excerpt(text) AS '"' || trim(regexp_replace(text[:60], '\pC', ' ', 'g')) || '"';
    CREATE MACRO if_exact(cell, whole) AS if(whole::VARCHAR = ltrim(cell, '+'), whole, NULL);
    CREATE MACRO as_int64(cell) AS if_exact(cell, TRY_CAST(cell AS BIGINT));
    CREATE MACRO as_uint64(cell) AS if_exact(cell, TRY_CAST(cell AS UBIGINT));
    CREATE MACRO as_float64(cell) AS
        if(regexp_matches(cell, '^0\d|_|\+-'), NULL, TRY_CAST(cell AS DOUBLE));
    CREATE MACRO as_decimal_comma(cell) AS as_float64(translate(cell, ',.', '.,'));
    CREATE MACRO is_plain(cell) AS
        as_decimal_comma(cell) IS NOT NULL OR TRY_CAST(cell AS DATE) IS NOT NULL;)";

template <class... Args>
void Note(std::format_string<Args...> format, Args&&... args) {
  std::println(stderr, "note: {}", std::format(format, std::forward<Args>(args)...));
}

struct Column {
  std::string cell;  // Its name in Grid::Cells.
  std::string name;
  std::string type;    // As DuckDB found it.
  std::string format;  // Of a date or a timestamp, for strptime.

  // SQL for its text, or NULL where that means a missing value.
  std::string Present() const { return std::format("if({0} IN {1}, NULL, {0})", cell, kMissing); }

  // DuckDB has no guess for an unsigned integer, and takes +1 or a padded number for text.
  bool NeedsSurvey() const { return type == "VARCHAR" || type == "DOUBLE"; }
};

// How many of a column's cells are of each kind, in the whole file.
struct Survey {
  static constexpr size_t kFields = 8;

  static std::string Sql(const Column& column) {
    return std::format(
        R"(count({0}), count(as_int64({0})), count(as_uint64({0})), count(as_float64({0})),
           count(as_decimal_comma({0})),
           count(*) FILTER (regexp_matches({1}, ',(\d\d?|\d{{4,}})$')),
           count(*) FILTER (regexp_matches({1}, '^\PL*\pN|, \d{{4}}')),
           excerpt(min_by({0}, (is_plain({0}), {0})) FILTER (as_float64({0}) IS NULL)))",
        column.Present(), column.cell);
  }

  explicit Survey(std::span<const std::string> fields)
      : present(std::stoll(fields[0])),
        int64s(std::stoll(fields[1])),
        uint64s(std::stoll(fields[2])),
        float64s(std::stoll(fields[3])),
        decimal_commas(std::stoll(fields[4])),
        sure_decimal_commas(std::stoll(fields[5])),
        lookalikes(std::stoll(fields[6])),
        oddest(fields[7]) {}

  int64_t present, int64s, uint64s, float64s, decimal_commas;
  int64_t sure_decimal_commas;  // The comma of 1,234 might mark thousands.
  int64_t lookalikes;           // What a person may take for a number or a date, such as $12.
  std::string oddest;           // A cell that is no number, and if possible no time either.
};

// SQL for the values of a column whose type DuckDB is sure of.
std::string AsFound(const Column& column) {
  if (column.format.empty() || column.format.starts_with("%Y-%m-%d")) {
    return std::format("CAST({} AS {})", column.Present(), column.type);
  }
  Note("{} is read in the form {}", column.name, column.format);
  return std::format("CAST(strptime({}, {}) AS {})", column.Present(), Quoted(column.format),
                     column.type);
}

// SQL for the values of any other column.
std::string AsSurveyed(const Column& column, const Survey& survey) {
  const auto as = [&](std::string_view kind) {
    return std::format("as_{}({})", kind, column.Present());
  };
  if (survey.present == 0) return column.cell;
  if (survey.int64s == survey.present) return as("int64");
  if (survey.uint64s == survey.present) return as("uint64");
  if (survey.float64s == survey.present) return as("float64");
  if (survey.decimal_commas == survey.present && survey.sure_decimal_commas > 0) {
    Note("{} is read with a decimal comma", column.name);
    return as("decimal_comma");
  }
  if (2 * survey.lookalikes > survey.present) {
    Note(
        "{} is read as text because of {}: write numbers as 1234.5, and times as 2024-12-31 "
        "23:59:00",
        column.name, survey.oddest);
  }
  return column.cell;
}

// The columns as DuckDB finds them from the whole file, and SQL for the rows below the header.
// What it takes for booleans, such as yes or F, stays text.
std::pair<std::vector<Column>, std::string> Sniff(Database& database, const Grid& grid) {
  const std::vector<Row> found = database.Query(std::format(
      R"(SELECT HasHeader, SkipRows, field.name, replace(field.type, 'BOOLEAN', 'VARCHAR'),
                CASE field.type WHEN 'DATE' THEN DateFormat
                                WHEN 'TIMESTAMP' THEN TimestampFormat END
         FROM (SELECT *, unnest(Columns) AS field
               FROM sniff_csv({}, sample_size = -1, nullstr = {})))",
      grid.arguments, kMissing));
  const std::string &has_header = found[0][0], &blank_lines = found[0][1];
  if (has_header == "true") {
    CheckHeader(database, grid, blank_lines);
  } else {
    Note("the first line looks like a row, not a header, so the columns have no names");
  }
  std::vector<Column> columns;
  columns.reserve(found.size());
  for (const Row& row : found) {
    columns.push_back({std::format("c{}", columns.size()), row[2], row[3], row[4]});
  }
  return {columns, grid.Cells(std::format("header = {}, skip = {}", has_header, blank_lines))};
}

// Surveys the rows, and gives the query that reads them.
std::string TypedQuery(Database& database, const std::vector<Column>& columns,
                       const std::string& rows) {
  // Spreadsheets write a blank line as separators. With one column, it is a missing value.
  const std::string is_row = columns.size() > 1 ? "filled > 0" : "true";
  const auto cells = std::views::transform(columns, &Column::cell) | std::ranges::to<std::vector>();
  std::vector<std::string> counts = {
      std::format("count(*) FILTER (NOT {})", is_row),
      std::format("count(*) FILTER (regexp_full_match(concat({}), '--+'))", Joined(cells)),
      "excerpt(min(c0) FILTER (lower(c0) IN ['total', 'totals', 'grand total', 'sum']))"};
  const size_t first_survey = counts.size();
  for (const Column& column : columns) {
    if (column.NeedsSurvey()) counts.push_back(Survey::Sql(column));
  }
  const Row found = database.Query(std::format("SELECT {} FROM {}", Joined(counts), rows))[0];
  if (found[0] != "0") Note("rows that hold nothing but separators are left out: {}", found[0]);
  if (found[1] != "0") Note("a row of dashes counts as data: delete it if it is a row of units");
  if (!found[2].empty()) {
    Note("a row starts with {}, but counts as data: delete it if it adds up the others", found[2]);
  }

  std::vector<std::string> values;
  std::span<const std::string> surveys = std::span(found).subspan(first_survey);
  for (const auto& [i, column] : std::views::enumerate(columns)) {
    const std::string alias = " AS " + Quoted(column.name, '"');
    if (!column.NeedsSurvey()) {
      values.push_back(AsFound(column) + alias);
      continue;
    }
    const Survey survey(surveys);
    surveys = surveys.subspan(Survey::kFields);
    // A separator at the end of each line leaves a column that has neither a name nor a value.
    if (i > 0 && survey.present == 0 && column.name == std::format("column{}", i)) continue;
    values.push_back(AsSurveyed(column, survey) + alias);
  }
  return std::format("SELECT {} FROM {} WHERE {}", Joined(values), rows, is_row);
}

}  // namespace

std::string CsvQuery(Database& database, const std::string& file, std::optional<char> separator) {
  database.Query(std::string(kMacros));
  try {
    const auto [columns, rows] = Sniff(database, FindGrid(database, file, separator));
    return TypedQuery(database, columns, rows);
  } catch (const QueryError& failure) {
    throw std::runtime_error(
        std::format("{}\nA CSV file must be UTF-8, end every line alike, and close each quote.",
                    failure.what()));
  }
}
