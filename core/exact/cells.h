// A feature's values in cells. At a shift of s, a cell is the keys that agree but for their lowest
// s bits. Cells of different shifts nest, so a list can be made coarser without the rows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/exact/terms.h"
#include "core/format/format.h"
#include "core/schema/domain.h"

namespace gbt::exact {

// At this shift, only the signs of keys are told apart.
inline constexpr int kMaxShift = 63;

constexpr bool InSameCell(int64_t a, int64_t b, int shift) { return (a ^ b) >> shift == 0; }

// The lowest key that the cell of `key` has room for.
constexpr int64_t CellStart(int64_t key, int shift) { return key >> shift << shift; }

// The cells that have weight, in order. Each has its least and greatest keys, and its exact weight.
class Cells {
 public:
  struct Cell {
    int64_t least;
    int64_t greatest;
    int64_t terms_end;  // Its terms follow those of the cell before.
  };

  // The scale holds the sum of all the weights.
  explicit Cells(SumScale scale, int64_t capacity = 0) : scale_(scale) {
    cells_.reserve(capacity);
    terms_.reserve(capacity);
  }

  // Where a cell has several weights in place of its terms, Join must come next.
  Cells(SumScale scale, std::vector<Cell> cells, std::vector<double> terms)
      : scale_(scale), cells_(std::move(cells)), terms_(std::move(terms)) {}

  SumScale scale() const { return scale_; }
  bool empty() const { return cells_.empty(); }
  int64_t size() const { return std::ssize(cells_); }
  int64_t least(int64_t i) const { return cells_[i].least; }
  int64_t greatest(int64_t i) const { return cells_[i].greatest; }

  // How many cells have no key above this one.
  int64_t CountUpTo(int64_t key) const {
    return std::ranges::upper_bound(cells_, key, {}, &Cell::greatest) - cells_.begin();
  }

  // Those of each cell from `first` up to `end`.
  std::span<const double> terms(int64_t first, int64_t end) const {
    return {terms_.data() + TermsStart(first), terms_.data() + TermsStart(end)};
  }
  std::span<const double> terms(int64_t i) const { return terms(i, i + 1); }

  WideSum Total(int64_t first, int64_t end) const;
  WideSum Total() const { return Total(0, size()); }
  double RoundedTotal() const { return ToDouble(Total().data(), scale_); }

  // Adds a cell past the last.
  void Push(int64_t least, int64_t greatest, std::span<const double> terms) {
    for (const double term : terms) terms_.push_back(term);
    cells_.push_back({least, greatest, std::ssize(terms_)});
  }

  // Adds the cells of another list, in order of greatest keys.
  void Interleave(const Cells& other);

  // Makes cell i part of the one before wherever joins(i). That may look at cells i - 1 and i.
  template <class Joins>
  void Join(const Joins& joins) {
    if (empty()) return;
    // A join may be as likely as not, so this has no branch.
    int64_t last = 0;
    int64_t least = cells_[0].least;
    for (int64_t i = 1; i < size(); ++i) {
      const Cell cell = cells_[i];
      const int64_t joined = joins(i) ? -1 : 0;
      least = cell.least ^ ((cell.least ^ std::min(least, cell.least)) & joined);
      last += 1 + joined;
      cells_[last] = {least, cell.greatest, cell.terms_end};
    }
    cells_.resize(last + 1);
    SumTerms();
  }

  // Joins the cells that are one at this shift.
  void Coarsen(int shift);

  // `change` keeps keys in order, though it may make some equal.
  template <class Change>
  void ChangeKeys(const Change& change) {
    for (Cell& cell : cells_) cell = {change(cell.least), change(cell.greatest), cell.terms_end};
  }

  // Format 1 has the least key of the first cell alone.
  void SetLeastOfFirst(int64_t key) { cells_[0].least = key; }

  void Save(Writer& writer) const;

  // Reads what Save wrote, and trusts it.
  static Cells Read(Reader& reader, SumScale scale);

  // Reads any format, and checks the keys against the domain and the weights against the total.
  static Cells Load(Reader& reader, Domain domain, const ExactTotal& total);

 private:
  int64_t TermsStart(int64_t i) const { return i == 0 ? 0 : cells_[i - 1].terms_end; }

  // Replaces the weights of each cell with the terms of their sum.
  void SumTerms();

  SumScale scale_;
  std::vector<Cell> cells_;
  std::vector<double> terms_;
};

// Cells as they are saved, which takes a fraction of the memory. Only the features that threads are
// working on have theirs unpacked.
class PackedCells {
 public:
  PackedCells() = default;
  explicit PackedCells(const Cells& cells);

  std::span<const uint8_t> bytes() const { return bytes_; }
  Cells Unpacked(SumScale scale) const;
  bool operator==(const PackedCells&) const = default;

 private:
  std::vector<uint8_t> bytes_;
};

// Cells, and the shift that they are at.
struct CountedCells {
  Cells cells;
  int shift = 0;
};

// A key on its own, and one of an increasing list, which takes less room.
int64_t LoadKey(Reader& reader, Domain domain);
void SaveNextKey(Writer& writer, int64_t key, int64_t& previous);
int64_t LoadNextKey(Reader& reader, Domain domain, int64_t& previous);

}  // namespace gbt::exact
