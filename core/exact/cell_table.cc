#include "core/exact/cell_table.h"

#include <algorithm>

namespace gbt::exact {
namespace {

// Lists a cell from its first key and the lowest bits of its extremes.
void Push(Cells& cells, int64_t start, int shift, Word greatest, Word inverted_least,
          std::span<const double> terms) {
  const auto with_low_bits = [=](Word low) {
    return start | static_cast<int64_t>(low & ((Word{1} << shift) - 1));
  };
  cells.Push(with_low_bits(~inverted_least), with_low_bits(greatest), terms);
}

}  // namespace

CellTable::CellTable(Form form, int64_t capacity) : form_(form) {
  form.is_small ? small_.reserve(capacity) : words_.reserve(capacity * stride());
}

int64_t CellTable::size() const {
  return form_.is_small ? std::ssize(small_) : std::ssize(words_) / stride();
}

void CellTable::Grow(int64_t slots) {
  form_.is_small ? small_.resize(small_.size() + slots)
                 : words_.resize(words_.size() + slots * stride());
}

bool CellTable::Takes(int64_t rows, bool weighted, SumScale scale) const {
  if (form_.is_small) return !weighted && rows_ + rows <= UINT32_MAX;
  const SumScale ours = form_.scale;
  return ours.low <= scale.low && ours.low + 64 * ours.words >= scale.low + 64 * scale.words;
}

template <class Key>
void CellTable::Count(RankedRows<Key> rows, const int32_t* slots) {
  if (!form_.is_small)
    return simd::WeighInSlots(rows.keys, rows.weights, slots, rows.size, form_.scale,
                              words_.data());
  rows_ += rows.size;
  if (!form_.has_extremes) return simd::CountInSlots(slots, rows.size, small_.data());
  simd::CountInSlots(rows.keys, slots, rows.size, small_.data());
}

template void CellTable::Count(RankedRows<int32_t>, const int32_t*);
template void CellTable::Count(RankedRows<int64_t>, const int32_t*);

bool CellTable::Fill(const Cells& cells, FunctionRef<int32_t(int64_t)> slot_of) {
  if (form_.is_small) {
    const double total = cells.RoundedTotal();
    if (cells.scale().low < 0 || total > INT32_MAX) return false;
    rows_ = static_cast<int64_t>(total);
  }
  constexpr Word kAbove = Word{1} << simd::kWideKeyBits;
  for (int64_t i = 0; i < cells.size(); ++i) {
    const int64_t slot = slot_of(i);
    const auto greatest = static_cast<Word>(cells.greatest(i));
    const auto inverted_least = ~static_cast<Word>(cells.least(i));
    if (form_.is_small) {
      small_[slot] = {static_cast<uint16_t>(greatest), static_cast<uint16_t>(inverted_least),
                      static_cast<uint32_t>(cells.terms(i)[0])};
      continue;
    }
    Word* const cell = &words_[slot * stride()];
    cell[0] = greatest % kAbove + kAbove;
    cell[1] = inverted_least % kAbove + kAbove;
    for (const double term : cells.terms(i)) AddWeight(cell + 2, form_.scale, term);
  }
  return true;
}

bool CellTable::Admit(const CellTable& other, SumScale scale) {
  if (other.form_ != form_ || !Takes(other.rows_, false, scale)) return false;
  rows_ += other.rows_;
  return true;
}

void CellTable::Add(const CellTable& other, int64_t from, int64_t count, int64_t to, int halvings) {
  if (form_.is_small) {
    const simd::SmallCell* const theirs = &other.small_[from];
    simd::SmallCell* const ours = &small_[to];
    for (int64_t i = 0; i < count; ++i) {
      simd::SmallCell& cell = ours[i >> halvings];
      cell = {std::max(cell.greatest, theirs[i].greatest),
              std::max(cell.inverted_least, theirs[i].inverted_least), cell.rows + theirs[i].rows};
    }
    return;
  }
  VisitWords(form_.scale.words, [&](auto words) {
    const Word* theirs = &other.words_[from * (2 + words)];
    Word* const ours = &words_[to * (2 + words)];
    for (int64_t i = 0; i < count; ++i, theirs += 2 + words) {
      Word* const cell = ours + (i >> halvings) * (2 + words);
      cell[0] = std::max(cell[0], theirs[0]);
      cell[1] = std::max(cell[1], theirs[1]);
      AddSum(cell + 2, theirs + 2, words);
    }
  });
}

void CellTable::List(int64_t first, int64_t count, int64_t key, int shift, Cells& cells) const {
  const auto key_at = [=](int64_t i) { return ((key >> shift) + i) << shift; };
  if (form_.is_small) {
    for (int64_t i = 0; i < count; ++i) {
      const simd::SmallCell cell = small_[first + i];
      const double rows = cell.rows;
      if (cell.rows > 0)
        Push(cells, key_at(i), shift, cell.greatest, cell.inverted_least, {&rows, 1});
    }
    return;
  }
  Adder adder(form_.scale);
  for (int64_t i = 0; i < count; ++i) {
    const Word* const cell = &words_[(first + i) * stride()];
    if (cell[0] != 0) Push(cells, key_at(i), shift, cell[0], cell[1], adder.TermsOf(cell + 2));
  }
}

}  // namespace gbt::exact
