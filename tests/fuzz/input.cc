#include "tests/fuzz/input.h"

#include <bit>
#include <cstdlib>
#include <cstring>
#include <random>

namespace gbt::fuzz {
namespace {

uint8_t* AddressOf(const tensor_view& vector, int64_t index) {
  return static_cast<uint8_t*>(vector.data) +
         index * vector.strides[0] * tensor_dtype_size(vector.dtype);
}

uint64_t BitsOf(const tensor_view& vector, int64_t index) {
  uint64_t bits = 0;
  std::memcpy(&bits, AddressOf(vector, index), tensor_dtype_size(vector.dtype));
  return bits;
}

}  // namespace

Number NumberAt(const tensor_view& vector, int64_t index) {
  const uint64_t bits = BitsOf(vector, index);
  const int64_t unused = 64 - 8 * tensor_dtype_size(vector.dtype);
  switch (vector.dtype) {
    case TENSOR_BOOL:
      return bits != 0 ? 1 : 0;
    case TENSOR_FLOAT16:
      return static_cast<float>(std::bit_cast<_Float16>(static_cast<uint16_t>(bits)));
    case TENSOR_BFLOAT16:
      return std::bit_cast<float>(static_cast<uint32_t>(bits << 16));
    case TENSOR_FLOAT32:
      return std::bit_cast<float>(static_cast<uint32_t>(bits));
    case TENSOR_FLOAT64:
      return std::bit_cast<double>(bits);
    default:
      if (vector.dtype >= TENSOR_UINT8) return bits;
      return static_cast<int64_t>(bits << unused) >> unused;
  }
}

Array::Array(Input& input, tensor_dtype dtype, int64_t size)
    : view_(tensor_view_vector(nullptr, dtype, size)) {
  // A stride that is never taken may be anything.
  view_.strides[0] = size > 1 ? input.Pick<int64_t>({1, 1, -1, 3}) : input.Mostly(0, 1);
  if (size == 0) return;
  const int64_t reach = (size - 1) * view_.strides[0] * tensor_dtype_size(dtype);
  memory_.resize(std::abs(reach) + tensor_dtype_size(dtype));
  view_.data = &memory_[std::max<int64_t>(-reach, 0)];
}

Array Array::Values(Input& input, tensor_dtype dtype, int64_t size) {
  Array array(input, dtype, size);
  const int64_t width = tensor_dtype_size(dtype);
  if (size <= 8) {
    for (int64_t i = 0; i < size; ++i) array.SetBits(i, input.Bits(width));
    return array;
  }
  const uint64_t base = input.Bits(width);
  const uint64_t drift = input.Bits(1) << input.Between(0, 8 * width - 1);
  const uint64_t noise = ~uint64_t{0} >> input.Between(0, 63);
  const uint64_t ties_in_256 = input.Bits(1);
  std::mt19937_64 random(input.Bits(1));
  for (int64_t i = 0; i < size; ++i) {
    array.SetBits(i, random() % 256 < ties_in_256 ? base : base + i * drift + (random() & noise));
  }
  return array;
}

Array Array::Weights(Input& input, int64_t size) {
  if (input.OneIn(2)) {
    Array array = Values(input, input.Pick({TENSOR_FLOAT64, TENSOR_FLOAT32}), size);
    const uint64_t sign = uint64_t{1} << (8 * tensor_dtype_size(array.view_.dtype) - 1);
    for (int64_t i = 1; i < size; ++i) array.SetBits(i, array.BitsAt(i) & ~sign);
    return array;
  }
  Array array(input, TENSOR_FLOAT64, size);
  const double unit = input.Pick({1.0, 0.1, 0x1p50, 5e-324, 1e304});
  std::mt19937_64 random(input.Bits(1));
  for (int64_t i = 0; i < size; ++i) {
    array.SetBits(i, std::bit_cast<uint64_t>(unit * static_cast<double>(random() % 5)));
  }
  return array;
}

uint64_t Array::BitsAt(int64_t index) const { return BitsOf(view_, index); }

void Array::SetBits(int64_t index, uint64_t bits) {
  std::memcpy(AddressOf(view_, index), &bits, tensor_dtype_size(view_.dtype));
}

}  // namespace gbt::fuzz
