#include <algorithm>
#include <bit>
#include <limits>

#include "core/base/checked.h"
#include "core/simd/search.h"

namespace gbt::simd {

template <class Key>
SearchTree<Key>::SearchTree(int64_t size) : size_(static_cast<int32_t>(size)) {
  int64_t keys = size;
  do {
    offsets_[num_levels_ + 1] =
        offsets_[num_levels_] + static_cast<int32_t>(RoundUp(keys + 1, kNodeSize));
    ++num_levels_;
    keys /= kNodeSize;
  } while (keys > 0);

  int depth = std::bit_width(static_cast<uint64_t>(size));
  const BinaryShape shape = BestBinaryShape<Key>();
  const int max_depth = std::min(depth, shape.upper_depths + shape.lower_depths);
  for (; depth > max_depth; depth -= 4) ++binary_level_;
  binary_depth_ = static_cast<int8_t>(std::max(depth, 0));
  // The upper depths are loaded as whole vectors, which may reach a node past the last pivot.
  offsets_[num_levels_ + 1] = offsets_[num_levels_] + std::max(1 << max_depth, 2 * kNodeSize);
}

template <class Key>
int64_t SearchTree<Key>::Footprint(int64_t size) {
  const SearchTree layout(size);
  return layout.offsets_[layout.num_levels_ + 1];
}

template <class Key>
SearchTree<Key>::SearchTree(Key* memory, int64_t size) : SearchTree(size) {
  memory_ = memory;
  std::fill(memory + size, memory + offsets_[num_levels_ + 1], std::numeric_limits<Key>::max());
  // Writes the keys of rank first, first + step, ..., counting from 1.
  const auto sample = [&](int64_t first, int64_t step, Key* out) {
    for (int64_t rank = first; rank <= size; rank += step) *out++ = memory[rank - 1];
  };
  for (int height = 1; height < num_levels_; ++height) {
    const int64_t step = int64_t{1} << (4 * height);
    sample(step, step, memory + offsets_[height]);
  }
  const int upper_depths = BestBinaryShape<Key>().upper_depths;
  for (int depth = 0; depth < binary_depth_; ++depth) {
    const int turns = std::max(depth - upper_depths, 0);
    const int64_t step = int64_t{1} << (4 * binary_level_ + binary_depth_ - depth);
    Key* const keys = memory + offsets_[num_levels_] + (1 << depth);
    for (int path = 0; path < 1 << turns; ++path) {
      sample(step / 2 + path * step, step << turns, keys + (path << upper_depths));
    }
  }
}

template class SearchTree<int32_t>;
template class SearchTree<int64_t>;

}  // namespace gbt::simd
