// The text that an export writes.
#pragma once

#include <string>

#include "tests/support/resource.h"

namespace gbt::test {

// Takes all of the function's arguments but the buffer and the error.
template <class Function, class... Arguments>
std::string Written(Function function, const Arguments&... arguments) {
  gbt_buffer buffer{};
  Call(function, arguments..., &buffer);
  const Bytes text = Take(buffer);
  return {text.begin(), text.end()};
}

}  // namespace gbt::test
