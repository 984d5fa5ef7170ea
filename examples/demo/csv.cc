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
#include <utility>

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

std::string_view Trimmed(std::string_view text) {
  while (text.ends_with(' ')) text.remove_suffix(1);
  while (text.starts_with(' ')) text.remove_prefix(1);
  return text;
}

// NaN for a missing cell, and nothing for text.
std::optional<double> ParseNumber(std::string_view cell) {
  if (std::ranges::find(kMissing, cell) != kMissing.end()) return NAN;
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  double number = 0;
  const auto [end, problem] = std::from_chars(cell.data(), cell.data() + cell.size(), number);
  if (problem != std::errc() || end != cell.data() + cell.size()) return std::nullopt;
  return number;
}

bool IsNumber(std::string_view cell) { return !std::isnan(ParseNumber(cell).value_or(NAN)); }

// Text for a message, cut short, and with nothing that would break its line or end it early.
std::string Excerpt(std::string_view cell) {
  size_t size = std::min<size_t>(cell.size(), 60);
  while (size < cell.size() && size > 0 && (cell[size] & 0xC0) == 0x80)
    --size;  // Inside a character.
  std::string text(cell.substr(0, size));
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return text;
}

bool IsTotalLabel(std::string_view cell) {
  constexpr std::array kLabels = {"Total", "TOTAL", "total", "Totals", "Grand Total", "Sum"};
  return std::ranges::find(kLabels, cell) != kLabels.end();
}

class CsvTable : public Table {
 public:
  CsvTable(const std::string& path, char separator) : path_(path) {
    const auto file = ValueOrThrow(arrow::io::ReadableFile::Open(path));
    size_ = ValueOrThrow(file->GetSize());

    auto read = arrow::csv::ReadOptions::Defaults();
    read.use_threads = false;  // Only then do its errors give the row.
    auto parse = arrow::csv::ParseOptions::Defaults();
    parse.delimiter = separator;
    parse.newlines_in_values = true;
    parse.invalid_row_handler = [](const arrow::csv::InvalidRow& row) {
      using enum arrow::csv::InvalidRowResult;
      return Trimmed(row.text).empty() ? Skip : Error;
    };
    auto convert = arrow::csv::ConvertOptions::Defaults();
    convert.default_column_type = arrow::binary();
    reader_ = ValueOrThrow(arrow::csv::StreamingReader::Make(arrow::io::default_io_context(), file,
                                                             read, parse, convert));

    for (const std::string& name : reader_->schema()->field_names()) {
      columns.push_back({std::string(Trimmed(name)), {}, ""});
    }
    if (std::ranges::any_of(columns, IsNumber, &Column::name)) {
      Warn("the first line holds numbers, but is taken as the header");
    }
  }

  bool ReadBatch() override {
    const auto batch = ValueOrThrow(reader_->Next());
    if (batch == nullptr) return false;
    for (Column& column : columns) column.batch.clear();
    const arrow::ArrayVector& arrays = batch->columns();
    std::vector<std::string_view> cells(columns.size());
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      for (size_t i = 0; i < cells.size(); ++i) {
        cells[i] = Trimmed(static_cast<const arrow::BinaryArray&>(*arrays[i]).GetView(row));
      }
      ++rows_;
      if (!IsData(cells)) continue;
      for (size_t i = 0; i < cells.size(); ++i) Append(columns[i], cells[i]);
    }
    return true;
  }

  double ShareRead() const override { return static_cast<double>(reader_->bytes_read()) / size_; }

 private:
  void Warn(const std::string& message) const { std::cerr << path_ << ": " << message << '\n'; }

  bool IsData(const std::vector<std::string_view>& cells) {
    // Spreadsheets write a blank line as a row of separators.
    if (std::ranges::all_of(cells, &std::string_view::empty)) return false;
    const bool is_first = !std::exchange(has_rows_, true);
    // A dash there means no unit, but would pass for a missing value.
    if (is_first && std::ranges::count(cells, "-") > 0 && std::ranges::none_of(cells, IsNumber)) {
      Warn("row " + std::to_string(rows_) +
           " has a dash and no number, so it is left out as a row of units");
      return false;
    }
    // It could be a category's name, so the row stays.
    if (IsTotalLabel(cells[0]) && !std::exchange(has_total_, true)) {
      Warn("row " + std::to_string(rows_) + " starts with \"" + std::string(cells[0]) +
           "\", but is counted as data: delete it if it adds up the others");
    }
    return true;
  }

  void Append(Column& column, std::string_view cell) const {
    const std::optional<double> number = column.first_text.empty() ? ParseNumber(cell) : NAN;
    column.batch.push_back(number.value_or(NAN));
    if (number) return;
    column.first_text = "row " + std::to_string(rows_) + " is \"" + Excerpt(cell) + '"';
  }

  std::string path_;
  std::shared_ptr<arrow::csv::StreamingReader> reader_;
  int64_t size_ = 0;
  int64_t rows_ = 0;
  bool has_rows_ = false;
  bool has_total_ = false;
};

}  // namespace

std::unique_ptr<Table> OpenCsv(const std::string& path, char separator) {
  return std::make_unique<CsvTable>(path, separator);
}
