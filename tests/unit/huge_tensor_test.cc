// Offsets and counts past 32 bits, through each kernel. It needs 4.3 GB of memory.
#include "tests/unit/tensor_support.h"

namespace gbt::test {
namespace {

TEST_CASE("a tensor of more than 2^32 bytes") {
  constexpr int64_t kRows = 65'537;
  constexpr int64_t kWidth = 65'543;
  constexpr int64_t kSize = kRows * kWidth;
  static_assert(kSize > int64_t{1} << 32);
  Variable variable;
  REQUIRE_OK(tensor_variable_create(TENSOR_UINT8, 1, &kSize, variable.out(), error));
  tensor_view flat;
  REQUIRE_OK(tensor_variable_view(variable, &flat, error));
  const auto* const bytes = static_cast<const std::byte*>(flat.data);
  const tensor_view matrix = tensor_view_matrix(bytes, TENSOR_UINT8, kRows, kWidth);

  std::mt19937_64 random(32);
  std::vector<std::byte> noise(8 * (kRows + kWidth));
  FillRandomly(noise, random);

  // Sources that slide along the noise, so that they take no memory.
  const auto check = [&](const tensor_view& to, int64_t row_step, int64_t column_step,
                         int32_t threads) {
    const tensor_view from =
        View(noise.data(), TENSOR_UINT8, {to.shape[0], to.shape[1]}, {row_step, column_step});
    REQUIRE_OK(Copy(to, from, error, {threads, false, {}}));
    int64_t wrong = 0;
    for (int64_t row = 0; row < to.shape[0]; ++row) {
      const std::byte* const written = static_cast<std::byte*>(to.data) + row * to.strides[0];
      for (int64_t i = 0; i < to.shape[1]; ++i) {
        wrong += written[i * to.strides[1]] != noise[row * row_step + i * column_step] ? 1 : 0;
      }
    }
    CHECK(wrong == 0);
  };
  check(matrix, 3, 1, 0);
  check(Sliced(matrix, "::-1, ::-1"), 1, 1, 1);
  check(matrix, 1, 5, 0);
  check(Sliced(matrix, ":, -13:"), 1, 999, 1);
  check(Sliced(matrix, ":, ::4001"), 2, 7, 1);

  const std::byte seven{7};
  const tensor_view scalar = tensor_view_scalar(&seven, TENSOR_UINT8);
  const tensor_slice slice = Slice("1:-1");
  const std::array ends = {bytes[0], bytes[kSize - 1]};
  const tensor_copy_options one_thread = {1, true, {}};
  REQUIRE_OK(tensor_strided_slice_assign(variable, &slice, &scalar, &one_thread, error));
  CHECK(std::count(bytes + 1, bytes + kSize - 1, seven) == kSize - 2);
  CHECK((ends == std::array{bytes[0], bytes[kSize - 1]}));
}

}  // namespace
}  // namespace gbt::test
