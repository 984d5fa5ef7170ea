// Delivers a table of any form as runs: some rows of one feature, as keys with weights.
#pragma once

#include <cstdint>
#include <span>

#include "core/schema/domain.h"
#include "core/table/ranked_rows.h"
#include "core/table/table.h"

namespace gbt {

// A dense table's runs have this many rows, but for the last. It is enough that a pass over a
// feature's state costs little beside them.
inline constexpr int64_t kRunRows = 1 << 17;

// What each of a run's ranked rows stands for.
enum class Joined : uint8_t {
  kNo,       // One row.
  kCounts,   // All the rows with its key. Its weight is their number.
  kWeights,  // The same, and its weight is the rounded sum of theirs.
};

// Every row of every feature is counted by exactly one call.
struct Run {
  int64_t feature;
  int64_t rows;  // With the missing and the weightless.
  int64_t missing;
  int worker;  // As in ParallelFor.
  Joined joined = Joined::kNo;
};

// Calls for one feature come one at a time, and the same for any number of threads. Those for
// different features may run side by side.
class RunSink {
 public:
  // Whether to read a feature at all. The sink may be given others too.
  virtual bool wants(int64_t /*feature*/) const { return true; }

  // Whether a run of so many rows should come with its ties joined, where that pays.
  virtual bool wants_joined(int64_t /*feature*/, int64_t /*rows*/, bool /*has_weights*/) const {
    return false;
  }

  // What to make the feature's keys in.
  virtual Domain domain(int64_t feature) const = 0;

  virtual void Take(const Run& run, RankedRows<int32_t> ranked) = 0;
  virtual void Take(const Run& run, RankedRows<int64_t> ranked) = 0;

  // The sink counts the missing rows among these.
  virtual void Take(const Run& run, const CategoryRows& rows) = 0;

  // The absent rows of a sparse column, which all have `key`. Their weight is the exact sum of
  // `terms`, which are positive and increasing. There are none if the rows are missing or
  // weightless.
  virtual void TakeAbsent(const Run& run, int64_t key, std::span<const double> terms) = 0;

 protected:
  ~RunSink() = default;
};

// The threads that ReadRuns can use for this table.
int ThreadsFor(const Table& table, int max_threads);

// For a table whose weights are checked.
void ReadRuns(const Table& table, int threads, RunSink& sink);

// The same for `rows` rows of a table that is not sparse for each sink in turn, from `first_row`
// on. The last may get fewer. The sinks work side by side, and share one set of workers.
void ReadDenseRuns(const Table& table, int64_t first_row, int64_t rows,
                   std::span<RunSink* const> sinks, int threads);

}  // namespace gbt
