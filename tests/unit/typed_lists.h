// Lists of every input type, with values at the edges of each type's range and precision.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>
#include <vector>

#include "tests/support/call.h"

namespace gbt::test {

// The oracle compares in a type that holds every value of every input type.
using Exact = long double;
inline constexpr bool kHasExactType = std::numeric_limits<Exact>::digits >= 64;

// Values of one type, as the library reads them and as the oracle does.
struct List {
  tensor_dtype dtype;
  std::vector<char> bytes;
  std::vector<Exact> exact;

  template <class T>
  void Append(T value) {
    bytes.resize(bytes.size() + sizeof(T));
    std::memcpy(&bytes[bytes.size() - sizeof(T)], &value, sizeof(T));
    using Builtin = std::conditional_t<std::is_arithmetic_v<T>, T, float>;
    exact.push_back(static_cast<Builtin>(value));
  }

  tensor_view View() const { return tensor_view_vector(bytes.data(), dtype, std::ssize(exact)); }
  std::string Name() const { return tensor_dtype_name(dtype); }
};

// In rising order: the places where one type runs out of range or precision, and their neighbours.
inline std::vector<Exact> Edges() {
  std::vector<Exact> edges = {0,       0.5,     0.7,    0.7F,         1 + DBL_EPSILON, 1.5,
                              65504,   1e30,    1e300,  FLT_MAX,      DBL_MAX,         INFINITY,
                              0x1p-24, FLT_MIN, 1e-300, FLT_TRUE_MIN, DBL_TRUE_MIN};
  for (const int power : {1, 7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64}) {
    for (const int step : {-1, 0, 1}) edges.push_back(std::ldexp(Exact{1}, power) + step);
  }
  for (size_t i = 0, count = edges.size(); i < count; ++i) edges.push_back(-edges[i]);
  std::ranges::sort(edges);
  return edges;
}

template <class T>
List EdgesAs(tensor_dtype dtype, bool with_nan) {
  using Limits = std::numeric_limits<T>;
  List list{dtype};
  for (const Exact edge : Edges()) {
    if constexpr (!std::is_integral_v<T>) {
      list.Append(static_cast<T>(static_cast<double>(edge)));
    } else if (edge >= Limits::min() && edge <= Limits::max() && edge == std::trunc(edge)) {
      list.Append(static_cast<T>(edge));
    }
  }
  if (with_nan && Limits::has_quiet_NaN) {
    list.Append(Limits::quiet_NaN());
    if constexpr (!std::is_integral_v<T>) list.Append(-Limits::quiet_NaN());
  }
  return list;
}

inline std::vector<List> EveryType(bool with_nan) {
  return {
      EdgesAs<bool>(TENSOR_BOOL, with_nan),
      EdgesAs<int8_t>(TENSOR_INT8, with_nan),
      EdgesAs<int16_t>(TENSOR_INT16, with_nan),
      EdgesAs<int32_t>(TENSOR_INT32, with_nan),
      EdgesAs<int64_t>(TENSOR_INT64, with_nan),
      EdgesAs<uint8_t>(TENSOR_UINT8, with_nan),
      EdgesAs<uint16_t>(TENSOR_UINT16, with_nan),
      EdgesAs<uint32_t>(TENSOR_UINT32, with_nan),
      EdgesAs<uint64_t>(TENSOR_UINT64, with_nan),
      EdgesAs<Eigen::half>(TENSOR_FLOAT16, with_nan),
      EdgesAs<Eigen::bfloat16>(TENSOR_BFLOAT16, with_nan),
      EdgesAs<float>(TENSOR_FLOAT32, with_nan),
      EdgesAs<double>(TENSOR_FLOAT64, with_nan),
  };
}

template <class T>
bool Holds(const List& list) {
  return std::ranges::all_of(list.exact, [](Exact x) {
    using Limits = std::numeric_limits<T>;
    if (std::is_integral_v<T> && !(x >= Limits::min() && x <= Limits::max())) return false;
    return std::isnan(x) || static_cast<T>(x) == x;
  });
}

inline bool IsCutAsFloat32(tensor_dtype dtype) {
  return dtype >= TENSOR_FLOAT16 && dtype <= TENSOR_FLOAT32;
}

// The first type that holds both lists, or zero. The lists reach the edges of their types.
inline tensor_dtype HolderOf(const List& a, const List& b) {
  if (Holds<float>(a) && Holds<float>(b)) return TENSOR_FLOAT32;
  if (Holds<double>(a) && Holds<double>(b)) return TENSOR_FLOAT64;
  if (Holds<int64_t>(a) && Holds<int64_t>(b)) return TENSOR_INT64;
  if (Holds<uint64_t>(a) && Holds<uint64_t>(b)) return TENSOR_UINT64;
  return 0;
}

inline std::vector<Exact> ExactItems(const tensor_view& view) {
  const auto widen = [](const auto& items) {
    return std::vector<Exact>(items.begin(), items.end());
  };
  if (view.dtype == TENSOR_FLOAT32) return widen(ItemsOf<float>(view));
  if (view.dtype == TENSOR_FLOAT64) return widen(ItemsOf<double>(view));
  if (view.dtype == TENSOR_INT64) return widen(ItemsOf<int64_t>(view));
  return widen(ItemsOf<uint64_t>(view));
}

}  // namespace gbt::test
