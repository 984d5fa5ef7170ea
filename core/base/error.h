// The one exception type of the core. The C API turns it into a status code and a message.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "gbtkit/base.h"

namespace gbt {

// The row and the feature that a refusal is about, or -1.
struct Culprit {
  int64_t row = -1;
  int64_t feature = -1;
};

class Error : public std::runtime_error {
 public:
  Error(gbt_status code, Culprit culprit, const std::string& message)
      : std::runtime_error(message), code_(code), culprit_(culprit) {}

  gbt_status code() const { return code_; }
  Culprit culprit() const { return culprit_; }

 private:
  gbt_status code_;
  Culprit culprit_;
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

// Throws an Error whose message is the parts, joined. They go by value, so that a check in a hot
// loop does not force its operands into memory.
// NOLINTBEGIN(performance-unnecessary-value-param)
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void Fail(gbt_status code, Culprit culprit, Parts... parts) {
  throw Error(code, culprit, Text(parts...));
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void Fail(gbt_status code, Parts... parts) {
  throw Error(code, {}, Text(parts...));
}
// NOLINTEND(performance-unnecessary-value-param)

// Returns run(), and starts any refusal of it with name(), which allocates and so waits until then.
// The refusal is then about `culprit` alone.
template <class Name, class Run>
auto About(const Name& name, const Run& run, Culprit culprit = {}) {
  try {
    return run();
  } catch (const Error& error) {
    Fail(error.code(), culprit, name(), error.what());
  }
}

}  // namespace gbt
