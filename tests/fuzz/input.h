// A fuzzer's bytes, read as choices and as arrays of values.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "gbtkit/tensor.h"

namespace gbt::fuzz {

// Past its end, it gives zeros.
class Input {
 public:
  explicit Input(std::span<const uint8_t> bytes) : rest_(bytes) {}

  bool empty() const { return rest_.empty(); }
  std::span<const uint8_t> rest() const { return rest_; }

  uint64_t Bits(int64_t bytes) {
    uint64_t bits = 0;
    for (int64_t i = 0; i < bytes && !empty(); ++i, rest_ = rest_.subspan(1)) {
      bits |= uint64_t{rest_[0]} << (8 * i);
    }
    return bits;
  }

  // For a range of at most 65,536 numbers.
  int64_t Between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(Bits(high - low < 256 ? 1 : 2)) % (high - low + 1);
  }

  // Rarely, and never once the bytes have run out.
  bool OneIn(int64_t cases) { return Between(1, cases) == cases; }

  template <class T>
  T Pick(std::initializer_list<T> items) {
    return items.begin()[Between(0, std::ssize(items) - 1)];
  }

  // Mostly in the range, but now and then an extreme, or anything at all.
  int64_t Mostly(int64_t low, int64_t high) {
    if (!OneIn(16)) return Between(low, high);
    return Pick<int64_t>({low - 1, high + 1, INT32_MAX, INT64_MAX / 4 + 1, INT64_MAX, -INT64_MAX,
                          INT64_MIN, static_cast<int64_t>(Bits(8))});
  }

  tensor_dtype RealType() {
    return static_cast<tensor_dtype>(TENSOR_FLOAT64 - Between(0, TENSOR_FLOAT64 - TENSOR_BOOL));
  }

 private:
  std::span<const uint8_t> rest_;
};

// On the platforms that run the fuzzers, this holds every value of every real type.
using Number = long double;

Number NumberAt(const tensor_view& vector, int64_t index);

// A strided vector in memory of just its size, so that AddressSanitizer sees any stray access.
class Array {
 public:
  // Zeros.
  Array(Input& input, tensor_dtype dtype, int64_t size);

  // Short ones are read whole, and long ones follow a pattern.
  static Array Values(Input& input, tensor_dtype dtype, int64_t size);

  // Nearly always valid.
  static Array Weights(Input& input, int64_t size);

  Array(Array&&) = default;
  Array& operator=(Array&&) = default;

  const tensor_view& view() const { return view_; }
  int64_t size() const { return view_.shape[0]; }
  Number operator[](int64_t index) const { return NumberAt(view_, index); }

  uint64_t BitsAt(int64_t index) const;
  void SetBits(int64_t index, uint64_t bits);

 private:
  std::vector<uint8_t> memory_;
  tensor_view view_;
};

}  // namespace gbt::fuzz
