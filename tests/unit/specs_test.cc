// Feature specs: what a caller states, what the data decides, and finding a feature by name.
#include <array>

#include "tests/unit/forms_support.h"

namespace gbt::test {
namespace {

constexpr std::array<int64_t, 3> kTicks = {100, 200, 300};
constexpr std::array<float, 3> kPrices = {1, 2, 3};
constexpr std::array<gbt_feature_spec, 2> kSpecs = {
    {{.name = "price", .dtype = TENSOR_FLOAT64}, {.name = "größe", .unit = GBT_UNIT_ZONED_MILLIS}}};

void CheckSpec(const gbt_feature_spec& spec, std::string_view name, tensor_dtype dtype,
               gbt_unit unit) {
  CHECK((spec.name != nullptr ? spec.name : "(none)") == name);
  CHECK(spec.kind == (dtype == 0 && unit == 0 ? 0 : GBT_NUMERIC));
  CHECK(spec.dtype == dtype);
  CHECK(spec.unit == unit);
}

TEST_CASE("the data decides what a spec leaves open") {
  const Resource stated = Create(2, {.specs = kSpecs.data(), .num_specs = 2});
  const Resource open = Create(2);
  for (const Resource& resource : {Clone(stated), Load(Save(stated))}) {
    CheckSpec(SpecOf(resource, 0), "price", TENSOR_FLOAT64, 0);
    CheckSpec(SpecOf(resource, 1), "größe", 0, GBT_UNIT_ZONED_MILLIS);
  }
  CheckSpec(SpecOf(open, 0), "(none)", 0, 0);

  const char* const name = SpecOf(stated).name;
  RecordBatch arrow(3);
  arrow.Add("größe", "tsm:UTC", kTicks).Add("price", "f", kPrices);
  for (gbt_quantile_resource* resource : {stated.get(), open.get()}) Add(resource, *arrow.batch());
  CheckSpec(SpecOf(open, 0), "größe", TENSOR_INT64, GBT_UNIT_ZONED_MILLIS);
  CheckSpec(SpecOf(open, 1), "price", TENSOR_FLOAT32, GBT_UNIT_NUMBER);
  CheckSpec(SpecOf(stated, 0), "price", TENSOR_FLOAT64, GBT_UNIT_NUMBER);
  CheckSpec(SpecOf(stated, 1), "größe", TENSOR_INT64, GBT_UNIT_ZONED_MILLIS);

  const Bucketizer loaded = LoadBucketizer(Save(Flushed(stated, 2)));
  CheckSpec(SpecOf(loaded, 1), "größe", TENSOR_INT64, GBT_UNIT_ZONED_MILLIS);
  CHECK(SpecOf(loaded, 0).dtype == BucketsOf(loaded, 0).boundaries.dtype);
  Call(gbt_quantile_resource_reset, stated);
  CheckSpec(SpecOf(stated, 0), "price", TENSOR_FLOAT64, GBT_UNIT_NUMBER);
  CheckSpec(SpecOf(stated, 1), "größe", 0, GBT_UNIT_ZONED_MILLIS);
  CHECK(SpecOf(stated).name == name);
}

TEST_CASE("a stated type takes the values that it holds exactly, and refuses others") {
  struct Case {
    tensor_dtype dtype;
    double held;
    double refused;
    const char* text;
  };
  for (const auto& [dtype, held, refused, text] : {Case{TENSOR_FLOAT32, 0.5, 0.1, "0.1"},
                                                   {TENSOR_INT64, -3, 2.5, "2.5"},
                                                   {TENSOR_UINT64, 0x1p63, -1, "-1"}}) {
    for (const bool exact : {false, true}) {
      const gbt_feature_spec spec = {.dtype = dtype};
      const Resource resource = Create(1, {.exact = exact, .specs = &spec, .num_specs = 1});
      Add(resource, VectorOf(std::array<double, 2>{held, NAN}));
      CHECK(Stats(resource).max.dtype == dtype);
      const Bytes before = Save(resource);
      const tensor_view view = tensor_view_vector(&refused, TENSOR_FLOAT64, 1);
      const gbt_batch batch = BatchOf(view);
      const Resource shard = Create(1, {.exact = exact});
      Add(shard, batch);
      CHECK_REFUSED(gbt_quantile_resource_add(resource, &batch, error), GBT_TYPE_MISMATCH, text);
      CHECK_REFUSED(gbt_quantile_resource_merge(resource, shard, error), GBT_TYPE_MISMATCH, text);
      CHECK((Save(resource) == before));
      CHECK(SpecOf(Flushed(resource, 2)).dtype == dtype);
    }
  }
}

TEST_CASE("a stated unit refuses plain numbers, in a resource and in a bucketizer") {
  const std::array lists = {VectorOf(kTicks), VectorOf(kTicks)};
  const gbt_batch batch = {.columns = lists.data(), .num_columns = 2};
  const Resource resource = Create(2, {.specs = kSpecs.data(), .num_specs = 2});
  CHECK_REFUSED(gbt_quantile_resource_add(resource, &batch, error), GBT_TYPE_MISMATCH, "größe",
                "timestamp[ms]", "plain numbers");

  gbt_bucketizer_options options = {.specs = kSpecs.data(), .num_specs = 2};
  Bucketizer bucketizer;
  CHECK_REFUSED(gbt_bucketizer_create(lists.data(), 2, &options, bucketizer.out(), error),
                GBT_TYPE_MISMATCH, "specs[0]", "float64", "int64");
  options = {.specs = &kSpecs[1], .num_specs = 1};
  bucketizer = CreateBucketizer({lists[0]}, options);
  CheckSpec(SpecOf(bucketizer), "größe", TENSOR_INT64, GBT_UNIT_ZONED_MILLIS);
  const gbt_batch one = BatchOf(lists[0]);
  std::array<int32_t, 3> ids{};
  const tensor_view output = MatrixOf(ids, 1);
  CHECK_REFUSED(gbt_bucketizer_bucketize(bucketizer, &one, &output, nullptr, error),
                GBT_TYPE_MISMATCH, "größe", "plain numbers");
}

TEST_CASE("a feature is found by its whole name") {
  const Resource resource = Create(2, {.specs = kSpecs.data(), .num_specs = 2});
  const std::vector lists(2, VectorOf(kPrices));
  Call(gbt_quantile_resource_deserialize, resource, lists.data(), 2, GBT_UPPER_EDGE);
  for (const auto& [name, index] : {std::pair<const char*, int>("price", 0),
                                    {"größe", 1},
                                    {"pric", -1},
                                    {"", -1},
                                    {nullptr, -1}}) {
    CHECK(gbt_quantile_resource_find_feature(resource, name) == index);
    CHECK(gbt_bucketizer_find_feature(Snapshot(resource), name) == index);
    CHECK(gbt_quantile_resource_find_feature(Create(2), name) == -1);
    CHECK(gbt_bucketizer_find_feature(CreateBucketizer(lists), name) == -1);
    CHECK(gbt_quantile_resource_find_feature(nullptr, name) == -1);
    CHECK(gbt_bucketizer_find_feature(nullptr, name) == -1);
  }
}

TEST_CASE("a call that counts the features of its batch never reads past a shorter list") {
  // The list has one name. What follows it would be refused, if it were read.
  const std::array<const char*, 3> names = {"price", nullptr, nullptr};
  const tensor_view matrix = MatrixOf(kPrices, 3);
  RecordBatch arrow(3);
  arrow.Add("price", "f", kPrices).Add("b", "f", kPrices).Add("c", "f", kPrices);
  gbt_quantile_options options = {.feature_names = names.data()};
  CHECK(ViewOf(Summarize(BatchOf(matrix), options)).size() == 3);
  Summaries summaries;
  CHECK_REFUSED(gbt_make_quantile_summaries(arrow.batch(), &options, summaries.out(), error),
                GBT_INVALID_ARGUMENT, "length", "options.specs");

  for (const gbt_batch& batch : {BatchOf(matrix), *arrow.batch()}) {
    Bucketizer bucketizer;
    options = {.feature_names = names.data()};
    CHECK_REFUSED(gbt_bucketizer_fit(&batch, 2, &options, nullptr, bucketizer.out(), error),
                  GBT_INVALID_ARGUMENT, "length", "options.specs");
  }

  // Specs are counted, so they pick from named columns, and are too few for a matrix.
  options = {.specs = kSpecs.data(), .num_specs = 1};
  CHECK(gbt_bucketizer_num_features(Fit(*arrow.batch(), 2, options)) == 1);
  CHECK(ViewOf(Summarize(*arrow.batch(), options)).size() == 1);
  const gbt_batch batch = BatchOf(matrix);
  Bucketizer bucketizer;
  CHECK_REFUSED(gbt_bucketizer_fit(&batch, 2, &options, nullptr, bucketizer.out(), error),
                GBT_SHAPE_MISMATCH);
  CHECK_REFUSED(gbt_make_quantile_summaries(&batch, &options, summaries.out(), error),
                GBT_SHAPE_MISMATCH);
}

}  // namespace
}  // namespace gbt::test
