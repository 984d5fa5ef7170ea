// Refusing rows that are not those of the earlier passes.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/error.h"

namespace gbt::exact {

[[noreturn]] inline void RefuseChanged(std::string_view how, int64_t feature = -1) {
  Fail(GBT_FAILED_PRECONDITION, Culprit{.feature = feature},
       "the data changed since the first pass: ", how,
       "; redo this pass from a copy saved before it, or start with a new resource");
}

[[noreturn]] inline void RefuseOtherPlan() {
  Fail(GBT_FAILED_PRECONDITION,
       "the other resource follows another plan: its earlier passes had other rows or flush "
       "arguments");
}

}  // namespace gbt::exact
