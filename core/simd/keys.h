// Values as keys: signed integers that order as the values do. Past this point, element types,
// signed zeros and NaN no longer matter, and every kernel comes in just two widths.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/simd/highway_base.h"
#include "gbtkit/tensor.h"

namespace gbt::simd {

// The four types that have keys. Every input type converts to one of them without loss.
enum class Domain : tensor_dtype {
  kFloat32 = TENSOR_FLOAT32,
  kFloat64 = TENSOR_FLOAT64,
  kInt64 = TENSOR_INT64,
  kUint64 = TENSOR_UINT64,
};

template <class T>
using KeyFor = std::conditional_t<sizeof(T) == 4, int32_t, int64_t>;

// Calls visit(T{}) for the domain's type T.
template <class Visit>
decltype(auto) VisitDomain(Domain domain, const Visit& visit) {
  switch (domain) {
    case Domain::kFloat32:
      return visit(float{});
    case Domain::kFloat64:
      return visit(double{});
    case Domain::kInt64:
      return visit(int64_t{});
    default:
      return visit(uint64_t{});
  }
}

// Any byte but zero is true, which C++'s bool may not hold.
enum class BoolByte : uint8_t {};

// Calls visit(T{}) for the type T of a dtype that is not complex.
template <class Visit>
decltype(auto) VisitRealType(tensor_dtype dtype, const Visit& visit) {
  switch (dtype) {
    case TENSOR_BOOL:
      return visit(BoolByte{});
    case TENSOR_INT8:
      return visit(int8_t{});
    case TENSOR_INT16:
      return visit(int16_t{});
    case TENSOR_INT32:
      return visit(int32_t{});
    case TENSOR_UINT8:
      return visit(uint8_t{});
    case TENSOR_UINT16:
      return visit(uint16_t{});
    case TENSOR_UINT32:
      return visit(uint32_t{});
    case TENSOR_FLOAT16:
      return visit(hwy::float16_t{});
    case TENSOR_BFLOAT16:
      return visit(hwy::bfloat16_t{});
    default:
      return VisitDomain(static_cast<Domain>(dtype), visit);
  }
}

template <class T>
inline constexpr bool kIsFloat = std::is_floating_point_v<T> || hwy::IsSpecialFloat<T>();

// A float that is NaN, or outside the range of an integer To, becomes zero.
template <class To, class From>
To ConvertValue(From value) {
  if constexpr (std::is_same_v<From, BoolByte>) {
    return static_cast<To>(value != BoolByte{});
  } else if constexpr (std::is_same_v<From, hwy::float16_t>) {
    return ConvertValue<To>(hwy::F32FromF16(value));
  } else if constexpr (std::is_same_v<From, hwy::bfloat16_t>) {
    return ConvertValue<To>(hwy::F32FromBF16(value));
  } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    using Limits = std::numeric_limits<To>;
    const bool in_range =
        value >= static_cast<From>(Limits::min()) && value < static_cast<From>(Limits::max());
    return in_range ? static_cast<To>(value) : 0;
  } else {
    return static_cast<To>(value);
  }
}

template <class T>
bool IsNan(T value) {
  if constexpr (kIsFloat<T>) return std::isnan(ConvertValue<double>(value));
  return false;
}

// A float's key is its magnitude's bits, negated if it is negative, so -0 and +0 share a key and
// neighbouring values have neighbouring keys.
template <class T>
constexpr KeyFor<T> KeyOf(T value) {
  using Limits = std::numeric_limits<KeyFor<T>>;
  const auto bits = std::bit_cast<KeyFor<T>>(value);
  if constexpr (std::is_floating_point_v<T>) {
    const KeyFor<T> sign = bits >> Limits::digits;
    return ((bits & Limits::max()) ^ sign) - sign;
  } else {
    return std::is_signed_v<T> ? bits : bits ^ Limits::min();
  }
}

template <class T>
constexpr T ValueOf(int64_t wide_key) {
  const auto key = static_cast<KeyFor<T>>(wide_key);
  if constexpr (std::is_floating_point_v<T>) {
    return key < 0 ? -std::bit_cast<T>(-key) : std::bit_cast<T>(key);
  } else {
    return std::bit_cast<T>(KeyOf(std::bit_cast<T>(key)));
  }
}

// False for the keys of NaN, and for anything else that no value has.
template <class T>
constexpr bool IsValueKey(int64_t key) {
  if constexpr (std::is_floating_point_v<T>) {
    constexpr int64_t kInfinity = KeyOf(std::numeric_limits<T>::infinity());
    return -kInfinity <= key && key <= kInfinity;
  }
  return true;
}

// In what follows, outputs and keys have Scratch's padding; the caller's `values` need none.

// Converts contiguous values to `domain` and writes their keys. If any is NaN, returns true and
// writes to `present` a bit for each value, set where it is not NaN.
bool MakeKeys(const void* values, tensor_dtype dtype, int64_t count, Domain domain, void* keys,
              uint64_t* present);

// A bit for each of 64 bytes, set where it is not zero.
uint64_t MarkNonzero(const uint8_t* bytes);

// Copies the items whose bit is set to `kept`, which may be `items`, and returns how many.
// T is int32_t, int64_t or double.
template <class T>
int64_t KeepMarked(const T* items, const uint64_t* marks, int64_t count, T* kept);

}  // namespace gbt::simd
