// Every feature's stream, and the threads that work on them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/function_ref.h"
#include "core/buckets/boundaries.h"
#include "core/cuts/cuts.h"
#include "core/sketch/exchange.h"
#include "core/sketch/stream.h"
#include "core/table/table.h"

namespace gbt {

// A plain value with no lock. A call that throws Error has changed nothing; after any other
// exception the streams may be half updated.
class Sketches {
 public:
  Sketches(int64_t features, Budget budget) : budget_(budget), streams_(features) {}

  int64_t features() const { return std::ssize(streams_); }
  const Budget& budget() const { return budget_; }

  // Add treats rows in runs of this many, counted from the start of the table.
  static int64_t PieceRows(int64_t features);

  void Add(const Table& table, int max_threads);
  void AddSummaries(std::span<const gbt_summary> summaries, int max_threads);
  void Merge(Sketches other, int max_threads);

  // Makes feature i of what was feature order[i].
  void Reorder(std::span<const int64_t> order);

  std::vector<Boundaries> Cut(const CutRequest& request, int max_threads);
  std::vector<ExportedSummary> Export(int max_threads) const;

  // A copy of one stream with no rows waiting.
  Stream Settled(int64_t feature) const;

  void Save(Writer& writer) const;
  static Sketches Load(Reader& reader, int64_t features, Budget budget);

 private:
  void CheckRoomFor(double weight) const;
  void AddRows(const Table& table, int max_threads);
  int64_t AddSegments(const Table& table, int max_threads);
  void ForEachFeature(int max_threads, FunctionRef<void(int64_t, Workspace&)> body) const;

  Budget budget_;
  std::vector<Stream> streams_;
  double weight_bound_ = 0;  // No stream weighs more.
};

}  // namespace gbt
