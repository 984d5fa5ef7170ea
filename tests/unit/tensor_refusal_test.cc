// Bad arguments to each tensor call: an error that names the cause, and nothing changed.
#include <string>

#include "tests/unit/pointers.h"
#include "tests/unit/tensor_support.h"

namespace gbt::test {
namespace {

// The pointer arguments of all the calls, which are valid to begin with.
struct Arguments {
  Arguments() { REQUIRE_OK(tensor_variable_wrap(&view, variable.out(), error)); }

  std::vector<float> items = {1, 2, 3, 4, 5, 6};
  std::vector<float> other_items = items;
  Dims shape = {2, 3};
  tensor_view view = MatrixOf(items, 3);
  tensor_view other = MatrixOf(other_items, 3);
  Dims index_items = {1, 0};
  tensor_view indices = VectorOf(index_items);
  tensor_slice slice{};
  tensor_copy_options options{};
  Variable variable;

  tensor_view made_view{};
  Variable made_variable;
  int32_t made_rank = 0;
  Dims made_shape = Dims(TENSOR_MAX_RANK);
};

TEST_CASE_FIXTURE(Arguments, "null and misaligned pointers") {
  const void* const data = items.data();
  const tensor_copy_options* const optional = &options;
  CheckPointers(tensor_view_contiguous, data, TENSOR_FLOAT32, 2, shape.data(), &made_view);
  CheckPointers(tensor_view_check_bounds, &view, data, 24);
  CheckPointers(tensor_slice_parse, ":", &slice);
  CheckPointers(tensor_slice_shape, &slice, 2, shape.data(), &made_rank, made_shape.data());
  CheckPointers(tensor_view_slice, &view, &slice, &made_view);
  CheckPointers(tensor_view_strided_slice, &view, &slice, &other, optional);
  CheckPointers(tensor_view_strided_slice_assign, &view, &slice, &other, optional);
  CheckPointers(tensor_variable_create, TENSOR_BOOL, 2, shape.data(), made_variable.out());
  CheckPointers(tensor_variable_wrap, &view, made_variable.out());
  CheckPointers(tensor_variable_view, variable.get(), &made_view);
  CheckPointers(tensor_strided_slice, variable.get(), &slice, &other, optional);
  CheckPointers(tensor_strided_slice_assign, variable.get(), &slice, &other, optional);
  CheckPointers(tensor_view_strided_slice_add, &view, &slice, &other, optional);
  CheckPointers(tensor_strided_slice_add, variable.get(), &slice, &other, optional);
  for (const auto call : {tensor_view_gather, tensor_view_scatter, tensor_view_scatter_add}) {
    CheckPointers(call, &view, &indices, &other, optional);
  }
  CheckPointers(tensor_gather, variable.get(), &indices, &other, optional);
  CheckPointers(tensor_scatter, variable.get(), &indices, &other, optional);
  CheckPointers(tensor_scatter_add, variable.get(), &indices, &other, optional);
  tensor_variable_destroy(nullptr);
}

TEST_CASE_FIXTURE(Arguments, "malformed views") {
  const auto check_outputs = [&](const tensor_view& bad, gbt_status code, const char* cause) {
    CAPTURE(std::string(cause));
    CHECK_REFUSED(tensor_variable_wrap(&bad, made_variable.out(), error), code, "view", cause);
    CHECK_REFUSED(Copy(bad, view, error), code, "target", cause);
    CHECK_REFUSED(AddTo(bad, view, error), code, "target", cause);
    CHECK_REFUSED(tensor_view_gather(&view, &indices, &bad, nullptr, error), code, "result", cause);
    CHECK_REFUSED(tensor_gather(variable, &indices, &bad, nullptr, error), code, "result", cause);
    for (const auto scatter : {tensor_view_scatter, tensor_view_scatter_add}) {
      CHECK_REFUSED(scatter(&bad, &indices, &view, nullptr, error), code, "target", cause);
    }
    CHECK_REFUSED(tensor_view_strided_slice(&view, &slice, &bad, nullptr, error), code, "result",
                  cause);
    CHECK_REFUSED(tensor_strided_slice(variable, &slice, &bad, nullptr, error), code, "result",
                  cause);
  };
  const auto check = [&](const tensor_view& bad, gbt_status code, const char* cause) {
    check_outputs(bad, code, cause);
    CHECK_REFUSED(tensor_view_check_bounds(&bad, items.data(), 24, error), code, "view", cause);
    CHECK_REFUSED(tensor_view_slice(&bad, &slice, &made_view, error), code, "source", cause);
    CHECK_REFUSED(tensor_view_strided_slice(&bad, &slice, &view, nullptr, error), code, "source",
                  cause);
    CHECK_REFUSED(Copy(view, bad, error), code, "value", cause);
    CHECK_REFUSED(tensor_strided_slice_assign(variable, &slice, &bad, nullptr, error), code,
                  "value", cause);
    CHECK_REFUSED(AddTo(view, bad, error), code, "value", cause);
    CHECK_REFUSED(tensor_strided_slice_add(variable, &slice, &bad, nullptr, error), code, "value",
                  cause);
    CHECK_REFUSED(tensor_view_gather(&bad, &indices, &view, nullptr, error), code, "source", cause);
    CHECK_REFUSED(tensor_gather(variable, &bad, &other, nullptr, error), code, "indices", cause);
    for (const auto call : {tensor_view_gather, tensor_view_scatter, tensor_view_scatter_add}) {
      CHECK_REFUSED(call(&view, &bad, &other, nullptr, error), code, "indices", cause);
    }
    for (const auto scatter : {tensor_scatter, tensor_scatter_add}) {
      CHECK_REFUSED(scatter(variable, &bad, &other, nullptr, error), code, "indices", cause);
      CHECK_REFUSED(scatter(variable, &indices, &bad, nullptr, error), code, "updates", cause);
    }
  };
  void* const data = other.data;
  const auto floats = [&](const Dims& extents, const Dims& strides) {
    return View(data, TENSOR_FLOAT32, extents, strides);
  };
  for (const int32_t unknown : {-1, 17, INT32_MIN, INT32_MAX}) {
    const std::string number = std::to_string(unknown);
    check({data, unknown, 0, {}, {}}, GBT_INVALID_ARGUMENT, ("dtype " + number).c_str());
    check({data, TENSOR_FLOAT32, unknown, {}, {}},
          unknown < 0 ? GBT_INVALID_ARGUMENT : GBT_LIMIT_EXCEEDED, ("rank " + number).c_str());
    CHECK(tensor_dtype_size(unknown) == 0);
    CHECK(std::string(tensor_dtype_name(unknown)) == "unknown");
  }
  check(tensor_view_scalar(nullptr, TENSOR_FLOAT32), GBT_INVALID_ARGUMENT, "NULL");
  check(tensor_view_scalar(static_cast<char*>(data) + 2, TENSOR_FLOAT32), GBT_INVALID_ARGUMENT,
        "misaligned");
  check(floats({0, -3}, {1, 1}), GBT_INVALID_ARGUMENT, "[0, -3]");
  check(floats({INT64_MIN}, {1}), GBT_INVALID_ARGUMENT, "negative");
  check(floats({INT64_MAX, 2}, {0, 0}), GBT_LIMIT_EXCEEDED, "overflows");
  check(floats({2, 3}, {INT64_MIN, 1}), GBT_LIMIT_EXCEEDED, "overflows");
  check(floats({2, 3}, {3, INT64_MAX}), GBT_LIMIT_EXCEEDED, "overflows");
  check(floats({2, 3}, {INT64_MIN / 8, 1}), GBT_OUT_OF_RANGE, "address space");
  check_outputs(floats({2, 3}, {0, 1}), GBT_INVALID_ARGUMENT, "share memory");
  check_outputs(floats({2, 3}, {2, 1}), GBT_INVALID_ARGUMENT, "share memory");
  CHECK(items == other_items);
}

TEST_CASE_FIXTURE(Arguments, "malformed shapes") {
  const auto check = [&](int32_t rank, const Dims& bad, gbt_status code, const char* cause) {
    CHECK_REFUSED(tensor_variable_create(TENSOR_INT8, rank, bad.data(), made_variable.out(), error),
                  code, cause);
    CHECK_REFUSED(
        tensor_view_contiguous(items.data(), TENSOR_INT8, rank, bad.data(), &made_view, error),
        code, cause);
    CHECK_REFUSED(
        tensor_slice_shape(&slice, rank, bad.data(), &made_rank, made_shape.data(), error), code,
        cause);
  };
  check(-1, {1}, GBT_INVALID_ARGUMENT, "-1");
  check(INT32_MAX, {1}, GBT_LIMIT_EXCEEDED, "rank 2147483647");
  check(2, {2, -3}, GBT_INVALID_ARGUMENT, "[2, -3]");
  check(3, {INT64_MAX, INT64_MAX, INT64_MAX}, GBT_LIMIT_EXCEEDED, "overflows");
  CHECK_REFUSED(tensor_variable_create(0, 0, nullptr, made_variable.out(), error),
                GBT_INVALID_ARGUMENT, "dtype 0");
  CHECK(made_variable.get() == nullptr);
}

TEST_CASE_FIXTURE(Arguments, "malformed slices") {
  const auto check = [&](const tensor_slice& bad, gbt_status code, const char* cause) {
    CHECK_REFUSED(tensor_slice_shape(&bad, 2, shape.data(), &made_rank, made_shape.data(), error),
                  code, cause);
    CHECK_REFUSED(tensor_strided_slice_assign(variable, &bad, &other, nullptr, error), code, cause);
  };
  check(Slice(":, ::0"), GBT_INVALID_ARGUMENT, "entry 1 has a zero stride");
  check(Slice("..., 1, ..."), GBT_INVALID_ARGUMENT, "entries 0 and 2");
  check(Slice("0, 0, 0"), GBT_OUT_OF_RANGE, "too many indices: 3");
  check(Slice("None, 1, -4"), GBT_OUT_OF_RANGE,
        "entry 2 is the index -4, outside axis 1 of size 3");
  check(Slice("-9223372036854775808"), GBT_OUT_OF_RANGE, "-9223372036854775808");
  check({1, 0, 0, 0, 0, 1, {0}, {1}, {-1}}, GBT_INVALID_ARGUMENT, "must be positive");
  check({15, 0, 0, 0, UINT64_MAX, 0, {}, {}, {}}, GBT_LIMIT_EXCEEDED, "rank above 16");
  for (const int64_t entries : Dims{-1, 65, INT64_MIN, INT64_MAX}) {
    slice.num_entries = entries;
    check(slice, entries < 0 ? GBT_INVALID_ARGUMENT : GBT_LIMIT_EXCEEDED,
          std::to_string(entries).c_str());
  }
}

TEST_CASE_FIXTURE(Arguments, "values and options that do not fit") {
  const std::vector<float> zeros(6);
  const tensor_view row = View(zeros.data(), TENSOR_FLOAT32, {3});
  CHECK_REFUSED(Copy(view, View(zeros.data(), TENSOR_INT32, {2, 3}), error), GBT_TYPE_MISMATCH,
                "int32", "float32");
  CHECK_REFUSED(Copy(view, row, error), GBT_SHAPE_MISMATCH, "[3]", "[2, 3]", "broadcast");
  CHECK_REFUSED(Copy(view, MatrixOf(zeros, 2), error, kBroadcast), GBT_SHAPE_MISMATCH, "[3, 2]",
                "[2, 3]");
  CHECK_REFUSED(Copy(Sliced(view, "0"), MatrixOf(zeros, 3), error, kBroadcast), GBT_SHAPE_MISMATCH,
                "[2, 3]");
  CHECK_REFUSED(Copy(view, row, error, {-2, true, {}}), GBT_INVALID_ARGUMENT, "max_threads", "-2");
  CHECK_REFUSED(Copy(view, row, error, {0, true, {0, 0, 0, 1}}), GBT_INVALID_ARGUMENT, "reserved");
  CHECK(items == other_items);
}

TEST_CASE_FIXTURE(Arguments, "additions that do not fit") {
  const tensor_view flags = View(items.data(), TENSOR_BOOL, {2, 3});
  CHECK_REFUSED(AddTo(flags, flags, error), GBT_TYPE_MISMATCH, "bool", "added");
  CHECK_REFUSED(tensor_view_scatter_add(&flags, &indices, &flags, nullptr, error),
                GBT_TYPE_MISMATCH, "bool", "added");
  CHECK_REFUSED(AddTo(view, View(other.data, TENSOR_INT32, {2, 3}), error), GBT_TYPE_MISMATCH,
                "int32", "float32");
  CHECK_REFUSED(AddTo(view, Sliced(other, "0"), error), GBT_SHAPE_MISMATCH, "[3]", "broadcast");
  CHECK(items == other_items);
}

TEST_CASE_FIXTURE(Arguments, "indices and rows that do not fit") {
  const std::vector<float> before = items;
  const auto check = [&](const tensor_view& table, const tensor_view& at, const tensor_view& rows,
                         gbt_status code, const char* cause) {
    for (const auto call : {tensor_view_gather, tensor_view_scatter, tensor_view_scatter_add}) {
      CHECK_REFUSED(call(&table, &at, &rows, nullptr, error), code, cause);
    }
  };
  check(view, View(indices.data, TENSOR_UINT64, {2}), other, GBT_TYPE_MISMATCH,
        "indices must be int32 or int64, not uint64");
  check(view, indices, View(other.data, TENSOR_INT32, {2, 3}), GBT_TYPE_MISMATCH, "int32");
  check(view, indices, Sliced(other, ":, :2"), GBT_SHAPE_MISMATCH, "[2, 2]");
  check(view, indices, Sliced(other, "0"), GBT_SHAPE_MISMATCH, "[2, 3]");
  check(Sliced(view, "0, 0"), indices, other, GBT_SHAPE_MISMATCH, "rank 0");
  check(view, View(indices.data, TENSOR_INT64, Dims(16, 1)), other, GBT_LIMIT_EXCEEDED, "rank 17");
  check(Sliced(view, ":0"), indices, other, GBT_OUT_OF_RANGE, "indices[0] is 1, but ");
  index_items[1] = INT64_MIN;
  check(view, indices, other, GBT_OUT_OF_RANGE, "indices[1] is -9223372036854775808, but ");
  index_items[1] = 2;
  check(view, Sliced(indices, "None, ::-1"), Sliced(other, "None"), GBT_OUT_OF_RANGE,
        "indices[0, 0] is 2, but ");
  check(view, Sliced(indices, "1"), Sliced(other, "0"), GBT_OUT_OF_RANGE, "indices is 2, but ");
  check(Sliced(view, ":, :0"), indices, Sliced(other, ":, :0"), GBT_OUT_OF_RANGE, "has 2 rows");
  CHECK(items == before);
  CHECK(other_items == before);
}

TEST_CASE_FIXTURE(Arguments, "views that leave their buffer") {
  const tensor_view reversed = Sliced(view, "::-1, ::-1");
  REQUIRE_OK(tensor_view_check_bounds(&reversed, items.data(), 24, error));
  CHECK_REFUSED(tensor_view_check_bounds(&reversed, items.data(), 23, error), GBT_OUT_OF_RANGE,
                "bytes 0 to 24", "23 bytes");
  CHECK_REFUSED(tensor_view_check_bounds(&reversed, &items[1], 24, error), GBT_OUT_OF_RANGE,
                "bytes -4 to 20");
  CHECK_REFUSED(tensor_view_check_bounds(&view, items.data(), -1, error), GBT_INVALID_ARGUMENT,
                "-1");
  const tensor_view empty = Sliced(view, "2:");
  REQUIRE_OK(tensor_view_check_bounds(&empty, nullptr, 0, error));
}

}  // namespace
}  // namespace gbt::test
