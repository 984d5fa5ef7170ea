#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/base/reserve.h"
#include "core/base/scratch.h"
#include "core/schema/domain.h"
#include "core/table/ranked_rows.h"

namespace gbt {

// Rows that wait until there are enough of them to pay for a pass over a feature's state.
class RowBuffer {
 public:
  RowBuffer() = default;

  // There is a weight for each key, or none where each is 1.
  RowBuffer(std::vector<int64_t> keys, std::vector<double> weights)
      : keys_(std::move(keys)), weights_(std::move(weights)) {}

  bool empty() const { return keys_.empty(); }
  int64_t size() const { return std::ssize(keys_); }
  std::span<const int64_t> keys() const { return keys_; }
  std::span<const double> weights() const { return weights_; }

  // The keys need no padding.
  template <class Key>
  void Append(RankedRows<Key> rows) {
    if (rows.size == 0) return;
    if (rows.weights != nullptr) {
      weights_.resize(keys_.size(), 1);
      weights_.insert(weights_.end(), rows.weights, rows.weights + rows.size);
    }
    keys_.insert(keys_.end(), rows.keys, rows.keys + rows.size);
    if (!weights_.empty()) weights_.resize(keys_.size(), 1);
  }
  void Append(const RowBuffer& other) { Append(other.Rows(other.keys_.data())); }

  // Makes room, so that appending `other` cannot fail.
  void ReserveFor(const RowBuffer& other) {
    const size_t needed = keys_.size() + other.keys_.size();
    ReserveAtLeast(keys_, needed);
    if (!weights_.empty() || !other.weights_.empty()) ReserveAtLeast(weights_, needed);
  }

  // Calls visit(rows), with the keys copied to `memory` in the domain's width.
  template <class Visit>
  decltype(auto) VisitRows(Domain domain, Scratch& memory, const Visit& visit) const {
    return simd::VisitDomain(domain, [&]<class T, class Key = simd::KeyFor<T>>(T) {
      Key* keys = memory.Reserve<Key>(size());
      std::ranges::transform(keys_, keys, [](int64_t key) { return static_cast<Key>(key); });
      return visit(Rows<Key>(keys));
    });
  }

  template <class Change>
  void ChangeKeys(const Change& change) {
    std::ranges::transform(keys_, keys_.begin(), change);
  }

  // Keeps the memory.
  void Clear() {
    keys_.clear();
    weights_.clear();
  }

 private:
  template <class Key>
  RankedRows<Key> Rows(const Key* keys) const {
    return {keys, weights_.empty() ? nullptr : weights_.data(), size()};
  }

  std::vector<int64_t> keys_;
  std::vector<double> weights_;
};

}  // namespace gbt
