#include "core/sketch/grid_counter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <type_traits>
#include <utility>

#include "core/simd/sort.h"
#include "core/simd/ties.h"
#include "core/sketch/pruner.h"
#include "core/table/probes.h"

namespace gbt {
namespace {

constexpr int64_t kLeastCells = 1 << 12;
constexpr int64_t kMostCells = 1 << 16;
constexpr int64_t kChunkRows = 1024;  // Their cells stay in the first level of cache.
constexpr double kCellsPerRoom = 5;

template <class Key>
int32_t CellsOf(simd::Grid<Key> grid) {
  return static_cast<int32_t>(DistanceOf(grid, grid.most) >> grid.shift) + 3;
}

// The probes are sorted, and every so many of them stand for an equal share of the rows.
constexpr int64_t kGroups = 16;
constexpr int64_t kGroupSize = 16;
template <class Key>
using Probes = std::array<Key, kGroups * kGroupSize + 1>;

// Sizes the cells so that where the rows are dense, each has at most about this fraction of them.
// Returns false if that takes too many.
template <class Key>
bool SetShift(simd::Grid<Key>& grid, const Probes<Key>& probes, double fraction, int64_t rows) {
  std::array<uint64_t, kGroups> spans;
  for (int64_t i = 0; i < kGroups; ++i) {
    spans[i] =
        DistanceOf(grid, probes[(i + 1) * kGroupSize]) - DistanceOf(grid, probes[i * kGroupSize]);
  }
  // The very shortest are chance, or ties.
  std::ranges::sort(spans);
  const double width = static_cast<double>(spans[kGroups / 4]) * kGroups * fraction;

  const auto shift_for = [range = DistanceOf(grid, grid.most)](int64_t cells) {
    return static_cast<int>(std::bit_width(range / static_cast<uint64_t>(cells)));
  };
  grid.shift =
      std::clamp(width >= 1 ? std::ilogb(width) : 0, shift_for(kMostCells), shift_for(kLeastCells));
  return std::ldexp(1.0, grid.shift) <= 1.5 * width && CellsOf(grid) <= 2 * rows;
}

template <class Key>
std::optional<simd::Grid<Key>> ChooseGrid(std::span<const Key> keys,
                                          std::ranges::minmax_result<Key> ends, bool are_floats,
                                          double fraction) {
  Probes<Key> probes;
  Probe<Key>(keys, probes);
  simd::Sort(probes.data(), std::ssize(probes));

  // About a tenth of the probes are below a knee, not counting those where the scale starts.
  simd::Grid<Key> grid{.least = ends.min, .most = ends.max, .are_floats = are_floats};
  if (are_floats) {
    Probes<Key> magnitudes = probes;
    for (Key& key : magnitudes) key = key == 0 ? std::max(-ends.min, ends.max) : std::abs(key);
    simd::Sort(magnitudes.data(), std::ssize(magnitudes));
    grid.scale = simd::Scale::kFromZero;
    grid.knee = magnitudes[magnitudes.size() / 10];
  }
  if (SetShift(grid, probes, fraction, std::ssize(keys))) return grid;

  const std::span above(std::ranges::upper_bound(probes, ends.min), probes.end());
  if (above.empty()) return std::nullopt;
  grid.scale = simd::Scale::kFromLeast;
  grid.knee = 0;
  grid.knee = static_cast<Key>(DistanceOf(grid, above[above.size() / 10]));
  return SetShift(grid, probes, fraction, std::ssize(keys)) ? std::optional(grid) : std::nullopt;
}

// Copies a summary, and adds some weight at each of two increasing keys.
void CopyWithEnds(const Summary& summary, std::array<Entry, 2> ends, Summary& copy) {
  copy.clear();
  auto next = summary.begin();
  for (Entry end : ends) {
    const auto after = std::ranges::upper_bound(next, summary.end(), end.key, {}, &Entry::key);
    copy.insert(copy.end(), std::exchange(next, after), after);
    if (!copy.empty() && copy.back().key == end.key) {
      copy.back().weight += end.weight;
    } else {
      end.slack = next == summary.end() ? 0 : next->uncertainty();
      copy.push_back(end);
    }
  }
  copy.insert(copy.end(), next, summary.end());
}

}  // namespace

// The rows, tallied. Sum is int32_t where they have no weights, and otherwise double.
template <class Key, class Sum>
class GridCounter::Block {
 public:
  Block(GridCounter& memory, simd::Grid<Key> grid, RankedRows<Key> rows)
      : memory_(memory),
        grid_(grid),
        rows_(rows),
        cells_(CellsOf(grid)),
        cell_of_row_(memory.cell_of_row_.Reserve<int32_t>(rows.size)),
        sums_(memory.sums_.Reserve<Sum>(cells_ + 1)) {}

  std::optional<GridResult<Key>> AddTo(const Summary& summary, double weight, double heaviest,
                                       Pruning pruning) {
    Tally();
    const auto take_end = [this](Key key, int32_t cell) {
      return Entry{key, static_cast<double>(std::exchange(sums_[cell], 0)), 0, 0};
    };
    Summary& entries = memory_.entries_;
    CopyWithEnds(summary, {take_end(grid_.least, 0), take_end(grid_.most, cells_ - 1)}, entries);
    const uint8_t* const is_heavy = Accumulate(heaviest);
    // The limit was set as if the rows had no heavy ties.
    if (sums_[cells_] < 0.75 * weight) return std::nullopt;
    return GridResult<Key>{Count(entries, pruning),
                           is_heavy != nullptr
                               ? memory_.selector_.Select(rows_, cell_of_row_, is_heavy)
                               : RankedRows<Key>{},
                           cells_};
  }

 private:
  Sum WeightOf(int64_t row) const {
    if constexpr (std::is_integral_v<Sum>) return 1;
    return rows_.weights[row];
  }

  void Tally() {
    Sum* __restrict const sums = sums_;
    std::fill_n(sums, cells_ + 1, 0);
    for (int64_t first = 0; first < rows_.size; first += kChunkRows) {
      const int64_t count = std::min(kChunkRows, rows_.size - first);
      int32_t* const cells = cell_of_row_ + first;
      simd::FindCells(grid_, rows_.keys + first, count, cells);
#pragma GCC unroll 8
      for (int64_t i = 0; i < count; ++i) sums[cells[i]] += WeightOf(first + i);
    }
  }

  // Makes each sum that of the cells before it. It leaves out those over `heaviest`, and returns a
  // flag for each cell if there are any.
  const uint8_t* Accumulate(double heaviest) {
    const auto most = static_cast<Sum>(
        std::is_integral_v<Sum> ? std::min<double>(heaviest, INT32_MAX) : heaviest);
    uint8_t* is_heavy = nullptr;
    Sum* const sums = sums_;
    Sum total = 0;
#pragma GCC unroll 4
    for (int64_t cell = 0, end = cells_; cell <= end; ++cell) {
      const Sum own = std::exchange(sums[cell], total);
      if (own <= most) [[likely]] {
        total += own;
        continue;
      }
      if (is_heavy == nullptr)
        std::fill_n(is_heavy = memory_.is_heavy_.Reserve<uint8_t>(cells_), cells_, 0);
      is_heavy[cell] = 1;
    }
    return is_heavy;
  }

  // One of the rows of a cell that has some.
  int32_t RowIn(int32_t cell) {
    if (row_of_cell_ == nullptr) {
      int32_t* __restrict const rows = row_of_cell_ = memory_.row_of_cell_.Reserve<int32_t>(cells_);
      const int32_t* const cells = cell_of_row_;
#pragma GCC unroll 8
      for (int64_t row = 0, end = rows_.size; row < end; ++row)
        rows[cells[row]] = static_cast<int32_t>(row);
    }
    return row_of_cell_[cell];
  }

  // An entry takes all of the weight up to the end of its own cell that the last has not counted.
  // Where it has no room for that, rows from the cells between them become entries. Those inherit
  // its uncertainty, and so have the same room, which is enough for any two cells.
  std::span<const Entry> Count(const Summary& entries, Pruning pruning) {
    Pruner pruner(pruning, memory_.result_.Reserve<Entry>(std::ssize(entries) + cells_));
    const Sum* const before = sums_;
    Sum counted = 0;
    int32_t last_cell = 0;
    for (const int32_t* next_cell = CellsOfEntries(entries); Entry entry : entries) {
      const int32_t cell = *next_cell++;
      const double room = std::max(pruning.limit - entry.uncertainty(), 0.0);
      while (before[cell + 1] - counted > room) {
        const int32_t pivot = LastCellWithin(last_cell + 1, cell, counted + pruning.fill * room);
        if (pivot < 0) break;  // Only rounding put it over.
        const int32_t row = RowIn(pivot);
        const Sum through_row = std::min(before[pivot] + WeightOf(row), before[pivot + 1]);
        pruner.Push({rows_.keys[row], static_cast<double>(WeightOf(row)),
                     static_cast<double>(before[pivot] - counted),
                     entry.uncertainty() + (before[pivot + 1] - through_row)});
        counted = through_row;
        last_cell = pivot;
      }
      entry.gap += before[cell] - counted;
      entry.slack += before[cell + 1] - before[cell];
      pruner.Push(entry);
      counted = before[cell];
      last_cell = cell;
    }
    return pruner.result().entries;
  }

  // Those beyond the rows get an end cell, which is empty by now.
  const int32_t* CellsOfEntries(const Summary& entries) {
    Key* const keys = memory_.entry_keys_.Reserve<Key>(std::ssize(entries));
    auto* const cells = memory_.entry_cells_.Reserve<int32_t>(std::ssize(entries));
    std::ranges::transform(entries, keys, [grid = grid_](const Entry& entry) {
      return std::clamp(static_cast<Key>(entry.key), grid.least, grid.most);
    });
    simd::FindCells(grid_, keys, std::ssize(entries), cells);
    return cells;
  }

  // Of the cells in [first, end) that have weight, the last that ends within `total`, or else the
  // first. It is -1 if there are none.
  int32_t LastCellWithin(int32_t first, int32_t end, double total) const {
    int32_t found = -1;
    for (int32_t cell = first; cell < end && (sums_[cell + 1] <= total || found < 0); ++cell)
      found = sums_[cell + 1] > sums_[cell] ? cell : found;
    return found;
  }

  GridCounter& memory_;
  simd::Grid<Key> grid_;
  RankedRows<Key> rows_;
  int32_t cells_;
  int32_t* cell_of_row_;
  int32_t* row_of_cell_ = nullptr;
  Sum* sums_;
};

template <class Key>
std::optional<GridResult<Key>> GridCounter::Add(const Summary& summary, RankedRows<Key> rows,
                                                double weight, Domain domain, Pruning pruning) {
  const auto ends = simd::EndsOf(rows.keys, rows.size);
  double room = pruning.limit;
  double weight_among = weight;
  for (auto entry = std::ranges::upper_bound(summary, ends.min, {}, &Entry::key);
       entry != summary.end(); ++entry) {
    room = std::min(room, pruning.limit - entry->uncertainty());
    if (entry->key >= ends.max) break;
    weight_among += entry->gap + entry->weight;
  }
  // Slack stays for good, so a block may use only its own part of the limit where its rows lie.
  const double allowance = pruning.limit * (weight / weight_among);
  const double fraction = std::min(room, allowance) / kCellsPerRoom / weight;
  if (ends.min == ends.max || fraction <= 0) return std::nullopt;
  const bool are_floats = domain == Domain::kFloat32 || domain == Domain::kFloat64;
  const auto grid = ChooseGrid(rows.key_span(), ends, are_floats, fraction);
  if (!grid) return std::nullopt;
  const double heaviest = std::min(room / 2, 2 * allowance);
  return rows.weights != nullptr
             ? Block<Key, double>(*this, *grid, rows).AddTo(summary, weight, heaviest, pruning)
             : Block<Key, int32_t>(*this, *grid, rows).AddTo(summary, weight, heaviest, pruning);
}

template std::optional<GridResult<int32_t>> GridCounter::Add(const Summary&, RankedRows<int32_t>,
                                                             double, Domain, Pruning);
template std::optional<GridResult<int64_t>> GridCounter::Add(const Summary&, RankedRows<int64_t>,
                                                             double, Domain, Pruning);

}  // namespace gbt
