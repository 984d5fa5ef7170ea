#include "core/exact/histogram.h"

#include <algorithm>
#include <utility>

#include "core/exact/waiting_rows.h"

namespace gbt::exact {

bool Histogram::Fits(int64_t first_key, int64_t last_key, int64_t pages, int shift) {
  return shift <= MaxShift() && pages <= kMaxPages &&
         (last_key >> (shift + kPageBits)) - (first_key >> (shift + kPageBits)) < kMaxSpan;
}

template <class Visit>
void Histogram::ForEachPage(const Visit& visit) const {
  for (int64_t page = first_page_; page <= last_page_; ++page) {
    const int32_t slot = starts_[page - origin_];
    if (slot != kNoPage) visit(page << (shift_ + kPageBits), slot);
  }
}

int32_t Histogram::SlotFor(int64_t key) {
  const int64_t page = key >> (shift_ + kPageBits);
  const bool is_listed = page >= origin_ && page < origin_ + std::ssize(starts_) - 1;
  if (!is_listed || starts_[page - origin_] == kNoPage) {
    const int64_t first = std::min(first_page_, page);
    const int64_t last = std::max(last_page_, page);
    if (table_.size() == kMaxSlots || last - first >= kMaxSpan) return kNoPage;
    if (!is_listed) {
      // The margins let the extremes move, as they do in sorted data.
      std::vector<int32_t> starts(last - first + 2 * kMaxPages, kNoPage);
      for (int64_t old = first_page_; old <= last_page_; ++old)
        starts[old - first + kMaxPages] = starts_[old - origin_];
      starts_ = std::move(starts);
      origin_ = first - kMaxPages;
    }
    first_page_ = first;
    last_page_ = last;
    starts_[page - origin_] = static_cast<int32_t>(table_.size());
    table_.Grow(kPageSize);
  }
  return starts_[page - origin_] + static_cast<int32_t>(key >> shift_ & (kPageSize - 1));
}

bool Histogram::Coarsen(SumScale scale) {
  if (shift_ == 0 || (table_.form().is_small && shift_ == simd::SmallCell::kKeyBits)) return false;
  Histogram coarser(table_.form(), shift_ + 1);
  if (!coarser.Add(*this, scale)) return false;
  *this = std::move(coarser);
  return true;
}

template <class Key>
bool Histogram::Count(RankedRows<Key> rows) {
  alignas(64) ChunkOf<int32_t> slots;
  const auto find_slots = [&] {
    const simd::Directory directory{starts_.data(), std::ssize(starts_) - 1, origin_, shift_};
    if (simd::Slots(directory, rows.keys, rows.size, slots.data())) return true;
    for (int64_t row = 0; row < rows.size; ++row) {
      if (slots[row] < 0) slots[row] = SlotFor(rows.keys[row]);
      if (slots[row] < 0) return false;
    }
    return true;
  };
  while (!find_slots()) {
    if (!Coarsen(table_.form().scale)) return false;
  }
  table_.Count(rows, slots.data());
  return true;
}

template bool Histogram::Count(RankedRows<int32_t>);
template bool Histogram::Count(RankedRows<int64_t>);

bool Histogram::Add(const Histogram& other, SumScale scale) {
  const auto make_pages = [&] {
    bool fits = shift_ >= other.shift_;
    other.ForEachPage([&](int64_t key, int32_t) { fits = fits && SlotFor(key) >= 0; });
    return fits;
  };
  while (!make_pages()) {
    if (!Coarsen(scale)) return false;
  }
  if (!table_.Admit(other.table_, scale)) return false;
  other.ForEachPage([&](int64_t key, int32_t slot) {
    table_.Add(other.table_, slot, kPageSize, SlotFor(key), shift_ - other.shift_);
  });
  return true;
}

Cells Histogram::ToCells(SumScale scale) const {
  Cells cells(scale, table_.size());
  ForEachPage([&](int64_t key, int32_t slot) { table_.List(slot, kPageSize, key, shift_, cells); });
  return cells;
}

}  // namespace gbt::exact
