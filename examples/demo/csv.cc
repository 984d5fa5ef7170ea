// Arrow splits the file into cells. It would guess their types from the first block alone, so they
// are taken as text, and a column counts as numeric only if the whole of it is.
#include <arrow/array.h>
#include <arrow/csv/api.h>
#include <arrow/io/file.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iostream>
#include <optional>
#include <stdexcept>

#include "table.h"

namespace {

template <class T>
T ValueOrThrow(arrow::Result<T> result) {
  if (result.ok()) return *std::move(result);
  const arrow::Status& status = result.status();
  throw std::runtime_error(status.IsInvalid() ? status.message() + "\n" + kCsvForm
                                              : status.ToString());
}

constexpr std::array kMissing = {"",     "NA",   "N/A",  "n/a", "#N/A", "<NA>",
                                 "NULL", "null", "None", "\\N", "?",    "-"};

// NaN for a missing cell, and nothing for text.
std::optional<double> ParseNumber(std::string_view cell) {
  while (cell.ends_with(' ')) cell.remove_suffix(1);
  while (cell.starts_with(' ')) cell.remove_prefix(1);
  if (std::ranges::find(kMissing, cell) != kMissing.end()) return NAN;
  if (cell.starts_with('+')) cell.remove_prefix(1);
  double number = 0;
  const auto [end, problem] = std::from_chars(cell.data(), cell.data() + cell.size(), number);
  if (problem != std::errc() || end != cell.data() + cell.size()) return std::nullopt;
  return number;
}

class CsvTable : public Table {
 public:
  CsvTable(const std::string& path, char separator) {
    const auto file = ValueOrThrow(arrow::io::ReadableFile::Open(path));
    size_ = ValueOrThrow(file->GetSize());

    auto read = arrow::csv::ReadOptions::Defaults();
    read.use_threads = false;  // Only then do its errors give the row.
    auto parse = arrow::csv::ParseOptions::Defaults();
    parse.delimiter = separator;
    parse.newlines_in_values = true;
    auto convert = arrow::csv::ConvertOptions::Defaults();
    convert.default_column_type = arrow::binary();
    reader_ = ValueOrThrow(arrow::csv::StreamingReader::Make(arrow::io::default_io_context(), file,
                                                             read, parse, convert));

    for (const std::string& name : reader_->schema()->field_names()) {
      columns.push_back({name, {}, ""});
    }
    const auto is_number = [](const Column& column) {
      return !std::isnan(ParseNumber(column.name).value_or(NAN));
    };
    if (std::ranges::any_of(columns, is_number)) {
      std::cerr << path << ": the first line holds numbers, but is taken as the header\n";
    }
  }

  bool ReadBatch() override {
    const auto batch = ValueOrThrow(reader_->Next());
    if (batch == nullptr) return false;
    for (Column& column : columns) column.batch.clear();
    const arrow::ArrayVector& arrays = batch->columns();
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      ++rows_;
      const auto cell = [row](const auto& array) {
        return static_cast<const arrow::BinaryArray&>(*array).GetView(row);
      };
      // Spreadsheets write a blank line as a row of separators.
      if (std::ranges::all_of(arrays, &std::string_view::empty, cell)) continue;
      for (size_t i = 0; i < columns.size(); ++i) Append(columns[i], cell(arrays[i]));
    }
    return true;
  }

  double ShareRead() const override { return static_cast<double>(reader_->bytes_read()) / size_; }

 private:
  void Append(Column& column, std::string_view cell) const {
    const std::optional<double> number = column.first_text.empty() ? ParseNumber(cell) : NAN;
    column.batch.push_back(number.value_or(NAN));
    if (number) return;
    column.first_text =
        "row " + std::to_string(rows_) + " is \"" + std::string(cell.substr(0, 60)) + '"';
  }

  std::shared_ptr<arrow::csv::StreamingReader> reader_;
  int64_t size_ = 0;
  int64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<Table> OpenCsv(const std::string& path, char separator) {
  return std::make_unique<CsvTable>(path, separator);
}
