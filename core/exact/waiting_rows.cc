#include "core/exact/waiting_rows.h"

#include <span>
#include <utility>

#include "core/simd/radix_index.h"
#include "core/simd/sort.h"

namespace gbt::exact {

void WaitingRows::Reserve(int64_t rows, int64_t key_size, bool weighted) {
  if (rows == 0) return;
  weighted |= is_weighted_;
  const auto has_room = [](const auto& items, size_t more) {
    return items.size() + more <= items.capacity();
  };
  if (!blocks_.empty() && has_room(blocks_.back().keys, rows * key_size) &&
      (!weighted || has_room(blocks_.back().weights, rows))) {
    return;
  }
  // Further batches of this size fill the block exactly.
  const int64_t capacity =
      rows * std::max<int64_t>(std::max(size_ / 16, std::min(size_, kChunk)) / rows, 1);
  Block block;
  block.keys.reserve(capacity * key_size);
  if (weighted) block.weights.reserve(capacity);
  blocks_.push_back(std::move(block));
  is_weighted_ = weighted;
}

template <class Key>
void WaitingRows::Append(RankedRows<Key> rows) {
  if (rows.size == 0) return;
  Reserve(rows.size, sizeof(Key), rows.weights != nullptr);
  Block& block = blocks_.back();
  const std::span bytes = std::as_bytes(rows.key_span());
  block.keys.insert(block.keys.end(), bytes.data(), bytes.data() + bytes.size());
  if (rows.weights != nullptr) {
    block.weights.insert(block.weights.end(), rows.weights, rows.weights + rows.size);
  } else if (is_weighted_) {
    block.weights.insert(block.weights.end(), rows.size, 1);
  }
  size_ += rows.size;
}

template <class Key>
Cells WaitingRows::ToCells(int shift, SumScale scale, CellBuffers& buffers) const {
  if (size_ == 0) return Cells(scale);
  const int64_t rows = size_;
  Key* const sorted = buffers.sorted.Reserve<Key>(simd::SearchTree<Key>::Footprint(rows));
  Key* next = sorted;
  ForEachChunk<Key>([&](auto chunk) { next = std::copy_n(chunk.keys, chunk.size, next); });
  simd::Sort(sorted, rows);

  // Finds where each cell ends, without a branch.
  auto* const ends = buffers.ends.Reserve<int32_t>(rows);
  int64_t size = 0;
  for (int64_t i = 1; i < rows; ++i) {
    ends[size] = static_cast<int32_t>(i);
    size += InSameCell(sorted[i - 1], sorted[i], shift) ? 0 : 1;
  }
  ends[size++] = static_cast<int32_t>(rows);

  std::vector<Cells::Cell> cells;
  std::vector<double> weights;
  const int64_t spare = size / 16;  // So that Interleave seldom has to copy them all.
  cells.reserve(size + spare);
  cells.resize(size);
  weights.reserve((is_weighted_ ? rows : size) + spare);
  weights.resize(is_weighted_ ? rows : size);
  if (!is_weighted_) {
    for (int64_t i = 0, start = 0; i < size; start = ends[i++]) {
      cells[i] = {sorted[start], sorted[ends[i] - 1], i + 1};
      weights[i] = static_cast<double>(ends[i] - start);
    }
    return {scale, std::move(cells), std::move(weights)};
  }

  // Sorting keys alone and then searching for each row's cell is quicker than sorting pairs.
  for (int64_t i = 0, start = 0; i < size; start = ends[i++]) {
    cells[i] = {sorted[start], sorted[ends[i] - 1], ends[i]};
    sorted[i] = sorted[ends[i] - 1];
  }
  const simd::SearchTree<Key> tree(sorted, size);
  const simd::RadixIndex<Key> index(tree, rows, buffers.index);
  ForEachChunk<Key>([&](RankedRows<Key> chunk) {
    alignas(64) ChunkOf<int32_t> positions;
    index.Positions(chunk.keys, chunk.size, positions.data(), chunk.weights);
    for (int64_t i = 0; i < chunk.size; ++i) positions[i] = --ends[positions[i]];
    for (int64_t i = 0; i < chunk.size; ++i)
      weights[positions[i]] = chunk.weights != nullptr ? chunk.weights[i] : 1;
  });
  Cells list(scale, std::move(cells), std::move(weights));
  list.Coarsen(shift);
  return list;
}

template void WaitingRows::Append(RankedRows<int32_t>);
template void WaitingRows::Append(RankedRows<int64_t>);
template Cells WaitingRows::ToCells<int32_t>(int, SumScale, CellBuffers&) const;
template Cells WaitingRows::ToCells<int64_t>(int, SumScale, CellBuffers&) const;

}  // namespace gbt::exact
