// Arrow's types, names, units, weights and streams, and every way to get them wrong.
#include <array>
#include <cerrno>
#include <functional>

#include "tests/unit/forms_support.h"

namespace gbt::test {
namespace {

using Ints = std::vector<int32_t>;
constexpr std::array<float, 3> kLow = {1, 2, 3};
constexpr std::array<float, 3> kHigh = {10, 20, 30};
constexpr std::array<int64_t, 3> kTicks = {100, 200, 300};

// Checks that adding the batch is refused, and changes nothing.
#define CHECK_ADD_REFUSED(resource, batch, ...)                                    \
  do {                                                                             \
    const auto before = Save(resource);                                            \
    CHECK_REFUSED(gbt_quantile_resource_add(resource, batch, error), __VA_ARGS__); \
    CHECK(Save(resource) == before);                                               \
  } while (false)

// `sorted` has three distinct values, which are cycled with nulls over both sizes of batch.
template <class T>
void CheckType(const char* format, std::vector<T> sorted, tensor_dtype held) {
  for (const int64_t rows : {5, 333}) {
    CAPTURE(format);
    constexpr int64_t kOffset = 11;
    const auto distinct = static_cast<int32_t>(sorted.size());
    std::vector<T> values(kOffset, sorted[0]);
    std::vector<bool> valid(kOffset, false);
    Ints expected;
    for (int32_t row = 0; row < rows; ++row) {
      values.push_back(sorted[row % distinct]);
      valid.push_back(row % 5 != 3);
      expected.push_back(valid.back() ? row % distinct : distinct);
    }
    RecordBatch arrow(rows);
    arrow.Add("x", format, values, valid, kOffset);
    const Resource resource = Create(1);
    Add(resource, *arrow.batch());
    CHECK_EQ(Stats(resource, 0).missing_rows, std::ranges::count(expected, distinct));
    CHECK_EQ(Stats(resource, 0).max.dtype, held);
    CHECK(Ids(Flushed(resource, 8), *arrow.batch(), rows) == expected);
  }
}

TEST_CASE("every supported type keeps its order, and null is missing") {
  CheckType<bool>("b", {false, true}, TENSOR_FLOAT32);
  CheckType<int8_t>("c", {-128, 0, 127}, TENSOR_FLOAT32);
  CheckType<uint8_t>("C", {0, 127, 255}, TENSOR_FLOAT32);
  CheckType<int16_t>("s", {-32768, 0, 32767}, TENSOR_FLOAT32);
  CheckType<uint16_t>("S", {0, 1, 65535}, TENSOR_FLOAT32);
  CheckType<uint32_t>("I", {0, UINT32_MAX - 1, UINT32_MAX}, TENSOR_FLOAT64);
  CheckType<uint64_t>("L", {0, UINT64_MAX - 1, UINT64_MAX}, TENSOR_UINT64);
  CheckType<uint16_t>("e", {0xC000, 0xBC00, 0x0001}, TENSOR_FLOAT32);  // -2, -1, a subnormal
  CheckType<float>("f", {-INFINITY, 0, INFINITY}, TENSOR_FLOAT32);
  CheckType<double>("g", {-1, 1, 1 + 1e-15}, TENSOR_FLOAT64);
  for (const char* format : {"i", "tdD"}) {
    CheckType<int32_t>(format, {INT32_MIN, INT32_MAX - 1, INT32_MAX}, TENSOR_FLOAT64);
  }
  for (const char* format : {"l", "tdm", "tss:", "tsm:UTC", "tsu:", "tsn:Asia/Tokyo"}) {
    CheckType<int64_t>(format, {INT64_MIN, INT64_MAX - 1, INT64_MAX}, TENSOR_INT64);
  }
}

TEST_CASE("a column of the null type is missing, and leaves the type and unit open") {
  RecordBatch nulls(40);
  nulls.Add("t", "n", std::vector<uint8_t>(40));
  nulls.columns[0].n_buffers = 0;
  nulls.columns[0].buffers = nullptr;
  RecordBatch times(3);
  times.Add("t", "tsn:", kTicks);
  const Resource resource = Create(1);
  for (RecordBatch* arrow : {&nulls, &times, &nulls}) Add(resource, *arrow->batch());
  CHECK_EQ(Stats(resource, 0).missing_rows, 80);
  CHECK(Ids(Flushed(resource, 8), *nulls.batch(), 40) == Ints(40, 3));
}

TEST_CASE("a null count of zero outranks the bitmap, and -1 needs none") {
  RecordBatch arrow(3);
  arrow.Add("a", "f", kLow, {false, false, false}).Add("b", "f", kLow);
  arrow.columns[0].null_count = 0;
  const Resource resource = Create(2);
  Add(resource, *arrow.batch());
  CHECK_EQ(Stats(resource, 0).missing_rows + Stats(resource, 1).missing_rows, 0);
}

TEST_CASE("an unsupported column is refused by name and type") {
  const Resource resource = Create(2);
  RecordBatch arrow(3);
  arrow.Add("a", "f", kLow).Add("city", "l", kTicks);
  ArrowSchema& field = arrow.fields[1];
  for (const auto& [format, type] : {std::pair("+l", "list"),
                                     {"+s", "struct"},
                                     {"+m", "map"},
                                     {"tiM", "interval"},
                                     {"ll", "format \"ll\""},
                                     {"", "format \"\""}}) {
    field.format = format;
    CHECK_ADD_REFUSED(resource, arrow.batch(), GBT_TYPE_MISMATCH, "\"city\"", type);
    CHECK(Stats(resource, 0).name == nullptr);
  }
}

TEST_CASE("fields that have no names go by position") {
  const Resource resource = Create(2);
  RecordBatch arrow(3);
  Add(resource, *arrow.Add(nullptr, "f", kLow).Add(nullptr, "l", kTicks).batch());
  CHECK(Stats(resource, 1).rows == 3);
  CHECK(Stats(resource, 1).name == nullptr);
}

TEST_CASE("a malformed batch is refused") {
  using Break = std::function<void(RecordBatch&)>;
  const auto check = [](const Break& damage, gbt_status code, const char* fragment) {
    const Resource resource = Create(1);
    RecordBatch arrow(3);
    damage(arrow.Add("a", "f", kLow));
    CHECK_ADD_REFUSED(resource, arrow.batch(), code, fragment);
  };
  constexpr gbt_status kInvalid = GBT_INVALID_ARGUMENT;
  check([](auto& a) { a.array.release = nullptr; }, kInvalid, "arrow_array has been released");
  check([](auto& a) { a.schema.release = nullptr; }, kInvalid, "arrow_schema has been released");
  check([](auto& a) { a.columns[0].release = nullptr; }, kInvalid, "\"a\" has been released");
  check([](auto& a) { a.schema.format = "f"; }, GBT_TYPE_MISMATCH, "is a struct");
  check([](auto& a) { a.fields[0].format = nullptr; }, kInvalid, "column 0");
  check([](auto& a) { a.schema.children = nullptr; }, kInvalid, "children");
  check([](auto& a) { a.array.children[0] = nullptr; }, kInvalid, "\"a\" is NULL");
  check([](auto& a) { a.array.n_children = 0; }, GBT_SHAPE_MISMATCH, "has 0 columns");
  check([](auto& a) { a.array.length = -1; }, kInvalid, "length -1");
  check([](auto& a) { a.array.offset = 1; }, GBT_SHAPE_MISMATCH, "needs 4");
  check([](auto& a) { a.columns[0].offset = INT64_MAX; }, kInvalid, "offset");
  check([](auto& a) { a.columns[0].n_buffers = 1; }, kInvalid, "1 buffers");
  check([](auto& a) { a.columns[0].null_count = 1; }, kInvalid, "no validity buffer");
  check([](auto& a) { a.columns[0].buffers[1] = nullptr; }, kInvalid, "no buffer of values");

  RecordBatch arrow(3);
  gbt_batch batch = *arrow.Add("a", "f", kLow).batch();
  batch.arrow_schema = nullptr;
  const Resource resource = Create(1);
  CHECK_ADD_REFUSED(resource, &batch, kInvalid, "arrow_schema is NULL");
  const tensor_view matrix = MatrixOf(kLow, 1);
  batch.matrix = &matrix;
  CHECK_ADD_REFUSED(resource, &batch, kInvalid, "exactly one");
}

TEST_CASE("columns are matched by name") {
  RecordBatch forward(3);
  forward.Add("low", "f", kLow).Add("high", "f", kHigh);
  RecordBatch backward(3);
  backward.Add("high", "f", kHigh).Add("low", "f", kLow);
  const std::array names = {"low", "high"};
  Resource resource = Create(2);

  SUBCASE("that the first batch gives") { Add(resource, *forward.batch()); }
  SUBCASE("that an empty batch gives") {
    RecordBatch empty(0);
    Add(resource, *empty.Add("low", "f", std::vector<float>()).Add("high", "f", kHigh).batch());
  }
  SUBCASE("that the options give") { resource = Create(2, {.feature_names = names.data()}); }
  SUBCASE("that was saved") {
    Add(resource, *forward.batch());
    resource = Load(Save(resource));
  }
  SUBCASE("that a merge brings") {
    const Resource named = Create(2, {.feature_names = names.data()});
    REQUIRE_OK(gbt_quantile_resource_merge(resource, named, error));
  }
  const Resource other = Create(2);
  Add(other, *backward.batch());
  REQUIRE_OK(gbt_quantile_resource_merge(resource, other, error));
  Add(resource, *backward.batch());
  CHECK_EQ(std::string(Stats(resource, 0).name), "low");
  CHECK_EQ(Stats(resource, 0).max.as.real, 3);
  CHECK_EQ(Stats(resource, 1).min.as.real, 10);

  const auto bytes = Save(Flushed(resource, 8));
  Bucketizer loaded;
  REQUIRE_OK(gbt_bucketizer_load(bytes.data(), std::ssize(bytes), loaded.out(), error));
  CHECK(Ids(loaded, *backward.batch(), 3) == Ints{0, 0, 1, 1, 2, 2});
}

TEST_CASE("boundaries that were cut before the features had names take them") {
  const std::vector<float> rows = {1, 10, 2, 20, 3, 30};
  const Resource resource = Create(2);
  Add(resource, MatrixOf(rows, 2));
  Flush(resource, 8);
  RecordBatch forward(3);
  Add(resource, *forward.Add("low", "f", kLow).Add("high", "f", kHigh).batch());
  RecordBatch backward(3);
  backward.Add("high", "f", kHigh).Add("low", "f", kLow);
  CHECK(Ids(Snapshot(resource), *backward.batch(), 3) == Ints{0, 0, 1, 1, 2, 2});
}

TEST_CASE("a missing or repeated name is refused by name") {
  const std::array names = {"a", "b"};
  const Resource resource = Create(2, {.feature_names = names.data()});
  const tensor_view edges = VectorOf(kLow);
  gbt_bucketizer_options options{};
  options.feature_names = names.data();
  const Bucketizer bucketizer = CreateBucketizer({edges, edges}, options);
  Ints ids(6);
  const tensor_view view = MatrixOf(ids, 2);
  const auto check = [&](std::initializer_list<const char*> given, const std::string& fragment) {
    RecordBatch arrow(3);
    for (const char* name : given) arrow.Add(name, "f", kLow);
    CHECK_ADD_REFUSED(resource, arrow.batch(), GBT_SHAPE_MISMATCH, fragment);
    CHECK_REFUSED(gbt_bucketizer_bucketize(bucketizer, arrow.batch(), &view, nullptr, error),
                  GBT_SHAPE_MISMATCH, fragment);
  };
  check({"b"}, "lacks the feature \"a\"");
  check({"a", "c"}, "lacks the feature \"b\"");
  check({"a", nullptr}, "lacks the feature \"b\"");
  check({"a", "b", "a"}, "\"a\" is repeated");

  const auto check_quoted = [&](const char* name, const char* fragment) {
    const std::array given = {"a", name};
    RecordBatch arrow(3);
    const Resource named = Create(2, {.feature_names = given.data()});
    CHECK_ADD_REFUSED(named, arrow.Add("a", "f", kLow).batch(), GBT_SHAPE_MISMATCH, fragment);
  };
  check_quoted("größe", "\"größe\"");
  check_quoted("\xff\n\xed\xa0\x80\xc0\x80\xe2\x82", R"("\xff\x0a\xed\xa0\x80\xc0\x80\xe2\x82")");
  std::string long_name = "x";
  while (long_name.size() < 2000) long_name += "€";
  check_quoted(long_name.c_str(), "€...\"");

  const std::array others = {"b", "c"};
  CHECK_REFUSED(
      gbt_quantile_resource_merge(resource, Create(2, {.feature_names = others.data()}), error),
      GBT_SHAPE_MISMATCH, "lacks the feature \"a\"", "has \"c\"");
  RecordBatch twins(3);
  twins.Add("a", "f", kLow).Add("a", "f", kLow);
  const Resource unnamed = Create(2);
  CHECK_ADD_REFUSED(unnamed, twins.batch(), GBT_SHAPE_MISMATCH, "\"a\" is repeated");
  RecordBatch narrow(3);
  CHECK_ADD_REFUSED(unnamed, narrow.Add("a", "f", kLow).batch(), GBT_SHAPE_MISMATCH, "1 features");
}

TEST_CASE("time zones differ only in name, and plain lists are plain numbers") {
  RecordBatch arrow(3);
  arrow.Add("t", "tsu:UTC", kTicks);
  const Resource resource = Create(1);
  Add(resource, *arrow.batch());
  arrow.fields[0].format = "tsu:Europe/Oslo";
  CHECK(Ids(Flushed(resource, 8), *arrow.batch(), 3) == Ints{0, 1, 2});

  Ints ids(3);
  const tensor_view view = MatrixOf(ids, 1);
  CHECK_REFUSED(gbt_bucketizer_bucketize(CreateBucketizer({VectorOf(kTicks)}), arrow.batch(), &view,
                                         nullptr, error),
                GBT_TYPE_MISMATCH, "plain numbers", "timestamp[us] with a time zone");
  const Sparse<int64_t> sparse{GBT_CSC, 3, 1, {0, 3}, {0, 1, 2}, {100, 200, 300}};
  const gbt_sparse_matrix matrix = sparse.View();
  const tensor_view flat = VectorOf(ids);
  CHECK_REFUSED(
      gbt_bucketizer_bucketize_sparse(Snapshot(resource), &matrix, &flat, &flat, nullptr, error),
      GBT_TYPE_MISMATCH, "\"t\"");
}

TEST_CASE("a weight column weighs the rows and is not a feature") {
  const Resource resource = Create(1);
  RecordBatch arrow(2);
  arrow.array.offset = 1;
  arrow.Add("w", "g", std::vector<double>{-1, -1, 0.5, 2}, {false, false, true, true}, 1);
  arrow.Add("x", "f", kLow);
  Add(resource, *arrow.batch("w"));
  CHECK_EQ(Stats(resource, 0).total_weight, 2.5);

  CHECK_ADD_REFUSED(resource, arrow.batch("v"), GBT_SHAPE_MISMATCH, "weight column \"v\"");
  gbt_batch batch = *arrow.batch("w");
  const tensor_view view = MatrixOf(kLow, 1);
  batch.weights = &view;
  CHECK_ADD_REFUSED(resource, &batch, GBT_INVALID_ARGUMENT, "give one");
  batch = BatchOf(view);
  batch.weight_column = "w";
  CHECK_ADD_REFUSED(resource, &batch, GBT_INVALID_ARGUMENT, "no named columns");
  arrow.fields[0].format = "tDs";
  CHECK_ADD_REFUSED(resource, arrow.batch("w"), GBT_TYPE_MISMATCH, "\"w\"", "duration");
  arrow.fields[0].format = "g";
  arrow.SetValidRows({true, true, false});
  CHECK_ADD_REFUSED(resource, arrow.batch("w"), GBT_INVALID_ARGUMENT, "\"w\" is null in row 1");
  arrow.array.offset = 0;
  CHECK_ADD_REFUSED(resource, arrow.batch("w"), GBT_INVALID_ARGUMENT, "\"w\" is null in row 0");
  CHECK(Ids(Flushed(resource, 8), *arrow.batch("w"), 2) == Ints{0, 0});
}

TEST_CASE("ids may not overlap a column's values or bitmaps") {
  RecordBatch arrow(1);
  arrow.Add("a", "f", kLow, {true, true, true}).Add("b", "b", std::vector<bool>{true});
  const Bucketizer bucketizer = CreateBucketizer({VectorOf(kLow), VectorOf(kLow)});
  std::array<float, 1> shared{};
  const tensor_view ids = tensor_view_matrix(shared.data(), TENSOR_UINT8, 1, 2);
  for (const void** buffer :
       {arrow.columns[0].buffers, arrow.columns[0].buffers + 1, arrow.columns[1].buffers + 1}) {
    const void* own = std::exchange(*buffer, shared.data());
    CHECK_REFUSED(gbt_bucketizer_bucketize(bucketizer, arrow.batch(), &ids, nullptr, error),
                  GBT_INVALID_ARGUMENT, "ids overlaps column");
    *buffer = own;
  }
}

// Hands out one batch three times, and counts what has not been released.
struct Producer {
  Producer() {
    arrow.Add("x", "f", kLow).Add("w", "f", kHigh, {true, true, true});
    stream.private_data = this;
    stream.get_schema = [](ArrowArrayStream* self, ArrowSchema* out) {
      return Of(self).Lend(Of(self).arrow.schema, out);
    };
    stream.get_next = [](ArrowArrayStream* self, ArrowArray* out) {
      if (Of(self).calls <= 3) return Of(self).Lend(Of(self).arrow.array, out);
      out->release = nullptr;
      return 0;
    };
    stream.get_last_error = [](ArrowArrayStream* self) { return Of(self).message; };
    stream.release = [](ArrowArrayStream* self) { self->release = nullptr; };
  }

  static Producer& Of(auto* self) { return *static_cast<Producer*>(self->private_data); }

  template <class Struct>
  int Lend(const Struct& original, Struct* out) {
    *out = original;
    out->private_data = this;
    out->release = [](Struct* self) {
      --Of(self).lent;
      self->release = nullptr;
    };
    if (calls == bad_call) arrow.columns[1].length = 0;
    if (calls++ == failing_call) return EIO;
    ++lent;
    return 0;
  }

  RecordBatch arrow{3};
  ArrowArrayStream stream{};
  int calls = 0;
  int lent = 0;
  int failing_call = -1;
  int bad_call = -1;
  const char* message = "disk \xfe";
};

TEST_CASE("a stream is added whole or not at all, and what it hands over is released") {
  const Resource resource = Create(1);
  const auto before = Save(resource);
  Producer producer;
  const auto add = [&](gbt_error* error) {
    return gbt_quantile_resource_add_arrow_stream(resource, &producer.stream, "w", error);
  };
  SUBCASE("all is well") {
    REQUIRE_OK(add(error));
    CHECK_EQ(Stats(resource, 0).total_weight, 180);
  }
  SUBCASE("the schema fails") {
    producer.failing_call = 0;
    producer.message = nullptr;
    CHECK_REFUSED(add(error), GBT_SOURCE_FAILED, "error " + std::to_string(EIO));
  }
  SUBCASE("a later batch fails") {
    producer.failing_call = 3;
    CHECK_REFUSED(add(error), GBT_SOURCE_FAILED, "batch 2", "disk \\xfe");
  }
  SUBCASE("a later batch is refused") {
    producer.bad_call = 2;
    CHECK_REFUSED(add(error), GBT_SHAPE_MISMATCH, "batch 1", "\"w\"");
    CHECK_EQ(producer.calls, 3);
  }
  CHECK_EQ(Save(resource) == before, producer.failing_call >= 0 || producer.bad_call >= 0);
  CHECK_EQ(producer.lent, 0);
  REQUIRE(producer.stream.release != nullptr);
  producer.stream.release(&producer.stream);
  CHECK_REFUSED(add(error), GBT_INVALID_ARGUMENT, "stream has been released");
}

}  // namespace
}  // namespace gbt::test
