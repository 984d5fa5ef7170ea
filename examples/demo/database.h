// A DuckDB database in memory, whose queries give text or a stream of Arrow batches.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "duckdb_abi.h"
#include "table.h"

// Something that a C function fills in and another releases. Each of those takes its address.
template <class T, void (*kRelease)(T*)>
struct Owned {
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { kRelease(&value); }

  T value{};
};

// Its message is the first line of DuckDB's, which goes on to advise options that the demo lacks.
struct QueryError : std::runtime_error {
  explicit QueryError(const std::string& message)
      : std::runtime_error(message.substr(0, message.find('\n'))), details(message) {}

  std::string details;
};

class Database {
 public:
  using Row = std::vector<std::string>;  // NULL is empty.

  Database();

  std::vector<Row> Query(const std::string& sql);
  duckdb_connection connection() const { return connection_.value; }

 private:
  Owned<duckdb_database, duckdb_close> database_;
  Owned<duckdb_connection, duckdb_disconnect> connection_;
};

// The rows of a query, which runs as they are asked for.
std::unique_ptr<Table> Stream(std::unique_ptr<Database> database, const std::string& sql);

// A string of SQL, or with `quote` set to '"', a name.
std::string Quoted(std::string_view text, char quote = '\'');

// A list of SQL, with commas between the parts.
std::string Joined(const std::vector<std::string>& parts);
