#include "core/table/sparse_reader.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>
#include <vector>

#include "core/base/checked.h"
#include "core/base/parallel.h"
#include "core/base/scratch.h"

namespace gbt {
namespace {

constexpr int64_t kEntriesPerThread = 1 << 15;
constexpr int64_t kMaxRunSize = 1 << 16;

// CSR is transposed a band of rows at a time. Each band takes a pass over the features, so with
// very many of them it grows. Within one, rows and entries are counted in 32 bits.
constexpr int64_t kBandEntries = 1 << 21;
constexpr int64_t kBandEntriesPerFeature = 4;
constexpr int64_t kMaxBandRows = 1 << 30;

constexpr int64_t kLookAhead = 24;

using Take = FunctionRef<void(const StoredRun&, int)>;

// Delivers columns that lie one after another in `values`. start_of(feature) is where each begins.
template <class StartOf, class LabelOf>
void ReadColumns(int64_t features, Column values, const StartOf& start_of, EntryLabel label,
                 const LabelOf& label_of, std::vector<Scratch>& workers, Take take) {
  const int threads = static_cast<int>(workers.size());
  const int64_t width = DivideRoundingUp(features, int64_t{64} * threads);
  ParallelFor(DivideRoundingUp(features, width), threads, [&](int64_t group, int worker) {
    for (int64_t feature = group * width; feature < std::min(features, (group + 1) * width);
         ++feature) {
      const int64_t end = start_of(feature + 1);
      for (int64_t first = start_of(feature); first < end; first += kMaxRunSize) {
        const int64_t size = std::min(kMaxRunSize, end - first);
        int64_t* labels = nullptr;
        if (label != EntryLabel::kNone) {
          labels = workers[worker].Reserve<int64_t>(size);
          for (int64_t i = 0; i < size; ++i) labels[i] = label_of(first + i);
        }
        take({feature, size, values.From(first), labels}, worker);
      }
    }
  });
}

// Some rows of a CSR matrix, counting-sorted by column. The sort is stable, however many threads
// share it.
class Band {
 public:
  Band(const SparseMatrix& matrix, EntryLabel label) : matrix_(matrix), label_(label) {}

  void Transpose(int64_t first_row, int64_t end_row, int threads) {
    first_row_ = first_row;
    first_entry_ = matrix_.offset(first_row);
    const int64_t entries = matrix_.offset(end_row) - first_entry_;
    const int64_t features = matrix_.features();
    // Each slab of rows has a cursor per feature, which must not cost more than its entries.
    const int64_t slabs = std::clamp<int64_t>(entries / features, 1, threads);
    const auto slab_row = [&](int64_t slab) {
      return first_row + (end_row - first_row) * slab / slabs;
    };
    cursors_.assign(slabs * features, 0);
    ParallelFor(slabs, threads, [&](int64_t slab, int) {
      Count(slab_row(slab), slab_row(slab + 1), &cursors_[slab * features]);
    });
    starts_.resize(features + 1);
    int32_t next = 0;
    for (int64_t feature = 0; feature < features; ++feature) {
      for (int64_t slab = 0; slab < slabs; ++slab) {
        next += std::exchange(cursors_[slab * features + feature], next);
      }
      starts_[feature + 1] = next;
    }
    const int64_t size = SizeOf(matrix_.values().dtype);
    values_ = value_memory_.Reserve<std::byte>(entries * size);
    if (label_ != EntryLabel::kNone) labels_ = label_memory_.Reserve<int32_t>(entries);
    const auto scatter = size == 1   ? &Band::Scatter<1>
                         : size == 2 ? &Band::Scatter<2>
                         : size == 4 ? &Band::Scatter<4>
                                     : &Band::Scatter<8>;
    ParallelFor(slabs, threads, [&](int64_t slab, int) {
      (this->*scatter)(slab_row(slab), slab_row(slab + 1), &cursors_[slab * features]);
    });
  }

  void Read(std::vector<Scratch>& workers, Take take) const {
    const int64_t base = label_ == EntryLabel::kRow ? first_row_ : first_entry_;
    ReadColumns(
        matrix_.features(), {values_, matrix_.values().dtype, 1},
        [&](int64_t feature) { return starts_[feature]; }, label_,
        [&](int64_t i) { return base + labels_[i]; }, workers, take);
  }

 private:
  void Count(int64_t first_row, int64_t end_row, int32_t* counts) const {
    matrix_.VisitIndices([&](auto feature_of) {
      const int64_t end = matrix_.offset(end_row);
      for (int64_t entry = matrix_.offset(first_row); entry < end; ++entry) {
        ++counts[feature_of(entry)];
      }
    });
  }

  template <int64_t kSize>
  void Scatter(int64_t first_row, int64_t end_row, int32_t* cursors) const {
    matrix_.VisitIndices([&](auto feature_of) {
      const auto* source = static_cast<const std::byte*>(matrix_.values().data);
      const int64_t step = matrix_.values().stride * kSize;
      const int64_t last = matrix_.stored() - 1;
      const auto move = [=, values = values_, labels = labels_](int64_t first, int64_t end,
                                                                auto label_of) {
        for (int64_t entry = first; entry < end; ++entry) {
          // There are too many columns in progress for the hardware to follow.
          const int64_t soon = cursors[feature_of(std::min(entry + kLookAhead, last))];
          hwy::Prefetch(values + soon * kSize);
          if (labels != nullptr) hwy::Prefetch(labels + soon);
          const int64_t place = cursors[feature_of(entry)]++;
          std::memcpy(values + place * kSize, source + entry * step, kSize);
          if (labels != nullptr) labels[place] = static_cast<int32_t>(label_of(entry));
        }
      };
      if (label_ != EntryLabel::kRow) {
        return move(matrix_.offset(first_row), matrix_.offset(end_row),
                    [base = first_entry_](int64_t entry) { return entry - base; });
      }
      for (int64_t row = first_row; row < end_row; ++row) {
        move(matrix_.offset(row), matrix_.offset(row + 1),
             [label = row - first_row_](int64_t) { return label; });
      }
    });
  }

  const SparseMatrix& matrix_;
  EntryLabel label_;
  int64_t first_row_ = 0;
  int64_t first_entry_ = 0;
  std::vector<int32_t> starts_;
  std::vector<int32_t> cursors_;
  std::byte* values_ = nullptr;
  int32_t* labels_ = nullptr;  // From the band's first row or entry.
  Scratch value_memory_;
  Scratch label_memory_;
};

}  // namespace

int ThreadsFor(const SparseMatrix& matrix, int max_threads) {
  return ThreadsFor((matrix.stored() + matrix.features()) / kEntriesPerThread, max_threads);
}

void ReadStored(const SparseMatrix& matrix, EntryLabel label, int threads, Take take) {
  std::vector<Scratch> workers(threads);
  if (!matrix.by_rows()) {
    return ReadColumns(
        matrix.features(), matrix.values(), [&](int64_t feature) { return matrix.offset(feature); },
        label,
        [&](int64_t entry) { return label == EntryLabel::kRow ? matrix.index(entry) : entry; },
        workers, take);
  }
  // No row has more entries than there are features, so every band gets at least one.
  const int64_t most = std::max(kBandEntries, kBandEntriesPerFeature * matrix.features());
  Band band(matrix, label);
  for (int64_t row = 0; row < matrix.rows();) {
    const auto rows = std::views::iota(row, row + std::min(kMaxBandRows, matrix.rows() - row));
    const auto fits = [&](int64_t last) {
      return matrix.offset(last + 1) - matrix.offset(row) <= most;
    };
    const int64_t end = row + (std::ranges::partition_point(rows, fits) - rows.begin());
    band.Transpose(row, end, threads);
    band.Read(workers, take);
    row = end;
  }
}

}  // namespace gbt
