#define GBT_USES_VBMI
#include "core/simd/dispatch.h"

#include <hwy/highway.h>
#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <string_view>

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

#if HWY_ARCH_X86
// The builtin takes only literals. It also checks that the operating system saves wide registers.
// A name that is not listed here counts as absent, which is safe.
bool CpuHas(std::string_view feature) {
#define HAS(name) (feature == (name) && __builtin_cpu_supports(name))
  return HAS("sse2") || HAS("sse3") || HAS("ssse3") || HAS("sse4.1") || HAS("sse4.2") ||
         HAS("popcnt") || HAS("pclmul") || HAS("aes") || HAS("avx") || HAS("avx2") || HAS("bmi") ||
         HAS("bmi2") || HAS("fma") || HAS("f16c") || HAS("avx512f") || HAS("avx512cd") ||
         HAS("avx512vl") || HAS("avx512dq") || HAS("avx512bw") || HAS("vpclmulqdq") ||
         HAS("avx512vbmi") || HAS("avx512vbmi2") || HAS("vaes") || HAS("avx512vnni") ||
         HAS("avx512bitalg") || HAS("avx512vpopcntdq") || HAS("gfni") ||
         feature == "evex512";  // An option of some compilers, and no feature of a CPU.
#undef HAS
}

bool CpuHasAll(std::string_view features) {
  return std::ranges::all_of(std::views::split(features, ','),
                             [](auto feature) { return CpuHas(std::string_view(feature)); });
}
#endif

// Goes by the very lists of features that Highway compiles each target with.
Target BestSupported() {
#if HWY_ARCH_X86
  __builtin_cpu_init();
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
