// The one exception type of the core. The C API turns it into a status code and a message.
#pragma once

#include <array>
#include <charconv>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "gbtkit/base.h"

namespace gbt {

class Error : public std::runtime_error {
 public:
  Error(gbt_status code, const std::string& message) : std::runtime_error(message), code_(code) {}

  gbt_status code() const { return code_; }

 private:
  gbt_status code_;
};

// Joins strings and numbers. Numbers get their shortest exact spelling, whatever the locale.
template <class... Parts>
std::string Text(const Parts&... parts) {
  std::string text;
  const auto append = [&text]<class Part>(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part>) {
      std::array<char, 32> digits{};
      text.append(digits.data(), std::to_chars(digits.data(), digits.data() + 32, part).ptr);
    } else {
      text += std::string_view(part);
    }
  };
  (append(parts), ...);
  return text;
}

// By value, so that a check in a hot loop does not force its operands into memory.
template <class... Parts>
// NOLINTNEXTLINE(performance-unnecessary-value-param)
[[noreturn, gnu::cold, gnu::noinline]] void Fail(gbt_status code, Parts... parts) {
  throw Error(code, Text(parts...));
}

}  // namespace gbt
