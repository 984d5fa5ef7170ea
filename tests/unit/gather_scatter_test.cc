// Gather, scatter and scatter-add against the naive element loop, up against guard pages.
#include "tests/support/sum.h"
#include "tests/unit/tensor_support.h"

namespace gbt::test {
namespace {

using RowCall = decltype(&tensor_view_gather);
constexpr std::array<RowCall, 3> kCalls = {tensor_view_gather, tensor_view_scatter,
                                           tensor_view_scatter_add};

Dims Joined(Dims first, const Dims& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Three views with no memory yet.
struct Layouts {
  tensor_view table;
  tensor_view indices;
  tensor_view list;
};

Layouts RowMajor(tensor_dtype dtype, int64_t rows, const Dims& row, const Dims& indices) {
  static constexpr std::array<uint64_t, 2> kNowhere{};
  const tensor_dtype index_type = rows % 2 == 0 ? TENSOR_INT32 : TENSOR_INT64;
  return {View(&kNowhere, dtype, Joined({rows}, row)), View(&kNowhere, index_type, indices),
          View(&kNowhere, dtype, Joined(indices, row))};
}

class RowChecker {
 public:
  // With `together`, the three views start at the same byte. Otherwise each has its own memory.
  void Check(RowCall call, Layouts views, bool together = false) {
    auto& [table, indices, list] = views;
    const bool at_end = !together && Between(random, 0, 1) == 0;
    const bool gathers = call == tensor_view_gather;
    const std::span in_table = Place(table, table_.bytes(), at_end);
    const std::span in_list = Place(list, (together ? table_ : list_).bytes(), at_end);
    Place(indices, (together ? table_ : indices_).bytes(), at_end);
    FillWithNumbers(in_table, table.dtype, random);
    FillWithNumbers(in_list, table.dtype, random);
    const Dims rows = DrawIndices(indices, table.shape[0]);

    const std::span written = gathers ? in_list : in_table;
    std::vector<std::byte> expected(written.begin(), written.end());
    const tensor_view& to = gathers ? list : table;
    const tensor_view& from = gathers ? table : list;
    std::byte* const origin = &expected[static_cast<std::byte*>(to.data) - written.data()];
    const Dims table_offsets = ByteOffsets(table);
    const Dims list_offsets = ByteOffsets(list);
    const size_t width = list_offsets.size() / rows.size();
    for (size_t i = 0; i < list_offsets.size(); ++i) {
      const int64_t at = table_offsets[rows[i / width] * width + i % width];
      UpdateElement(call == tensor_view_scatter_add, to.dtype,
                    origin + (gathers ? list_offsets[i] : at),
                    static_cast<std::byte*>(from.data) + (gathers ? at : list_offsets[i]));
    }
    REQUIRE_OK(call(&table, &indices, &list, nullptr, error));
    REQUIRE_MESSAGE(std::memcmp(expected.data(), written.data(), written.size()) == 0,
                    Describe(from), " to ", Describe(to), " by ", Describe(indices));
  }

  void CheckAll(const Layouts& views) {
    for (const RowCall call : kCalls) Check(call, views);
  }

  void CheckRandomLayouts(bool together) {
    const RowCall call = kCalls[random() % kCalls.size()];
    const auto dtype = static_cast<tensor_dtype>(Between(
        random, call == tensor_view_scatter_add ? TENSOR_INT8 : TENSOR_BOOL, TENSOR_COMPLEX128));
    const int64_t rows = Between(random, 1, 12);
    const bool many = Between(random, 0, 1) == 0;
    const Dims row = RandomShape(3, many ? 12 : 300, random);
    const Dims at = RandomShape(3, many ? 300 : 12, random);
    Layouts views = RowMajor(dtype, rows, row, at);
    const auto restride = [&](tensor_view& view, bool is_written) {
      if (Between(random, 0, 3) == 0) return;
      const Dims shape(view.shape, view.shape + view.rank);
      std::ranges::copy((is_written ? RandomStrides : RandomSourceStrides)(shape, random),
                        view.strides);
    };
    restride(views.table, call != tensor_view_gather);
    restride(views.indices, false);
    restride(views.list, call == tensor_view_gather);
    Check(call, views, together);
  }

  std::mt19937_64 random{16};

 private:
  // Stores random indices, and returns them in row-major order.
  Dims DrawIndices(const tensor_view& indices, int64_t rows) {
    auto* const data = static_cast<std::byte*>(indices.data);
    const int64_t size = tensor_dtype_size(indices.dtype);
    const Dims offsets = ByteOffsets(indices);
    for (const int64_t offset : offsets) {
      const int64_t index = Between(random, 0, rows - 1);
      std::memcpy(data + offset, &index, size);
    }
    Dims drawn(offsets.size());
    for (size_t i = 0; i < drawn.size(); ++i) std::memcpy(&drawn[i], data + offsets[i], size);
    return drawn;
  }

  GuardedMemory table_{4096};
  GuardedMemory indices_{4096};
  GuardedMemory list_{4096};
};

TEST_CASE_FIXTURE(RowChecker, "rows of every size and type") {
  for (tensor_dtype dtype = TENSOR_INT8; dtype <= TENSOR_COMPLEX128; ++dtype) {
    for (int64_t width = 1; width <= 140 / tensor_dtype_size(dtype); ++width) {
      CheckAll(RowMajor(dtype, Between(random, 1, 9), {width}, {23}));
    }
    CheckAll(RowMajor(dtype, 3, {777}, {7}));
  }
  CheckAll(RowMajor(TENSOR_UINT8, 2, {70'001}, {3}));
}

TEST_CASE_FIXTURE(RowChecker, "many indices into small and large tables") {
  for (const int64_t rows : {5, 6, 30'000, 30'001}) {
    for (const int64_t width : {1, 3, 12})
      CheckAll(RowMajor(TENSOR_FLOAT32, rows, {width}, {2500}));
  }
  // Rows of tables this large are prefetched. One more row changes the type of the indices.
  for (const int64_t width : {1, 2, 4, 16, 127, 255, 256, 257, 777, 2047, 2048}) {
    for (const int64_t more : {0, 1})
      CheckAll(RowMajor(TENSOR_FLOAT32, 300'000 / width + more, {width}, {70}));
  }
}

TEST_CASE_FIXTURE(RowChecker, "long rows that are filled, reversed or strided") {
  for (const tensor_dtype dtype : kDtypeOfEachSize) {
    for (const int64_t stride : {0, -1, 2}) {
      Layouts views = RowMajor(dtype, 5, {150}, {9});
      views.list.strides[0] = 300;
      views.list.strides[1] = stride;
      for (const RowCall call : std::span(kCalls).subspan(stride == 0 ? 1 : 0)) Check(call, views);
    }
  }
}

TEST_CASE_FIXTURE(RowChecker, "column-major tables") {
  for (const tensor_dtype dtype : kDtypeOfEachSize) {
    for (const int64_t width : {2, 3, 16, 17, 65}) {
      for (const int64_t count : {1, 40, 257, 600}) {
        Layouts views = RowMajor(dtype, Between(random, 2, 50), {width}, {count});
        views.table.strides[0] = 1;
        views.table.strides[1] = views.table.shape[0];
        CheckAll(views);
      }
    }
  }
}

TEST_CASE_FIXTURE(RowChecker, "random layouts") {
  for (int trial = 0; trial < 4000; ++trial) CheckRandomLayouts(false);
}

TEST_CASE_FIXTURE(RowChecker, "indices and rows that overlap the table") {
  for (int trial = 0; trial < 2000; ++trial) CheckRandomLayouts(true);
}

TEST_CASE_FIXTURE(RowChecker, "repeated indices keep their order on threads") {
  CheckAll(RowMajor(TENSOR_FLOAT64, 1, {40}, {7001}));
  CheckAll(RowMajor(TENSOR_FLOAT64, 37, {40}, {7001}));
  CheckAll(RowMajor(TENSOR_FLOAT64, 3000, {100}, {3001}));
  CheckAll(RowMajor(TENSOR_FLOAT64, 4, {3, 3001}, {31}));
  CheckAll(RowMajor(TENSOR_FLOAT64, 100, {}, {7, 40'001}));
  Layouts reversed = RowMajor(TENSOR_FLOAT64, 38, {40}, {3, 2500});
  reversed.table.strides[1] = -1;
  reversed.list.strides[0] += 5;
  CheckAll(reversed);
}

TEST_CASE("a gather is broadcast to its result, and updates to their rows") {
  Dims items = {1, 2, 3};
  const tensor_view column = MatrixOf(items, 1);
  const std::array<int32_t, 2> rows = {2, 0};
  const tensor_view indices = VectorOf(rows);
  Dims stretched(8);
  const tensor_view result = View(stretched.data(), TENSOR_INT64, {2, 2, 2});
  REQUIRE_OK(tensor_view_gather(&column, &indices, &result, &kBroadcast, error));
  CHECK(stretched == Dims{3, 3, 1, 1, 3, 3, 1, 1});

  const tensor_view table = MatrixOf(stretched, 2);
  const tensor_view row = Sliced(VectorOf(items), "1:");
  REQUIRE_OK(tensor_view_scatter_add(&table, &indices, &row, &kBroadcast, error));
  CHECK(stretched == Dims{5, 6, 1, 1, 5, 6, 1, 1});
  const tensor_view own = Sliced(table, "0, 1");
  REQUIRE_OK(tensor_view_scatter(&table, &indices, &own, &kBroadcast, error));
  CHECK(stretched == Dims{6, 6, 1, 1, 6, 6, 1, 1});
}

TEST_CASE_TEMPLATE("a bad index is found wherever it is", Index, int32_t, int64_t) {
  constexpr int64_t kCount = 300;
  Dims items(5, 0);
  const Dims ones(kCount, 1);
  const tensor_view table = VectorOf(items);
  const tensor_view updates = VectorOf(ones);
  using Limits = std::numeric_limits<Index>;
  for (const Index bad : {Index{-1}, Index{5}, Limits::min(), Limits::max()}) {
    for (int64_t position = 0; position < kCount; ++position) {
      std::vector<Index> rows(kCount, 4);
      rows.back() = rows[position] = bad;
      const tensor_view indices = VectorOf(rows);
      CHECK_REFUSED(tensor_view_scatter_add(&table, &indices, &updates, nullptr, error),
                    GBT_OUT_OF_RANGE,
                    "indices[" + std::to_string(position) + "] is " + std::to_string(bad));
    }
  }
  CHECK(items == Dims(5, 0));
}

TEST_CASE("an int32 index reaches into a table with more rows than it can count") {
  const uint8_t item = 7;
  const tensor_view table = View(&item, TENSOR_UINT8, {int64_t{1} << 40}, {0});
  const std::vector<int32_t> rows(200, INT32_MAX);
  std::vector<uint8_t> gathered(rows.size());
  const tensor_view indices = VectorOf(rows);
  const tensor_view result = VectorOf(gathered);
  REQUIRE_OK(tensor_view_gather(&table, &indices, &result, nullptr, error));
  CHECK(gathered == std::vector(rows.size(), item));
}

}  // namespace
}  // namespace gbt::test
