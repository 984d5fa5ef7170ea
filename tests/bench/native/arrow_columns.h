#pragma once

#include <cmath>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "buffer.h"
#include "core/table/arrow_abi.h"
#include "gbtkit/gbtkit.h"

namespace bench {

// A copy of a float32 matrix as an Arrow record batch, with a null for each NaN.
class ArrowColumns {
 public:
  explicit ArrowColumns(const tensor_view& matrix) {
    const int64_t rows = matrix.shape[0];
    for (int64_t feature = 0; feature < matrix.shape[1]; ++feature) {
      Column& column = columns_.emplace_back();
      column.name = std::to_string(feature);
      column.values = Buffer<float>(rows);
      column.valid.resize((rows + 7) / 8);
      const float* values = static_cast<const float*>(matrix.data) + feature * matrix.strides[1];
      for (int64_t row = 0; row < rows; ++row) {
        if (std::isnan(values[row * matrix.strides[0]])) continue;
        column.values[row] = values[row * matrix.strides[0]];
        column.valid[row / 8] |= 1 << row % 8;
      }
      column.buffers = {column.valid.data(), column.values.data()};
      column.field = Field("f", column.name.c_str(), {});
      column.array = Array(rows, column.buffers, {});
      fields_.push_back(&column.field);
      arrays_.push_back(&column.array);
    }
    schema_ = Field("+s", "", fields_);
    array_ = Array(rows, no_validity_, arrays_);
  }
  ArrowColumns(const ArrowColumns&) = delete;
  ArrowColumns& operator=(const ArrowColumns&) = delete;

  void SetRows(gbt_batch& batch, int64_t begin, int64_t count) {
    array_.offset = begin;
    array_.length = count;
    batch.arrow_schema = &schema_;
    batch.arrow_array = &array_;
  }

 private:
  struct Column {
    std::string name;
    std::vector<float> values;
    std::vector<uint8_t> valid;
    std::vector<const void*> buffers;
    ArrowSchema field;
    ArrowArray array;
  };

  static ArrowSchema Field(const char* format, const char* name, std::span<ArrowSchema*> children) {
    return {format,
            name,
            nullptr,
            0,
            std::ssize(children),
            children.data(),
            nullptr,
            [](ArrowSchema*) {},
            nullptr};
  }
  static ArrowArray Array(int64_t rows, std::span<const void*> buffers,
                          std::span<ArrowArray*> children) {
    return {rows,
            -1,
            0,
            std::ssize(buffers),
            std::ssize(children),
            buffers.data(),
            children.data(),
            nullptr,
            [](ArrowArray*) {},
            nullptr};
  }

  std::deque<Column> columns_;
  std::vector<ArrowSchema*> fields_;
  std::vector<ArrowArray*> arrays_;
  std::vector<const void*> no_validity_ = {nullptr};
  ArrowSchema schema_{};
  ArrowArray array_{};
};

}  // namespace bench
