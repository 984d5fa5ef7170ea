// The ids of one column of categories.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/schema/vocabulary.h"
#include "core/table/text_column.h"

namespace gbt {

// Borrows the column and the vocabulary. Many threads may use it at once.
class CategoryIds {
 public:
  CategoryIds(const TextColumn& column, int64_t rows, const Vocabulary& vocabulary,
              int32_t missing_id);

  // Writes those of some rows, as ids of `id_size` bytes. `out` has Scratch's padding.
  void Write(int64_t first, int64_t count, int64_t id_size, std::byte* out) const;

  // Calls take(row, id) for every row.
  template <class Take>
  void ForEach(const Take& take) const {
    std::array<int32_t, TextChunk::kMaxSize> ids;
    for (int64_t first = 0; first < rows_; first += std::ssize(ids)) {
      const int64_t count = std::min<int64_t>(rows_ - first, std::ssize(ids));
      Write(first, count, sizeof(int32_t), reinterpret_cast<std::byte*>(ids.data()));
      for (int64_t i = 0; i < count; ++i) take(first + i, ids[i]);
    }
  }

 private:
  const TextColumn& column_;
  int64_t rows_;
  const Vocabulary& vocabulary_;
  int32_t missing_id_;
  std::vector<int32_t> entry_ids_;  // Of a small dictionary's entries, and then of a null row.
};

}  // namespace gbt
