// Assignment as callers see it: checked, broadcast, safe under overlap, and on threads.
#pragma once

#include <string_view>

#include "gbtkit/tensor.h"

namespace gbt {

// A checked view, and what messages call it.
struct Operand {
  const tensor_view& view;
  std::string_view name;
};

// to[...] = from[...], where `to` is writable. If it fails, nothing has been written.
void Assign(const Operand& to, const Operand& from, const tensor_copy_options& options);

}  // namespace gbt
