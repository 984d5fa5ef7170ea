// What the tensor tests share: the naive element loop, and memory between guard pages.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "tests/unit/support.h"

namespace gbt::test {

using Dims = std::vector<int64_t>;

// One type of each size.
inline constexpr std::array<tensor_dtype, 5> kDtypeOfEachSize = {
    TENSOR_UINT8, TENSOR_FLOAT16, TENSOR_FLOAT32, TENSOR_INT64, TENSOR_COMPLEX128};

inline constexpr tensor_copy_options kBroadcast = {0, true, {}};

inline int64_t Between(std::mt19937_64& random, int64_t low, int64_t high) {
  return low + static_cast<int64_t>(random() % static_cast<uint64_t>(high - low + 1));
}

inline tensor_slice Slice(const char* text) {
  tensor_slice slice;
  REQUIRE_OK(tensor_slice_parse(text, &slice, error));
  return slice;
}

inline tensor_view View(const void* data, tensor_dtype dtype, const Dims& shape) {
  tensor_view view;
  REQUIRE_OK(tensor_view_contiguous(data, dtype, static_cast<int32_t>(shape.size()), shape.data(),
                                    &view, error));
  return view;
}

inline tensor_view View(const void* data, tensor_dtype dtype, const Dims& shape,
                        const Dims& strides) {
  tensor_view view = {const_cast<void*>(data), dtype, static_cast<int32_t>(shape.size()), {}, {}};
  std::ranges::copy(shape, view.shape);
  std::ranges::copy(strides, view.strides);
  return view;
}

inline tensor_view Sliced(tensor_view view, const char* text) {
  const tensor_slice slice = Slice(text);
  REQUIRE_OK(tensor_view_slice(&view, &slice, &view, error));
  return view;
}

// to[...] = from
inline gbt_status Copy(const tensor_view& to, const tensor_view& from, gbt_error* error,
                       const tensor_copy_options& options = {}) {
  static constexpr tensor_slice kWhole{};
  return tensor_view_strided_slice_assign(&to, &kWhole, &from, &options, error);
}

// to[...] += from
inline gbt_status AddTo(const tensor_view& to, const tensor_view& from, gbt_error* error,
                        const tensor_copy_options& options = {}) {
  static constexpr tensor_slice kWhole{};
  return tensor_view_strided_slice_add(&to, &kWhole, &from, &options, error);
}

// Every element's distance from view.data in bytes, in row-major order.
inline std::vector<int64_t> ByteOffsets(const tensor_view& view) {
  const int64_t size = tensor_dtype_size(view.dtype);
  std::vector<int64_t> offsets = {0};
  for (int axis = 0; axis < view.rank; ++axis) {
    std::vector<int64_t> finer;
    finer.reserve(offsets.size() * view.shape[axis]);
    for (const int64_t offset : offsets) {
      for (int64_t i = 0; i < view.shape[axis]; ++i) {
        finer.push_back(offset + i * view.strides[axis] * size);
      }
    }
    offsets = std::move(finer);
  }
  return offsets;
}

// Writes `from` in the layout of `to`, but at `origin`.
inline void CopyNaively(std::byte* origin, const tensor_view& to, const tensor_view& from) {
  const std::vector<int64_t> to_offsets = ByteOffsets(to);
  const std::vector<int64_t> from_offsets = ByteOffsets(from);
  for (size_t i = 0; i < to_offsets.size(); ++i) {
    std::memcpy(origin + to_offsets[i], static_cast<std::byte*>(from.data) + from_offsets[i],
                tensor_dtype_size(to.dtype));
  }
}

inline void FillRandomly(std::span<std::byte> bytes, std::mt19937_64& random) {
  for (size_t i = 0; i < bytes.size(); i += sizeof(uint64_t)) {
    const uint64_t word = random();
    std::memcpy(&bytes[i], &word, std::min(sizeof word, bytes.size() - i));
  }
}

// Random bits, but most floats are near 1, so that their sums round and depend on their order.
inline void FillWithNumbers(std::span<std::byte> bytes, tensor_dtype dtype,
                            std::mt19937_64& random) {
  FillRandomly(bytes, random);
  if (dtype < TENSOR_FLOAT16) return;
  const size_t size = tensor_dtype_size(dtype) / (dtype >= TENSOR_COMPLEX64 ? 2 : 1);
  for (size_t top = size - 1; top < bytes.size(); top += size) {
    if (bytes[top - 1] < std::byte{8}) continue;
    bytes[top] = (bytes[top] & std::byte{0x80}) | std::byte{0x3F};
  }
}

// Around the number of elements in a vector, for each width and element size.
inline constexpr std::array<int64_t, 26> kLengths = {1,  2,   3,   4,   5,   7,   8,   9,  15,
                                                     16, 17,  31,  32,  33,  63,  64,  65, 66,
                                                     79, 127, 128, 129, 191, 256, 257, 300};

inline std::string Describe(const Dims& dims) {
  std::string text;
  for (const int64_t dim : dims) text += " " + std::to_string(dim);
  return "[" + text + " ]";
}

inline std::string Describe(const tensor_view& view) {
  return tensor_dtype_name(view.dtype) + Describe(Dims(view.shape, view.shape + view.rank)) +
         " with strides " + Describe(Dims(view.strides, view.strides + view.rank));
}

// Up to `max_rank` extents, whose product is at most `room`.
inline Dims RandomShape(int64_t max_rank, int64_t room, std::mt19937_64& random) {
  Dims shape(Between(random, 0, 19) == 0 ? 0 : Between(random, 1, max_rank));
  for (int64_t& extent : shape) {
    const bool small = shape.size() > 4 || Between(random, 0, 1) == 0;
    extent = small ? Between(random, 1, 4) : kLengths[random() % kLengths.size()];
    extent = std::min(extent, room);
    room /= extent;
  }
  std::ranges::shuffle(shape, random);
  return shape;
}

// Strides of a slice of a tensor whose axes may be permuted.
inline Dims RandomStrides(const Dims& shape, std::mt19937_64& random) {
  std::vector<size_t> finest_first(shape.size());
  std::iota(finest_first.rbegin(), finest_first.rend(), 0);
  if (Between(random, 0, 2) == 0) std::ranges::shuffle(finest_first, random);
  Dims strides(shape.size());
  int64_t stride = 1;
  const int64_t rarity = 1 + std::ssize(shape);
  for (const size_t axis : finest_first) {
    if (Between(random, 0, rarity) == 0) stride *= Between(random, 2, 3);
    if (Between(random, 0, rarity) == 0) stride += Between(random, 1, 3);
    strides[axis] = Between(random, 0, 3) == 0 ? -stride : stride;
    stride *= shape[axis];
  }
  return strides;
}

// The same, with some axes broadcast.
inline Dims RandomSourceStrides(const Dims& shape, std::mt19937_64& random) {
  Dims strides = RandomStrides(shape, random);
  for (int64_t& stride : strides) stride = Between(random, 0, 9) == 0 ? 0 : stride;
  return strides;
}

// Points the view at one end of the memory. Returns its span, with a margin at the other end.
inline std::span<std::byte> Place(tensor_view& view, std::span<std::byte> memory, bool at_end) {
  constexpr size_t kMargin = 64;
  const auto [lowest, highest] = std::ranges::minmax(ByteOffsets(view));
  const size_t span = highest - lowest + tensor_dtype_size(view.dtype);
  REQUIRE(span + kMargin <= memory.size());
  view.data = (at_end ? memory.last(span) : memory).data() - lowest;
  return at_end ? memory.last(span + kMargin) : memory.first(span + kMargin);
}

// Touching the byte before or after it ends the process.
class GuardedMemory {
 public:
  explicit GuardedMemory(size_t pages) : size_(pages * page_) {
    void* mapped = mmap(nullptr, size_ + 2 * page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(mapped != MAP_FAILED);
    begin_ = static_cast<std::byte*>(mapped) + page_;
    REQUIRE(mprotect(begin_, size_, PROT_READ | PROT_WRITE) == 0);
  }
  GuardedMemory(const GuardedMemory&) = delete;
  GuardedMemory& operator=(const GuardedMemory&) = delete;
  ~GuardedMemory() { munmap(begin_ - page_, size_ + 2 * page_); }

  std::span<std::byte> bytes() const { return {begin_, size_}; }

 private:
  size_t page_ = sysconf(_SC_PAGESIZE);
  size_t size_;
  std::byte* begin_ = nullptr;
};

}  // namespace gbt::test
