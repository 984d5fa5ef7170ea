#pragma once

#include "core/simd/indices.h"
#include "core/tensor/operand.h"
#include "core/tensor/temporary.h"

namespace gbt {

// The indices of a gather or scatter, checked, and in row-major order.
class Indices {
 public:
  // Refuses other types than int32 and int64, and an index that is not a row of `table`. They are
  // copied if `overwritten`, which says that the call will write to their memory.
  Indices(const Operand& indices, const Operand& table, bool overwritten);

  Indices(const Indices&) = delete;
  Indices& operator=(const Indices&) = delete;

  int rank() const { return rank_; }
  const simd::IndexList& list() const { return list_; }

 private:
  Temporary copy_;
  simd::IndexList list_;
  int rank_;
};

}  // namespace gbt
