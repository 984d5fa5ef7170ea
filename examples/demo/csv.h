#pragma once

#include <optional>
#include <string>

#include "database.h"

// The query that gives a CSV file's columns, each in a type that holds all of its cells. `file` is
// the first arguments of read_csv. Throws if the file is not one table, and prints a note on any
// choice that a person should check.
std::string CsvQuery(Database& database, const std::string& file, std::optional<char> separator);
