// The calls of base.h.
#include <string_view>

#include "tests/unit/support.h"

namespace gbt::test {
namespace {

using namespace std::string_view_literals;

TEST_CASE("a status has its constant's name") {
  CHECK(gbt_status_name(GBT_OK) == "GBT_OK"sv);
  CHECK(gbt_status_name(GBT_OUT_OF_RANGE) == "GBT_OUT_OF_RANGE"sv);
  CHECK(gbt_status_name(GBT_INTERNAL) == "GBT_INTERNAL"sv);
  CHECK(gbt_status_name(GBT_INTERNAL + 1) == "unknown"sv);
  CHECK(gbt_status_name(-1) == "unknown"sv);
}

TEST_CASE("the library has the headers' version") {
  CHECK(std::string_view(gbt_version()) == GBT_VERSION);
  const int number = gbt_version_number();
  CHECK(number == GBT_VERSION_NUMBER);
  CHECK(std::to_string(number / 10000) + "." + std::to_string(number / 100 % 100) + "." +
            std::to_string(number % 100) ==
        GBT_VERSION);
}

TEST_CASE("the refusal check notices a wrong code or message") {
  const auto refuse = [](gbt_error* error) {
    *error = {GBT_OUT_OF_RANGE, "index 7 is outside 0 to 3"};
    return error->code;
  };
  CHECK_REFUSED(refuse(error), GBT_OUT_OF_RANGE, "index 7", "0 to 3");

  gbt_error error{};
  const gbt_status status = refuse(&error);
  CHECK_FALSE(Mismatch(status, error, GBT_OK, {}).empty());
  CHECK_FALSE(Mismatch(status, error, GBT_OUT_OF_RANGE, {"index 7", "index 8"}).empty());
  CHECK_FALSE(Mismatch(GBT_OK, error, GBT_OUT_OF_RANGE, {}).empty());
}

}  // namespace
}  // namespace gbt::test
