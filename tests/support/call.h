// C API calls that throw when refused.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "tests/support/handles.h"

namespace gbt::test {

struct Refusal : std::runtime_error {
  Refusal(gbt_status status, const gbt_error& error)
      : std::runtime_error(std::string(gbt_status_name(status)) + ": " + error.message),
        row(error.row),
        feature(error.feature) {}

  int64_t row;
  int64_t feature;
};

// Takes all of the function's arguments but the error.
template <class Function, class... Arguments>
void Call(Function function, const Arguments&... arguments) {
  gbt_error error{};
  const gbt_status status = function(arguments..., &error);
  if (status != GBT_OK) throw Refusal(status, error);
}

// A copy of a rank-1 view, whose type must be T.
template <class T>
std::vector<T> ItemsOf(const tensor_view& view) {
  if (view.rank != 1 || view.dtype != kDtype<T>) {
    throw std::logic_error(std::string("wanted a vector of ") + tensor_dtype_name(kDtype<T>) +
                           ", got " + tensor_dtype_name(view.dtype) + " of rank " +
                           std::to_string(view.rank));
  }
  std::vector<T> items(view.shape[0]);
  for (int64_t i = 0; i < view.shape[0]; ++i) {
    items[i] = static_cast<const T*>(view.data)[i * view.strides[0]];
  }
  return items;
}

}  // namespace gbt::test
