// Cells that a key indexes directly, which is how the first pass counts without sorting. Values
// crowd into a small part of the key range, so cells come in pages that are made on first use.
#pragma once

#include <cstdint>
#include <type_traits>
#include <variant>
#include <vector>

#include "core/exact/cells.h"
#include "core/simd/slots.h"

namespace gbt::exact {

class Histogram {
 public:
  static constexpr int kPageBits = simd::kPageBits;
  static constexpr int64_t kMaxPages = 256;
  static constexpr int64_t kMaxSpan = 1 << 14;  // In pages, from the first to the last.
  static constexpr int64_t kChunk = 1024;

  // At this shift, kMaxPages cover all the keys of the domain.
  static constexpr int MaxShift(Domain domain = Domain::kInt64) {
    return (domain == Domain::kFloat32 ? 32 : 64) - kPageBits - 8;
  }

  // Whether cells with these extreme keys, in this many pages, are within the limits.
  static bool Fits(int64_t first_key, int64_t last_key, int64_t pages, int shift);

  // There is at least one cell, and they fit. `plain` says that the rows to come are likely to have
  // 32-bit keys and no weights, which take less memory.
  Histogram(const Cells& cells, int shift, bool plain);

  // Whether Count may be given a chunk, with or without weights, in a pass of this scale.
  bool Takes(bool weighted, SumScale scale) const;

  // Counts up to kChunk rows. Lists those that it has no room for, and returns how many they
  // are.
  template <class Key>
  int64_t Count(RankedRows<Key> rows, int32_t* refused);

  Cells ToCells() const;

 private:
  static constexpr int kKeyWords = Cells::kKeyWords;
  static constexpr int32_t kPageSize = 1 << kPageBits;
  static constexpr int32_t kNoPage = -kPageSize;

  using SmallCell = simd::SmallCell;  // For rows with no weights, at a shift of up to 16.

  static void Widen(SmallCell* cell, int64_t key);
  static void Widen(Word* cell, int64_t key);

  template <class Unit>
  int64_t StrideOf() const {
    return std::is_same_v<Unit, Word> ? scale_.words + kKeyWords : 1;
  }

  // Makes the key's page if need be. Negative if there is no room for it.
  template <class Unit>
  int32_t SlotFor(int64_t key, std::vector<Unit>& table);

  template <class Key, class Unit, class AddRow>
  int64_t Count(RankedRows<Key> rows, int32_t* refused, std::vector<Unit>& table, int64_t stride,
                const AddRow& add_row);

  SumScale scale_;
  int shift_;
  int64_t origin_;
  std::vector<int32_t> starts_;  // With origin_, a simd::Directory.

  // For each slot, a cell as Cells lays it out, or a small one.
  std::variant<std::vector<Word>, std::vector<SmallCell>> table_;
  Word plain_rows_ = 0;  // No 32-bit weight is more.
};

}  // namespace gbt::exact
