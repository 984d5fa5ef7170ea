#include "core/table/runs.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/checked.h"
#include "core/base/parallel.h"
#include "core/table/absent_weights.h"
#include "core/table/sparse_reader.h"
#include "core/table/tie_joiner.h"
#include "core/table/weights.h"

namespace gbt {
namespace {

constexpr uint64_t kZero = 0;  // In any type.
constexpr int64_t kFewRows = 8;
constexpr int64_t kValuesPerThread = 1 << 15;

struct Readers {
  // Hands over column `index` of what was last read, which has `rows` rows.
  void Deliver(int64_t index, int64_t feature, int64_t rows, int worker, RunSink& sink) {
    if (!sink.wants(feature)) return;
    const Domain domain = sink.domain(feature);
    simd::VisitDomain(domain, [&]<class T, class Key = simd::KeyFor<T>>(T) {
      Run run{feature, rows, 0, worker};
      const auto read = [&](int64_t first, int64_t count) {
        return weights.Rank(values.Keys<Key>(index, domain, first, count), first, run.missing);
      };
      const bool has_weights = !weights.all().empty();
      if (sink.wants_joined(feature, rows, has_weights)) {
        const auto probe = [&](int64_t count) { return values.Probes<Key>(index, domain, count); };
        const auto address = [&](int64_t row) { return values.Address(index, row); };
        const RowsInParts<Key> parts{rows, has_weights, probe, read, address};
        if (const auto joined = joiner.Join(parts)) {
          run.joined = has_weights ? Joined::kWeights : Joined::kCounts;
          return sink.Take(run, *joined);
        }
        run.missing = 0;
      }
      const RankedRows<Key> ranked = read(0, rows);
      sink.Take(run, ranked);
    });
  }

  // The same for column `index` of a tile that `values` has read.
  void Deliver(const Table& table, const Tile& tile, int64_t index, int worker, RunSink& sink) {
    if (std::exchange(weighed_row, tile.first_row) != tile.first_row) weights.Read(table, tile);
    const int64_t feature = tile.first_feature + index;
    const TextColumn* const categories = table.categories(feature);
    if (categories == nullptr) return Deliver(index, feature, tile.rows, worker, sink);
    sink.Take({feature, tile.rows, 0, worker},
              CategoryRows{*categories, tile.first_row, tile.rows, weights.all().data()});
  }

  TileReader values;
  WeightReader weights;
  TieJoiner joiner;
  int64_t weighed_row = -1;  // The first of the run whose weights were read last.
  std::vector<double> terms;
};

// Gives the same runs as tiles would, without the cost of setting them up.
[[gnu::flatten]] void ReadFewRows(const Table& table, RunSink& sink) {
  WeightReader reader;
  reader.Read(table, Tile{0, table.rows(), 0, 0});
  const std::span<const double> given = reader.all();
  for (int64_t feature = 0; feature < table.features(); ++feature) {
    const Column column = table.column(feature);
    const Domain domain = sink.domain(feature);
    simd::VisitDomain(domain, [&]<class T, class Key = simd::KeyFor<T>>(T) {
      std::array<Key, kFewRows + Scratch::kPadding> keys;
      std::array<double, kFewRows> weights;
      Run run{feature, table.rows(), 0, 0};
      int64_t size = 0;
      for (int64_t row = 0; row < table.rows(); ++row) {
        const auto key = ReadKey(column.data, column.dtype, row * column.stride, domain);
        const double weight = given.empty() ? 1 : given[row];
        if (!key) ++run.missing;
        if (!key || weight == 0) continue;
        keys[size] = static_cast<Key>(*key);
        weights[size++] = weight;
      }
      sink.Take(run, RankedRows<Key>{keys.data(), given.empty() ? nullptr : weights.data(), size});
    });
  }
}

void ReadSparse(const Table& table, int threads, RunSink& sink) {
  const SparseMatrix& matrix = *table.sparse();
  std::vector<Readers> readers(threads);
  std::vector<int64_t> absent_rows(table.features(), table.rows());
  std::optional<AbsentWeights> absent_weights;
  if (!matrix.absent_is_missing()) absent_weights.emplace(table);

  const EntryLabel label = table.weights() != nullptr ? EntryLabel::kRow : EntryLabel::kNone;
  ReadStored(matrix, label, threads, [&](const StoredRun& run, int worker) {
    Readers& reader = readers[worker];
    reader.values.Read(run.values, run.size, table.missing_numbers(run.feature));
    reader.weights.Read(table, run.labels, run.size);
    absent_rows[run.feature] -= run.size;
    if (absent_weights) absent_weights->Remove(run.feature, reader.weights.all());
    reader.Deliver(0, run.feature, run.size, worker, sink);
  });

  constexpr int64_t kWidth = 256;
  ParallelFor(DivideRoundingUp(table.features(), kWidth), threads, [&](int64_t group, int worker) {
    std::vector<double>& terms = readers[worker].terms;
    const int64_t end = std::min(table.features(), (group + 1) * kWidth);
    for (int64_t feature = group * kWidth; feature < end; ++feature) {
      const int64_t rows = absent_rows[feature];
      if (rows == 0) continue;
      const bool are_zeros =
          absent_weights && !table.missing_numbers(feature).Has(&kZero, table.dtype(feature));
      terms.clear();
      if (are_zeros) absent_weights->Terms(feature, rows, terms);
      const int64_t zero = simd::VisitDomain(
          sink.domain(feature), [](auto value) -> int64_t { return simd::KeyOf(value); });
      sink.TakeAbsent({feature, rows, are_zeros ? 0 : rows, worker}, zero, terms);
    }
  });
}

// Each strip is a few adjacent features, for all of the rows of one sink.
struct Strips {
  int64_t across() const { return DivideRoundingUp(table.features(), width); }
  int64_t size() const { return across() * std::ssize(sinks); }
  RunSink& SinkOf(int64_t strip) const { return *sinks[strip / across()]; }

  // From `row` of the strip. Past its end, the run has no rows.
  Tile RunAt(int64_t strip, int64_t row) const {
    const int64_t first = first_row + strip / across() * rows + row;
    const int64_t feature = strip % across() * width;
    return {first, std::clamp<int64_t>(std::min(rows - row, table.rows() - first), 0, kRunRows),
            feature, std::min(width, table.features() - feature)};
  }

  const Table& table;
  int64_t first_row;
  int64_t rows;  // Of each sink.
  int64_t width;
  std::span<RunSink* const> sinks;
};

// Threads first copy a run of each strip together, by rows, and then share out its columns. So each
// row of a row-major table is fetched once, however few its strips. There is a copy for each strip,
// from `first_strip` on.
void ReadTogether(const Strips& strips, int64_t first_strip, std::span<TransposedTile> copies,
                  std::span<Readers> readers) {
  constexpr int64_t kBandRows = 1 << 13;
  const Table& table = strips.table;
  const auto threads = static_cast<int>(readers.size());
  const int64_t count = std::ssize(copies);
  for (int64_t row = 0; strips.RunAt(first_strip, row).rows > 0; row += kRunRows) {
    for (int64_t i = 0; i < count; ++i)
      copies[i].Reserve(table, strips.RunAt(first_strip + i, row));
    const int64_t bands = DivideRoundingUp(copies[0].tile().rows, kBandRows);
    ParallelFor(count * bands, threads, [&](int64_t task, int) {
      TransposedTile& copy = copies[task % count];
      const int64_t first = task / count * kBandRows;
      const int64_t rows = std::min(kBandRows, copy.tile().rows - first);
      if (rows > 0) copy.Copy(table, first, rows);
    });
    ParallelFor(count * Tile::kMaxWidth, threads, [&](int64_t task, int worker) {
      const TransposedTile& copy = copies[task / Tile::kMaxWidth];
      const int64_t index = task % Tile::kMaxWidth;
      if (index >= copy.tile().width || copy.tile().rows == 0) return;
      readers[worker].values.Read(table, copy);
      readers[worker].Deliver(table, copy.tile(), index, worker,
                              strips.SinkOf(first_strip + task / Tile::kMaxWidth));
    });
  }
}

}  // namespace

int ThreadsFor(const Table& table, int max_threads) {
  if (table.sparse() != nullptr) return ThreadsFor(*table.sparse(), max_threads);
  const int64_t shares = table.rows() / DivideRoundingUp(kValuesPerThread, table.features());
  return ThreadsFor(std::min(shares, table.features()), max_threads);
}

void ReadRuns(const Table& table, int threads, RunSink& sink) {
  if (table.sparse() != nullptr) return ReadSparse(table, threads, sink);
  if (table.rows() <= kFewRows && table.is_plain()) return ReadFewRows(table, sink);
  ReadDenseRuns(table, 0, table.rows(), std::array{&sink}, threads);
}

void ReadDenseRuns(const Table& table, int64_t first_row, int64_t rows,
                   std::span<RunSink* const> sinks, int threads) {
  const int64_t tasks = TasksToShare(threads);
  int64_t across = DivideRoundingUp(table.features(), Tile::kMaxWidth);
  if (!IsRowMajor(table)) across = std::max(across, DivideRoundingUp(tasks, std::ssize(sinks)));
  const Strips strips{table, first_row, rows, DivideRoundingUp(table.features(), across), sinks};

  std::vector<Readers> readers(threads);
  if (IsRowMajor(table) && strips.size() < tasks) {
    const int64_t most = DivideRoundingUp(tasks, strips.width);
    std::vector<TransposedTile> copies(most);
    for (int64_t first = 0; first < strips.size(); first += most) {
      ReadTogether(strips, first, std::span(copies).first(std::min(most, strips.size() - first)),
                   readers);
    }
    return;
  }
  ParallelFor(strips.size(), threads, [&](int64_t strip, int worker) {
    for (int64_t row = 0; strips.RunAt(strip, row).rows > 0; row += kRunRows) {
      const Tile tile = strips.RunAt(strip, row);
      readers[worker].values.Read(table, tile);
      for (int64_t i = 0; i < tile.width; ++i)
        readers[worker].Deliver(table, tile, i, worker, strips.SinkOf(strip));
    }
  });
}

}  // namespace gbt
