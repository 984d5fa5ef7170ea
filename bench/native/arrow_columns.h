#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "buffer.h"
#include "gbtkit/gbtkit.h"
#include "record_batch.h"

namespace bench {

// A copy of a float32 matrix as an Arrow record batch, with a null for each NaN.
class ArrowColumns : public RecordBatch {
 public:
  explicit ArrowColumns(const tensor_view& matrix) {
    const int64_t rows = matrix.shape[0];
    for (int64_t feature = 0; feature < matrix.shape[1]; ++feature) {
      std::vector<float>& copy = values_.emplace_back(Buffer<float>(rows));
      std::vector<uint8_t>& valid = valid_.emplace_back((rows + 7) / 8);
      const float* values = static_cast<const float*>(matrix.data) + feature * matrix.strides[1];
      for (int64_t row = 0; row < rows; ++row) {
        if (std::isnan(values[row * matrix.strides[0]])) continue;
        copy[row] = values[row * matrix.strides[0]];
        valid[row / 8] |= 1 << row % 8;
      }
      AddColumn(NewArray(std::to_string(feature), "f", rows, {valid.data(), copy.data()}));
    }
  }

 private:
  std::vector<std::vector<float>> values_;
  std::vector<std::vector<uint8_t>> valid_;
};

}  // namespace bench
