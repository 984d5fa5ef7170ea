// The demo's sources of rows.
#pragma once

#include <memory>
#include <string>
#include <vector>

struct Column {
  std::string name;
  std::vector<double> batch;  // NaN where a cell is missing.
  std::string first_text;     // Where and what the first cell is that is no number, if any is.
};

class Table {
 public:
  virtual ~Table() = default;

  // Fills every column's batch, or returns false at the end. Throws on bad input.
  virtual bool ReadBatch() = 0;
  virtual double ShareRead() const = 0;

  std::vector<Column> columns;
};

std::unique_ptr<Table> GenerateTable();
std::unique_ptr<Table> OpenCsv(const std::string& path, char separator);

inline constexpr const char* kCsvForm =
    "The file must be UTF-8, start with its header, and write numbers as 1234.5.\n"
    "If its separator is not a comma, give that after the file's name.";
