#define GBT_USES_VBMI
#include "core/simd/dispatch.h"

#include <hwy/highway.h>
#include <strings.h>

#include <algorithm>
#include <cstdlib>

#include "core/base/cpu_features.h"

#if HWY_STATIC_TARGET == HWY_SCALAR
#error "This architecture needs Highway's emulated vectors: build with Clang, or GCC 16 or later."
#endif

namespace gbt::simd {
namespace {

// Flags such as -march=native raise the floor.
constexpr Target kPlainestCompiled = HWY_STATIC_TARGET == HWY_AVX3_DL ? Target::kAvx512
                                     : HWY_STATIC_TARGET == HWY_AVX3  ? Target::kAvx512Bw
                                     : HWY_STATIC_TARGET == HWY_AVX2  ? Target::kAvx2
                                                                      : Target::kBaseline;

// Goes by the very lists of features that Highway compiles each target with.
Target BestSupported() {
#if HWY_ARCH_X86_64
  // Compilers take SSE4.2 to imply these two.
  if (!CpuHasAll("sse3,popcnt")) return Target::kBaseline;
  if (CpuHasAll(HWY_TARGET_STR_AVX3_DL)) return Target::kAvx512;
  if (CpuHasAll(HWY_TARGET_STR_AVX3)) return Target::kAvx512Bw;
  if (CpuHasAll(HWY_TARGET_STR_AVX2)) return Target::kAvx2;
#endif
  return Target::kBaseline;
}

Target BestAllowed() {
  const char* name = std::getenv("GBTKIT_SIMD");  // NOLINT(concurrency-mt-unsafe)
  for (const Target target : {Target::kBaseline, Target::kAvx2, Target::kAvx512Bw}) {
    if (name != nullptr && strcasecmp(name, TargetName(target)) == 0) return target;
  }
  return Target::kAvx512;
}

}  // namespace

constinit std::atomic<Target> internal::active_target = Target::kUnchosen;

Target internal::ChooseTarget() {
  const Target target = std::max(std::min(BestSupported(), BestAllowed()), kPlainestCompiled);
  active_target.store(target, std::memory_order_relaxed);
  return target;
}

const char* TargetName(Target target) {
  switch (target) {
    case Target::kAvx512:
      return "avx512";
    case Target::kAvx512Bw:
      return "avx512bw";
    case Target::kAvx2:
      return "avx2";
    default:
      return (HWY_STATIC_TARGET & HWY_ALL_NEON) != 0 ? "neon" : "portable";
  }
}

}  // namespace gbt::simd
