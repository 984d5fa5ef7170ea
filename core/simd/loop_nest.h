// What the copy kernels take: a copy written as nested loops, with no types or shapes left.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace gbt::simd {

inline constexpr int64_t kCacheLine = 64;

struct Loop {
  int64_t count;
  int64_t out_step;  // In bytes.
  int64_t in_step;
};

// Copies or adds `block` contiguous bytes at each turn of its loops. Unless a kernel allows it, the
// two sides share no byte.
struct LoopNest {
  // A tensor's axes, and one more for tiling.
  static constexpr int kMaxDepth = 17;
  static constexpr Loop kOnce = {1, 0, 0};

  std::byte* out;
  const std::byte* in;
  int64_t block;
  int depth;
  std::array<Loop, kMaxDepth> loops;  // From the innermost.

  // Past the depth, every loop runs once.
  Loop operator[](int level) const { return level < depth ? loops[level] : kOnce; }

  // Runs one loop backwards, which copies the same bytes.
  void Reverse(int level) {
    Loop& loop = loops[level];
    out += (loop.count - 1) * loop.out_step;
    in += (loop.count - 1) * loop.in_step;
    loop = {loop.count, -loop.out_step, -loop.in_step};
  }

  // Drops the first turns of one loop, but not all of them.
  void Skip(int level, int64_t turns) {
    Loop& loop = loops[level];
    out += turns * loop.out_step;
    in += turns * loop.in_step;
    loop.count -= turns;
  }

  // Calls body(out, in) at each turn of the loops outside the `inner` that it runs itself.
  template <class Body>
  void ForEachOutside(int inner, const Body& body) const {
    if (depth <= inner) return body(out, in);
    Walk(inner, depth - 1, out, in, body);
  }

 private:
  template <class Body>
  [[gnu::noinline]] void Walk(int inner, int level, std::byte* to, const std::byte* from,
                              const Body& body) const {
    const auto [count, out_step, in_step] = loops[level];
    for (int64_t i = 0; i < count; ++i) {
      if (level == inner) {
        body(to + i * out_step, from + i * in_step);
      } else {
        Walk(inner, level - 1, to + i * out_step, from + i * in_step, body);
      }
    }
  }
};

}  // namespace gbt::simd
