// Feeding a dense table to the streams. How rows are grouped depends on the table's shape alone,
// never on the threads, so neither does the result.
#include <algorithm>
#include <utility>

#include "core/base/checked.h"
#include "core/base/parallel.h"
#include "core/quantile/sketches.h"
#include "core/table/tile_reader.h"

namespace gbt {
namespace {

// Enough rows that a pass over the summary costs little beside them.
constexpr int64_t kBlockRows = 1 << 16;

// Threads normally take different features. With too few to share out, they take segments of rows,
// sketch each on its own, and merge the results in order.
constexpr int64_t kFewFeatures = 8;
constexpr int64_t kSegmentRows = 1 << 20;

constexpr int64_t kValuesPerThread = 1 << 15;

class Feeder {
 public:
  explicit Feeder(const Budget& budget) : workspace_(budget) {}

  Workspace& workspace() { return workspace_; }

  // Adds an area of any height to `streams`, which has one stream for each of its columns.
  void Feed(const Table& table, const Tile& area, Stream* streams) {
    for (int64_t done = 0; done < area.rows; done += kBlockRows) {
      const Tile tile{area.first_row + done, std::min(kBlockRows, area.rows - done),
                      area.first_feature, area.width};
      values_.Read(table, tile);
      weights_.Read(table, tile);
      for (int64_t i = 0; i < tile.width; ++i) {
        Stream& stream = streams[i];
        simd::VisitDomain(stream.domain(), [&]<class T>(T) {
          int64_t missing = 0;
          const auto rows =
              weights_.Rank(values_.Keys<simd::KeyFor<T>>(i, stream.domain()), missing);
          stream.CountRows(tile.rows, missing);
          stream.Add(rows, workspace_);
        });
      }
    }
  }

 private:
  TileReader values_;
  WeightReader weights_;
  Workspace workspace_;
};

}  // namespace

int64_t Sketches::PieceRows(int64_t features) {
  return features < kFewFeatures ? kSegmentRows : kBlockRows;
}

void Sketches::AddDense(const Table& table, int max_threads) {
  const int64_t rows_per_thread = DivideRoundingUp(kValuesPerThread, features());
  const int threads = ThreadsFor(table.rows() / rows_per_thread, max_threads);
  std::vector<Feeder> feeders;
  while (std::ssize(feeders) < threads) feeders.emplace_back(budget_);

  // Segments go in waves, which bounds the memory of those that wait to be merged.
  int64_t row = 0;
  while (features() < kFewFeatures && table.rows() - row >= kSegmentRows) {
    const int64_t wave = std::min<int64_t>((table.rows() - row) / kSegmentRows, 16 * threads);
    std::vector<Stream> parts(wave * features());
    ParallelFor(wave, threads, [&](int64_t segment, int worker) {
      Stream* streams = &parts[segment * features()];
      for (int64_t i = 0; i < features(); ++i) streams[i].Widen(streams_[i].holders());
      feeders[worker].Feed(table, {row + segment * kSegmentRows, kSegmentRows, 0, features()},
                           streams);
    });
    for (int64_t i = 0; i < std::ssize(parts); ++i) {
      streams_[i % features()].Merge(std::move(parts[i]), feeders[0].workspace());
    }
    row += wave * kSegmentRows;
  }

  const int64_t least_groups = RoundUp(DivideRoundingUp(features(), Tile::kMaxWidth), threads);
  const int64_t width = DivideRoundingUp(features(), least_groups);
  ParallelFor(DivideRoundingUp(features(), width), threads, [&](int64_t group, int worker) {
    const int64_t first = group * width;
    feeders[worker].Feed(table,
                         {row, table.rows() - row, first, std::min(width, features() - first)},
                         &streams_[first]);
  });
}

}  // namespace gbt
