// The instructions of an x86-64 CPU that a program may use.
#pragma once

#include <string_view>

namespace gbt {

#ifdef __x86_64__
// Whether the CPU has every feature of a list such as "avx2,fma", and the operating system saves
// the registers that they use. The names are those of the compilers' `target` attribute. An unknown
// one counts as absent, which is safe.
bool CpuHasAll(std::string_view features);
#endif

}  // namespace gbt
