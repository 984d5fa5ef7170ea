// Most real columns have few distinct values. Joining the rows of each into one leaves little to
// search or sort.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/function_ref.h"
#include "core/base/scratch.h"
#include "core/table/ranked_rows.h"

namespace gbt {

// Rows that are read a part at a time, and so never leave the first level of cache.
template <class Key>
struct RowsInParts {
  int64_t size;
  bool has_weights;
  FunctionRef<std::span<const Key>(int64_t count)> probe;  // Fewer, where rows are missing.
  FunctionRef<RankedRows<Key>(int64_t first, int64_t count)> read;
  FunctionRef<const void*(int64_t row)> address;  // To prefetch.
};

class TieJoiner {
 public:
  // A row for each distinct key, with the sum of its weights, unless that would not pay.
  // They last until the next call.
  template <class Key>
  std::optional<RankedRows<Key>> Join(const RowsInParts<Key>& rows);
  template <class Key>
  std::optional<RankedRows<Key>> Join(RankedRows<Key> rows);

 private:
  // Keys first, first + 2^shift and so on, which are tallied in an array with no hashing.
  struct Window {
    uint64_t first = 0;
    int shift = 0;
    uint64_t size = 0;
  };

  // Of the hash table, which takes the other keys. Slot 0 belongs to key 0, which elsewhere marks a
  // free slot. Between calls, all are zero.
  template <class Sum>
  struct Slot {
    int64_t key;
    Sum sum;
  };

  template <class Key>
  static Window WindowFor(std::span<const Key> probes, int64_t rows);
  template <class Key>
  bool LookTied(std::span<const Key> probes, int64_t rows);
  template <class Key>
  void ChooseMultiplier(std::span<const Key> probes);
  template <class Key, class Sum>
  std::optional<RankedRows<Key>> JoinInto(std::vector<Slot<Sum>>& table, Window window,
                                          const RowsInParts<Key>& rows);
  template <bool kHasWindow, class Key, class Sum>
  bool Tally(RankedRows<Key> rows, Window window, Sum* sums, Slot<Sum>* table,
             const void* upcoming);
  template <class Sum>
  Slot<Sum>* FindOrInsert(Slot<Sum>* table, int64_t key);

  // A key's home slot is the top bits of its product with the multiplier.
  uint64_t multiplier_ = 0;
  int shift_ = 0;
  int64_t steps_left_ = 0;  // Past other keys' slots.

  std::vector<Slot<int32_t>> counts_;
  std::vector<Slot<double>> weights_;
  std::vector<int32_t> taken_;  // The slots in use.
  Scratch sorted_probes_;
  Scratch window_sums_;
  Scratch joined_keys_;
  Scratch joined_weights_;
};

}  // namespace gbt
