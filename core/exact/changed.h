#pragma once

#include <string_view>

#include "core/base/error.h"

namespace gbt::exact {

[[noreturn]] inline void RefuseChanged(std::string_view how) {
  Fail(GBT_FAILED_PRECONDITION, "the data changed since the first pass: ", how,
       "; redo this pass from a copy saved before it, or start with a new resource");
}

}  // namespace gbt::exact
