// How the lines of a CSV file split into cells. Left to itself, DuckDB would skip the lines that do
// not fit, or read each line as one cell, so they are checked before they are trusted.
#pragma once

#include <optional>
#include <string>

#include "database.h"

struct Grid {
  // SQL for every cell as text, trimmed and NULL if empty, in columns named c0, c1 and so on. One
  // more column, `filled`, counts a row's cells that are not NULL. `options` are read_csv's.
  std::string Cells(const std::string& options) const;

  std::string arguments;  // Of read_csv and sniff_csv.
  int width = 0;          // The cells in the first line.
};

// Throws if a line does not split as the first does.
Grid FindGrid(Database& database, const std::string& file, std::optional<char> separator);

// Throws if the header is a title, which a spreadsheet has padded to the width of the table.
void CheckHeader(Database& database, const Grid& grid, const std::string& blank_lines);
