#include "core/sketch/sketches.h"

#include <algorithm>
#include <utility>

#include "core/base/parallel.h"

namespace gbt {

void Sketches::Add(const Table& table, int max_threads) {
  table.CheckFeatures(features());
  const double weight = CheckWeights(table);
  if (table.rows() == 0) return;
  CheckRoomFor(weight);
  const auto holders = [&](int64_t feature) { return Holders::Of(table.dtype(feature)); };
  for (int64_t i = 0; i < features(); ++i) streams_[i].CheckRoomFor(holders(i), table.rows(), i);

  weight_bound_ += weight;
  for (int64_t i = 0; i < features(); ++i) streams_[i].Widen(holders(i));
  AddRows(table, max_threads);
}

void Sketches::AddSummaries(std::span<const gbt_summary> summaries, int max_threads) {
  Sketches imported(std::ssize(summaries), budget_);
  Workspace workspace(budget_);
  for (int64_t i = 0; i < imported.features(); ++i) {
    imported.streams_[i] = ImportSummary(summaries[i], i, workspace);
    imported.weight_bound_ = std::max(imported.weight_bound_, imported.streams_[i].Weight());
  }
  Merge(std::move(imported), max_threads);
}

void Sketches::Merge(Sketches other, int max_threads) {
  CheckRoomFor(other.weight_bound_);
  for (int64_t i = 0; i < features(); ++i) {
    streams_[i].CheckRoomFor(other.streams_[i].holders(), other.streams_[i].rows(), i);
  }
  weight_bound_ += other.weight_bound_;
  // The threads are chosen by the size of the streams, and ours may be empty.
  other.ForEachFeature(max_threads, [&](int64_t i, Workspace& workspace) {
    streams_[i].Merge(std::move(other.streams_[i]), workspace);
  });
}

void Sketches::Reorder(std::span<const int64_t> order) {
  std::vector<Stream> reordered;
  reordered.reserve(order.size());
  for (const int64_t feature : order) reordered.push_back(std::move(streams_[feature]));
  streams_ = std::move(reordered);
}

std::vector<Boundaries> Sketches::Cut(const CutRequest& request, int max_threads) {
  if (std::ranges::all_of(streams_, [](const Stream& stream) { return stream.rows() == 0; })) {
    Fail(GBT_FAILED_PRECONDITION, "the streams are empty: add rows before you flush");
  }
  for (int64_t i = 0; i < features() && request.mode == GBT_CUT_BALANCED; ++i) {
    const int64_t buckets = request.BucketsOf(i);
    if (buckets > budget_.max_buckets() && WorstUncertainty(Settled(i).summary()) > 0) {
      Fail(GBT_INVALID_ARGUMENT, "feature ", i, " is not held exactly, so ", buckets,
           " buckets need an epsilon of at most ", 1 / static_cast<double>(buckets), ", not ",
           budget_.epsilon());
    }
  }
  std::vector<Boundaries> lists(streams_.size());
  ForEachFeature(max_threads, [&](int64_t i, Workspace& workspace) {
    Stream& stream = streams_[i];
    stream.Settle(workspace);
    lists[i] = {stream.domain(), CutKeys(stream.summary(), request.mode, request.BucketsOf(i))};
  });
  return lists;
}

std::vector<ExportedSummary> Sketches::Export(int max_threads) const {
  std::vector<ExportedSummary> summaries(streams_.size());
  ForEachFeature(max_threads,
                 [&](int64_t i, Workspace& workspace) { summaries[i] = {streams_[i], workspace}; });
  return summaries;
}

Stream Sketches::Settled(int64_t feature) const {
  CheckFeatureIndex(feature, features());
  Stream stream = streams_[feature];
  Workspace workspace(budget_);
  stream.Settle(workspace);
  return stream;
}

void Sketches::Save(Writer& writer) const {
  for (const Stream& stream : streams_) stream.Save(writer);
}

Sketches Sketches::Load(Reader& reader, int64_t features, Budget budget) {
  Sketches loaded(features, budget);
  for (Stream& stream : loaded.streams_) {
    double weight = 0;
    stream = Stream::Load(reader, weight);
    loaded.weight_bound_ = std::max(loaded.weight_bound_, weight);
  }
  return loaded;
}

void Sketches::CheckRoomFor(double weight) const {
  if (weight_bound_ + weight > kMaxTotalWeight) {
    Fail(GBT_LIMIT_EXCEEDED, "the total weight overflows: ", weight_bound_, " so far, and ", weight,
         " more");
  }
}

void Sketches::ForEachFeature(int max_threads, FunctionRef<void(int64_t, Workspace&)> body) const {
  constexpr int64_t kEntriesPerThread = 1 << 13;
  int64_t entries = 0;
  for (const Stream& stream : streams_) entries += stream.size() + 8;
  const int threads = ThreadsFor(entries / kEntriesPerThread, max_threads);
  std::vector<Workspace> workspaces;
  while (std::ssize(workspaces) < threads) workspaces.emplace_back(budget_);
  ParallelFor(features(), threads, [&](int64_t i, int worker) { body(i, workspaces[worker]); });
}

}  // namespace gbt
