#include "core/exact/histogram.h"

#include <algorithm>
#include <array>
#include <type_traits>

namespace gbt::exact {

bool Histogram::Fits(int64_t first_key, int64_t last_key, int64_t pages, int shift) {
  return shift <= MaxShift() && pages <= kMaxPages &&
         (last_key >> (shift + kPageBits)) - (first_key >> (shift + kPageBits)) < kMaxSpan;
}

Histogram::Histogram(const Cells& cells, int shift, bool plain)
    : scale_(cells.scale()),
      shift_(shift),
      // The margins let the extremes move, as they do in sorted data.
      origin_((cells.greatest(0) >> (shift + kPageBits)) - kMaxPages) {
  const int64_t end = (cells.greatest(cells.size() - 1) >> (shift + kPageBits)) + kMaxPages;
  starts_.assign(end - origin_ + 1, kNoPage);
  const Word rows = cells.Total()[0];
  if (plain && shift <= 16 && scale_ == SumScale{} && rows < UINT32_MAX / 2) {
    table_.emplace<std::vector<SmallCell>>();
    plain_rows_ = rows;
  }
  const auto fill = [&]<class Unit>(std::vector<Unit>& table) {
    for (int64_t i = 0; i < cells.size(); ++i) {
      const int64_t slot = SlotFor(cells.greatest(i), table);
      Unit* const cell = &table[slot * StrideOf<Unit>()];
      Widen(cell, cells.greatest(i));
      Widen(cell, cells.least(i));
      if constexpr (std::is_same_v<Unit, Word>) {
        std::copy_n(cells.weight(i), scale_.words, cell + kKeyWords);
      } else {
        cell->rows = static_cast<uint32_t>(*cells.weight(i));
      }
    }
  };
  std::visit(fill, table_);
}

inline void Histogram::Widen(SmallCell* cell, int64_t key) {
  cell->greatest = std::max(cell->greatest, static_cast<uint16_t>(key));
  cell->least = std::min(cell->least, static_cast<uint16_t>(key));
}

inline void Histogram::Widen(Word* cell, int64_t key) {
  cell[0] = std::max(static_cast<int64_t>(cell[0]), key);
  cell[1] = std::min(static_cast<int64_t>(cell[1]), key);
}

bool Histogram::Takes(bool weighted, SumScale scale) const {
  const bool is_plain = std::holds_alternative<std::vector<SmallCell>>(table_);
  return scale == scale_ && (!is_plain || (!weighted && plain_rows_ + kChunk <= UINT32_MAX));
}

template <class Unit>
int32_t Histogram::SlotFor(int64_t key, std::vector<Unit>& table) {
  const auto page = static_cast<uint64_t>((key >> (shift_ + kPageBits)) - origin_);
  if (page >= starts_.size() - 1) return kNoPage;
  if (starts_[page] == kNoPage) {
    const int64_t stride = StrideOf<Unit>();
    const int64_t slots = std::ssize(table) / stride;
    if (slots == kMaxPages * kPageSize) return kNoPage;
    table.reserve(kMaxPages * kPageSize * stride);
    table.resize((slots + kPageSize) * stride);
    if constexpr (std::is_same_v<Unit, Word>) {
      for (int64_t slot = slots; slot < slots + kPageSize; ++slot) {
        table[slot * stride] = static_cast<Word>(INT64_MIN);
        table[slot * stride + 1] = INT64_MAX;
      }
    }
    starts_[page] = static_cast<int32_t>(slots);
  }
  return starts_[page] + static_cast<int32_t>(key >> shift_ & (kPageSize - 1));
}

// Counting takes half the time if no load from a cell has to wait to learn where the stores before
// it go. So the slots are found first, and read a group at a time.
template <class Key, class Unit, class AddRow>
int64_t Histogram::Count(RankedRows<Key> rows, int32_t* refused, std::vector<Unit>& table,
                         int64_t stride, const AddRow& add_row) {
  constexpr int kGroup = simd::kSlotGroup;
  const auto add = [=, keys = rows.keys](Unit* cell, int64_t row) {
    Widen(cell, keys[row]);
    add_row(cell, row);
  };
  alignas(64) std::array<int32_t, kChunk> slots;
  const simd::Directory directory{starts_.data(), std::ssize(starts_) - 1, origin_, shift_};
  if (!simd::Slots(directory, rows.keys, rows.size, slots.data()) || rows.size % kGroup != 0) {
    int64_t count = 0;
    for (int32_t row = 0; row < rows.size; ++row) {
      const int64_t slot = slots[row] >= 0 ? slots[row] : SlotFor(rows.keys[row], table);
      if (slot >= 0) add(&table[slot * stride], row);
      if (slot < 0) refused[count++] = row;
    }
    return count;
  }
  if constexpr (std::is_same_v<Unit, SmallCell> && sizeof(Key) == 4) {
    simd::CountInSlots(rows.keys, slots.data(), rows.size, table.data());
    return 0;
  }
  Unit* const units = table.data();
  for (int64_t first = 0, size = rows.size; first < size; first += kGroup) {
    std::array<Unit*, kGroup> cells;
#pragma GCC unroll 8
    for (int i = 0; i < kGroup; ++i) cells[i] = units + slots[first + i] * stride;
    asm volatile("" : : : "memory");  // Or the compiler moves those loads among the stores.
#pragma GCC unroll 8
    for (int i = 0; i < kGroup; ++i) add(cells[i], first + i);
  }
  return 0;
}

template <class Key>
[[gnu::flatten]] int64_t Histogram::Count(RankedRows<Key> rows, int32_t* refused) {
  if (auto* plain = std::get_if<std::vector<SmallCell>>(&table_)) {
    plain_rows_ += rows.size;
    return Count(rows, refused, *plain, 1, [](SmallCell* cell, int64_t) { ++cell->rows; });
  }
  auto& table = std::get<std::vector<Word>>(table_);
  if (rows.weights == nullptr && scale_ == SumScale{})
    return Count(rows, refused, table, kKeyWords + 1,
                 [](Word* cell, int64_t) { ++cell[kKeyWords]; });
  return VisitWords(scale_.words, [&](auto words) {
    const auto add = [weights = rows.weights, words, low = scale_.low](Word* cell, int64_t row) {
      AddWeight(cell + kKeyWords, {low, words}, weights != nullptr ? weights[row] : 1);
    };
    return Count(rows, refused, table, words + kKeyWords, add);
  });
}

template int64_t Histogram::Count(RankedRows<int32_t>, int32_t*);
template int64_t Histogram::Count(RankedRows<int64_t>, int32_t*);

Cells Histogram::ToCells() const {
  const auto list = [&]<class Unit>(const std::vector<Unit>& table) {
    return VisitWords(scale_.words, [&](auto words) {
      Cells cells(scale_, std::ssize(table) / StrideOf<Unit>());
      for (int64_t page = 0; page < std::ssize(starts_); ++page) {
        for (int64_t i = 0; starts_[page] != kNoPage && i < kPageSize; ++i) {
          const Unit* cell = &table[(starts_[page] + i) * StrideOf<Unit>()];
          if constexpr (std::is_same_v<Unit, Word>) {
            if (IsZero(cell + kKeyWords, words)) continue;
            cells.Push(static_cast<int64_t>(cell[1]), static_cast<int64_t>(cell[0]),
                       cell + kKeyWords);
          } else if (const Word rows = cell->rows; rows > 0) {
            const int64_t upper = CellStart(((origin_ + page) * kPageSize + i) << shift_, 16);
            cells.Push(upper | cell->least, upper | cell->greatest, &rows);
          }
        }
      }
      return cells;
    });
  };
  return std::visit(list, table_);
}

}  // namespace gbt::exact
