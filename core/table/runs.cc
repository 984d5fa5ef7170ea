#include "core/table/runs.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "core/base/checked.h"
#include "core/base/parallel.h"
#include "core/table/absent_weights.h"
#include "core/table/sparse_reader.h"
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
    simd::VisitDomain(domain, [&]<class T>(T) {
      Run run{feature, rows, 0, worker};
      const auto ranked = weights.Rank(values.Keys<simd::KeyFor<T>>(index, domain), run.missing);
      sink.Take(run, ranked);
    });
  }

  TileReader values;
  WeightReader weights;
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

}  // namespace

int ThreadsFor(const Table& table, int max_threads) {
  if (table.sparse() != nullptr) return ThreadsFor(*table.sparse(), max_threads);
  const int64_t shares = table.rows() / DivideRoundingUp(kValuesPerThread, table.features());
  return ThreadsFor(std::min(shares, table.features()), max_threads);
}

void ReadRuns(const Table& table, int threads, RunSink& sink) {
  if (table.sparse() != nullptr) return ReadSparse(table, threads, sink);
  if (table.rows() <= kFewRows && table.is_plain()) return ReadFewRows(table, sink);
  ReadDenseRuns(table, 0, table.rows(), threads, sink);
}

void ReadDenseRuns(const Table& table, int64_t first_row, int64_t end_row, int threads,
                   RunSink& sink) {
  std::vector<Readers> readers(threads);
  const int64_t features = table.features();
  const int64_t width =
      DivideRoundingUp(features, RoundUp(DivideRoundingUp(features, Tile::kMaxWidth), threads));
  ParallelFor(DivideRoundingUp(features, width), threads, [&](int64_t group, int worker) {
    for (int64_t row = first_row; row < end_row; row += kRunRows) {
      const Tile tile{row, std::min(kRunRows, end_row - row), group * width,
                      std::min(width, features - group * width)};
      readers[worker].values.Read(table, tile);
      readers[worker].weights.Read(table, tile);
      for (int64_t i = 0; i < tile.width; ++i) {
        const int64_t feature = tile.first_feature + i;
        if (const TextColumn* categories = table.categories(feature)) {
          sink.Take(
              {feature, tile.rows, 0, worker},
              CategoryRows{*categories, row, tile.rows, readers[worker].weights.all().data()});
        } else {
          readers[worker].Deliver(i, feature, tile.rows, worker, sink);
        }
      }
    }
  });
}

}  // namespace gbt
