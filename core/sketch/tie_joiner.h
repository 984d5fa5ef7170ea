// Most real columns have few distinct values. A hash table joins the rows of each into one, which
// leaves little to search or sort.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/scratch.h"
#include "core/table/ranked_rows.h"

namespace gbt {

class TieJoiner {
 public:
  // A row for each distinct key, with the sum of its weights, unless the keys are too many for that
  // to pay. They last until the next call.
  template <class Key>
  std::optional<RankedRows<Key>> Join(RankedRows<Key> rows);

 private:
  // Slot 0 belongs to key 0, which elsewhere marks a free slot. Between calls, all are zero.
  template <class Sum>
  struct Slot {
    int64_t key;
    Sum sum;
  };

  template <class Key>
  bool LookTied(RankedRows<Key> rows);
  template <class Key, class Sum>
  std::optional<RankedRows<Key>> JoinInto(std::vector<Slot<Sum>>& table, RankedRows<Key> rows);
  template <class Sum>
  Slot<Sum>* FindOrInsert(Slot<Sum>* table, int64_t key);

  // A key's home slot is the top bits of its product with the multiplier.
  uint64_t multiplier_ = 0;
  int shift_ = 0;
  int64_t steps_left_ = 0;  // Past other keys' slots.
  size_t most_keys_ = 0;

  std::vector<Slot<int32_t>> counts_;
  std::vector<Slot<double>> weights_;
  std::vector<int32_t> taken_;  // The slots in use.
  Scratch joined_keys_;
  Scratch joined_weights_;
};

}  // namespace gbt
