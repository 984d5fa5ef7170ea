// What slices mean: against Eigen, against Python's rule spelled out, and under overlap.
#include <complex>
#include <numeric>
#include <string>
#include <unsupported/Eigen/CXX11/Tensor>

#include "core/tensor/view.h"
#include "tests/unit/tensor_support.h"

namespace gbt::test {
namespace {

template <class T>
void CompareWithEigen(tensor_dtype dtype) {
  using Tensor = Eigen::Tensor<T, 3, Eigen::RowMajor>;
  std::mt19937_64 random(dtype);
  const auto randomize = [&](Tensor& tensor) {
    std::generate_n(tensor.data(), tensor.size(), [&] { return static_cast<T>(random() >> 11); });
  };
  const auto view_of = [&](Tensor& tensor) {
    return View(tensor.data(), dtype, Dims(tensor.dimensions().begin(), tensor.dimensions().end()));
  };
  const auto equal = [](const Tensor& a, const Tensor& b) {
    return std::equal(a.data(), a.data() + a.size(), b.data());
  };

  for (int trial = 0; trial < 600; ++trial) {
    std::array<Eigen::Index, 3> shape = {
        Between(random, 1, 5), Between(random, 1, 9),
        (int64_t{4} << Between(random, 0, 5)) + Between(random, -1, 1)};
    std::ranges::shuffle(shape, random);
    std::array<Eigen::Index, 3> begin{};
    std::array<Eigen::Index, 3> end{};
    std::array<Eigen::Index, 3> strides{};
    tensor_slice slice{};
    slice.num_entries = 3;
    for (int axis = 0; axis < 3; ++axis) {
      const bool whole = Between(random, 0, 1) == 0;
      const int64_t low = whole ? 0 : Between(random, 0, shape[axis] / 3);
      const int64_t high = whole ? shape[axis] - 1 : Between(random, low, shape[axis] - 1);
      const int64_t stride = std::array{1, 1, 1, -1, -1, 2, -2, 3, 7}[random() % 9];
      slice.strides[axis] = strides[axis] = stride;
      slice.begin[axis] = begin[axis] = stride > 0 ? low : high;
      slice.end[axis] = end[axis] = stride > 0 ? high + 1 : low - 1;
      // Eigen's -1 is the place before the first, and Python's is the last.
      if (end[axis] < 0) slice.end_mask |= uint64_t{1} << axis;
    }

    Tensor theirs(shape);
    randomize(theirs);
    Tensor ours = theirs;
    const Tensor part = theirs.stridedSlice(begin, end, strides);
    Tensor value(part.dimensions());
    const tensor_view whole = view_of(ours);
    const tensor_view value_view = view_of(value);
    REQUIRE_OK(tensor_view_strided_slice(&whole, &slice, &value_view, nullptr, error));
    REQUIRE(equal(value, part));

    randomize(value);
    theirs.stridedSlice(begin, end, strides) = value;
    REQUIRE_OK(tensor_view_strided_slice_assign(&whole, &slice, &value_view, nullptr, error));
    REQUIRE(equal(ours, theirs));
  }
}

TEST_CASE("reads and assignments agree with Eigen's stridedSlice") {
  CompareWithEigen<uint8_t>(TENSOR_UINT8);
  CompareWithEigen<uint16_t>(TENSOR_UINT16);
  CompareWithEigen<float>(TENSOR_FLOAT32);
  CompareWithEigen<int64_t>(TENSOR_INT64);
  CompareWithEigen<std::complex<double>>(TENSOR_COMPLEX128);
}

// Walks from the bound to the end, in doubles so that nothing can overflow.
Dims PythonRange(double size, double begin, double end, double step) {
  if (begin < 0) begin += size;
  if (end < 0) end += size;
  Dims indices;
  double i = step > 0 ? std::max(begin, 0.0) : std::min(begin, size - 1);
  while (i >= 0 && i < size && (step > 0 ? i < end : i > end)) {
    indices.push_back(static_cast<int64_t>(i));
    i += step;
  }
  return indices;
}

TEST_CASE("any int64 is a legal bound or stride") {
  const Dims numbers = {INT64_MIN, INT64_MIN + 1, -6, -5, -2, -1, 0, 1, 3, 4, 5, INT64_MAX};
  Dims positions = {0, 1, 2, 3, 4};
  for (const tensor_view& view :
       {VectorOf(positions), View(positions.data(), TENSOR_INT64, {1}, {INT64_MIN}),
        View(positions.data(), TENSOR_INT64, {1}, {INT64_MAX}),
        View(nullptr, TENSOR_INT64, {0}, {INT64_MIN})}) {
    for (const int64_t begin : numbers) {
      for (const int64_t end : numbers) {
        for (const int64_t step : numbers) {
          if (step == 0) continue;
          const tensor_slice slice = {1, 0, 0, 0, 0, 0, {begin}, {end}, {step}};
          const Dims expected = PythonRange(view.shape[0], begin, end, step);
          Dims read(expected.size(), -1);
          const tensor_view result = VectorOf(read);
          REQUIRE_OK(tensor_view_strided_slice(&view, &slice, &result, nullptr, error));
          REQUIRE(read == expected);
          REQUIRE_OK(tensor_view_strided_slice_assign(&view, &slice, &result, nullptr, error));
        }
      }
    }
  }
  CHECK(positions == Dims{0, 1, 2, 3, 4});
}

TEST_CASE("an axis of extent 1 may have any stride, under overlap and broadcasting too") {
  for (const int64_t stride : {INT64_MIN, INT64_MAX}) {
    Dims items = {1, 2, 3, 4};
    const tensor_view row = View(items.data(), TENSOR_INT64, {1, 4, 1}, {stride, 1, stride});
    REQUIRE_OK(Copy(Sliced(row, "::-1, ::-1, ::-1"), row, error));
    CHECK(items == Dims{4, 3, 2, 1});
    REQUIRE_OK(Copy(Sliced(row, "-1"), Sliced(row, ":, 1:2"), error, kBroadcast));
    CHECK(items == Dims{3, 3, 3, 3});
  }
}

// A slice of the cube, with its axes in any order.
tensor_view RandomPart(const tensor_view& cube, const Dims& shape, std::mt19937_64& random) {
  Dims strides(cube.strides, cube.strides + 3);
  if (Between(random, 0, 2) == 0) std::ranges::shuffle(strides, random);
  int64_t offset = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const int64_t step = Between(random, 1, std::min<int64_t>(3, cube.shape[0] / shape[axis]));
    const int64_t reach = (shape[axis] - 1) * step;
    const bool reversed = Between(random, 0, 3) == 0;
    offset +=
        (Between(random, 0, cube.shape[0] - 1 - reach) + (reversed ? reach : 0)) * strides[axis];
    strides[axis] *= reversed ? -step : step;
  }
  return View(static_cast<std::byte*>(cube.data) + offset * tensor_dtype_size(cube.dtype),
              cube.dtype, shape, strides);
}

TEST_CASE("a value that overlaps its destination acts as if it were copied first") {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 1500; ++trial) {
    const int64_t edge = Between(random, 2, 18);
    const tensor_dtype dtype = kDtypeOfEachSize[trial % 5];
    const int64_t size = tensor_dtype_size(dtype);
    std::vector<std::byte> bytes(edge * edge * edge * size);
    FillRandomly(bytes, random);
    const tensor_view cube = View(bytes.data(), dtype, {edge, edge, edge});
    const Dims shape = {Between(random, 1, edge), Between(random, 1, edge),
                        Between(random, 1, edge)};
    const tensor_view to = RandomPart(cube, shape, random);
    tensor_view from = trial % 50 == 0 ? to : RandomPart(cube, shape, random);
    if (trial % 4 == 1) from.strides[random() % 3] = 0;

    std::vector<std::byte> expected = bytes;
    CopyNaively(&expected[static_cast<std::byte*>(to.data) - bytes.data()], to, from);
    REQUIRE_OK(Copy(to, from, error));
    REQUIRE(std::memcmp(bytes.data(), expected.data(), bytes.size()) == 0);
  }
}

TEST_CASE("MayOverlap is exact on small views of any types and strides") {
  std::mt19937_64 random(4);
  alignas(16) std::array<std::byte, 8192> memory{};
  std::array<int, 2> seen = {0, 0};
  for (int trial = 0; trial < 20000; ++trial) {
    std::array<tensor_view, 2> views{};
    std::array<uint8_t, memory.size()> owners{};
    bool shared = false;
    for (const int side : {0, 1}) {
      const tensor_dtype dtype = kDtypeOfEachSize[random() % 5];
      const int64_t origin = 4096 + Between(random, -10, 10) * InfoOf(dtype).alignment;
      views[side] = View(&memory[origin], dtype, {Between(random, 0, 4), Between(random, 1, 4)},
                         {Between(random, -30, 30), Between(random, -5, 5)});
      for (const int64_t offset : ByteOffsets(views[side])) {
        for (int64_t byte = 0; byte < SizeOf(dtype); ++byte) {
          shared |= (owners[origin + offset + byte] |= 1 << side) == 3;
        }
      }
    }
    REQUIRE(MayOverlap(views[0], views[1]) == shared);
    ++seen[shared ? 1 : 0];
  }
  CHECK(std::min(seen[0], seen[1]) > 2000);
}

TEST_CASE("MayOverlap tells large interleaved views apart, and errs towards overlap") {
  std::vector<float> memory(1000 * 1000);
  const tensor_view matrix = MatrixOf(memory, 1000);
  const auto overlap = [&](const char* a, const char* b) {
    return MayOverlap(Sliced(matrix, a), Sliced(matrix, b));
  };
  CHECK_FALSE(overlap(":, :500", ":, 500:"));
  CHECK_FALSE(overlap(":, ::2", "::-1, ::-2"));
  CHECK_FALSE(overlap("::2", "1::4"));
  CHECK_FALSE(overlap("::3, 7", "5, 8:"));
  CHECK(overlap(":, :501", "::-1, 500:"));

  // These meet only in their last elements, which the search may give up before finding.
  const tensor_view a = View(memory.data(), TENSOR_FLOAT32, {997}, {1000});
  const tensor_view b = View(&memory[996], TENSOR_FLOAT32, {997}, {999});
  CHECK(MayOverlap(a, b));
  CHECK(MayOverlap(b, a));
}

}  // namespace
}  // namespace gbt::test
