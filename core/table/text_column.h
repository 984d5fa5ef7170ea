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
#include "core/simd/texts.h"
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

struct TextViews {
  std::string_view operator[](int64_t i) const {
    const simd::TextView& view = views[i];
    return {view.size <= simd::TextView::kMostInPlace ? view.in_place()
                                                      : buffers[view.buffer] + view.offset,
            static_cast<size_t>(view.size)};
  }

  // Whether the surveyed texts lie in place or in one buffer, which has `spare` bytes after them.
  bool HasRoomFor(const simd::ViewSurvey& survey, int64_t spare) const {
    return survey.longest <= simd::TextView::kMostInPlace ||
           (survey.longest <= INT32_MAX && survey.first_buffer == survey.last_buffer &&
            survey.last_buffer < buffer_count && survey.last_offset <= INT32_MAX &&
            int64_t{survey.last_offset} + survey.longest + spare <=
                buffer_sizes[survey.last_buffer]);
  }

  const simd::TextView* views;
  int64_t size;
  int64_t buffer_count;
  const char* const* buffers;  // At least one, even where the count is 0.
  const int64_t* buffer_sizes;
  uint32_t longest;  // Of all the views, those of null rows included.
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

using Texts = std::variant<FixedSizeTexts, OffsetTexts<int32_t>, OffsetTexts<int64_t>, TextViews,
                           ListedTexts, WholeNumbers>;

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

  // The dictionary's index for some rows, and its size for a null row. They are written to
  // `indices` unless they can be read where they lie.
  const int32_t* ReadIndices(int64_t first, int64_t count, int32_t* indices) const;

  Texts texts;
  Validity validity;
  Dictionary dictionary;
  const TextIndex* missing = nullptr;  // Texts that count as missing.
};

// Some rows of a column.
class TextChunk {
 public:
  static constexpr int64_t kMaxSize = simd::kMostProbes;

  void Read(const TextColumn& column, int64_t first, int64_t count);

  int64_t size() const { return size_; }

  // Of a row that has a value.
  TextKey key(int64_t i) const;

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

  // Writes each row's number in the index, or else `absent`, which is kAbsent or past them all. A
  // missing row gets one of those. `numbers` has room for kMaxSize.
  void Find(const TextIndex& index, int32_t absent, int32_t* numbers) const;

  // The same, for a caller that adds to the index. Where a row has a value that the first probe
  // does not find, its number is number_of(i). Those calls come in the order of the rows.
  template <class NumberOf>
  void FindOrElse(const TextIndex& index, int32_t* numbers, const NumberOf& number_of) const {
    ForEachMark(Probe(index, TextIndex::kAbsent, 0, numbers), 0,
                [&](int64_t i) { numbers[i] = number_of(i); });
  }

  // Calls take(i) for each row that is missing.
  template <class Take>
  void ForEachMissing(const Take& take) const {
    if (has_missing_) ForEachMark(present_, ~uint64_t{0}, take);
  }

 private:
  using Marks = std::array<uint64_t, kMaxSize / 64>;

  // Calls take(i) for each bit that differs from those of `unmarked`.
  template <class Take>
  static void ForEachMark(const Marks& marks, uint64_t unmarked, const Take& take) {
    for (int64_t word = 0; word < std::ssize(marks); ++word) {
      for (uint64_t bits = marks[word] ^ unmarked; bits != 0; bits &= bits - 1) {
        take(64 * word + std::countr_zero(bits));
      }
    }
  }

  // Looks once for each row's text, and writes its number or `absent`. Returns the rows that have a
  // value, and for which ProbeTexts's answer is below `least` or could not be had.
  Marks Probe(const TextIndex& index, int32_t absent, int32_t least, int32_t* numbers) const;

  void DropRow(int64_t i);
  std::string_view TextAt(int64_t i) const;
  int64_t PlaceOf(int64_t i) const { return column_->has_dictionary() ? indices_[i] : first_ + i; }

  const TextColumn* column_ = nullptr;
  int64_t first_ = 0;
  int64_t size_ = 0;
  bool has_missing_ = false;
  Marks present_;
  const int32_t* indices_ = nullptr;  // In the dictionary, if there is one.
  std::array<int32_t, kMaxSize> index_buffer_;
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
