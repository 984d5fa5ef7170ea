// Include this first in a kernel file, before <hwy/foreach_target.h>. It says which targets Highway
// compiles, and picks among them without libhwy.
//
// A file that gains from byte permutes defines GBT_USES_VBMI first. For the others, the two AVX-512
// targets would be the same code twice.
#pragma once

#ifdef GBT_USES_VBMI
#define GBT_UNUSED_AVX512 0
#else
#define GBT_UNUSED_AVX512 HWY_AVX3_DL
#endif

#define HWY_DISABLED_TARGETS                                                               \
  (GBT_UNUSED_AVX512 | HWY_AVX10_2 | HWY_AVX3_SPR | HWY_AVX3_ZEN4 | HWY_SSE4 | HWY_SSSE3 | \
   HWY_ALL_SVE | HWY_NEON_BF16 | HWY_NEON | HWY_RVV)

#include <type_traits>

#include "core/simd/highway_base.h"
#include "core/simd/target.h"

namespace gbt::simd {

// Targets that were not compiled are null.
template <class Function>
Function* Choose(Function* baseline, std::type_identity_t<Function*> avx2,
                 std::type_identity_t<Function*> avx512bw, std::type_identity_t<Function*> avx512) {
  const Target target = ActiveTarget();
  if (target >= Target::kAvx512 && avx512 != nullptr) return avx512;
  if (target >= Target::kAvx512Bw && avx512bw != nullptr) return avx512bw;
  if (target >= Target::kAvx2 && avx2 != nullptr) return avx2;
  return baseline;
}

}  // namespace gbt::simd

// The active target's copy of a function in namespace HWY_NAMESPACE.
#define GBT_DISPATCH(function)                                                   \
  ::gbt::simd::Choose(&HWY_STATIC_DISPATCH(function), HWY_CHOOSE_AVX2(function), \
                      HWY_CHOOSE_AVX3(function), HWY_CHOOSE_AVX3_DL(function))
