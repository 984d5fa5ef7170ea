#pragma once

#include <cfenv>
#include <cstdint>

namespace gbt {

// While it lives, this thread rounds to nearest, keeps subnormals and traps nothing, whatever mode
// the host program runs in. The control register is read directly where <cfenv> would cost more
// than a one-row call does.
class DefaultFloatMode {
 public:
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

#if defined(__x86_64__) || defined(__aarch64__)
  DefaultFloatMode() : saved_(Read()) {
    if (!WasDefault()) Write(kDefault);
  }
  ~DefaultFloatMode() {
    if (!WasDefault()) Write(saved_);
  }

 private:
#ifdef __x86_64__
  using Register = uint32_t;  // MXCSR
  static constexpr Register kDefault = 0x1F80;
  static constexpr Register kStatusFlags = 0x3F;
  static Register Read() { return __builtin_ia32_stmxcsr(); }
  static void Write(Register value) { asm volatile("ldmxcsr %0" : : "m"(value) : "memory"); }
#else
  using Register = uint64_t;  // FPCR
  static constexpr Register kDefault = 0;
  static constexpr Register kStatusFlags = 0;
  static Register Read() {
    Register value = 0;
    asm volatile("mrs %0, fpcr" : "=r"(value));
    return value;
  }
  static void Write(Register value) { asm volatile("msr fpcr, %0" : : "r"(value) : "memory"); }
#endif
  bool WasDefault() const { return (saved_ & ~kStatusFlags) == kDefault; }

  Register saved_;
#else
  DefaultFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
#endif
};

}  // namespace gbt
