// The choice of instruction set, made once at run time.
#pragma once

#include <atomic>
#include <cstdint>

namespace gbt::simd {

// From plainest to best. The baseline is whatever the compiler may assume: SSE2 on x86-64, NEON on
// AArch64, and Highway's emulation elsewhere.
enum class Target : int8_t { kUnchosen, kBaseline, kAvx2, kAvx512Bw, kAvx512 };

namespace internal {
extern constinit std::atomic<Target> active_target;
Target ChooseTarget();
}  // namespace internal

inline Target ActiveTarget() {
  const Target target = internal::active_target.load(std::memory_order_relaxed);
  return target != Target::kUnchosen ? target : internal::ChooseTarget();
}

const char* TargetName(Target target);

}  // namespace gbt::simd
