// Chooses the reader for a file.
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>

#include "csv.h"
#include "database.h"

namespace {

bool IsParquet(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category());
  std::string magic(4, '\0');
  file.read(magic.data(), std::ssize(magic));
  return magic == "PAR1";
}

// DuckDB takes a path for a pattern or a URL, and adds a column for a folder named as `year=2024`.
std::string ReaderArguments(const std::string& path) {
  std::string pattern;
  for (const char c : std::filesystem::absolute(path).string()) {
    pattern += std::string_view("*?[").contains(c) ? std::string{'[', c, ']'} : std::string{c};
  }
  return Quoted(pattern) + ", hive_partitioning = false";
}

}  // namespace

std::unique_ptr<Table> OpenFile(const std::string& path, std::optional<char> separator) {
  std::error_code failure;
  if (!std::filesystem::is_regular_file(path, failure)) {
    if (failure) throw std::system_error(failure);
    throw std::runtime_error("it must be a file, not a folder or a pipe");
  }
  auto database = std::make_unique<Database>();
  const std::string file = ReaderArguments(path);
  const std::string sql =
      IsParquet(path) ? "FROM read_parquet(" + file + ")" : CsvQuery(*database, file, separator);
  return Stream(std::move(database), sql);
}
