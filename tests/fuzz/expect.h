// What every fuzzer asks of every call. A failure aborts, which makes libFuzzer keep the input.
#pragma once

#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "gbtkit/base.h"

#define EXPECT(...) ((__VA_ARGS__) ? void() : ::gbt::fuzz::Abort(__FILE__, __LINE__, #__VA_ARGS__))

namespace gbt::fuzz {

[[noreturn]] inline void Abort(const char* file, int line, const char* problem) {
  std::fprintf(stderr, "%s:%d: %s\n", file, line, problem);
  std::abort();
}

inline bool IsUtf8(const char* text) {
  static const bool has_locale = std::setlocale(LC_CTYPE, "C.UTF-8") != nullptr;
  EXPECT(has_locale);
  return std::mbstowcs(nullptr, text, 0) != static_cast<size_t>(-1);
}

// A refusal must blame the caller, in a message that can be shown.
template <class Function, class... Arguments>
bool Accepts(Function function, const Arguments&... arguments) {
  gbt_error error{};
  const gbt_status status = function(arguments..., &error);
  EXPECT(error.code == status && std::string_view(gbt_status_name(status)).starts_with("GBT_"));
  if (status == GBT_INTERNAL || status == GBT_OUT_OF_MEMORY) {
    Abort(__FILE__, __LINE__, error.message);
  }
  EXPECT((status == GBT_OK) == (error.message[0] == '\0') && IsUtf8(error.message));
  return status == GBT_OK;
}

}  // namespace gbt::fuzz
