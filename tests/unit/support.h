// What every unit test includes. Both checks declare the `error` that the call is to fill:
//
//   REQUIRE_OK(gbt_quantile_resource_flush(resource, 8, nullptr, error));
//   CHECK_REFUSED(gbt_quantile_resource_flush(resource, -1, nullptr, error),
//                 GBT_INVALID_ARGUMENT, "num_buckets", "-1");
#pragma once

#include <doctest/doctest.h>

#include <initializer_list>
#include <string>
#include <string_view>

#include "gbtkit/gbtkit.h"
#include "tests/support/handles.h"

namespace gbt::test {

// Empty if the call gave `code`, with every one of `fragments` in its message.
inline std::string Mismatch(gbt_status status, const gbt_error& error, gbt_status code,
                            std::initializer_list<std::string_view> fragments) {
  const std::string_view message = error.message;
  std::string wanted;
  if (status != code || error.code != code) wanted = std::string(" ") + gbt_status_name(code);
  for (const std::string_view fragment : fragments) {
    if (!message.contains(fragment)) ((wanted += " \"") += fragment) += '"';
  }
  if (wanted.empty()) return {};
  return "wanted" + wanted + ", got " + gbt_status_name(status) + ": " + error.message;
}

}  // namespace gbt::test

#define GBT_TEST_CALL(assertion, call, code, ...)                                             \
  do {                                                                                        \
    gbt_error reported{};                                                                     \
    [[maybe_unused]] gbt_error* const error = &reported;                                      \
    const gbt_status returned = (call);                                                       \
    assertion(::gbt::test::Mismatch(returned, reported, code, {__VA_ARGS__}), std::string()); \
  } while (false)

#define REQUIRE_OK(call) GBT_TEST_CALL(REQUIRE_EQ, call, GBT_OK, )
#define CHECK_REFUSED(call, code, ...) GBT_TEST_CALL(CHECK_EQ, call, code, __VA_ARGS__)
