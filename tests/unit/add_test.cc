// Additions and shifts against the naive element loop, up against guard pages.
#include "tests/support/sum.h"
#include "tests/unit/tensor_support.h"

namespace gbt::test {
namespace {

// One of each kind of sum, and the complex types, whose elements are two lanes.
constexpr std::array<tensor_dtype, 10> kSummedTypes = {
    TENSOR_INT8,     TENSOR_UINT16,  TENSOR_INT32,   TENSOR_UINT64,    TENSOR_FLOAT16,
    TENSOR_BFLOAT16, TENSOR_FLOAT32, TENSOR_FLOAT64, TENSOR_COMPLEX64, TENSOR_COMPLEX128};

class UpdateChecker {
 public:
  // Adds twice: with the lowest byte of each side against a guard page, then with the highest.
  void Check(tensor_dtype dtype, const Dims& shape, const Dims& to_strides,
             const Dims& from_strides) {
    tensor_view to = View(nullptr, dtype, shape, to_strides);
    tensor_view from = View(nullptr, dtype, shape, from_strides);
    for (const bool at_end : {false, true}) {
      const std::span written = Place(to, target_.bytes(), at_end);
      FillWithNumbers(written, dtype, random);
      FillWithNumbers(Place(from, source_.bytes(), at_end), dtype, random);
      Update(true, to, from, written);
    }
  }

  // Assigns and adds within one piece of memory, with the source `distance` bytes further on.
  void CheckOverlap(tensor_dtype dtype, const Dims& shape, const Dims& to_strides,
                    const Dims& from_strides, int64_t distance) {
    tensor_view to = View(nullptr, dtype, shape, to_strides);
    tensor_view from = View(nullptr, dtype, shape, from_strides);
    const std::span memory = target_.bytes();
    const std::byte* const end = std::max(
        std::to_address(Place(to, memory.subspan(std::max<int64_t>(-distance, 0)), false).end()),
        std::to_address(Place(from, memory.subspan(std::max<int64_t>(distance, 0)), false).end()));
    const std::span written = memory.first(end - memory.data());
    for (const bool adds : {false, true}) {
      FillWithNumbers(written, dtype, random);
      Update(adds, to, from, written);
    }
  }

  static void Update(bool adds, const tensor_view& to, const tensor_view& from,
                     std::span<std::byte> written) {
    std::vector<std::byte> expected(written.begin(), written.end());
    std::byte* const origin = &expected[static_cast<std::byte*>(to.data) - written.data()];
    const Dims to_offsets = ByteOffsets(to);
    const Dims from_offsets = ByteOffsets(from);
    for (size_t i = 0; i < to_offsets.size(); ++i) {
      UpdateElement(adds, to.dtype, origin + to_offsets[i],
                    static_cast<std::byte*>(from.data) + from_offsets[i]);
    }
    REQUIRE_OK(adds ? AddTo(to, from, error) : Copy(to, from, error));
    REQUIRE_MESSAGE(std::memcmp(expected.data(), written.data(), written.size()) == 0,
                    std::string(adds ? "adding " : "assigning "), Describe(from), " to ",
                    Describe(to));
  }

  tensor_dtype AnyNumericType() {
    return static_cast<tensor_dtype>(Between(random, TENSOR_INT8, TENSOR_COMPLEX128));
  }

  std::mt19937_64 random{16};

 private:
  GuardedMemory target_{4096};
  GuardedMemory source_{4096};
};

TEST_CASE_FIXTURE(UpdateChecker, "runs of every length, stride and direction") {
  for (const tensor_dtype dtype : kSummedTypes) {
    for (const int64_t length : kLengths) {
      for (const int64_t to : {1, -1, 3}) {
        for (const int64_t from : {0, 1, -1, 2, -15}) Check(dtype, {length}, {to}, {from});
      }
    }
  }
}

TEST_CASE_FIXTURE(UpdateChecker, "blocks of every size") {
  for (const tensor_dtype dtype : kSummedTypes) {
    for (int64_t width = 1; width <= 160 / tensor_dtype_size(dtype); ++width) {
      Check(dtype, {5, width}, {width + 1, 1}, {width, 1});
      Check(dtype, {67, width}, {width, 1}, {0, 1});
      Check(dtype, {3, width + 500}, {width + 501, 1}, {1, 0});
    }
  }
}

TEST_CASE_FIXTURE(UpdateChecker, "sources that take several tiles to reorder") {
  for (const tensor_dtype dtype : kSummedTypes) {
    Check(dtype, {20'011}, {1}, {-2});
    Check(dtype, {151, 203}, {205, 1}, {1, 151});
    Check(dtype, {7001, 3}, {3, 1}, {0, 1});
    Check(dtype, {37, 131, 5}, {660, 5, 1}, {1, 0, 37});
    Check(dtype, {151, 203}, {406, 2}, {1, 151});
  }
}

TEST_CASE_FIXTURE(UpdateChecker, "random layouts of ranks 0 to 16") {
  for (int trial = 0; trial < 2000; ++trial) {
    const Dims shape = RandomShape(trial % 10 == 0 ? TENSOR_MAX_RANK : 4, 3000, random);
    const Dims from = RandomSourceStrides(shape, random);
    const Dims to = RandomStrides(shape, random);
    Check(AnyNumericType(), shape, to, from);
  }
}

TEST_CASE_FIXTURE(UpdateChecker, "additions that are large enough for threads") {
  constexpr int64_t kMany = 300'007;
  Check(TENSOR_FLOAT64, {kMany}, {1}, {1});
  Check(TENSOR_INT64, {kMany}, {-1}, {0});
  Check(TENSOR_FLOAT32, {801, 703}, {703, 1}, {1, 801});
}

TEST_CASE_FIXTURE(UpdateChecker, "every half is added to others of every kind, and rounded once") {
  std::vector<uint16_t> all(1 << 16);
  for (const tensor_dtype dtype : {TENSOR_FLOAT16, TENSOR_BFLOAT16}) {
    // Zeros, the least numbers, ones, the greatest, infinities and NaNs, of either type.
    for (const uint16_t other : {0x0000, 0x8000, 0x0001, 0x83FF, 0x3C00, 0xBF81, 0x7BFF, 0xFF7F,
                                 0x7C00, 0xFC00, 0x7F80, 0xFF80, 0x7C01, 0xFFFF}) {
      std::iota(all.begin(), all.end(), 0);
      Update(true, View(all.data(), dtype, {1 << 16}), View(&other, dtype, {1 << 16}, {0}),
             std::as_writable_bytes(std::span(all)));
    }
  }
}

TEST_CASE_FIXTURE(UpdateChecker, "shifts of every length, by any distance in either direction") {
  for (const tensor_dtype dtype : kSummedTypes) {
    // A complex view may be shifted by half an element.
    const int64_t lane = tensor_dtype_size(dtype) / (dtype >= TENSOR_COMPLEX64 ? 2 : 1);
    for (const int64_t lanes : {0, 1, -1, 3, -3, 17, -17, 64, -64}) {
      for (const int64_t length : kLengths) CheckOverlap(dtype, {length}, {1}, {1}, lanes * lane);
      CheckOverlap(dtype, {3, 777}, {780, 1}, {780, 1}, lanes * lane);
    }
  }
  for (const int64_t distance : {1, -1}) CheckOverlap(TENSOR_UINT8, {70'001}, {1}, {1}, distance);
}

TEST_CASE_FIXTURE(UpdateChecker, "random shifts, and other overlaps") {
  for (int trial = 0; trial < 3000; ++trial) {
    const tensor_dtype dtype = AnyNumericType();
    const Dims shape = RandomShape(trial % 10 == 0 ? 8 : 3, 1500, random);
    const Dims to = RandomStrides(shape, random);
    int64_t distance = Between(random, -2, 2);
    for (const int64_t stride : to) distance += stride * Between(random, -1, 1);
    CheckOverlap(dtype, shape, to, trial % 3 == 0 ? RandomSourceStrides(shape, random) : to,
                 distance * tensor_dtype_size(dtype));
  }
}

}  // namespace
}  // namespace gbt::test
