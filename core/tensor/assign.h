// Assignment as callers see it: checked, broadcast, safe under overlap, and on threads.
#pragma once

#include <string_view>

#include "core/tensor/copy.h"
#include "core/tensor/view.h"
#include "gbtkit/tensor.h"

namespace gbt {

// One side of a copy.
struct Operand {
  const tensor_view& view;  // Checked.
  AddressRange within;      // Its own addresses, or those of the view that it is a slice of.
  std::string_view name;    // For messages.
};

struct CopyOptions {
  int max_threads;  // 0 for no limit.
  bool broadcast;
};

namespace internal {
void AssignAnyViews(Operand to, Operand from, CopyOptions options);
}

// to[...] = from[...], where `to` is writable. If it fails, nothing has been written.
inline void Assign(const Operand& to, const Operand& from, CopyOptions options) {
  // With one type, one shape and separate memory, there is nothing to check or broadcast.
  if (to.view.dtype == from.view.dtype && SameShape(to.view, from.view) &&
      !to.within.Meets(from.within)) [[likely]] {
    return CopyElements(to.view, from.view, options.max_threads);
  }
  internal::AssignAnyViews(to, from, options);
}

}  // namespace gbt
