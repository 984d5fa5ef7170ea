#include "core/quantile/exact/histogram.h"

#include <algorithm>

namespace gbt::exact {

bool Histogram::Fits(int64_t first_key, int64_t last_key, int64_t pages, int shift) {
  return shift <= kMaxShift && pages <= kMaxPages &&
         (last_key >> (shift + kPageBits)) - (first_key >> (shift + kPageBits)) < kMaxSpan;
}

Histogram::Histogram(const Cells& cells, int shift) : scale_(cells.scale()), shift_(shift) {
  // The margins let the extremes move, as they do in sorted data.
  origin_ = (cells.key(0) >> (shift + kPageBits)) - kMaxPages;
  directory_.resize((cells.key(cells.size() - 1) >> (shift + kPageBits)) - origin_ + kMaxPages);
  const int64_t stride = scale_.words + 1;
  words_.reserve(kMaxPages * kPageSize * stride);
  for (int64_t i = 0; i < cells.size(); ++i) {
    const int64_t key = cells.key(i);
    const int64_t slot = (PageFor(key) - 1) * kPageSize + (key >> shift & (kPageSize - 1));
    words_[slot * stride] = key;
    std::copy_n(cells.weight(i), scale_.words, &words_[slot * stride + 1]);
  }
}

int64_t Histogram::PageFor(int64_t key) {
  const auto place = static_cast<uint64_t>((key >> (shift_ + kPageBits)) - origin_);
  if (place >= directory_.size()) return 0;
  if (directory_[place] != 0) return directory_[place];
  const int64_t stride = scale_.words + 1;
  const int64_t pages = std::ssize(words_) / (kPageSize * stride);
  if (pages == kMaxPages) return 0;
  words_.resize((pages + 1) * kPageSize * stride);
  for (int64_t i = 0; i < kPageSize; ++i) words_[(pages * kPageSize + i) * stride] = INT64_MIN;
  return directory_[place] = static_cast<uint16_t>(pages + 1);
}

template <class Key, class AddRow>
int64_t Histogram::Count(RankedRows<Key> rows, int64_t first, int64_t stride,
                         const AddRow& add_row) {
  const int shift = shift_;
  const int64_t origin = origin_;
  const uint16_t* const directory = directory_.data();
  const uint64_t span = directory_.size();
  int64_t row = first;
  for (; row < rows.size && PageFor(rows.keys[row]) != 0;) {
    Word* const words = words_.data();
    for (; row < rows.size; ++row) {
      const int64_t key = rows.keys[row];
      const int64_t id = key >> shift;
      const auto place = static_cast<uint64_t>((id >> kPageBits) - origin);
      if (place >= span || directory[place] == 0) [[unlikely]]
        break;
      Word* cell = words + ((directory[place] - 1) * kPageSize + (id & (kPageSize - 1))) * stride;
      cell[0] = std::max(static_cast<int64_t>(cell[0]), key);
      add_row(cell + 1, row);
    }
  }
  return row;
}

template <class Key>
[[gnu::flatten]] int64_t Histogram::Count(RankedRows<Key> rows, int64_t first) {
  const Scale scale = scale_;
  if (rows.weights == nullptr && scale == Scale{}) {
    return Count(rows, first, 2, [](Word* sum, int64_t) { ++*sum; });
  }
  return Count(rows, first, scale.words + 1, [=](Word* sum, int64_t row) {
    AddWeight(sum, scale, rows.weights != nullptr ? rows.weights[row] : 1);
  });
}

template int64_t Histogram::Count(RankedRows<int32_t>, int64_t);
template int64_t Histogram::Count(RankedRows<int64_t>, int64_t);

Cells Histogram::ToCells() const {
  const int64_t stride = scale_.words + 1;
  Cells cells(scale_, std::ssize(words_) / stride);
  for (const int64_t page : directory_) {
    for (int64_t slot = (page - 1) * kPageSize; page != 0 && slot < page * kPageSize; ++slot) {
      const Word* cell = &words_[slot * stride];
      if (!IsZero(cell + 1, scale_.words)) cells.Push(static_cast<int64_t>(cell[0]), cell + 1);
    }
  }
  return cells;
}

}  // namespace gbt::exact
