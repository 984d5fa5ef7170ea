// Feeding a sparse matrix to the streams: its stored entries as rows, and its zeros as one tie.
#include <cmath>
#include <span>
#include <vector>

#include "core/quantile/sketches.h"
#include "core/table/runs.h"

namespace gbt {
namespace {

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

void Sketches::AddSparse(const Table& table, int max_threads) {
  const int threads = ThreadsFor(table, max_threads);
  StreamSink sink(streams_, budget_, threads);
  ReadRuns(table, threads, sink);
}

}  // namespace gbt
