// Owners of the C API's handles, and views of C++ containers.
#pragma once

#include <cstdint>
#include <iterator>
#include <utility>

#include "gbtkit/gbtkit.h"

namespace gbt::test {

// Converts to the pointer that calls take. `out()` is for the call that makes the handle.
template <class T, void (*Destroy)(T*)>
class Handle {
 public:
  Handle() = default;
  Handle(Handle&& other) noexcept : pointer_(std::exchange(other.pointer_, nullptr)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(pointer_, other.pointer_);
    return *this;
  }
  ~Handle() { Destroy(pointer_); }

  operator T*() const { return pointer_; }
  T* get() const { return pointer_; }
  T** out() {
    Destroy(std::exchange(pointer_, nullptr));
    return &pointer_;
  }

 private:
  T* pointer_ = nullptr;
};

using Bucketizer = Handle<gbt_bucketizer, gbt_bucketizer_destroy>;
using Resource = Handle<gbt_quantile_resource, gbt_quantile_resource_destroy>;
using Summaries = Handle<gbt_summaries, gbt_summaries_destroy>;
using Transaction = Handle<gbt_transaction, gbt_transaction_destroy>;
using Variable = Handle<tensor_variable, tensor_variable_destroy>;

// Zero, which is no type, unless it is specialized.
template <class T>
inline constexpr tensor_dtype kDtype = 0;
// clang-format off
template <> inline constexpr tensor_dtype kDtype<bool> = TENSOR_BOOL;
template <> inline constexpr tensor_dtype kDtype<int8_t> = TENSOR_INT8;
template <> inline constexpr tensor_dtype kDtype<int16_t> = TENSOR_INT16;
template <> inline constexpr tensor_dtype kDtype<int32_t> = TENSOR_INT32;
template <> inline constexpr tensor_dtype kDtype<int64_t> = TENSOR_INT64;
template <> inline constexpr tensor_dtype kDtype<uint8_t> = TENSOR_UINT8;
template <> inline constexpr tensor_dtype kDtype<uint16_t> = TENSOR_UINT16;
template <> inline constexpr tensor_dtype kDtype<uint32_t> = TENSOR_UINT32;
template <> inline constexpr tensor_dtype kDtype<uint64_t> = TENSOR_UINT64;
template <> inline constexpr tensor_dtype kDtype<float> = TENSOR_FLOAT32;
template <> inline constexpr tensor_dtype kDtype<double> = TENSOR_FLOAT64;
// clang-format on

template <class Container>
tensor_view VectorOf(const Container& items) {
  return tensor_view_vector(std::data(items), kDtype<std::iter_value_t<decltype(std::data(items))>>,
                            std::ssize(items));
}

// Row-major.
template <class Container>
tensor_view MatrixOf(const Container& items, int64_t columns) {
  const tensor_view flat = VectorOf(items);
  return tensor_view_matrix(flat.data, flat.dtype, flat.shape[0] / columns, columns);
}

}  // namespace gbt::test
