// The copy engine against the naive element loop, with both sides up against guard pages.
#include <barrier>
#include <thread>

#include "tests/unit/tensor_support.h"

namespace gbt::test {
namespace {

class CopyChecker {
 public:
  // Copies twice: with the lowest byte of each side against a guard page, then with the highest.
  void Check(tensor_dtype dtype, const Dims& shape, const Dims& to_strides,
             const Dims& from_strides) {
    const int64_t size = tensor_dtype_size(dtype);
    tensor_view to = View(nullptr, dtype, shape, to_strides);
    tensor_view from = View(nullptr, dtype, shape, from_strides);
    for (const bool at_end : {false, true}) {
      const std::span written = Place(to, target_.bytes(), at_end);
      FillRandomly(written, random);
      FillRandomly(Place(from, source_.bytes(), at_end), random);
      std::vector<std::byte> expected(written.begin(), written.end());
      CopyNaively(&expected[static_cast<std::byte*>(to.data) - written.data()], to, from);
      REQUIRE_OK(Copy(to, from, error));
      REQUIRE_MESSAGE(std::memcmp(expected.data(), written.data(), written.size()) == 0, size,
                      "-byte elements in shape ", Describe(shape), ", to strides ",
                      Describe(to_strides), " from ", Describe(from_strides));
    }
  }

  std::mt19937_64 random{2027};

 private:
  GuardedMemory target_{16384};
  GuardedMemory source_{16384};
};

TEST_CASE_FIXTURE(CopyChecker, "runs of every length, stride and direction") {
  for (const tensor_dtype dtype : kDtypeOfEachSize) {
    for (const int64_t length : kLengths) {
      for (const int64_t to : {1, -1, 2, 3, -5, 33}) {
        for (const int64_t from : {0, 1, -1, 2, -2, 3, 7, -15, 63}) {
          Check(dtype, {length}, {to}, {from});
        }
      }
    }
  }
}

TEST_CASE_FIXTURE(CopyChecker, "blocks of every size") {
  for (int64_t width = 1; width <= 260; ++width) {
    Check(TENSOR_UINT8, {67, width}, {width + 1, 1}, {width, 1});
    Check(TENSOR_UINT8, {67, width}, {width, 1}, {-width, 1});
    Check(TENSOR_UINT8, {5, width}, {4096, 1}, {width, 1});
  }
  for (const int64_t width : {1023, 2049, 8193, 65536, 65537, 70001}) {
    Check(TENSOR_UINT8, {3, width}, {width + 5, 1}, {width + 2, 1});
  }
}

TEST_CASE_FIXTURE(CopyChecker, "long fills") {
  for (const tensor_dtype dtype : kDtypeOfEachSize) Check(dtype, {2, 40'001}, {40'003, 1}, {1, 0});
}

TEST_CASE_FIXTURE(CopyChecker, "channels reversed, picked, padded and repeated") {
  for (const tensor_dtype dtype : kDtypeOfEachSize) {
    for (int64_t channels = 2; channels <= 18; ++channels) {
      for (const int64_t width : {1, 2, 5, 21, 32, 45}) {
        const Dims shape = {4, width, channels};
        const Dims dense = {width * channels + 1, channels, 1};
        const Dims padded = {width * (channels + 1), channels + 1, 1};
        Check(dtype, shape, {dense[0], channels, -1}, dense);
        Check(dtype, shape, {dense[0], -channels, 1}, dense);
        Check(dtype, shape, padded, dense);
        Check(dtype, shape, dense, padded);
        Check(dtype, shape, dense, {0, 0, 1});
        Check(dtype, shape, dense, {channels, 0, -1});
        Check(dtype, shape, dense, {width, 1, 0});
      }
    }
  }
}

TEST_CASE_FIXTURE(CopyChecker, "windows of rows to columns, and back") {
  for (const tensor_dtype dtype : kDtypeOfEachSize) {
    for (const int64_t width : {2, 3, 4, 5, 6, 7, 8, 9, 13, 15, 16, 17, 33, 70, 270}) {
      for (const int64_t rows : {7, 8, 16, 17, 33, 64, 65, 71, 72, 80, 129, 300}) {
        for (const int64_t stride : {width, width + 1, width + 3, width + 16, -width}) {
          Check(dtype, {rows, width}, {1, rows + 2}, {stride, 1});
          Check(dtype, {rows, width}, {stride, 1}, {1, rows + 2});
        }
      }
    }
  }
}

TEST_CASE_FIXTURE(CopyChecker, "sources whose rows slide over one another") {
  for (const tensor_dtype dtype : kDtypeOfEachSize) {
    for (int64_t width = 2; width <= 17; ++width) {
      for (const int64_t hop : {1, 2, 3, -1}) {
        Check(dtype, {150, width}, {width, 1}, {hop, 1});
        Check(dtype, {150, width}, {1, 150}, {hop, 1});
      }
    }
  }
}

TEST_CASE_FIXTURE(CopyChecker, "random layouts of ranks 0 to 16") {
  for (int trial = 0; trial < 6000; ++trial) {
    const Dims shape = RandomShape(trial % 10 == 0 ? TENSOR_MAX_RANK : 4, 6000, random);
    const Dims from = RandomSourceStrides(shape, random);
    Check(kDtypeOfEachSize[random() % 5], shape, RandomStrides(shape, random), from);
  }
}

TEST_CASE_FIXTURE(CopyChecker, "copies that are large enough for threads") {
  constexpr int64_t kMany = 300'007;
  Check(TENSOR_COMPLEX128, {kMany}, {1}, {1});
  Check(TENSOR_COMPLEX128, {2, kMany / 2}, {kMany, 1}, {-kMany, 1});
  Check(TENSOR_INT64, {kMany}, {-1}, {1});
  Check(TENSOR_INT64, {kMany}, {1}, {0});
  Check(TENSOR_FLOAT32, {kMany, 3}, {1, kMany}, {3, 1});
  Check(TENSOR_FLOAT32, {kMany, 3}, {4, 1}, {1, kMany});
  Check(TENSOR_FLOAT32, {801, 903}, {903, 1}, {1, 801});
  Check(TENSOR_INT64, {9, 8, 8, 8, 8, 8}, {1, 9, 72, 576, 4608, 36864},
        {32768, 4096, 512, 64, 8, 1});
  const Dims shape = {5, 7, 3, 6, 5, 7, 3, 5};
  Check(TENSOR_INT64, shape, RandomStrides(shape, random), RandomStrides(shape, random));
}

TEST_CASE("a block too large for the cache") {
  std::mt19937_64 random(5);
  std::vector<std::byte> from((size_t{17} << 20) + 5);
  FillRandomly(from, random);
  std::vector<std::byte> to(from.size() + 2);
  const Dims shape = {std::ssize(from)};
  REQUIRE_OK(Copy(View(&to[1], TENSOR_UINT8, shape), View(from.data(), TENSOR_UINT8, shape), error,
                  {1, false, {}}));
  CHECK(std::memcmp(&to[1], from.data(), from.size()) == 0);
  CHECK((to.front() | to.back()) == std::byte{0});
}

TEST_CASE("two threads that fill interleaved slices lose no write") {
  constexpr int64_t kRows = 512;
  for (const tensor_dtype dtype : kDtypeOfEachSize) {
    for (const int64_t width : {1, 3, 5, 8}) {
      for (const bool transposed : {false, true}) {
        const int64_t size = tensor_dtype_size(dtype);
        const int64_t piece = width * size;
        std::vector<uint8_t> shared(2 * kRows * piece);
        std::array<int64_t, 2> lost = {0, 0};
        std::barrier start(2);
        const auto fill = [&](int64_t side) {
          std::vector<uint8_t> values(kRows * piece);
          const tensor_view mine =
              View(&shared[side * piece], dtype, {kRows, width}, {2 * width, 1});
          const tensor_view from = View(values.data(), dtype, {kRows, width},
                                        transposed ? Dims{1, kRows} : Dims{width, 1});
          start.arrive_and_wait();
          for (int round = 1; round <= 250; ++round) {
            std::ranges::fill(values, round);
            if (Copy(mine, from, nullptr) != GBT_OK) ++lost[side];
            for (int64_t row = 0; row < kRows; ++row) {
              if (std::memcmp(&shared[(2 * row + side) * piece], values.data(), piece) != 0) {
                ++lost[side];
              }
            }
          }
        };
        std::thread other(fill, 1);
        fill(0);
        other.join();
        REQUIRE_MESSAGE(lost[0] + lost[1] == 0, width, " elements of ", size, " bytes");
      }
    }
  }
}

}  // namespace
}  // namespace gbt::test
