// One row of scalars gets the ids that it would in a batch.
#include "tests/support/heap.h"
#include "tests/unit/table_support.h"

namespace gbt::test {
namespace {

using Scalars = std::vector<gbt_scalar>;

constexpr int64_t kRows = 300;

// A feature of each type, as columns and as rows.
struct Mixed {
  explicit Mixed(uint64_t seed) : texts(SkewedTexts(kRows, 100, seed)), rows(kRows) {
    std::mt19937_64 random(seed);
    const auto add = [&]<class T>(const char* name, T first, T step, gbt_unit unit = 0) {
      std::vector<T> values;
      Bytes valid;
      for (Scalars& row : rows) {
        values.push_back(first + step * static_cast<T>(random() % 40));
        valid.push_back(random() % 10 != 0);
        row.push_back(valid.back() ? Scalar(values.back(), unit) : gbt_scalar{});
      }
      columns.push_back(Column(name, values, unit).SetValid(valid));
    };
    add("float32", -2.0F, 0.1F);
    add("float64", -2.0, 0.1);
    add("int64", INT64_MIN, int64_t{1});
    add("uint64", UINT64_MAX - 40, uint64_t{1});
    add("time", int64_t{1'700'000'000}, int64_t{3600}, GBT_UNIT_ZONED_SECONDS);
    add("code", -5, 1);
    columns.emplace_back("text", texts);
    for (int64_t i = 0; i < kRows; ++i) {
      const auto& text = texts[i];
      rows[i].push_back(text ? Scalar(*text) : gbt_scalar{});
    }
    for (const Column& column : columns) specs.push_back({.name = column.name});
    specs[5].kind = GBT_CATEGORICAL;
  }

  Texts texts;
  std::vector<Scalars> rows;
  Specs specs;
  std::vector<Column> columns;
};

struct Model {
  const Mixed fitted{1};
  const Mixed served{2};
  const Bucketizer bucketizer =
      LoadBucketizer(Save(FitWith(fitted.specs, Table(fitted.columns), 16)));
};

TEST_CASE_FIXTURE(Model, "by position and by name, with no allocation") {
  constexpr int64_t kFeatures = 7;
  Longs features;
  for (const char* name : {"text", "code", "time", "uint64", "int64", "float64", "float32", "?"}) {
    features.push_back(gbt_bucketizer_find_feature(bucketizer, name));
  }
  IdList by_position(kRows * kFeatures);
  IdList by_name(kRows * kFeatures);
  Scalars reversed(kFeatures + 1, {.type = -1});
  const int64_t before = heap.allocations;
  for (int64_t i = 0; i < kRows; ++i) {
    std::ranges::reverse_copy(served.rows[i], reversed.begin());
    Call(gbt_bucketizer_bucketize_row, bucketizer, served.rows[i].data(), nullptr, kFeatures,
         &by_position[i * kFeatures], kFeatures);
    Call(gbt_bucketizer_bucketize_row, bucketizer, reversed.data(), features.data(), kFeatures + 1,
         &by_name[i * kFeatures], kFeatures);
  }
  const int64_t allocations = heap.allocations - before;
  CHECK(allocations == 0);
  CHECK((by_position == Ids(bucketizer, Table(served.columns))));
  CHECK((by_name == by_position));
}

TEST_CASE("a row of plain numbers, as a matrix or as columns, needs no allocation either") {
  const Longs list = {10, 20, 30};
  const Bucketizer bucketizer = CreateBucketizer({VectorOf(list), VectorOf(list)});
  const Doubles row = {20, NAN};
  const tensor_view matrix = MatrixOf(row, 2);
  const std::array columns = {VectorOf(std::span(row).first(1)), VectorOf(std::span(row).last(1))};
  for (const gbt_batch& batch : {BatchOf(matrix), {.columns = columns.data(), .num_columns = 2}}) {
    const IdList ids(2);
    const tensor_view output = MatrixOf(ids, 2);
    const int64_t before = heap.allocations;
    Call(gbt_bucketizer_bucketize, bucketizer, &batch, &output, nullptr);
    const int64_t allocations = heap.allocations - before;
    CHECK(allocations == 0);
    CHECK((ids == IdList{1, 3}));
  }
}

template <class T>
void CheckAgainstColumn(const Bucketizer& bucketizer, const std::vector<T>& values) {
  IdList ids;
  for (const T value : values) ids.push_back(RowIds(bucketizer, {Scalar(value)})[0]);
  CHECK((ids == Ids(bucketizer, Table{{"x", values}})));
}

TEST_CASE("a scalar of any type compares as a column of that type does") {
  const std::vector<float> floats = {-INFINITY, -0.0F, 0.1F, 0.7F, 0x1p24, 0x1p63, NAN};
  const Doubles doubles = {-1e300, 0, 0.1, 0.7, 0.7F, 0x1p24 + 1, 0x1p53, 0x1p63, 0x1p64, NAN};
  const Longs longs = {INT64_MIN, -1, 0, 1, (1 << 24) + 1, (1LL << 53) + 1, INT64_MAX};
  const std::vector<uint64_t> sizes = {0, 1ULL << 53, 1ULL << 63, UINT64_MAX};
  for (const Column& column :
       {Column("x", floats), Column("x", doubles), Column("x", longs), Column("x", sizes)}) {
    for (const gbt_cut_mode mode : {GBT_CUT_BALANCED, GBT_CUT_BALANCED_OBSERVED}) {
      const Bucketizer bucketizer = Fit(Table{column}, 16, {}, {.mode = mode});
      CheckAgainstColumn(bucketizer, floats);
      CheckAgainstColumn(bucketizer, doubles);
      CheckAgainstColumn(bucketizer, longs);
      CheckAgainstColumn(bucketizer, sizes);
    }
  }
}

struct Small {
  const Bucketizer bucketizer = FitWith({{.name = "n"}, {.name = "s", .kind = GBT_CATEGORICAL}},
                                        Table{{"n", Longs{1, 2}}, {"s", Texts{"", "7"}}}, 8);
};

TEST_CASE_FIXTURE(Small, "a feature that is not listed is missing, and the last value counts") {
  const Longs features = {1, 1};
  CHECK((RowIds(bucketizer, {}, features.data()) == IdList{2, 3}));
  CHECK((RowIds(bucketizer, {Scalar(""), Scalar("7")}, features.data()) == IdList{2, 1}));
  CHECK((RowIds(bucketizer, {Scalar(""), {}}, features.data()) == IdList{2, 3}));
}

TEST_CASE_FIXTURE(Small, "a category may be a whole number, the empty string or too long") {
  for (const gbt_scalar& seven : {Scalar(7), Scalar(7U), Scalar(7.0), Scalar(7.0F)}) {
    CHECK((RowIds(bucketizer, {Scalar(2), seven}) == IdList{1, 1}));
  }
  CHECK((RowIds(bucketizer, {Scalar(NAN), Scalar(NAN)}) == IdList{2, 3}));
  CHECK((RowIds(bucketizer, {{}, Scalar("")}) == IdList{2, 0}));
  CHECK((RowIds(bucketizer, {{}, Scalar(std::string(100'000, '7'))}) == IdList{2, 2}));
}

TEST_CASE_FIXTURE(Small, "a refused row writes no id") {
  IdList ids = {-1, -1};
  const auto check = [&](const Fault& fault, const Scalars& values, const Longs& features = {}) {
    CheckRefused(fault, [&] {
      Call(gbt_bucketizer_bucketize_row, bucketizer, values.data(), features.data(),
           std::ssize(values), ids.data(), 2);
    });
    CHECK((ids == IdList{-1, -1}));
  };
  check({GBT_TYPE_MISMATCH, {"\"n\"", "text"}, 0, 0}, {Scalar("1"), Scalar("")});
  check({GBT_TYPE_MISMATCH, {"\"s\"", "7.5"}, 1, 0}, {Scalar(1), Scalar(7.5)});
  check({GBT_TYPE_MISMATCH, {"\"s\""}, 1, 0}, {Scalar(1), Scalar(7, GBT_UNIT_DATE_DAYS)});
  check({GBT_SHAPE_MISMATCH, {"1", "2"}}, {Scalar(1)});
  check({GBT_OUT_OF_RANGE, {"2"}}, {Scalar(1), Scalar(1)}, {0, 2});
}

}  // namespace
}  // namespace gbt::test
