// Columns with validity flags and units, beside the same rows in Arrow and with NaN.
#include <array>

#include "tests/unit/forms_support.h"

namespace gbt::test {
namespace {

// A column with nulls, whose flags lie `stride` apart. Any byte but zero is true.
template <class T>
struct Nullable {
  Nullable(int64_t rows, int64_t stride) : flags(rows * std::abs(stride)) {
    std::mt19937_64 random(rows);
    uint8_t* first = stride > 0 ? &flags.front() : &flags.back();
    for (int64_t row = 0; row < rows; ++row) {
      valid.push_back(row == 1 || random() % 3 != 0);
      values.push_back(static_cast<T>(valid.back() ? random() % 100 : 127));
      with_nan.push_back(valid.back() ? static_cast<double>(values.back()) : NAN);
      first[row * stride] = valid.back() ? 1 + random() % 255 : 0;
    }
    column = {.values = VectorOf(values), .valid = tensor_view_vector(first, TENSOR_BOOL, rows)};
    column.valid.strides[0] = stride;
  }

  std::vector<uint8_t> flags;
  std::vector<bool> valid;
  std::vector<T> values;
  std::vector<double> with_nan;
  gbt_column column;
};

template <class T>
void CheckType(const char* format, gbt_unit unit = 0) {
  // A few rows are bucketized one by one, and more in tiles.
  for (const int64_t rows : {1, 2, 7, 65, 1000, 9001}) {
    for (const int64_t stride : {1, 3, -1}) {
      INFO(std::string(format), ", rows: ", rows, ", stride: ", stride);
      const Nullable<T> given(rows, stride);
      const std::array<gbt_column, 2> columns = {
          {{.values = given.column.values, .unit = unit, .valid = given.column.valid},
           {.values = given.column.values}}};
      const gbt_batch batch = {.num_columns = 2, .described_columns = columns.data()};
      RecordBatch arrow(rows);
      arrow.Add("a", format, given.values, given.valid).Add("b", unit ? "l" : format, given.values);
      const std::array<const char*, 2> names = {"a", "b"};
      const Resource resource = Create(2, {.exact = stride == 3, .feature_names = names.data()});
      const Resource from_arrow = Clone(resource);
      Add(resource, batch);
      Add(from_arrow, *arrow.batch());
      REQUIRE((Save(resource) == Save(from_arrow)));
      CHECK(Stats(resource, 0).missing_rows == std::ranges::count(given.valid, false));
      CHECK(Stats(resource, 1).missing_rows == 0);

      const Bucketizer bucketizer = Flushed(resource, 8);
      const std::vector<int32_t> ids = Ids(bucketizer, batch, rows);
      CHECK((ids == Ids(bucketizer, *arrow.batch(), rows)));
      const std::array<gbt_column, 2> gaps = {
          {{.values = VectorOf(given.with_nan), .unit = unit}, columns[1]}};
      CHECK((ids == Ids(bucketizer, {.num_columns = 2, .described_columns = gaps.data()}, rows)));
    }
  }
}

TEST_CASE("validity flags mean what Arrow's nulls and NaN do") {
  CheckType<int8_t>("c");
  CheckType<int32_t>("i");
  CheckType<uint64_t>("L");
  CheckType<float>("f");
  CheckType<double>("g");
  CheckType<int64_t>("tsu:UTC", GBT_UNIT_ZONED_MICROS);
}

TEST_CASE("one flag may stand for every row, and what lies under a null decides no type") {
  const std::vector<int64_t> values(100, INT64_MAX);
  const bool flag = false;
  gbt_column column = {.values = VectorOf(values),
                       .valid = tensor_view_vector(&flag, TENSOR_BOOL, 100)};
  column.valid.strides[0] = 0;
  const gbt_batch batch = {.num_columns = 1, .described_columns = &column};
  const Resource resource = Create();
  Add(resource, VectorOf(std::array{0.5, 1.5}));
  Add(resource, batch);
  CHECK(Stats(resource).missing_rows == 100);
  CHECK(Stats(resource).max.as.real == 1.5);
  CHECK((Ids(Flushed(resource, 2), batch, 100) == std::vector(100, 2)));
}

TEST_CASE("a column in another unit is refused, as are ids that overlap its flags") {
  std::array<uint8_t, 2> bytes = {1, 1};
  const std::array<int64_t, 2> ticks = {5, 6};
  gbt_column column = {.values = VectorOf(ticks),
                       .unit = GBT_UNIT_LOCAL_SECONDS,
                       .valid = tensor_view_vector(bytes.data(), TENSOR_BOOL, 2)};
  const gbt_batch batch = {.num_columns = 1, .described_columns = &column};
  const Resource resource = Create();
  Add(resource, batch);
  Flush(resource, 2);
  tensor_view ids = MatrixOf(bytes, 1);
  CHECK_REFUSED(gbt_quantile_resource_bucketize(resource, &batch, &ids, error),
                GBT_INVALID_ARGUMENT, "overlaps");
  column.valid = {};
  for (const gbt_unit unit : std::array<gbt_unit, 3>{0, GBT_UNIT_NUMBER, GBT_UNIT_ZONED_SECONDS}) {
    column.unit = unit;
    CHECK_REFUSED(gbt_quantile_resource_add(resource, &batch, error), GBT_TYPE_MISMATCH,
                  "timestamp[s]");
    CHECK_REFUSED(gbt_quantile_resource_bucketize(resource, &batch, &ids, error), GBT_TYPE_MISMATCH,
                  "timestamp[s]");
  }
}

}  // namespace
}  // namespace gbt::test
