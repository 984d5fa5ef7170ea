// Cells in numbered slots, where rows are counted without sorting. Which slot a key has is for
// Histogram or KeyRanges to say.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/function_ref.h"
#include "core/exact/cells.h"
#include "core/simd/slots.h"
#include "core/table/ranked_rows.h"

namespace gbt::exact {

class CellTable {
 public:
  // How it stores a cell.
  struct Form {
    bool is_small;      // For rows with no weights, at a shift of up to SmallCell::kKeyBits.
    bool has_extremes;  // A small cell at a shift of zero needs none.
    SumScale scale;     // Of a wide cell's sum.

    int64_t bytes() const {
      return is_small ? sizeof(simd::SmallCell) : sizeof(Word) * (2 + scale.words);
    }
    bool operator==(const Form&) const = default;
  };

  // With no slots yet, but room for `capacity`.
  CellTable(Form form, int64_t capacity);

  Form form() const { return form_; }
  int64_t size() const;

  // Adds empty slots.
  void Grow(int64_t slots);

  // Whether it can count so many more rows, in a pass of this scale.
  bool Takes(int64_t rows, bool weighted, SumScale scale) const;

  template <class Key>
  void Count(RankedRows<Key> rows, const int32_t* slots);

  // Starts an empty table from a list, with cell i in slot_of(i). Does nothing, and returns false,
  // unless it can hold their weights with room to spare.
  bool Fill(const Cells& cells, FunctionRef<int32_t(int64_t)> slot_of);

  // Whether Add may be given the slots of `other`. If so, it must be given each just once.
  bool Admit(const CellTable& other, SumScale scale);

  // Adds slot `from` + i of `other` to slot `to` + (i >> halvings), for each i below `count`.
  void Add(const CellTable& other, int64_t from, int64_t count, int64_t to, int halvings);

  // Lists those of `count` slots that have weight. They are adjacent cells from that of `key` on.
  void List(int64_t first, int64_t count, int64_t key, int shift, Cells& cells) const;

 private:
  int64_t stride() const { return 2 + form_.scale.words; }

  Form form_;
  int64_t rows_ = 0;
  std::vector<simd::SmallCell> small_;
  std::vector<Word> words_;  // The wide cells.
};

}  // namespace gbt::exact
