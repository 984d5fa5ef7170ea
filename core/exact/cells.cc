#include "core/exact/cells.h"

#include <algorithm>
#include <utility>

#include "core/simd/search.h"
#include "core/simd/sort.h"

namespace gbt::exact {

template <class Key>
Cells::Cells(RankedRows<Key> rows, int shift, SumScale scale, CellBuffers& buffers)
    : scale_(scale) {
  if (rows.size == 0) return;
  Key* sorted = buffers.sorted.Reserve<Key>(simd::SearchTree<Key>::Footprint(rows.size));
  std::copy_n(rows.keys, rows.size, sorted);
  simd::Sort(sorted, rows.size);

  // Finds where each cell ends.
  auto* ends = buffers.positions.Reserve<int32_t>(rows.size);
  int64_t last = 0;
  for (int64_t i = 1; i < rows.size; ++i) {
    ends[last] = static_cast<int32_t>(i);
    last += InSameCell(sorted[i - 1], sorted[i], shift) ? 0 : 1;
  }
  ends[last] = static_cast<int32_t>(rows.size);
  size_ = last + 1;
  words_.reserve((size_ + size_ / 16) * stride());  // So that Insert seldom has to copy them all.
  words_.resize(size_ * stride());
  VisitWords(scale.words, [&](auto words) {
    Word* cell = words_.data();
    for (int64_t i = 0, start = 0; i <= last; start = ends[i++], cell += words + kKeyWords) {
      cell[1] = static_cast<Word>(sorted[start]);
      sorted[i] = sorted[ends[i] - 1];  // For the search below.
      cell[0] = static_cast<Word>(sorted[i]);
      if (rows.weights == nullptr) AddShifted(cell + kKeyWords, words, ends[i] - start, -scale.low);
    }
  });
  if (rows.weights == nullptr) return;

  Key* keys = buffers.keys.Reserve<Key>(rows.size);
  std::copy_n(rows.keys, rows.size, keys);
  int32_t* positions = ends;
  simd::Positions(simd::SearchTree<Key>(sorted, size_), keys, rows.size, positions);
  for (int64_t i = 0; i < rows.size; ++i) {
    AddWeight(&words_[positions[i] * stride() + kKeyWords], scale_, rows.weights[i]);
  }
}

template Cells::Cells(RankedRows<int32_t>, int, SumScale, CellBuffers&);
template Cells::Cells(RankedRows<int64_t>, int, SumScale, CellBuffers&);

Cells Cells::Merged(const Cells& a, const Cells& b, int shift) {
  Cells merged(a.scale_, a.size_ + b.size_);
  if (merged.words_.empty()) return merged;
  VisitWords(a.scale_.words, [&](auto words) {
    const int64_t stride = words + kKeyWords;
    const Word* from_a = a.words_.data();
    const Word* from_b = b.words_.data();
    const Word* const end_a = from_a + a.size_ * stride;
    const Word* const end_b = from_b + b.size_ * stride;
    Word* last = merged.words_.data();
    int64_t previous =
        std::min(a.empty() ? INT64_MAX : a.greatest(0), b.empty() ? INT64_MAX : b.greatest(0));
    int64_t least = INT64_MAX;
    const auto push = [&](const Word* cell) {
      const auto key = static_cast<int64_t>(cell[0]);
      const bool is_new = !InSameCell(std::exchange(previous, key), key, shift);
      last += stride * int64_t{is_new};
      least = std::min(is_new ? INT64_MAX : least, static_cast<int64_t>(cell[1]));
      last[0] = cell[0];
      last[1] = static_cast<Word>(least);
      AddSum(last + kKeyWords, cell + kKeyWords, words);
    };
    while (from_a != end_a && from_b != end_b) {
      // Which comes next is a coin toss, so this has no branch.
      const bool take_a = static_cast<int64_t>(*from_a) < static_cast<int64_t>(*from_b);
      push(take_a ? from_a : from_b);
      const int64_t step = stride * int64_t{take_a};
      from_a += step;
      from_b += stride - step;
    }
    for (; from_a != end_a; from_a += stride) push(from_a);
    for (; from_b != end_b; from_b += stride) push(from_b);
    merged.size_ = (last - merged.words_.data()) / stride + 1;
  });
  return merged;
}

WideSum Cells::Total(int64_t first, int64_t end) const {
  return VisitWords(scale_.words, [&](auto words) {
    WideSum total{};
    const Word* const cells = words_.data();
    for (int64_t i = first; i < end; ++i)
      AddSum(total.data(), cells + i * (words + kKeyWords) + kKeyWords, words);
    return total;
  });
}

void Cells::Insert(const Cells& other, std::span<const Insertion> insertions) {
  int64_t end = std::exchange(size_, size_ + std::ssize(insertions));
  words_.resize(size_ * stride());
  const auto at = [&](int64_t i) { return words_.begin() + i * stride(); };
  for (int64_t i = std::ssize(insertions) - 1; i >= 0; --i) {
    const auto [cell, before] = insertions[i];
    std::copy_backward(at(before), at(end), at(end + i + 1));
    std::copy_n(&other.words_[cell * stride()], stride(), at(before + i));
    end = before;
  }
}

void Cells::Trim() {
  words_.resize(size_ * stride());
  words_.shrink_to_fit();
}

Cells Cells::Rescaled(SumScale scale) const {
  Cells rescaled(scale, size_);
  WideSum sum;
  for (int64_t i = 0; i < size_; ++i) {
    Rescale(weight(i), scale_, sum.data(), scale);
    rescaled.Push(least(i), greatest(i), sum.data());
  }
  return rescaled;
}

void Cells::Save(Writer& writer) const {
  writer.Varint(size_);
  int64_t previous = 0;
  for (int64_t i = 0; i < size_; ++i) {
    SaveNextKey(writer, greatest(i), previous);
    writer.Varint(static_cast<uint64_t>(greatest(i)) - least(i));
    for (const Word word : std::span(weight(i), scale_.words)) writer.Varint(word);
  }
}

Cells Cells::Load(Reader& reader, Domain domain, const ExactTotal& total) {
  const SumScale scale = total.scale();
  const int64_t size = reader.Count(1 + scale.words);
  Cells cells(scale, size);
  WideSum weight{};
  WideSum sum{};
  int64_t key = 0;
  for (int64_t i = 0; i < size; ++i) {
    LoadNextKey(reader, domain, key);
    Reader::Expect(i == 0 || cells.greatest(i - 1) < key, "cells are out of order");
    const auto least = static_cast<int64_t>(key - (reader.version() > 1 ? reader.Varint() : 0));
    Reader::Expect(CheckedSavedKey(least, domain) <= key, "a minimum is above a value");
    for (Word& word : std::span(weight).first(scale.words)) word = reader.Varint();
    Reader::Expect(!IsZero(weight.data(), scale.words), "a cell has no weight");
    AddSum(sum.data(), weight.data(), scale.words + 1);
    cells.Push(least, key, weight.data());
  }
  Reader::Expect(!IsLess(total.AtScale().data(), sum.data(), scale.words + 1),
                 "a feature weighs more than all the rows");
  return cells;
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
