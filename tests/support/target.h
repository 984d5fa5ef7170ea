#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "gbtkit/base.h"

namespace gbt::test {

// The library falls back when the CPU lacks the target in GBTKIT_SIMD. A pass would then say
// nothing about that target, so exit with the code that Meson reports as a skip.
inline void SkipUnlessOnRequestedTarget() {
  constexpr int kSkipped = 77;
  const char* requested = std::getenv("GBTKIT_SIMD");
  if (requested == nullptr || std::string_view(requested) == gbt_simd_target()) return;
  std::printf("skipped: GBTKIT_SIMD is \"%s\", but the library runs on %s\n", requested,
              gbt_simd_target());
  std::exit(kSkipped);
}

}  // namespace gbt::test
