// Arrow arrays: those that other libraries export, and those that are put together here so that
// one batch can hold both Arrow's columns and NumPy's.
#pragma once

#include <vector>

#include "call.h"
#include "core/table/arrow_abi.h"

namespace gbt::python {

// The two structs are borrowed from `owner`, and are never released through these copies.
struct Arrow {
  ArrowSchema schema{};
  ArrowArray array{};
  nb::object owner;
};

}  // namespace gbt::python
