// Variables: their memory, their atomicity, and what they ask of the heap.
#include <atomic>
#include <numeric>
#include <thread>
#include <utility>

#include "tests/support/heap.h"
#include "tests/unit/tensor_support.h"

namespace gbt::test {
namespace {

Variable Wrap(const tensor_view& view) {
  Variable variable;
  REQUIRE_OK(tensor_variable_wrap(&view, variable.out(), error));
  return variable;
}

TEST_CASE("a new variable of any type and rank is row-major zeros") {
  const tensor_slice all{};
  for (tensor_dtype dtype = TENSOR_BOOL; dtype <= TENSOR_COMPLEX128; ++dtype) {
    for (const Dims& shape : {Dims{}, Dims{0}, Dims{3, 0, 2}, Dims{5, 7}, Dims(16, 2)}) {
      Variable variable;
      REQUIRE_OK(tensor_variable_create(dtype, static_cast<int32_t>(shape.size()), shape.data(),
                                        variable.out(), error));
      tensor_view own;
      REQUIRE_OK(tensor_variable_view(variable, &own, error));
      std::vector<uint8_t> bytes(ByteOffsets(own).size() * tensor_dtype_size(dtype), 1);
      const tensor_view result = View(bytes.data(), dtype, shape);
      CHECK(ByteOffsets(own) == ByteOffsets(result));
      REQUIRE_OK(tensor_strided_slice(variable, &all, &result, nullptr, error));
      CHECK(std::ranges::count(bytes, 0) == std::ssize(bytes));
    }
  }
}

TEST_CASE("a variable wraps a strided view, and broadcasts on request") {
  Dims items(8, 0);
  const Variable variable = Wrap(Sliced(MatrixOf(items, 4), "::-1, 1:"));
  const Dims column = {7, 8};
  const tensor_view value = View(column.data(), TENSOR_INT64, {1, 2, 1});
  const tensor_slice slice = Slice(":, ::2");
  REQUIRE_OK(tensor_strided_slice_assign(variable, &slice, &value, &kBroadcast, error));
  CHECK(items == Dims{0, 8, 0, 8, 0, 7, 0, 7});
}

TEST_CASE("reads and assignments are atomic to one another") {
  constexpr int64_t kSize = 20'000;
  Dims items(kSize, 0);
  const tensor_view own = VectorOf(items);
  const Variable variable = Wrap(own);
  const tensor_slice forwards{};
  const tensor_slice backwards = Slice("::-1");
  std::atomic<int> faults = 0;
  std::atomic<int> writers = 3;

  const auto write = [&](int64_t sign, const tensor_slice* slice) {
    for (int64_t round = 1; round <= 1000; ++round) {
      const int64_t number = sign * round;
      const tensor_view value = tensor_view_scalar(&number, TENSOR_INT64);
      faults += tensor_strided_slice_assign(variable, slice, &value, &kBroadcast, nullptr);
    }
    --writers;
  };
  const auto read_into_itself = [&] {
    for (int round = 0; round < 1000; ++round) {
      faults += tensor_strided_slice(variable, &backwards, &own, nullptr, nullptr);
    }
    --writers;
  };
  const auto read = [&] {
    Dims copy(kSize);
    const tensor_view result = VectorOf(copy);
    while (writers > 0) {
      faults += tensor_strided_slice(variable, &forwards, &result, nullptr, nullptr);
      if (std::ranges::count(copy, copy[0]) != kSize) ++faults;
    }
  };
  std::array threads = {std::thread(read), std::thread(read), std::thread(read_into_itself),
                        std::thread(write, 1, &forwards), std::thread(write, -1, &backwards)};
  for (std::thread& thread : threads) thread.join();
  CHECK(faults == 0);
}

TEST_CASE("small calls are atomic to one another, and to large ones") {
  Dims items(2000, 0);
  const Variable variable = Wrap(VectorOf(items));
  const std::array slices = {Slice("::10"), Slice("::10"), Slice("::10"), Slice(":")};
  std::atomic<int> faults = 0;

  // Every assignment leaves each tenth element alike. The pauses let the lock fall idle.
  const auto work = [&](int64_t id) {
    const bool is_small = id < 3;
    Dims copy(is_small ? 200 : 2000);
    const tensor_view result = VectorOf(copy);
    for (int64_t round = 0; round < (is_small ? 5000 : 1000); ++round) {
      const int64_t number = 4 * round + id;
      const tensor_view value = tensor_view_scalar(&number, TENSOR_INT64);
      faults += tensor_strided_slice_assign(variable, &slices[id], &value, &kBroadcast, nullptr);
      faults += tensor_strided_slice(variable, &slices[id], &result, nullptr, nullptr);
      for (size_t i = 0; i < copy.size(); i += copy.size() / 200) {
        if (copy[i] != copy[0]) ++faults;
      }
      if (round % 64 == 0) std::this_thread::yield();
    }
  };
  std::array threads = {std::thread(work, 0), std::thread(work, 1), std::thread(work, 2),
                        std::thread(work, 3)};
  for (std::thread& thread : threads) thread.join();
  CHECK(faults == 0);
}

TEST_CASE("concurrent additions lose nothing, and none is seen half done") {
  constexpr int64_t kRows = 50;
  constexpr int64_t kRounds = 1000;
  Dims items(kRows * 7, 0);
  const Variable variable = Wrap(MatrixOf(items, 7));
  Dims rows(kRows);
  std::iota(rows.rbegin(), rows.rend(), 0);
  const tensor_view indices = VectorOf(rows);
  const tensor_slice backwards = Slice("::-1");
  const int64_t one = 1;
  const tensor_view value = tensor_view_scalar(&one, TENSOR_INT64);
  std::atomic<int> faults = 0;

  const auto work = [&] {
    Dims copy(items.size());
    const tensor_view result = MatrixOf(copy, 7);
    for (int64_t round = 0; round < kRounds; ++round) {
      faults += tensor_strided_slice_add(variable, &backwards, &value, &kBroadcast, nullptr);
      faults += tensor_scatter_add(variable, &indices, &value, &kBroadcast, nullptr);
      faults += tensor_gather(variable, &indices, &result, nullptr, nullptr);
      if (std::ranges::count(copy, copy[0]) != std::ssize(copy)) ++faults;
    }
  };
  std::array threads = {std::thread(work), std::thread(work), std::thread(work), std::thread(work)};
  for (std::thread& thread : threads) thread.join();
  CHECK(faults == 0);
  CHECK(items == Dims(items.size(), 2 * kRounds * std::ssize(threads)));
}

TEST_CASE("scatters are atomic to gathers, and to one another") {
  constexpr int64_t kRows = 3000;
  Dims items(kRows, 0);
  const Variable variable = Wrap(VectorOf(items));
  Dims rows(kRows);
  std::iota(rows.begin(), rows.end(), 0);
  const tensor_view indices = VectorOf(rows);
  std::atomic<int> faults = 0;

  const auto work = [&](int64_t id) {
    Dims copy(kRows);
    const tensor_view result = VectorOf(copy);
    const tensor_view value = tensor_view_scalar(&id, TENSOR_INT64);
    for (int round = 0; round < 1000; ++round) {
      faults += tensor_scatter(variable, &indices, &value, &kBroadcast, nullptr);
      faults += tensor_gather(variable, &indices, &result, nullptr, nullptr);
      if (std::ranges::count(copy, copy[0]) != kRows) ++faults;
    }
  };
  std::array threads = {std::thread(work, 1), std::thread(work, 2), std::thread(work, 3)};
  for (std::thread& thread : threads) thread.join();
  CHECK(faults == 0);
}

TEST_CASE("two threads that add to interleaved slices of a view lose nothing") {
  constexpr int64_t kRows = 128;
  constexpr uint8_t kRounds = 100;
  std::vector<int32_t> rows(kRows);
  std::iota(rows.begin(), rows.end(), 0);
  const tensor_view indices = VectorOf(rows);
  for (const int64_t width : {1, 3, 7, 12, 31, 33, 70}) {
    std::vector<uint8_t> shared(2 * kRows * width);
    const std::vector<uint8_t> ones(kRows * width, 1);
    const tensor_view value = MatrixOf(ones, width);
    std::atomic<int> faults = 0;
    const auto work = [&](const char* half) {
      const tensor_view own = Sliced(MatrixOf(shared, width), half);
      for (int round = 0; round < kRounds; ++round) {
        faults += AddTo(own, value, nullptr);
        faults += tensor_view_scatter_add(&own, &indices, &value, nullptr, nullptr);
      }
    };
    std::thread other(work, "1::2");
    work("::2");
    other.join();
    CHECK(faults == 0);
    CHECK(std::ranges::count(shared, 2 * kRounds) == std::ssize(shared));
  }
}

TEST_CASE("only a large value that really overlaps, and is no shift, is given memory") {
  std::vector<float> items(256 * 256);
  const tensor_view matrix = MatrixOf(items, 256);
  const Variable variable = Wrap(matrix);
  const auto allocates = [&](const char* to, const char* from) {
    const tensor_slice slice = Slice(to);
    const tensor_view value = Sliced(matrix, from);
    const auto call_allocates = [&](auto call) {
      return heap.Fail(0, 0, [&] { call(variable, &slice, &value, &kBroadcast, nullptr); });
    };
    const bool assigning = call_allocates(tensor_strided_slice_assign);
    CHECK(call_allocates(tensor_strided_slice_add) == assigning);
    return assigning;
  };
  CHECK_FALSE(allocates(":128", "128:"));
  CHECK_FALSE(allocates(":, ::2", ":, 1::2"));
  CHECK_FALSE(allocates(":8, :8", "1:9, 1:9"));
  CHECK_FALSE(allocates("...", "5"));
  CHECK_FALSE(allocates("...", "..."));
  CHECK_FALSE(allocates("1:", ":-1"));
  CHECK_FALSE(allocates("::2, :-1", "::2, 1:"));
  CHECK(allocates("...", "::-1"));
}

TEST_CASE("rows that do not overlap their table are given no memory") {
  std::vector<float> items(256 * 64);
  std::vector<float> list(3000 * 64);
  const std::vector<int32_t> rows(3000, 7);
  const tensor_view table = MatrixOf(items, 64);
  const tensor_view other = MatrixOf(list, 64);
  const tensor_view indices = VectorOf(rows);
  for (const auto call : {tensor_view_gather, tensor_view_scatter, tensor_view_scatter_add}) {
    CHECK_FALSE(heap.Fail(0, 0, [&] { call(&table, &indices, &other, nullptr, nullptr); }));
  }
}

TEST_CASE("whichever allocation fails, a write is whole or absent") {
  Dims before(1 << 19);
  std::iota(before.rbegin(), before.rend(), 0);
  const Dims reversed(before.rbegin(), before.rend());
  const Dims summed(before.size(), before[0]);
  Dims items = before;
  const tensor_view view = VectorOf(items);
  const tensor_slice backwards = Slice("::-1");

  // The variable is its own value. It holds its own indices too, which also run backwards.
  const auto check = [&](auto call, const auto* where, const Dims& after) {
    int refusals = 0;
    bool failed = true;
    for (int64_t failing = 0; failed; ++failing) {
      std::ranges::copy(before, items.begin());
      Variable variable;
      gbt_status status = GBT_INTERNAL;
      failed = heap.Fail(failing, failing, [&] {
        status = tensor_variable_wrap(&view, variable.out(), nullptr);
        if (status == GBT_OK) status = call(variable, where, &view, nullptr, nullptr);
      });
      CAPTURE(failing);
      REQUIRE((status == GBT_OK || (failed && status == GBT_OUT_OF_MEMORY)));
      REQUIRE((items == (status == GBT_OK ? after : before)));
      refusals += status == GBT_OK ? 0 : 1;
    }
    CHECK(refusals >= 2);
  };
  check(tensor_strided_slice_assign, &backwards, reversed);
  check(tensor_strided_slice_add, &backwards, summed);
  check(tensor_gather, &view, reversed);
  check(tensor_scatter, &view, reversed);
  check(tensor_scatter_add, &view, summed);
}

TEST_CASE("a variable that no memory could hold is refused") {
  const int64_t size = int64_t{1} << 62;
  Variable variable;
  CHECK_REFUSED(tensor_variable_create(TENSOR_UINT8, 1, &size, variable.out(), error),
                GBT_OUT_OF_MEMORY, "4611686018427387904 bytes");
}

}  // namespace
}  // namespace gbt::test
