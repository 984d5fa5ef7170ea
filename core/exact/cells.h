// A feature's values in cells. At a shift of s, a cell is the keys that agree but for their lowest
// s bits. Cells of different shifts nest, so a list can be made coarser without the rows.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/scratch.h"
#include "core/exact/fixed_point.h"
#include "core/schema/domain.h"
#include "core/table/weights.h"

namespace gbt::exact {

// At this shift, only the signs of keys are told apart.
inline constexpr int kMaxShift = 63;

constexpr bool InSameCell(int64_t a, int64_t b, int shift) { return (a ^ b) >> shift == 0; }

// The lowest key that the cell of `key` has room for.
constexpr int64_t CellStart(int64_t key, int shift) { return key >> shift << shift; }

// One thread's memory.
struct Workspace {
  Scratch absent_keys;
  Scratch selected_keys;
  Scratch selected_weights;
  Scratch marks;
  Scratch indices;
  Scratch keys;
  Scratch sorted;
  Scratch positions;
};

// The cells that have weight, in order. Each has its largest key, and its exact weight.
class Cells {
 public:
  Cells() = default;

  // Empty, with room for `capacity`.
  Cells(Scale scale, int64_t capacity) : scale_(scale), words_(capacity * stride()) {}

  // The rows may come in any order, and need no padding.
  template <class Key>
  Cells(RankedRows<Key> rows, int shift, Scale scale, Workspace& workspace);

  // Both have the same scale, and no coarser a shift.
  static Cells Merged(const Cells& a, const Cells& b, int shift);

  Scale scale() const { return scale_; }
  bool empty() const { return size_ == 0; }
  int64_t size() const { return size_; }
  int64_t key(int64_t i) const { return static_cast<int64_t>(words_[i * stride()]); }
  const Word* weight(int64_t i) const { return &words_[i * stride() + 1]; }
  WideSum Total(int64_t first, int64_t end) const;
  WideSum Total() const { return Total(0, size_); }

  // Adds a cell past the last. There must be room.
  void Push(int64_t key, const Word* weight) {
    Word* last = &words_[size_++ * stride()];
    last[0] = static_cast<Word>(key);
    Add(last + 1, weight, scale_.words);
  }

  // Puts cells of another list before cells of this one. Both indices rise along the insertions.
  struct Insertion {
    int64_t cell;
    int64_t before;
  };
  void Insert(const Cells& other, std::span<const Insertion> insertions);

  // Gives back the room that is left.
  void Trim();

  Cells Rescaled(Scale scale) const;

  // The new domain holds every value.
  void Convert(Domain from, Domain to);

  // For trimmed lists.
  bool operator==(const Cells&) const = default;

  // The scale is that of `total`, which Load checks the weights against.
  void Save(Writer& writer) const;
  static Cells Load(Reader& reader, Holders holders, const TotalWeight& total);

 private:
  int64_t stride() const { return scale_.words + 1; }

  Scale scale_;
  int64_t size_ = 0;
  std::vector<Word> words_;
};

// A key on its own, and one of an increasing list, which takes less room.
int64_t LoadKey(Reader& reader, Holders holders);
void SaveNextKey(Writer& writer, int64_t key, int64_t& previous);
int64_t LoadNextKey(Reader& reader, Holders holders, int64_t& previous);

}  // namespace gbt::exact
