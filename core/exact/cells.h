// A feature's values in cells. At a shift of s, a cell is the keys that agree but for their lowest
// s bits. Cells of different shifts nest, so a list can be made coarser without the rows.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/exact_sum.h"
#include "core/base/scratch.h"
#include "core/format/format.h"
#include "core/schema/domain.h"
#include "core/table/ranked_rows.h"

namespace gbt::exact {

// At this shift, only the signs of keys are told apart.
inline constexpr int kMaxShift = 63;

constexpr bool InSameCell(int64_t a, int64_t b, int shift) { return (a ^ b) >> shift == 0; }

// The lowest key that the cell of `key` has room for.
constexpr int64_t CellStart(int64_t key, int shift) { return key >> shift << shift; }

// One thread's memory.
struct CellBuffers {
  Scratch absent_keys;
  Scratch float32_keys;
  Scratch waiting_keys;
  Scratch selected_keys;
  Scratch selected_weights;
  Scratch marks;
  Scratch indices;
  Scratch keys;
  Scratch sorted;
  Scratch positions;
};

// The cells that have weight, in order. Each has its greatest and least keys, and its exact weight.
class Cells {
 public:
  // A cell is its greatest key, its least, and then the words of its weight.
  static constexpr int kKeyWords = 2;

  Cells() = default;

  // Empty, with room for `capacity`.
  Cells(SumScale scale, int64_t capacity) : scale_(scale), words_(capacity * stride()) {}

  // The rows may come in any order, and need no padding.
  template <class Key>
  Cells(RankedRows<Key> rows, int shift, SumScale scale, CellBuffers& buffers);

  // Both have the same scale, and no coarser a shift.
  static Cells Merged(const Cells& a, const Cells& b, int shift);

  SumScale scale() const { return scale_; }
  bool empty() const { return size_ == 0; }
  int64_t size() const { return size_; }
  int64_t greatest(int64_t i) const { return static_cast<int64_t>(words_[i * stride()]); }
  int64_t least(int64_t i) const { return static_cast<int64_t>(words_[i * stride() + 1]); }
  const Word* weight(int64_t i) const { return &words_[i * stride() + kKeyWords]; }
  WideSum Total(int64_t first, int64_t end) const;
  WideSum Total() const { return Total(0, size_); }

  // Adds a cell past the last. There must be room.
  void Push(int64_t least, int64_t greatest, const Word* weight) {
    Word* last = &words_[size_++ * stride()];
    last[0] = static_cast<Word>(greatest);
    last[1] = static_cast<Word>(least);
    AddSum(last + kKeyWords, weight, scale_.words);
  }

  // Puts cells of another list before cells of this one. Both indices rise along the insertions.
  struct Insertion {
    int64_t cell;
    int64_t before;
  };
  void Insert(const Cells& other, std::span<const Insertion> insertions);

  // Gives back the room that is left.
  void Trim();

  Cells Rescaled(SumScale scale) const;

  // `change` keeps keys in order, though it may make some equal.
  template <class Change>
  void ChangeKeys(const Change& change) {
    for (int64_t i = 0; i < size_; ++i) {
      words_[i * stride()] = change(greatest(i));
      words_[i * stride() + 1] = change(least(i));
    }
  }

  // Format 1 has the least key of the first cell alone.
  void SetLeastOfFirst(int64_t key) { words_[1] = static_cast<Word>(key); }

  // For trimmed lists.
  bool operator==(const Cells&) const = default;

  // The scale is that of `total`, which Load checks the weights against.
  void Save(Writer& writer) const;
  static Cells Load(Reader& reader, Domain domain, const ExactTotal& total);

 private:
  int64_t stride() const { return scale_.words + kKeyWords; }

  SumScale scale_;
  int64_t size_ = 0;
  std::vector<Word> words_;
};

// A key on its own, and one of an increasing list, which takes less room.
int64_t LoadKey(Reader& reader, Domain domain);
void SaveNextKey(Writer& writer, int64_t key, int64_t& previous);
int64_t LoadNextKey(Reader& reader, Domain domain, int64_t& previous);

}  // namespace gbt::exact
