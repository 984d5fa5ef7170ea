// Assignment and addition as callers see them: checked, broadcast, safe under overlap, on threads.
#pragma once

#include "core/tensor/copy.h"
#include "core/tensor/operand.h"
#include "core/tensor/view.h"

namespace gbt {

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

// to[...] += from[...], by the same rules.
void Add(const Operand& to, const Operand& from, CopyOptions options);

}  // namespace gbt
