// A column of categories, in any of the forms that callers hold them, read a chunk at a time.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

#include "core/schema/domain.h"
#include "core/schema/text_index.h"
#include "core/simd/text_keys.h"
#include "core/table/validity.h"

namespace gbt {

// Text i is bytes[offsets[i], offsets[i + 1]), and the last ends at `end`.
template <class Offset>
struct OffsetTexts {
  std::string_view operator[](int64_t i) const {
    return {bytes + offsets[i], bytes + offsets[i + 1]};
  }

  const char* bytes;
  int64_t end;
  const Offset* offsets;
};

struct FixedSizeTexts {
  std::string_view operator[](int64_t i) const {
    return {bytes + i * size, static_cast<size_t>(size)};
  }

  const char* bytes;
  int64_t size;
};

struct ListedTexts {
  std::string_view operator[](int64_t i) const { return ViewOf(texts[i]); }

  const gbt_text* texts;
};

// Each stands for its decimal digits.
struct WholeNumbers {
  const int64_t* keys;
  Domain domain;  // Of integers.
};

using Texts = std::variant<FixedSizeTexts, OffsetTexts<int32_t>, OffsetTexts<int64_t>,
                           simd::TextViews, ListedTexts, WholeNumbers>;

// All that it points to is checked, but for the views and indices of null rows.
struct TextColumn {
  // Where the texts are a dictionary's entries, which the rows refer to.
  struct Dictionary {
    Column indices{};
    int32_t size = 0;
    Validity validity;  // Of the entries.
  };

  bool has_dictionary() const { return dictionary.indices.dtype != 0; }

  // The dictionary's entries as a column of their own.
  TextColumn Entries() const { return {texts, dictionary.validity, {}, missing}; }

  // Whether it is cheaper, for so many rows, to deal with each entry once than with each row's
  // text.
  bool HasSmallDictionary(int64_t rows) const {
    return has_dictionary() && dictionary.size <= rows;
  }

  // Writes the dictionary's index for some rows, and its size for a null row.
  void ReadIndices(int64_t first, int64_t count, int32_t* indices) const;

  Texts texts;
  Validity validity;
  Dictionary dictionary;
  const TextIndex* missing = nullptr;  // Texts that count as missing.
};

// The keys of some rows of a column.
class TextChunk {
 public:
  static constexpr int64_t kMaxSize = 256;

  void Read(const TextColumn& column, int64_t first, int64_t count);

  int64_t size() const { return size_; }

  // That of a missing row is that of some text.
  const TextKey& key(int64_t i) const { return keys_[i]; }

  // A bit for each row, set where it has a value. Null if all have.
  const uint64_t* present() const { return has_missing_ ? present_.data() : nullptr; }
  bool is_present(int64_t i) const { return (present_[i / 64] >> i % 64 & 1) != 0; }

  int64_t CountMissing() const {
    int64_t missing = 0;
    for (const uint64_t word : present_) missing += has_missing_ ? std::popcount(~word) : 0;
    return missing;
  }

  // The whole text of a row whose key is long, as TextIndex takes it.
  auto LongText(int64_t i) const {
    return [this, i] { return TextAt(i); };
  }

  // As TextIndex::FindQuickly.
  bool FindQuickly(const TextIndex& index, int32_t* numbers) const {
    return index.FindQuickly({keys_.data(), static_cast<size_t>(size_)}, numbers);
  }

  // Writes each row's number in the index, or else `absent`.
  void Find(const TextIndex& index, int32_t absent, int32_t* numbers) const;

 private:
  void MakeKeys();
  void DropRow(int64_t i);
  std::string_view TextAt(int64_t i) const;
  int64_t PlaceOf(int64_t i) const { return column_->has_dictionary() ? indices_[i] : first_ + i; }

  const TextColumn* column_ = nullptr;
  int64_t first_ = 0;
  int64_t size_ = 0;
  bool has_missing_ = false;
  std::array<uint64_t, kMaxSize / 64> present_;
  std::array<int32_t, kMaxSize> indices_;
  alignas(64) std::array<TextKey, kMaxSize> keys_;
};

// Some rows of a categorical feature.
struct CategoryRows {
  // Calls take(chunk, weights) for each chunk of them in turn.
  template <class Take>
  void ForEachChunk(const Take& take) const {
    TextChunk chunk;
    for (int64_t done = 0; done < size; done += TextChunk::kMaxSize) {
      chunk.Read(column, first + done, std::min(size - done, TextChunk::kMaxSize));
      take(chunk, weights != nullptr ? weights + done : nullptr);
    }
  }

  const TextColumn& column;
  int64_t first;
  int64_t size;
  const double* weights;  // Null where each weighs 1. Any may be zero.
};

}  // namespace gbt
