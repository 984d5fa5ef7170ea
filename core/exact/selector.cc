#include "core/exact/selector.h"

#include <limits>

namespace gbt::exact {

Selector::Selector(std::span<const int64_t> cells, int shift, Domain domain) : sieve_{shift} {
  simd::VisitDomain(domain, [&]<class T>(T) {
    using Key = simd::KeyFor<T>;
    // A cell is the keys above one edge and up to the next. One that starts at the lowest key has
    // no lower edge, which flips the parity of the positions inside.
    Key* const edges = edges_.Reserve<Key>(simd::SearchTree<Key>::Footprint(2 * std::ssize(cells)));
    int64_t size = 0;
    for (const int64_t key : cells) {
      const int64_t start = CellStart(key, shift);
      if (start > std::numeric_limits<Key>::min()) edges[size++] = static_cast<Key>(start - 1);
      edges[size++] = static_cast<Key>(key);
      sieve_.Admit(key);
    }
    inside_parity_ = size % 2 == 0 ? 1 : 0;
    std::get<simd::SearchTree<Key>>(trees_) = {edges, size};
  });
}

template <class Key>
RankedRows<Key> Selector::Select(RankedRows<Key> rows, CellBuffers& buffers) const {
  // The sieve spares most rows the search.
  auto* marks = buffers.marks.Reserve<uint64_t>(rows.size / 64);
  simd::Sift(sieve_, rows.keys, rows.size, marks);
  Key* keys = buffers.selected_keys.Reserve<Key>(rows.size);
  const int64_t sifted = simd::KeepMarked(rows.keys, marks, rows.size, keys);

  auto* indices = buffers.indices.Reserve<int32_t>(rows.size);
  const int64_t count = simd::IndicesWithParity(std::get<simd::SearchTree<Key>>(trees_), keys,
                                                sifted, inside_parity_, indices);
  for (int64_t i = 0; i < count; ++i) keys[i] = keys[indices[i]];
  if (rows.weights == nullptr) return {keys, nullptr, count};
  auto* weights = buffers.selected_weights.Reserve<double>(rows.size);
  simd::KeepMarked(rows.weights, marks, rows.size, weights);
  for (int64_t i = 0; i < count; ++i) weights[i] = weights[indices[i]];
  return {keys, weights, count};
}

template RankedRows<int32_t> Selector::Select(RankedRows<int32_t>, CellBuffers&) const;
template RankedRows<int64_t> Selector::Select(RankedRows<int64_t>, CellBuffers&) const;

}  // namespace gbt::exact
