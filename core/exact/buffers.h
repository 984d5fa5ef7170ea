// One thread's working memory in exact mode, and picking rows into it.
#pragma once

#include <cstdint>

#include "core/base/scratch.h"
#include "core/simd/keys.h"
#include "core/table/ranked_rows.h"

namespace gbt::exact {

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

struct CellBuffers {
  Scratch absent_keys;
  Scratch float32_keys;
  Scratch marks;
  RowPicker sifted;
  RowPicker picked;
  Scratch sorted;
  Scratch ends;
  Scratch index;
};

}  // namespace gbt::exact
