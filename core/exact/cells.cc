#include "core/exact/cells.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/simd/sums.h"

namespace gbt::exact {
namespace {

// A weight is twice a whole number, as counts are, or else one more than twice its count of terms,
// followed by them.
void SaveWeight(Writer& writer, std::span<const double> terms) {
  const auto whole = static_cast<int64_t>(std::min(terms[0], 0x1p53));
  if (terms.size() == 1 && static_cast<double>(whole) == terms[0]) return writer.Varint(2 * whole);
  writer.Varint(2 * terms.size() + 1);
  for (const double term : terms) writer.Fixed(term);
}

std::span<const double> ReadWeight(Reader& reader, TermBuffer& buffer) {
  const uint64_t head = reader.Varint();
  const uint64_t number = head / 2;
  if (head % 2 == 0) return {&(buffer[0] = static_cast<double>(number)), 1};
  Reader::Expect(number <= buffer.size(), "a weight has too many terms");
  const std::span terms = std::span(buffer).first(number);
  for (double& term : terms) term = reader.Fixed<double>();
  return terms;
}

// It has no least keys, and every weight has all the words of the scale.
Cells ReadFormat1(Reader& reader, SumScale scale) {
  const int64_t size = reader.Count(1 + scale.words);
  Cells cells(scale, size);
  Adder adder(scale);
  WideSum weight{};
  for (int64_t key = 0; cells.size() < size;) {
    key = static_cast<int64_t>(key + reader.Varint());
    for (Word& word : std::span(weight).first(scale.words)) word = reader.Varint();
    cells.Push(key, key, adder.TermsOf(weight.data()));
  }
  return cells;
}

}  // namespace

WideSum Cells::Total(int64_t first, int64_t end) const {
  WideSum total{};
  Adder(scale_).Add(terms(first, end), total.data());
  return total;
}

// It works from the back, so that each of these cells moves once.
void Cells::Interleave(const Cells& other) {
  int64_t ours = size();
  const auto grow = [](auto& items, size_t more) {
    items.reserve(items.size() + more);
    items.resize(items.size() + more);
  };
  grow(cells_, other.cells_.size());
  grow(terms_, other.terms_.size());
  for (int64_t theirs = other.size() - 1; theirs >= 0; --theirs) {
    const Cell cell = other.cells_[theirs];
    const auto end = terms_.begin() + TermsStart(ours);
    for (; ours > 0 && greatest(ours - 1) > cell.greatest; --ours) {
      const Cell moved = cells_[ours - 1];
      cells_[ours + theirs] = {moved.least, moved.greatest, moved.terms_end + cell.terms_end};
    }
    const int64_t start = TermsStart(ours);
    std::copy_backward(terms_.begin() + start, end, end + cell.terms_end);
    std::ranges::copy(other.terms(theirs), &terms_[start + other.TermsStart(theirs)]);
    cells_[ours + theirs] = {cell.least, cell.greatest, start + cell.terms_end};
  }
}

void Cells::SumTerms() {
  if (terms_.size() == cells_.size()) return;
  Adder adder(scale_);
  int64_t kept = 0;
  if (adder.IsExact(simd::SumOf(terms_))) {
    // Differences of running sums spare a loop of unforeseeable length for each cell.
    std::partial_sum(terms_.begin(), terms_.end(), terms_.begin());
    for (double before = 0; Cell& cell : cells_) {
      const double through = terms_[cell.terms_end - 1];
      terms_[kept] = through - std::exchange(before, through);
      cell.terms_end = ++kept;
    }
  } else {
    for (int64_t start = 0; Cell& cell : cells_) {
      for (const double term : adder.TermsOf({&terms_[start], terms_.data() + cell.terms_end}))
        terms_[kept++] = term;
      start = std::exchange(cell.terms_end, kept);
    }
  }
  terms_.resize(kept);
}

void Cells::Coarsen(int shift) {
  Join([&](int64_t i) { return InSameCell(greatest(i - 1), greatest(i), shift); });
}

void Cells::Save(Writer& writer) const {
  writer.Varint(size());
  int64_t previous = 0;
  for (int64_t i = 0; i < size(); ++i) {
    SaveNextKey(writer, greatest(i), previous);
    writer.Varint(static_cast<uint64_t>(greatest(i)) - least(i));
    SaveWeight(writer, terms(i));
  }
}

Cells Cells::Read(Reader& reader, SumScale scale) {
  const int64_t size = reader.Count(3);
  Cells cells(scale, size);
  TermBuffer buffer;
  for (int64_t key = 0; cells.size() < size;) {
    key = static_cast<int64_t>(key + reader.Varint());
    const auto least = static_cast<int64_t>(key - reader.Varint());
    cells.Push(least, key, ReadWeight(reader, buffer));
  }
  return cells;
}

Cells Cells::Load(Reader& reader, Domain domain, const ExactTotal& total) {
  const SumScale scale = total.scale();
  Cells cells = reader.version() == 1 ? ReadFormat1(reader, scale) : Read(reader, scale);
  for (int64_t i = 0; i < cells.size(); ++i) {
    const int64_t key = CheckedSavedKey(cells.greatest(i), domain);
    Reader::Expect(i == 0 || cells.greatest(i - 1) < key, "cells are out of order");
    Reader::Expect(CheckedSavedKey(cells.least(i), domain) <= key, "a minimum is above a value");
    Reader::Expect(AreTerms(cells.terms(i), scale), "a cell's weight is not one that rows had");
  }
  WideSum sum{};
  Adder({scale.low, scale.words + 1}).Add(cells.terms_, sum.data());
  Reader::Expect(!IsLess(total.AtScale().data(), sum.data(), scale.words + 1),
                 "a feature weighs more than all the rows");
  return cells;
}

PackedCells::PackedCells(const Cells& cells) {
  Writer writer;
  cells.Save(writer);
  bytes_.assign_range(writer.written());
}

Cells PackedCells::Unpacked(SumScale scale) const {
  Reader reader(bytes_);
  return Cells::Read(reader, scale);
}

int64_t LoadKey(Reader& reader, Domain domain) {
  return CheckedSavedKey(reader.Fixed<int64_t>(), domain);
}

void SaveNextKey(Writer& writer, int64_t key, int64_t& previous) {
  writer.Varint(static_cast<uint64_t>(key) - std::exchange(previous, key));
}

int64_t LoadNextKey(Reader& reader, Domain domain, int64_t& previous) {
  return previous = CheckedSavedKey(static_cast<int64_t>(previous + reader.Varint()), domain);
}

}  // namespace gbt::exact
