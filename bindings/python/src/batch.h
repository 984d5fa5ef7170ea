// A gbt_batch, with all that it points to.
#pragma once

#include <vector>

#include "call.h"

namespace gbt::python {

struct Batch {
  Batch() = default;
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;

  gbt_batch batch{};
  gbt_sparse_matrix sparse{};
  std::vector<gbt_column> columns;
  std::vector<gbt_unit> units;
  nb::list owners;
};

}  // namespace gbt::python
