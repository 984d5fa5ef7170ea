// The demo's sources of rows.
#pragma once

#include <gbtkit/gbtkit.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

class Table {
 public:
  virtual ~Table() = default;

  // The next rows, valid until the next call, or null at the end. Throws on bad input.
  virtual const gbt_batch* Next() = 0;
  virtual double ShareRead() const = 0;

  std::vector<std::string> names;  // Of the columns.
};

std::unique_ptr<Table> GenerateTable();

// Opens a CSV or Parquet file. By default, a CSV file's separator is found from its contents.
std::unique_ptr<Table> OpenFile(const std::string& path, std::optional<char> separator);
