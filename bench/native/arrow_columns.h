#pragma once

#include <cmath>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "arrow_structs.h"
#include "buffer.h"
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
      column.field = BorrowedField("f", column.name.c_str());
      column.array = BorrowedArray(rows, column.buffers);
      fields_.push_back(&column.field);
      arrays_.push_back(&column.array);
    }
    schema_ = BorrowedField("+s", "", fields_);
    array_ = BorrowedArray(rows, no_validity_, arrays_);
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

  std::deque<Column> columns_;
  std::vector<ArrowSchema*> fields_;
  std::vector<ArrowArray*> arrays_;
  std::vector<const void*> no_validity_ = {nullptr};
  ArrowSchema schema_{};
  ArrowArray array_{};
};

}  // namespace bench
