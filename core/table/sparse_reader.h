// Delivers a sparse matrix's stored entries feature by feature, whatever its layout.
#pragma once

#include <cstdint>

#include "core/base/function_ref.h"
#include "core/table/sparse.h"

namespace gbt {

// What a reader needs to know of each entry besides its value.
enum class EntryLabel : uint8_t { kNone, kRow, kEntry };

// Some of one feature's entries: at least one.
struct StoredRun {
  int64_t feature;
  int64_t size;
  Column values;
  const int64_t* labels;  // Each one's row, or its place among all the entries.
};

// The threads that the matrix is worth.
int ThreadsFor(const SparseMatrix& matrix, int max_threads);

// Calls take(run, worker) until every entry is delivered. The runs depend on the matrix alone, and
// those of one feature come in order, one at a time. `worker` is as in ParallelFor.
void ReadStored(const SparseMatrix& matrix, EntryLabel label, int threads,
                FunctionRef<void(const StoredRun&, int worker)> take);

}  // namespace gbt
