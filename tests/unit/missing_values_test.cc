// Values that a spec calls missing act as nulls do, in fitting and in serving.
#include "tests/unit/forms_support.h"
#include "tests/unit/table_support.h"

namespace gbt::test {
namespace {

using Scalars = std::vector<gbt_scalar>;

gbt_feature_spec Missing(const Scalars& values, gbt_unit unit = 0) {
  return {.name = "x",
          .unit = unit,
          .missing_values = values.data(),
          .num_missing_values = std::ssize(values)};
}

// `marked` with this spec gives what `nulls` does without it.
void CheckActsAsNulls(const gbt_feature_spec& spec, const Table& marked, const Table& nulls) {
  for (const bool exact : {false, true}) {
    CAPTURE(exact);
    const Resource plain = Create(1, {.exact = exact});
    const Bucketizer expected = RunPasses(plain, 8, [&] { Add(plain, nulls); });
    const Resource resource = Load(Save(CreateFrom({spec}, {.exact = exact})));
    const Bucketizer fitted =
        LoadBucketizer(Save(RunPasses(resource, 8, [&] { Add(resource, marked); })));
    CHECK(Stats(resource).missing_rows == Stats(plain).missing_rows);
    CHECK(Stats(resource).total_weight == Stats(plain).total_weight);
    CHECK(SpecOf(fitted).num_missing_values == spec.num_missing_values);
    CHECK((Labels(fitted) == Labels(expected)));
    CHECK((Ids(fitted, marked) == Ids(expected, nulls)));
  }
}

template <class T>
void CheckNumbers(const char* format, const Scalars& missing, std::array<T, 2> markers) {
  for (const int64_t rows : {3, 70, 9001}) {
    INFO(std::string(format), ", rows: ", rows);
    std::vector<T> values;
    Bytes valid;
    IdList indices;
    for (int32_t row = 0; row < rows; ++row) {
      valid.push_back(row % 3 != 1);
      values.push_back(valid.back() ? static_cast<T>(1 + row * 7 % 100) : markers[row % 2]);
      indices.push_back(row);
    }
    const Table nulls{Column("x", values).SetValid(valid)};
    const tensor_view matrix = MatrixOf(values, 1);
    for (const Table& marked :
         {Table{{"x", values}}, Table(BatchOf(matrix), rows),
          ArrowTable({{"x", Primitive(format, values)}}),
          ArrowTable({{"x", Encoded(Primitive("i", indices), Primitive(format, values))}})}) {
      CheckActsAsNulls(Missing(missing), marked, nulls);
    }
  }
}

TEST_CASE("numbers, whatever the types of the rule and the column") {
  const Scalars whole = {Scalar(-99), Scalar(0.0)};
  CheckNumbers<int8_t>("c", whole, {-99, 0});
  CheckNumbers<int32_t>("i", whole, {-99, 0});
  CheckNumbers<int64_t>("l", whole, {-99, 0});
  CheckNumbers<float>("f", whole, {-99, -0.0F});
  CheckNumbers<double>("g", whole, {-99, -0.0});
  CheckNumbers<uint64_t>("L", {Scalar(UINT64_MAX), Scalar(0)}, {UINT64_MAX, 0});
  CheckNumbers<float>("f", {Scalar(-99.9), Scalar(INFINITY)}, {-99.9F, INFINITY});
}

TEST_CASE("a value beside a missing one is not missing") {
  const Scalars missing = {Scalar(INT64_MAX), Scalar(2.5), Scalar(-1), Scalar(256)};
  const auto count = [&](const Column& column) {
    const Resource resource = CreateFrom({Missing(missing)});
    const Table table{column};
    Add(resource, table);
    const Bucketizer bucketizer = Flushed(resource, 8);
    return Stats(resource).missing_rows +
           std::ranges::count(Ids(bucketizer, table), BucketsOf(bucketizer).missing_id);
  };
  CHECK(count({"x", Longs{INT64_MAX - 1, 2, 3}}) == 0);
  CHECK(count({"x", Bytes{255, 0, 2}}) == 0);
  CHECK(count({"x", std::vector{UINT64_MAX}}) == 0);
  CHECK(count({"x", Doubles{std::nextafter(2.5, 3), 0x1p63}}) == 0);
}

TEST_CASE("text, in every form") {
  const std::string long_marker(40, '?');
  const Scalars missing = {Scalar("NA"), Scalar(""), Scalar(long_marker)};
  Texts nulls = SkewedTexts(500, 30, 1);
  nulls[0] = "NAN";
  Texts marked = nulls;
  for (size_t turn = 0; auto& text : marked) {
    if (!text && ++turn % 4 < 3) text = StringOf(missing[turn % 4].as.text);
  }
  for (const auto& [form, table] : EveryForm(marked)) {
    CAPTURE(form);
    CheckActsAsNulls(Missing(missing), table, Table{{"x", nulls}});
  }
}

TEST_CASE("a categorical feature's number and its digits are one missing value") {
  for (const Scalars& missing : {Scalars{Scalar(-1)}, Scalars{Scalar("-1")}}) {
    gbt_feature_spec spec = Missing(missing);
    spec.kind = GBT_CATEGORICAL;
    const Table nulls{{"x", Texts{"4", std::nullopt, "5"}}};
    CheckActsAsNulls(spec, Table{{"x", Longs{4, -1, 5}}}, nulls);
    CheckActsAsNulls(spec, Table{{"x", Texts{"4", "-1", "5"}}}, nulls);
  }
}

TEST_CASE("a time, in any tick") {
  const Table nulls{Column("x", Longs{1000, 0, 9000}, GBT_UNIT_LOCAL_MILLIS).SetValid({1, 0, 1})};
  const Scalars in_seconds = {Scalar(5, GBT_UNIT_LOCAL_SECONDS)};
  const Scalars bare = {Scalar(5000)};
  for (const Table& marked : {Table{{"x", Longs{1000, 5000, 9000}, GBT_UNIT_LOCAL_MILLIS}},
                              Table{{"x", Longs{1, 5, 9}, GBT_UNIT_LOCAL_SECONDS}}}) {
    CheckActsAsNulls(Missing(in_seconds, GBT_UNIT_LOCAL_MILLIS), marked, nulls);
    CheckActsAsNulls(Missing(bare, GBT_UNIT_LOCAL_MILLIS), marked, nulls);
  }
}

TEST_CASE("a sparse matrix's stored entries, and its absent ones if zero is missing") {
  const Sparse<double> by_rows = {GBT_CSR, 5, 1, {0, 1, 1, 2, 3, 3}, {0, 0, 0}, {4, -9, 6}};
  const Sparse<double> by_columns = {GBT_CSC, 5, 1, {0, 3}, {0, 2, 3}, {4, -9, 6}};
  for (const gbt_sparse_matrix& matrix : {by_rows.View(), by_columns.View()}) {
    const Table table(BatchOf(matrix), 5);
    const Scalars stored = {Scalar(-9)};
    const Scalars both = {Scalar(-9), Scalar(0)};
    CheckActsAsNulls(Missing(stored), table, Table{{"x", Doubles{4, 0, NAN, 6, 0}}});
    CheckActsAsNulls(Missing(both), table, Table{{"x", Doubles{4, NAN, NAN, 6, NAN}}});

    const IdList ids(4);
    const tensor_view stored_ids = VectorOf(std::span(ids).first(3));
    const tensor_view absent_id = VectorOf(std::span(ids).last(1));
    Call(gbt_bucketizer_bucketize_sparse, FitWith({Missing(both)}, table, 8), &matrix, &stored_ids,
         &absent_id, nullptr);
    CHECK((ids == IdList{0, 2, 1, 2}));
  }
}

TEST_CASE("one row") {
  const Scalars number = {Scalar(-999)};
  const Scalars text = {Scalar("NA")};
  Specs specs = {Missing(number), Missing(text)};
  specs[1].name = "y";
  const Bucketizer bucketizer = FitWith(specs, Table{{"x", Longs{1}}, {"y", Texts{"a"}}}, 8);
  for (const gbt_scalar& marker : {Scalar(-999), Scalar(-999.0), Scalar(-999.0F)}) {
    CHECK((RowIds(bucketizer, {marker, text[0]}) == IdList{1, 2}));
  }
  CHECK((RowIds(bucketizer, {Scalar(-998), Scalar("N")}) == IdList{0, 1}));
}

TEST_CASE("resources merge only if the same values are missing, in whatever order") {
  const Scalars ours = {Scalar(-1), Scalar(-2)};
  const Resource resource = CreateFrom({Missing(ours)});
  Merge(resource, CreateFrom({Missing({Scalar(-2), Scalar(-1)})}));
  for (const Scalars& theirs : {Scalars{}, Scalars{Scalar(-1)}}) {
    const Resource other = CreateFrom({Missing(theirs)});
    Add(other, Table{{"x", Longs{-2}}});
    CheckUnchanged(resource, {GBT_INVALID_ARGUMENT, {"\"x\"", "missing"}, 0},
                   [&] { Merge(resource, other); });
  }
}

}  // namespace
}  // namespace gbt::test
