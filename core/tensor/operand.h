// The arguments of a call that reads or writes a tensor, and the rules between them.
#pragma once

#include <string_view>

#include "core/simd/update.h"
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

inline bool MayOverlap(const Operand& a, const Operand& b) {
  return a.within.Meets(b.within) && MayOverlap(a.view, b.view);
}

// `from` in the shape of `to`. Refuses another type, and another shape unless it may be broadcast.
tensor_view Conformed(const Operand& to, const Operand& from, bool broadcast);

// The update that adds to elements of the target's type. Refuses bool.
simd::Update AdditionFor(const Operand& target);

}  // namespace gbt
