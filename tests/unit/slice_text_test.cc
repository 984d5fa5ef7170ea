#include <string>

#include "tests/unit/tensor_support.h"

namespace gbt::test {
namespace {

Dims ShapeOf(const char* text, const Dims& shape) {
  const tensor_slice slice = Slice(text);
  Dims result(TENSOR_MAX_RANK);
  int32_t rank = -1;
  REQUIRE_OK(tensor_slice_shape(&slice, static_cast<int32_t>(shape.size()), shape.data(), &rank,
                                result.data(), error));
  result.resize(rank);
  return result;
}

TEST_CASE("each spelling sets its mask") {
  const tensor_slice slice = Slice("1:, ..., None, ::-1, -2, :7:3");
  CHECK(slice.num_entries == 6);
  CHECK(slice.begin_mask == 0b101000);
  CHECK(slice.end_mask == 0b001001);
  CHECK(slice.ellipsis_mask == 0b000010);
  CHECK(slice.new_axis_mask == 0b000100);
  CHECK(slice.shrink_axis_mask == 0b010000);
  CHECK(Dims(slice.begin, slice.begin + 6) == Dims{1, 0, 0, 0, -2, 0});
  CHECK(Dims(slice.end, slice.end + 6) == Dims{0, 0, 0, 0, 0, 7});
  CHECK(Dims(slice.strides, slice.strides + 6) == Dims{1, 1, 1, -1, 1, 3});
}

TEST_CASE("each mask shapes the result") {
  const Dims shape = {4, 5, 6};
  CHECK(ShapeOf("..., 1:3", shape) == Dims{4, 5, 2});
  CHECK(ShapeOf("1:3, None", shape) == Dims{2, 1, 5, 6});
  CHECK(ShapeOf("1:3, -1", shape) == Dims{2, 6});
  CHECK(ShapeOf(":3", shape) == Dims{3, 5, 6});
  CHECK(ShapeOf("1:3, 2:", shape) == Dims{2, 3, 6});
  CHECK(ShapeOf("3:0:-2", shape) == Dims{2, 5, 6});
}

TEST_CASE("spellings that Python allows") {
  CHECK(ShapeOf("1,", {4, 5}) == Dims{5});
  CHECK(ShapeOf("\t+1 : - 1 :\n", {4, 5}) == Dims{2, 5});
  CHECK(ShapeOf("None:2, 1:None:None, None", {4, 5}) == Dims{2, 4, 1});
  CHECK(ShapeOf("-99999999999999999999:99999999999999999999", {4}) == Dims{4});
  CHECK(Slice("-9223372036854775808:").begin[0] == INT64_MIN);
  CHECK(Slice("-9223372036854775807:").begin[0] == INT64_MIN + 1);
  CHECK(Slice("9223372036854775808:").begin[0] == INT64_MAX);
}

TEST_CASE("malformed text is refused, and the slice is kept") {
  tensor_slice slice = Slice("1, 2");
  for (const char* text : {"", " ", ",", "1,,2", "1 2", "-", "1:-", "--1", "1.5", "0x10", "..",
                           "....", "...:2", "none", "None1", "[1]", "1:2:3:4", "1;2"}) {
    CAPTURE(std::string(text));
    CHECK_REFUSED(tensor_slice_parse(text, &slice, error), GBT_INVALID_ARGUMENT, text, "offset");
  }
  CHECK_REFUSED(tensor_slice_parse("1, \xff", &slice, error), GBT_INVALID_ARGUMENT, "\"1, ?\"",
                "offset 3");
  const std::string long_text = std::string(100'000, ' ') + "x";
  CHECK_REFUSED(tensor_slice_parse(long_text.c_str(), &slice, error), GBT_INVALID_ARGUMENT,
                "offset 100000");
  CHECK(slice.num_entries == 2);
}

TEST_CASE("a slice holds 64 entries") {
  std::string text;
  for (int i = 0; i < TENSOR_MAX_SLICE_ENTRIES; ++i) text += "None,";
  tensor_slice slice = Slice(text.c_str());
  CHECK(slice.new_axis_mask == UINT64_MAX);
  CHECK_REFUSED(tensor_slice_parse((text + "1").c_str(), &slice, error), GBT_LIMIT_EXCEEDED, "64");
}

}  // namespace
}  // namespace gbt::test
