#include "core/base/cpu_features.h"

#ifdef __x86_64__
#include <cpuid.h>
#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <ranges>
#include <utility>

// __builtin_cpu_supports would do this, but it needs a part of the compiler's runtime that some
// toolchains lack.
namespace gbt {
namespace {

struct Leaf {
  explicit Leaf(unsigned number) { __get_cpuid_count(number, 0, &eax, &ebx, &ecx, &edx); }
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
};

// The register XCR0, which has a bit for each set of registers that the system saves.
uint32_t SavedRegisters(const Leaf& basic) {
  if ((basic.ecx & bit_OSXSAVE) == 0) return 0;
  uint32_t low = 0;
  asm volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
  return low;
}

bool SavesAvx(uint32_t saved) { return (saved & 0x6) == 0x6; }

bool SavesAvx512(uint32_t saved) {
#ifdef __APPLE__
  // macOS sets the bits only once a thread has used the registers.
  int has = 0;
  size_t size = sizeof has;
  return SavesAvx(saved) && sysctlbyname("hw.optional.avx512f", &has, &size, nullptr, 0) == 0 &&
         has != 0;
#else
  return SavesAvx(saved) && (saved & 0xE0) == 0xE0;
#endif
}

}  // namespace

bool CpuHasAll(std::string_view features) {
  const Leaf basic(1);
  const Leaf extended(7);
  const uint32_t saved = SavedRegisters(basic);
  const unsigned if_avx = SavesAvx(saved) ? ~0U : 0;
  const unsigned if_avx512 = SavesAvx512(saved) ? ~0U : 0;
  const std::initializer_list<std::pair<std::string_view, unsigned>> bits = {
      {"sse2", basic.edx & bit_SSE2},
      {"sse3", basic.ecx & bit_SSE3},
      {"ssse3", basic.ecx & bit_SSSE3},
      {"sse4.1", basic.ecx & bit_SSE4_1},
      {"sse4.2", basic.ecx & bit_SSE4_2},
      {"popcnt", basic.ecx & bit_POPCNT},
      {"pclmul", basic.ecx & bit_PCLMUL},
      {"aes", basic.ecx & bit_AES},
      {"avx", basic.ecx & bit_AVX & if_avx},
      {"fma", basic.ecx & bit_FMA & if_avx},
      {"f16c", basic.ecx & bit_F16C & if_avx},
      {"bmi", extended.ebx & bit_BMI},
      {"bmi2", extended.ebx & bit_BMI2},
      {"gfni", extended.ecx & bit_GFNI},
      {"avx2", extended.ebx & bit_AVX2 & if_avx},
      {"vaes", extended.ecx & bit_VAES & if_avx},
      {"vpclmulqdq", extended.ecx & bit_VPCLMULQDQ & if_avx},
      {"avx512f", extended.ebx & bit_AVX512F & if_avx512},
      {"avx512cd", extended.ebx & bit_AVX512CD & if_avx512},
      {"avx512vl", extended.ebx & bit_AVX512VL & if_avx512},
      {"avx512dq", extended.ebx & bit_AVX512DQ & if_avx512},
      {"avx512bw", extended.ebx & bit_AVX512BW & if_avx512},
      {"avx512vbmi", extended.ecx & bit_AVX512VBMI & if_avx512},
      {"avx512vbmi2", extended.ecx & bit_AVX512VBMI2 & if_avx512},
      {"avx512vnni", extended.ecx & bit_AVX512VNNI & if_avx512},
      {"avx512bitalg", extended.ecx & bit_AVX512BITALG & if_avx512},
      {"avx512vpopcntdq", extended.ecx & bit_AVX512VPOPCNTDQ & if_avx512},
      {"evex512", 1},  // An option of some compilers, and no feature of a CPU.
  };
  return std::ranges::all_of(std::views::split(features, ','), [&](auto feature) {
    return std::ranges::any_of(bits, [&](const auto& entry) {
      return entry.first == std::string_view(feature) && entry.second != 0;
    });
  });
}

}  // namespace gbt
#endif
