// Malformed text, dictionaries and rules are refused with their row and feature, and change
// nothing.
#include "tests/unit/table_support.h"

namespace gbt::test {
namespace {

constexpr int64_t kRows = 20'000;
constexpr int64_t kBadRow = 17'001;
constexpr std::string_view kCity = "a value that is not inline";

template <class T>
void Put(Bytes& buffer, int64_t index, T value) {
  std::memcpy(&buffer[index * sizeof value], &value, sizeof value);
}

// The second feature's column comes first.
struct Fitted {
  Fitted() {
    Add(resource, Table{{"price", prices}, {"city", texts}});
    Flush(resource, 4);
  }

  void Check(const Table& table, Fault fault,
             std::source_location where = std::source_location::current()) const {
    fault.fragments.emplace_back(fault.feature == 0 ? "\"price\"" : "\"city\"");
    if (fault.row > 0) fault.fragments.push_back("row " + std::to_string(fault.row));
    const Transaction transaction = Begin(resource);
    for (const auto& call : std::initializer_list<std::function<void()>>{
             [&] { Add(resource, table); },
             [&] { Call(gbt_quantile_resource_fit, resource, &table, 4, nullptr); },
             [&] { Call(gbt_transaction_add, transaction, &table); }}) {
      CheckUnchanged(resource, fault, call, where);
    }
    const IdList ids(2 * kRows, -1);
    const tensor_view view = MatrixOf(ids, 2);
    CheckRefused(
        fault, [&] { Call(gbt_quantile_resource_bucketize, resource, &table, &view); }, where);
    CHECK((ids == IdList(2 * kRows, -1)));
  }

  Table With(const ArrowColumn& city) const {
    return ArrowTable({{"city", city}, {"price", Primitive("g", prices)}});
  }
  Table With(const Column& city) const { return {city, {"price", prices}}; }

  const Doubles prices = Eighths(kRows, 1);
  const Texts texts = Texts(kRows, std::string(kCity));
  const Resource resource =
      CreateFrom({{.name = "price"}, {.name = "city", .kind = GBT_CATEGORICAL}});
};

TEST_CASE_FIXTURE(Fitted, "offsets that fall") {
  const Fault fault = {GBT_INVALID_ARGUMENT, {"offset"}, 1, kBadRow};
  ArrowColumn narrow = ArrowText("u", texts);
  Put<int32_t>(narrow.buffers[0], kBadRow + 1, 7);
  Check(With(narrow), fault);
  ArrowColumn wide = ArrowText("Z", texts);
  Put<int64_t>(wide.buffers[0], kBadRow + 1, INT64_MIN);
  Check(With(wide), fault);
  Column plain = PlainText("city", texts, TENSOR_INT32);
  static_cast<int32_t*>(plain.offsets.data)[kBadRow + 1] = 7;
  Check(With(plain), fault);
}

TEST_CASE_FIXTURE(Fitted, "offsets outside the bytes") {
  ArrowColumn arrow = ArrowText("u", texts);
  Put<int32_t>(arrow.buffers[0], 0, -1);
  Check(With(arrow), {GBT_INVALID_ARGUMENT, {"offset"}, 1, 0});
  Column plain = PlainText("city", texts, TENSOR_INT64);
  --plain.values.shape[0];
  Check(With(plain), {GBT_OUT_OF_RANGE, {"offset"}, 1, kRows - 1});
}

TEST_CASE_FIXTURE(Fitted, "a view outside its buffers") {
  const auto size = static_cast<int32_t>(kCity.size());
  const int32_t last = size * (kRows / 2 - 1);
  for (const ArrowView& view : {ArrowView{-1},
                                {size, {}, 2, 0},
                                {size, {}, -1, 0},
                                {size, {}, 0, -1},
                                {size, {}, 0, last + 1},
                                {INT32_MAX, {}, 1, INT32_MAX}}) {
    ArrowColumn column = ArrowText("vu", texts);
    Put(column.buffers[0], kBadRow, view);
    Check(With(column), {GBT_OUT_OF_RANGE, {"view"}, 1, kBadRow});
  }
}

TEST_CASE_FIXTURE(Fitted, "a text of negative size") {
  const Column column("city", texts);
  const_cast<gbt_text*>(column.texts)[kBadRow].size = -1;
  Check(With(column), {GBT_INVALID_ARGUMENT, {"-1"}, 1, kBadRow});
}

TEST_CASE_FIXTURE(Fitted, "a dictionary index out of range") {
  const auto check = [&]<class T>(const char* format, T index) {
    std::vector<T> indices(kRows, 1);
    indices[kBadRow] = indices.back() = index;
    Fault fault = {GBT_OUT_OF_RANGE, {std::to_string(index)}, 1, kBadRow};
    Check(With(Encoded(Primitive(format, indices), ArrowText("u", {"a", "b"}))), fault);
    fault.feature = 0;
    Check(ArrowTable({{"city", ArrowText("u", texts)},
                      {"price", Encoded(Primitive(format, indices), Primitive("l", Longs{1, 2}))}}),
          fault);
  };
  check("c", int8_t{-1});
  check("C", uint8_t{2});
  check("s", int16_t{INT16_MIN});
  check("I", UINT32_MAX);
  check("l", int64_t{1} << 32);
  check("L", UINT64_MAX);
}

TEST_CASE_FIXTURE(Fitted, "a value of the wrong kind") {
  Doubles codes(kRows, 7);
  for (const double code : {7.5, 1e300, double{INFINITY}}) {
    codes[kBadRow] = code;
    Check(With({"city", codes}), {GBT_TYPE_MISMATCH, {"whole"}, 1, kBadRow});
  }
  Check(With({"city", Longs(kRows), GBT_UNIT_DATE_DAYS}), {GBT_TYPE_MISMATCH, {}, 1});
  const Table both{{"city", texts}, {"price", texts}};
  Check(both, {GBT_TYPE_MISMATCH, {"text"}, 0});
  const Resource other = Create(2);
  Add(other, both);
  CheckUnchanged(resource, {GBT_TYPE_MISMATCH, {"\"price\""}, 0}, [&] { Merge(resource, other); });
}

TEST_CASE_FIXTURE(Fitted, "a weight that is negative, null or text") {
  Longs weights(kRows, 1);
  Bytes valid(kRows, 1);
  valid[kBadRow] = 0;
  const auto check = [&](const Column& weight, const Fault& fault) {
    Table table{{"price", prices}, {"city", texts}, weight};
    table.weight_column = "w";
    CheckUnchanged(resource, fault, [&] { Add(resource, table); });
  };
  check(Column("w", weights).SetValid(valid), {GBT_INVALID_ARGUMENT, {"null"}, -1, kBadRow});
  weights[kBadRow] = -3;
  check({"w", weights}, {GBT_INVALID_ARGUMENT, {"-3"}, -1, kBadRow});
  check({"w", texts}, {GBT_TYPE_MISMATCH, {"\"w\""}});
}

TEST_CASE_FIXTURE(Fitted, "a query that only numbers can answer") {
  const Fault fault = {GBT_TYPE_MISMATCH, {"\"city\"", "categorical"}, 1};
  double number = 0.5;
  gbt_value value;
  const tensor_view point = tensor_view_vector(&number, TENSOR_FLOAT64, 1);
  Summaries summaries;
  CheckRefused(fault,
               [&] { Call(gbt_quantile_resource_quantiles, resource, 1, &number, 1, &value); });
  CheckRefused(fault, [&] { Call(gbt_quantile_resource_ranks, resource, 1, &point, &number); });
  CheckRefused(fault, [&] { ThresholdsOf<float>(Snapshot(resource), 1); });
  CheckUnchanged(resource, fault,
                 [&] { Call(gbt_quantile_resource_flush_summaries, resource, summaries.out()); });
}

TEST_CASE("rules that contradict each other") {
  const std::string too_long(GBT_MAX_CATEGORY_SIZE + 1, 'a');
  const std::array texts = {TextOf("NA"), TextOf("NA"), TextOf(too_long)};
  const gbt_scalar text = Scalar("NA");
  const gbt_scalar half = Scalar(0.5);
  const gbt_scalar day = Scalar(1, GBT_UNIT_DATE_DAYS);
  const auto check = [](gbt_status code, const char* fragment, gbt_feature_spec spec) {
    spec.name = "b";
    CheckRefused({code, {"\"b\"", fragment}, 1}, [&] { CreateFrom({{.name = "a"}, spec}); });
  };
  constexpr gbt_status kInvalid = GBT_INVALID_ARGUMENT;
  check(kInvalid, "categories",
        {.kind = GBT_NUMERIC, .categories = &texts[0], .num_categories = 1});
  check(kInvalid, "text", {.kind = GBT_NUMERIC, .missing_values = &text, .num_missing_values = 1});
  check(kInvalid, "dtype", {.kind = GBT_CATEGORICAL, .dtype = TENSOR_FLOAT32});
  check(kInvalid, "unit", {.kind = GBT_CATEGORICAL, .unit = GBT_UNIT_DATE_DAYS});
  check(kInvalid, "forced_cuts",
        {.kind = GBT_CATEGORICAL, .forced_cuts = &half, .num_forced_cuts = 1});
  check(GBT_TYPE_MISMATCH, "date32",
        {.unit = GBT_UNIT_ZONED_SECONDS, .missing_values = &day, .num_missing_values = 1});
  check(kInvalid, "repeated", {.categories = &texts[0], .num_categories = 2});
  check(GBT_LIMIT_EXCEEDED, "65537", {.categories = &texts[2], .num_categories = 1});
  check(kInvalid, "min_bucket_weight",
        {.min_bucket_weight = 1, .categories = &texts[0], .num_categories = 1});
  check(kInvalid, "missing",
        {.missing_values = &text,
         .num_missing_values = 1,
         .categories = &texts[0],
         .num_categories = 1});
}

}  // namespace
}  // namespace gbt::test
