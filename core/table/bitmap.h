#pragma once

#include <cstdint>
#include <cstring>

#include "core/tensor/view.h"

namespace gbt {

// A caller's bits, lowest first, that may start anywhere in a byte. No byte past them is read.
class Bitmap {
 public:
  // Every bit is set.
  Bitmap() = default;
  Bitmap(const void* bytes, int64_t offset)
      : bytes_(static_cast<const uint8_t*>(bytes)), offset_(offset) {}

  bool all_set() const { return bytes_ == nullptr; }

  bool operator[](int64_t index) const { return (Word(index, 1) & 1) != 0; }

  // The 1 to 64 bits from `first` on. Those above them are arbitrary.
  uint64_t Word(int64_t first, int64_t count) const {
    if (all_set()) return ~uint64_t{0};
    const uint8_t* bytes = bytes_ + ((offset_ + first) >> 3);
    const int64_t shift = (offset_ + first) & 7;
    const int64_t size = (shift + count + 7) >> 3;
    uint64_t word = 0;
    if (size >= 8) {
      std::memcpy(&word, bytes, 8);
    } else {
      for (int64_t i = 0; i < size; ++i) word |= uint64_t{bytes[i]} << (8 * i);
    }
    return word >> shift | (size > 8 ? uint64_t{bytes[8]} << (64 - shift) : 0);
  }

  // The bytes that hold the first `count` bits.
  tensor_view Bytes(int64_t count) const {
    if (all_set() || count == 0) return VectorView(nullptr, TENSOR_UINT8, 0);
    return VectorView(bytes_ + (offset_ >> 3), TENSOR_UINT8, ((offset_ & 7) + count + 7) >> 3);
  }

 private:
  const uint8_t* bytes_ = nullptr;
  int64_t offset_ = 0;
};

}  // namespace gbt
