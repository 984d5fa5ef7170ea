// What the tensor tests share: the naive element loop, and memory between guard pages.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <random>
#include <span>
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
