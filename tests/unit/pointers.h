#pragma once

#include <optional>
#include <tuple>
#include <type_traits>

#include "tests/unit/support.h"

namespace gbt::test {

// These may be NULL.
template <class T>
inline constexpr bool kIsOptions =
    std::is_same_v<T, const tensor_copy_options*> ||
    std::is_same_v<T, const gbt_bucketizer_options*> ||
    std::is_same_v<T, const gbt_bucketize_options*> ||
    std::is_same_v<T, const gbt_compare_options*> ||
    std::is_same_v<T, const gbt_quantile_options*> || std::is_same_v<T, const gbt_flush_options*>;

// Spoils each of the call's pointers in turn.
template <class... Parameters>
void CheckPointers(gbt_status (*function)(Parameters...), auto... arguments) {
  const auto attempt = [&](int spoiled, bool misaligns, gbt_error* error) {
    int at = 0;
    bool did_spoil = false;
    const auto pass = [&]<class T>(T argument) -> T {
      if constexpr (std::is_pointer_v<T>) {
        constexpr bool kBytes = std::is_same_v<T, const char*> || std::is_same_v<T, const void*>;
        if (at++ == spoiled && !(misaligns ? kBytes : kIsOptions<T>)) {
          did_spoil = true;
          // NOLINTNEXTLINE(performance-no-int-to-ptr)
          return misaligns ? reinterpret_cast<T>(reinterpret_cast<uintptr_t>(argument) + 1) : T{};
        }
      }
      return argument;
    };
    const std::tuple passed{pass(arguments)..., error};
    return did_spoil ? std::optional(std::apply(function, passed)) : std::nullopt;
  };
  for (int spoiled = 0; spoiled < static_cast<int>(sizeof...(arguments)); ++spoiled) {
    for (const bool misaligns : {false, true}) {
      gbt_error fault{};
      const std::optional status = attempt(spoiled, misaligns, &fault);
      if (!status) continue;
      CHECK(Mismatch(*status, fault, GBT_INVALID_ARGUMENT, {misaligns ? "misaligned" : "NULL"}) ==
            "");
      CHECK(attempt(spoiled, misaligns, nullptr) == status);
    }
  }
  REQUIRE_OK(function(arguments..., error));
}

}  // namespace gbt::test
