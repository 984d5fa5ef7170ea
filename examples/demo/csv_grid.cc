#include "csv_grid.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <regex>
#include <utility>

namespace {

using Row = Database::Row;

template <class... Args>
[[noreturn]] void Refuse(std::format_string<Args...> format, Args&&... args) {
  throw std::runtime_error(std::format(format, std::forward<Args>(args)...));
}

constexpr std::string_view kTitleAdvice = "Delete the lines above the header.";

// Refuses a file in which a line does not split as the first does. If the only such lines are
// spaces, it has the grid ignore them instead.
void CheckLines(Database& database, Grid& grid) {
  const auto count_rows = [&](const Grid& lines, const std::string& options) {
    return std::stoll(database.Query("SELECT count(*) FILTER (filled > 0) FROM " +
                                     lines.Cells("header = false" + options))[0][0]);
  };
  std::string line;
  try {
    count_rows(grid, "");
    return;
  } catch (const QueryError& failure) {
    std::smatch found;
    if (!std::regex_search(failure.details, found, std::regex("Line: (\\d+)"))) throw;
    line = found[1];
    if (failure.details.contains("Invalid unicode")) Refuse("line {} is not UTF-8", line);
    if (!failure.details.contains("Expected Number of Columns")) throw;
  }
  const int64_t fitting = count_rows(grid, ", ignore_errors = true");
  const Grid wider{grid.arguments, grid.width + 20};  // A long line may start with empty cells.
  const std::string any_length = ", null_padding = true, strict_mode = false, parallel = false";
  const int64_t misfits = count_rows(wider, any_length) - fitting;
  if (misfits == 0) {
    grid.arguments += ", ignore_errors = true";
  } else if (misfits < fitting) {
    Refuse("line {} has another number of cells than the first line: mend it, or delete it", line);
  } else {
    Refuse(
        "the first line looks like a title row, not a header: line {} and most others have "
        "another number of cells.\n{}",
        line, kTitleAdvice);
  }
}

}  // namespace

std::string Grid::Cells(const std::string& options) const {
  std::vector<std::string> columns(width);
  for (int i = 0; i < width; ++i) columns[i] = std::format("c{}: 'VARCHAR'", i);
  return std::format(
      "(SELECT *, list_count([*COLUMNS(*)]) AS filled FROM (SELECT nullif(trim(COLUMNS(*)), '')"
      " FROM read_csv({}, auto_detect = false, columns = {{{}}}, {})))",
      arguments, Joined(columns), options);
}

Grid FindGrid(Database& database, const std::string& file, std::optional<char> separator) {
  const auto sniff = [&](const std::string& arguments) {
    return database.Query(std::format(
        "SELECT Delimiter, len(Columns) FROM sniff_csv({}, ignore_errors = true)", arguments))[0];
  };
  const std::string plain = file + ", comment = ''";
  const std::string dialect = plain + R"(, quote = '"', escape = '"')";
  const auto split_at = [&](std::string_view text) {
    return dialect + ", delim = " + Quoted(text);
  };
  Row found = sniff(separator ? split_at({&*separator, 1}) : dialect);
  // A title or a stray quote can make a table look like one column, so seek a separator in any
  // line.
  if (found[1] == "1" && !separator) {
    found = sniff(split_at(sniff(plain + ", quote = '', null_padding = true")[0]));
  }
  Grid grid{split_at(found[0]), std::stoi(found[1])};
  CheckLines(database, grid);
  return grid;
}

void CheckHeader(Database& database, const Grid& grid, const std::string& blank_lines) {
  const std::vector<Row> top =
      database.Query(std::format("SELECT filled, c{} IS NULL FROM {} LIMIT 20", grid.width - 1,
                                 grid.Cells("header = false, skip = " + blank_lines)));
  for (const Row& row : top | std::views::drop(1)) {
    const int names = std::stoi(top[0][0]);
    if (top[0][1] == "true" && std::stoi(row[0]) >= std::max(2 * names, 1)) {
      Refuse("the first line looks like a title row, not a header: it names {} of {} columns.\n{}",
             names, grid.width, kTitleAdvice);
    }
  }
}
