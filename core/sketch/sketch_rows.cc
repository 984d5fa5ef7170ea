// Feeding a table to the streams. How rows are grouped depends on the table alone, never on the
// threads, so neither does the result.
#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "core/base/parallel.h"
#include "core/sketch/sketches.h"
#include "core/table/runs.h"

namespace gbt {
namespace {

// Threads normally take different features. With too few to share out, they take segments of rows,
// sketch each on its own, and merge the results in order.
constexpr int64_t kFewFeatures = 8;
constexpr int64_t kSegmentRows = 1 << 20;
// Each merge is a pass over the summary, which must be small beside a segment.
constexpr int64_t kMostEntriesToSegment = kSegmentRows / 16;

class StreamSink final : public RunSink {
 public:
  StreamSink(std::span<Stream> streams, const Budget& budget, int threads) : streams_(streams) {
    while (std::ssize(workspaces_) < threads) workspaces_.emplace_back(budget);
  }

  Domain domain(int64_t feature) const override { return streams_[feature].domain(); }

  void Take(const Run& run, RankedRows<int32_t> ranked) override {
    Counted(run).Add(ranked, workspaces_[run.worker]);
  }

  void Take(const Run& run, RankedRows<int64_t> ranked) override {
    Counted(run).Add(ranked, workspaces_[run.worker]);
  }

  // A sparse column's zeros are one tie.
  void TakeAbsent(const Run& run, int64_t key, std::span<const double> terms) override {
    double weight = 0;
    double rounding = 0;
    for (const double term : terms) {
      // No term is below the sum of those before it, so this is exactly what the addition loses.
      const double sum = term + weight;
      rounding += std::abs(weight - (sum - term));
      weight = sum;
    }
    Stream& stream = Counted(run);
    // Doubled, since adding up the losses rounds too.
    if (weight > 0) stream.AddTie(key, weight, 2 * rounding, workspaces_[run.worker]);
  }

 private:
  Stream& Counted(const Run& run) {
    streams_[run.feature].CountRows(run.rows, run.missing);
    return streams_[run.feature];
  }

  std::span<Stream> streams_;
  std::vector<Workspace> workspaces_;
};

}  // namespace

int64_t Sketches::PieceRows(int64_t features) {
  return features < kFewFeatures ? kSegmentRows : kRunRows;
}

void Sketches::AddRows(const Table& table, int max_threads) {
  const bool segmented = table.sparse() == nullptr && features() < kFewFeatures &&
                         budget_.min_entries() <= kMostEntriesToSegment;
  const int64_t done = segmented ? AddSegments(table, max_threads) : 0;
  const int threads = ThreadsFor(table, max_threads);
  StreamSink sink(streams_, budget_, threads);
  if (done == 0) return ReadRuns(table, threads, sink);
  ReadDenseRuns(table, done, table.rows(), threads, sink);
}

// Adds the table's whole segments, and returns their rows.
int64_t Sketches::AddSegments(const Table& table, int max_threads) {
  const int64_t segments = table.rows() / kSegmentRows;
  const int threads = ThreadsFor(segments, max_threads);
  Workspace workspace(budget_);
  // They go in waves, which bounds the memory of those that wait to be merged.
  const int64_t wave = 16 * threads;
  for (int64_t first = 0; first < segments; first += wave) {
    const int64_t count = std::min(wave, segments - first);
    std::vector<Stream> parts(count * features());
    ParallelFor(count, threads, [&](int64_t segment, int /*worker*/) {
      const auto streams = std::span(parts).subspan(segment * features(), features());
      for (int64_t i = 0; i < features(); ++i) streams[i].Widen(streams_[i].holders());
      StreamSink sink(streams, budget_, 1);
      const int64_t row = (first + segment) * kSegmentRows;
      ReadDenseRuns(table, row, row + kSegmentRows, 1, sink);
    });
    for (int64_t i = 0; i < std::ssize(parts); ++i) {
      streams_[i % features()].Merge(std::move(parts[i]), workspace);
    }
  }
  return segments * kSegmentRows;
}

}  // namespace gbt
