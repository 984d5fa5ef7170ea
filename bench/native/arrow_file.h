#pragma once

#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "job.h"
#include "record_batch.h"

namespace bench {

// The record batch in a job's Arrow file. The job says where each buffer lies in it.
class ArrowFile {
 public:
  explicit ArrowFile(const Job& job) : bytes_(job.Read("file")) {
    for (const auto name : std::views::split(job.Text("names"), ' ')) {
      record_.AddColumn(ReadArray(job, {name.begin(), name.end()}));
    }
    record_.SetRows(batch_, 0, job.Count("rows"));
  }

  const gbt_batch* batch() const { return &batch_; }
  int64_t rows() const { return batch_.arrow_array->length; }
  int64_t columns() const { return std::ssize(record_.columns()); }
  const char* name(int64_t column) const { return record_.fields()[column]->name; }

  // A cell of a column of int64, float64, seconds in UTC or strings.
  gbt_scalar Cell(int64_t row, int64_t column) const {
    const void** buffers = record_.columns()[column]->buffers;
    const std::string_view format = record_.fields()[column]->format;
    gbt_scalar cell{};
    const auto* valid = static_cast<const uint8_t*>(buffers[0]);
    if (valid != nullptr && (valid[row / 8] >> row % 8 & 1) == 0) return cell;
    if (format == "u") {
      const int32_t* offsets = static_cast<const int32_t*>(buffers[1]) + row;
      cell.type = GBT_TEXT;
      cell.as.text = {static_cast<const char*>(buffers[2]) + offsets[0], offsets[1] - offsets[0]};
    } else if (format == "g") {
      cell.type = GBT_FLOAT64;
      cell.as.real = static_cast<const double*>(buffers[1])[row];
    } else if (format == "l" || format == "tss:UTC") {
      cell.type = GBT_INT64;
      cell.unit = format == "l" ? GBT_UNIT_NUMBER : GBT_UNIT_ZONED_SECONDS;
      cell.as.int64 = static_cast<const int64_t*>(buffers[1])[row];
    } else {
      throw std::runtime_error("a row cannot hold the format " + std::string(format));
    }
    return cell;
  }

 private:
  RecordBatch::Array& ReadArray(const Job& job, const std::string& name) {
    const std::vector<int64_t>& sizes = sizes_.emplace_back(job.Counts(name + ".sizes"));
    std::vector<const void*> buffers;
    for (const auto [offset, size] : std::views::zip(job.Counts(name + ".offsets"), sizes)) {
      buffers.push_back(size > 0 ? &bytes_.at(offset) : nullptr);
    }
    const std::string& format = job.Text(name + ".format");
    // String views end with the sizes of their buffers of text, which follow the first two.
    if (format == "vu") buffers.push_back(sizes.data() + 2);
    RecordBatch::Array& array =
        record_.NewArray(name, format.c_str(), job.Count(name + ".rows"), std::move(buffers));
    array.data.null_count = job.Count(name + ".nulls");
    if (job.Has(name + ".dictionary.format")) {
      RecordBatch::Array& dictionary = ReadArray(job, name + ".dictionary");
      array.field.dictionary = &dictionary.field;
      array.data.dictionary = &dictionary.data;
    }
    return array;
  }

  std::vector<std::byte> bytes_;
  std::vector<std::vector<int64_t>> sizes_;  // Of each array's buffers.
  RecordBatch record_;
  gbt_batch batch_{};
};

}  // namespace bench
