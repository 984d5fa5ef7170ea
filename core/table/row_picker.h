#pragma once

#include <cstdint>

#include "core/base/scratch.h"
#include "core/simd/keys.h"
#include "core/table/ranked_rows.h"

namespace gbt {

class RowPicker {
 public:
  // The rows whose bit is set, valid until the next call.
  template <class Key>
  RankedRows<Key> Pick(RankedRows<Key> rows, const uint64_t* marks) {
    Key* keys = keys_.Reserve<Key>(rows.size);
    double* weights = rows.weights != nullptr ? weights_.Reserve<double>(rows.size) : nullptr;
    if (weights != nullptr) simd::KeepMarked(rows.weights, marks, rows.size, weights);
    return {keys, weights, simd::KeepMarked(rows.keys, marks, rows.size, keys)};
  }

 private:
  Scratch keys_;
  Scratch weights_;
};

}  // namespace gbt
