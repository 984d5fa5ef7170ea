#define GBT_USES_VBMI
#include "core/simd/dispatch.h"

#include <hwy/detect_targets.h>
#include <strings.h>

#include <algorithm>
#include <cstdlib>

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

// These are the features that Highway compiles each target with. The builtin also checks that the
// operating system saves the wide registers.
Target BestSupported() {
#if HWY_ARCH_X86
#define HAS(feature) (__builtin_cpu_supports(feature) != 0)
  __builtin_cpu_init();
  const bool avx2 =
      HAS("avx2") && HAS("bmi") && HAS("bmi2") && HAS("fma") && HAS("aes") && HAS("pclmul");
  const bool avx512bw = avx2 && HAS("avx512f") && HAS("avx512cd") && HAS("avx512vl") &&
                        HAS("avx512dq") && HAS("avx512bw");
  const bool avx512 = avx512bw && HAS("avx512vbmi") && HAS("avx512vbmi2") && HAS("avx512vnni") &&
                      HAS("avx512bitalg") && HAS("avx512vpopcntdq") && HAS("vpclmulqdq") &&
                      HAS("gfni");
  if (avx512) return Target::kAvx512;
  if (avx512bw) return Target::kAvx512Bw;
  return avx2 ? Target::kAvx2 : Target::kBaseline;
#undef HAS
#else
  return Target::kBaseline;
#endif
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
