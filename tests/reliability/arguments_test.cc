// Each argument of each call on resources and bucketizers is spoiled in turn. The calls on tensors
// get the same in tests/unit/tensor_refusal_test.cc and dlpack_test.cc.
#include <functional>

#include "tests/reliability/support.h"
#include "tests/unit/forms_support.h"
#include "tests/unit/pointers.h"

namespace gbt::test {
namespace {

using Attempt = std::function<gbt_status(gbt_error*)>;
using Attempts = std::initializer_list<Attempt>;

#define ATTEMPT(...) Attempt([&](gbt_error* error) { return __VA_ARGS__; })

template <class T>
T* Misaligned(T* pointer) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(pointer) + 1);
}

// Arguments that are valid to begin with.
struct Arguments {
  Arguments() {
    Add(resource, batch);
    Flush(resource, 4);
    bucketizer = Snapshot(resource);
  }

  // With each value in `field`, each attempt blames the caller and changes nothing.
  template <class Field>
  void Spoil(Field& field, std::initializer_list<std::type_identity_t<Field>> values,
             Attempts attempts) {
    const Field valid = field;
    for (const Attempt& attempt : attempts) {
      CAPTURE(&attempt - attempts.begin());
      REQUIRE_OK(attempt(error));
      const Bytes before = Save(resource);
      std::ranges::fill(id_cells, -1);
      for (const Field& value : values) {
        CAPTURE(&value - values.begin());
        field = value;
        gbt_error error{};
        const gbt_status status = attempt(&error);
        CHECK((status >= GBT_INVALID_ARGUMENT && status <= GBT_LIMIT_EXCEEDED));
        CHECK((error.code == status && error.message[0] != '\0' && attempt(nullptr) == status));
        field = valid;
      }
      CHECK((Save(resource) == before && id_cells == std::vector(id_cells.size(), -1)));
    }
  }

  void SpoilCount(int64_t& count, Attempts attempts) {
    Spoil(count, {-1, INT64_MIN, INT64_MAX}, attempts);
  }

  void SpoilEnum(int32_t& value, Attempts attempts) {
    Spoil(value, {-1, 20, INT32_MIN, INT32_MAX}, attempts);
  }

  void SpoilView(tensor_view& view, Attempts attempts) {
    Spoil(view.data, {nullptr, Misaligned(view.data)}, attempts);
    SpoilEnum(view.dtype, attempts);
    Spoil(view.dtype, {0, TENSOR_COMPLEX64}, attempts);
    SpoilEnum(view.rank, attempts);
    Spoil(view.rank, {view.rank + 1}, attempts);
    for (int axis = 0; axis < view.rank; ++axis) {
      SpoilCount(view.shape[axis], attempts);
      Spoil(view.strides[axis], {INT64_MIN, INT64_MAX, -(int64_t{1} << 58)}, attempts);
    }
  }

  template <class Struct>
  void SpoilReserved(Struct& fields, Attempts attempts) {
    for (uint64_t& word : fields.reserved) Spoil(word, {1}, attempts);
  }

  // Calls spoil(attempts) with the calls that take `batch`: all, or those that read its weights.
  void WithBatchCalls(bool weighing, const std::function<void(Attempts)>& spoil) {
    spoil({ATTEMPT(gbt_quantile_resource_add(resource, &batch, error)),
           ATTEMPT(gbt_quantile_resource_fit(resource, &batch, 4, nullptr, error)),
           ATTEMPT(gbt_quantile_resource_fit_bucketizer(resource, &batch, 4, nullptr,
                                                        made_bucketizer.out(), error)),
           ATTEMPT(gbt_bucketizer_fit(&batch, 4, nullptr, nullptr, made_bucketizer.out(), error)),
           ATTEMPT(gbt_transaction_add(Begin(resource), &batch, error)),
           ATTEMPT(gbt_make_quantile_summaries(&batch, nullptr, made_summaries.out(), error))});
    if (weighing) return;
    spoil({ATTEMPT(gbt_quantile_resource_bucketize(resource, &batch, &ids, error)),
           ATTEMPT(gbt_bucketizer_bucketize(bucketizer, &batch, &ids, nullptr, error))});
  }

  const std::vector<float> cells = {1, 2, 3, 4, 5, 6};
  tensor_view matrix = MatrixOf(cells, 2);
  tensor_view weights = VectorOf(std::span(cells).first(3));
  std::array<tensor_view, 2> columns = {weights, weights};
  const Sparse<float> entries = {GBT_CSR, 3, 2, {0, 1, 1, 2}, {1, 0}, {7, 8}};
  gbt_sparse_matrix sparse = entries.View();
  gbt_batch batch = {.matrix = &matrix, .weights = &weights};
  std::vector<int32_t> id_cells = std::vector(6, -1);
  tensor_view ids = MatrixOf(id_cells, 2);
  tensor_view stored_ids = VectorOf(std::span(id_cells).first(2));
  tensor_view absent_ids = VectorOf(std::span(id_cells).last(2));

  Resource resource = Create(2);
  Bucketizer bucketizer;
  Resource made_resource;
  Bucketizer made_bucketizer;
  Summaries made_summaries;
  gbt_quantile_options options{};
  gbt_flush_options flush_options{};
  gbt_bucketizer_options bucketizer_options{};
  gbt_bucketize_options bucketize_options{};

  const std::array<double, 3> fractions = {0, 0.5, 1};
  std::array<gbt_value, 3> values{};
  std::array<double, 3> ranks{};
  gbt_feature_stats stats{};
  gbt_feature_buckets buckets{};
  gbt_feature_spec spec{};
  std::array<float, 3> threshold_cells{};
  tensor_view thresholds = VectorOf(threshold_cells);
  int64_t written = 0;
};

TEST_CASE_FIXTURE(Arguments, "null and misaligned pointers") {
  const auto fixed = [](const auto& argument) { return &argument; };
  gbt_quantile_resource* const handle = resource;
  gbt_buffer saved{};
  CheckPointers(gbt_bucketizer_create, columns.data(), 2, fixed(bucketizer_options),
                made_bucketizer.out());
  CheckPointers(gbt_bucketizer_save, bucketizer.get(), &saved);
  CheckPointers(gbt_bucketizer_load, static_cast<const void*>(saved.data), saved.size,
                made_bucketizer.out());
  gbt_buffer_free(&saved);
  CheckPointers(gbt_bucketizer_clone, bucketizer.get(), made_bucketizer.out());
  CheckPointers(gbt_bucketizer_fit, &batch, 4, fixed(options), fixed(flush_options),
                made_bucketizer.out());
  CheckPointers(gbt_bucketizer_feature_spec, bucketizer.get(), 0, &spec);
  CheckPointers(gbt_bucketizer_thresholds, bucketizer.get(), 0, &thresholds, &written);
  CheckPointers(gbt_bucketizer_view_feature, bucketizer.get(), 0, &buckets);
  gbt_bucket bucket;
  CheckPointers(gbt_bucketizer_view_bucket, bucketizer.get(), 0, 0, &bucket);
  CheckPointers(gbt_bucketizer_describe, bucketizer.get(), 0, &saved);
  gbt_buffer_free(&saved);
  CheckPointers(gbt_bucketizer_bucketize, bucketizer.get(), &batch, &ids, fixed(bucketize_options));
  CheckPointers(gbt_bucketizer_bucketize_sparse, bucketizer.get(), &sparse, &stored_ids,
                &absent_ids, fixed(bucketize_options));

  CheckPointers(gbt_quantile_resource_create, 2, fixed(options), made_resource.out());
  CheckPointers(gbt_quantile_resource_clone, handle, made_resource.out());
  CheckPointers(gbt_quantile_resource_feature_spec, handle, 0, &spec);
  CheckPointers(gbt_quantile_resource_reset, handle);
  Transaction transaction;
  CheckPointers(gbt_quantile_resource_begin, handle, transaction.out());
  CheckPointers(gbt_transaction_add, transaction.get(), &batch);
  CheckPointers(gbt_transaction_commit, transaction.get());
  gbt_transaction_destroy(nullptr);
  CheckPointers(gbt_quantile_resource_fit_bucketizer, handle, &batch, 4, fixed(flush_options),
                made_bucketizer.out());
  CheckPointers(gbt_quantile_resource_set_max_threads, handle, 1);
  CheckPointers(gbt_quantile_resource_add, handle, &batch);
  CheckPointers(gbt_quantile_resource_merge, handle, handle);
  CheckPointers(gbt_quantile_resource_flush, handle, 4, fixed(flush_options));
  CheckPointers(gbt_quantile_resource_fit, handle, &batch, 4, fixed(flush_options));
  CheckPointers(gbt_quantile_resource_deserialize, handle, columns.data(), 2, GBT_UPPER_EDGE);
  CheckPointers(gbt_quantile_resource_get_bucket_boundaries, handle, made_bucketizer.out());
  CheckPointers(gbt_quantile_resource_bucketize, handle, &batch, &ids);
  CheckPointers(gbt_quantile_resource_stats, handle, 0, &stats);
  CheckPointers(gbt_quantile_resource_quantiles, handle, 0, fractions.data(), 3, values.data());
  CheckPointers(gbt_quantile_resource_ranks, handle, 0, &weights, ranks.data());
  CheckPointers(gbt_quantile_resource_save, handle, &saved);
  CheckPointers(gbt_quantile_resource_load, static_cast<const void*>(saved.data), saved.size,
                made_resource.out());
  gbt_buffer_free(&saved);

  const tensor_view four_columns = MatrixOf(cells, 4);
  gbt_summary summary;
  CheckPointers(gbt_summary_view_matrix, &four_columns, &summary);
  CheckPointers(gbt_make_quantile_summaries, &batch, fixed(options), made_summaries.out());
  CheckPointers(gbt_quantile_resource_add_summaries, handle, ViewOf(made_summaries).data(), 2);
  CheckPointers(gbt_quantile_resource_flush_summaries, handle, made_summaries.out());
}

TEST_CASE_FIXTURE(Arguments, "exports") {
  gbt_buffer text{};
  for (const auto write : {gbt_bucketizer_to_json, gbt_bucketizer_to_lightgbm_bins,
                           gbt_bucketizer_to_catboost_borders}) {
    CheckPointers(write, bucketizer.get(), &text);
    gbt_buffer_free(&text);
  }
  gbt_scalar min;
  gbt_scalar max;
  CheckPointers(gbt_bucketizer_fitted_range, bucketizer.get(), 0, &min, &max);

  // The column may be NULL, which CheckPointers would not allow.
  const gbt_bucketizer* handle = bucketizer;
  int64_t feature = 1;
  gbt_sql_dialect dialect = GBT_SQL_DUCKDB;
  const char* column = nullptr;
  gbt_buffer* output = &text;
  const Attempt sql = [&](gbt_error* error) {
    const gbt_status status =
        gbt_bucketizer_to_sql(handle, feature, dialect, column, output, error);
    gbt_buffer_free(&text);
    return status;
  };
  Spoil(handle, {nullptr, Misaligned(handle)}, {sql});
  Spoil(output, {nullptr, Misaligned(output)}, {sql});
  Spoil(column, {"", "\xff"}, {sql});
  Spoil(dialect, {0}, {sql});
  SpoilEnum(dialect, {sql});
  SpoilCount(feature,
             {sql, ATTEMPT(gbt_bucketizer_fitted_range(bucketizer, feature, &min, &max, error))});
}

TEST_CASE_FIXTURE(Arguments, "drift") {
  gbt_quantile_resource* const handle = resource;
  int64_t feature = 1;
  int64_t num_weights = BucketsOf(bucketizer, feature).num_buckets;
  std::vector<double> found(num_weights);
  gbt_weights_apart apart;
  CheckPointers(gbt_quantile_resource_bucket_weights, handle, bucketizer.get(), feature,
                found.data(), num_weights, &apart);
  const Attempt weigh = ATTEMPT(gbt_quantile_resource_bucket_weights(
      resource, bucketizer, feature, found.data(), num_weights, &apart, error));
  for (int64_t* count : {&feature, &num_weights}) SpoilCount(*count, {weigh});
  Spoil(num_weights, {0, num_weights - 1, num_weights + 1}, {weigh});

  gbt_compare_options given{};
  std::array<gbt_drift, 2> drifts{};
  int64_t num_drifts = 2;
  CheckPointers(gbt_quantile_resource_compare, handle, handle, &std::as_const(given), drifts.data(),
                num_drifts);
  const Attempt compare = ATTEMPT(
      gbt_quantile_resource_compare(resource, resource, &given, drifts.data(), num_drifts, error));
  for (int64_t* count : {&given.num_buckets, &num_drifts}) SpoilCount(*count, {compare});
  Spoil(num_drifts, {0, 1, 3}, {compare});
  SpoilReserved(given, {compare});
}

TEST_CASE_FIXTURE(Arguments, "sources and streams") {
  gbt_quantile_resource* handle = resource;
  gbt_batch_source source = [](void*, gbt_batch*, gbt_error*) -> gbt_status { return GBT_OK; };
  const Attempt add_all = ATTEMPT(gbt_quantile_resource_add_all(handle, source, nullptr, error));
  Spoil(source, {nullptr}, {add_all});

  ArrowArrayStream ended = {[](ArrowArrayStream*, ArrowSchema*) { return 0; },
                            [](ArrowArrayStream*, ArrowArray*) { return 0; },
                            [](ArrowArrayStream*) { return ""; }, [](ArrowArrayStream*) {}};
  ArrowArrayStream* stream = &ended;
  const Attempt add_stream =
      ATTEMPT(gbt_quantile_resource_add_arrow_stream(handle, stream, nullptr, error));
  Spoil(handle, {nullptr, Misaligned(handle)}, {add_all, add_stream});
  Spoil(stream, {nullptr, Misaligned(stream)}, {add_stream});
  Spoil(ended.get_schema, {nullptr}, {add_stream});
  Spoil(ended.get_next, {nullptr}, {add_stream});
  Spoil(ended.get_last_error, {nullptr}, {add_stream});
  Spoil(ended.release, {nullptr}, {add_stream});
}

TEST_CASE_FIXTURE(Arguments, "a matrix and its weights") {
  WithBatchCalls(true, [&](Attempts calls) {
    Spoil(batch.weights, {Misaligned(&weights)}, calls);
    SpoilView(weights, calls);
  });
  WithBatchCalls(false, [&](Attempts calls) {
    SpoilReserved(batch, calls);
    Spoil(batch.matrix, {nullptr, Misaligned(&matrix)}, calls);
    SpoilView(matrix, calls);
  });
}

TEST_CASE_FIXTURE(Arguments, "columns") {
  batch = {.columns = columns.data(), .num_columns = 2};
  WithBatchCalls(false, [&](Attempts calls) {
    Spoil(batch.columns, {nullptr, Misaligned(columns.data())}, calls);
    SpoilCount(batch.num_columns, calls);
    for (tensor_view& column : columns) SpoilView(column, calls);
  });
}

TEST_CASE_FIXTURE(Arguments, "described columns") {
  const std::array flags = {true, false, true};
  std::array<gbt_column, 2> described = {
      {{.values = columns[0]}, {.values = columns[1], .valid = VectorOf(flags)}}};
  batch = {.num_columns = 2, .described_columns = described.data()};
  WithBatchCalls(false, [&](Attempts calls) {
    Spoil(batch.described_columns, {nullptr, Misaligned(described.data())}, calls);
    Spoil(batch.columns, {columns.data()}, calls);
    SpoilCount(batch.num_columns, calls);
    Spoil(described[1].name, {"alone"}, calls);
    SpoilView(described[1].values, calls);
    SpoilEnum(described[1].unit, calls);
    tensor_view& valid = described[1].valid;
    SpoilReserved(described[1], calls);
    Spoil(valid.data, {nullptr}, calls);
    Spoil(valid.dtype, {0, -1, TENSOR_UINT8}, calls);
    Spoil(valid.rank, {-1, 0, 2}, calls);
    Spoil(valid.shape[0], {-1, 2, 4}, calls);
    Spoil(valid.strides[0], {INT64_MIN, INT64_MAX}, calls);
  });
}

// The second feature is categorical.
struct TextArguments : Arguments {
  TextArguments() {
    resource = Create(2);
    Add(resource, Table{number, text});
    bucketizer = Flushed(resource, 4);
  }

  Attempt add = ATTEMPT(gbt_quantile_resource_add(resource, &batch, error));
  Attempt bucketize = ATTEMPT(gbt_bucketizer_bucketize(bucketizer, &batch, &ids, nullptr, error));
  const Texts texts = {"a", "a value that is not inline", ""};
  const Column number{"n", std::vector<float>{1, 2, 3}};
  const Column text{"s", texts};
};

TEST_CASE_FIXTURE(TextArguments, "columns of text, and a batch's units") {
  const Attempts calls = {add, bucketize};
  std::array<gbt_column, 2> described = {number, text};
  std::array<gbt_unit, 2> units = {GBT_UNIT_NUMBER, 0};
  batch = {.num_columns = 2,
           .described_columns = described.data(),
           .units = units.data(),
           .num_units = 2};
  Spoil(batch.units, {nullptr, Misaligned(units.data())}, calls);
  Spoil(batch.num_units, {-1, 0, 1, 3, INT64_MAX}, calls);
  SpoilEnum(units[0], calls);
  Spoil(units[1], {GBT_UNIT_DATE_DAYS}, calls);

  gbt_column& column = described[1];
  const Column plain = PlainText("s", texts, TENSOR_INT32);
  Spoil(column.name, {nullptr, "n"}, calls);
  Spoil(column.texts, {nullptr, Misaligned(column.texts)}, calls);
  Spoil(column.num_texts, {-1, 2, INT64_MIN, INT64_MAX}, calls);
  Spoil(column.unit, {GBT_UNIT_DATE_DAYS}, calls);
  Spoil(column.values, {number.values}, calls);
  Spoil(column.offsets, {plain.offsets}, calls);

  column = plain;
  SpoilView(column.offsets, calls);
  Spoil(column.offsets.dtype, {TENSOR_UINT32, TENSOR_FLOAT32}, calls);
  Spoil(column.offsets.shape[0], {0, 3}, calls);
  Spoil(column.values.data, {nullptr}, calls);
  Spoil(column.values.dtype, {0, TENSOR_INT16}, calls);
  for (tensor_view* view : {&column.offsets, &column.values}) {
    Spoil(view->strides[0], {0, -1, 2}, calls);
  }
}

TEST_CASE_FIXTURE(TextArguments, "Arrow's text and dictionaries") {
  const Attempts calls = {add, bucketize};
  for (const char* format : {"u", "vu"}) {
    RecordBatch arrow(3);
    arrow.Add("n", "f", cells).Add("s", DictionaryText('i', format, texts));
    batch = *arrow.batch();
    ArrowSchema*& field = arrow.fields[1].dictionary;
    ArrowArray*& entries = arrow.columns[1].dictionary;
    Spoil(field, {Misaligned(field)}, calls);
    Spoil(field->format, {nullptr, "", "w:", "w:-1", "w:99999999999999999999", "d:", "d:9,2,7"},
          calls);
    Spoil(arrow.fields[1].format, {"f", "b", "u"}, calls);
    Spoil(entries, {nullptr, Misaligned(entries)}, calls);
    Spoil(entries->release, {nullptr}, calls);
    Spoil(entries->buffers, {nullptr, Misaligned(entries->buffers)}, calls);
    for (int64_t* count : {&entries->length, &entries->offset}) SpoilCount(*count, calls);
    Spoil(entries->n_buffers, {-1, 2, INT64_MAX}, calls);
    for (const void*& buffer : std::span(entries->buffers + 1, entries->n_buffers - 1)) {
      if (buffer != nullptr) Spoil(buffer, {nullptr}, calls);
    }
  }
}

TEST_CASE_FIXTURE(TextArguments, "one row") {
  std::array row = {Scalar(1), Scalar("a")};
  std::array<int64_t, 2> features = {0, 1};
  const gbt_bucketizer* handle = bucketizer;
  const gbt_scalar* given = row.data();
  const int64_t* listed = features.data();
  int32_t* output = id_cells.data();
  int64_t num_values = 2;
  int64_t num_ids = 2;
  const Attempts calls = {ATTEMPT(
      gbt_bucketizer_bucketize_row(handle, given, listed, num_values, output, num_ids, error))};
  Spoil(handle, {nullptr, Misaligned(handle)}, calls);
  Spoil(given, {nullptr, Misaligned(given)}, calls);
  Spoil(listed, {Misaligned(listed)}, calls);
  Spoil(output, {nullptr, Misaligned(output)}, calls);
  SpoilCount(num_values, calls);
  Spoil(num_ids, {-1, 1, 3, INT64_MAX}, calls);
  Spoil(features[1], {-2, 2, INT64_MIN, INT64_MAX}, calls);
  for (int32_t* field : {&row[0].type, &row[0].unit, &row[1].type}) SpoilEnum(*field, calls);
  Spoil(row[1].as.text.data, {nullptr}, calls);
  Spoil(row[1].as.text.size, {-1, INT64_MIN}, calls);
}

TEST_CASE_FIXTURE(TextArguments, "selecting and describing") {
  std::array<int64_t, 2> features = {1, 0};
  std::array<const char*, 2> names = {"s", "n"};
  CheckPointers(gbt_quantile_resource_select, resource.get(), features.data(), 2,
                made_resource.out());
  CheckPointers(gbt_quantile_resource_select_named, resource.get(), names.data(), 2,
                made_resource.out());
  int64_t count = 2;
  const Attempt by_index = ATTEMPT(
      gbt_quantile_resource_select(resource, features.data(), count, made_resource.out(), error));
  const Attempt by_name = ATTEMPT(gbt_quantile_resource_select_named(resource, names.data(), count,
                                                                     made_resource.out(), error));
  Spoil(count, {-1, 0, INT64_MIN, INT64_MAX}, {by_index, by_name});
  Spoil(features[1], {-1, 1, 2, INT64_MAX}, {by_index});
  Spoil(names[1], {nullptr, "", "s"}, {by_name});

  int32_t id = 0;
  gbt_bucket bucket;
  const Attempt view =
      ATTEMPT(gbt_bucketizer_view_bucket(bucketizer, features[0], id, &bucket, error));
  SpoilCount(features[0], {view});
  SpoilEnum(id, {view});
  gbt_buffer table{};
  CHECK_REFUSED(gbt_bucketizer_describe(bucketizer, -1, &table, error), GBT_INVALID_ARGUMENT,
                "max_buckets", "-1");
}

TEST_CASE_FIXTURE(Arguments, "a spec's rules") {
  std::array scalars = {Scalar(1), Scalar("NA")};
  gbt_text category = TextOf("a");
  std::array<gbt_feature_spec, 2> specs = {
      {{.missing_values = &scalars[0], .num_missing_values = 1},
       {.missing_values = &scalars[1],
        .num_missing_values = 1,
        .categories = &category,
        .num_categories = 1}}};
  options = {.specs = specs.data(), .num_specs = 2};
  bucketizer_options = {.specs = specs.data(), .num_specs = 2};
  columns[1] = {};
  const Attempts calls = {
      ATTEMPT(gbt_quantile_resource_create(2, &options, made_resource.out(), error)),
      ATTEMPT(gbt_bucketizer_create(columns.data(), 2, &bucketizer_options, made_bucketizer.out(),
                                    error))};
  Spoil(specs[0].missing_values, {nullptr, Misaligned(scalars.data())}, calls);
  Spoil(specs[1].categories, {nullptr, Misaligned(&category)}, calls);
  for (int64_t* count :
       {&specs[0].num_missing_values, &specs[0].num_forced_cuts, &specs[1].num_categories}) {
    SpoilCount(*count, calls);
  }
  Spoil(specs[0].min_bucket_weight, {-1, NAN, INFINITY}, calls);
  for (int32_t* field : {&scalars[0].type, &scalars[0].unit}) SpoilEnum(*field, calls);
  for (gbt_text* text : {&category, &scalars[1].as.text}) {
    Spoil(text->data, {nullptr}, calls);
    SpoilCount(text->size, calls);
  }
  Spoil(columns[1], {weights}, {calls.begin()[1]});
}

TEST_CASE_FIXTURE(Arguments, "specs") {
  // Where the specs give the count of features, a count of 3 is believed until it meets the batch.
  std::array<gbt_feature_spec, 3> specs = {{{.name = "a"}, {.name = "b"}, {.name = "c"}}};
  options = {.specs = specs.data(), .num_specs = 2};
  bucketizer_options = {.specs = specs.data(), .num_specs = 2};
  const auto spoil = [&](auto& given, Attempts calls) {
    const std::array names = {"a", "b"};
    Spoil(given.specs, {nullptr, Misaligned(specs.data())}, calls);
    Spoil(given.num_specs, {-1, 0, 1, 3, INT64_MAX}, calls);
    Spoil(specs[1].name, {nullptr, "a"}, calls);
    for (int32_t* field : {&specs[1].kind, &specs[1].dtype, &specs[1].unit})
      SpoilEnum(*field, calls);
    Spoil(specs[1].dtype, {TENSOR_INT32, TENSOR_FLOAT16}, calls);
    SpoilReserved(specs[1], calls);
    Spoil(given.feature_names, {names.data()}, {*calls.begin()});
  };
  spoil(options,
        {ATTEMPT(gbt_quantile_resource_create(2, &options, made_resource.out(), error)),
         ATTEMPT(gbt_make_quantile_summaries(&batch, &options, made_summaries.out(), error)),
         ATTEMPT(gbt_bucketizer_fit(&batch, 4, &options, nullptr, made_bucketizer.out(), error))});
  spoil(bucketizer_options, {ATTEMPT(gbt_bucketizer_create(columns.data(), 2, &bucketizer_options,
                                                           made_bucketizer.out(), error))});
}

TEST_CASE_FIXTURE(Arguments, "a sparse matrix") {
  const auto spoil_matrix = [&](Attempts calls) {
    SpoilReserved(sparse, calls);
    SpoilEnum(sparse.layout, calls);
    for (int64_t* count : {&sparse.num_rows, &sparse.num_columns}) SpoilCount(*count, calls);
    for (tensor_view* view : {&sparse.offsets, &sparse.indices, &sparse.values}) {
      SpoilView(*view, calls);
    }
  };
  batch = {.sparse = &sparse};
  WithBatchCalls(false, spoil_matrix);
  WithBatchCalls(false, [&](Attempts calls) { Spoil(batch.sparse, {Misaligned(&sparse)}, calls); });
  const Attempt keep_sparse = ATTEMPT(gbt_bucketizer_bucketize_sparse(
      bucketizer, &sparse, &stored_ids, &absent_ids, &bucketize_options, error));
  spoil_matrix({keep_sparse});
  for (tensor_view* view : {&stored_ids, &absent_ids}) SpoilView(*view, {keep_sparse});
  SpoilReserved(bucketize_options, {keep_sparse});
  Spoil(bucketize_options.max_threads, {-1, INT32_MIN}, {keep_sparse});
}

TEST_CASE_FIXTURE(Arguments, "an Arrow batch") {
  RecordBatch arrow(3);
  arrow.Add("a", "f", std::vector<float>(3)).Add("b", "f", std::vector<float>(3));
  batch = *arrow.batch();
  WithBatchCalls(false, [&](Attempts calls) {
    const auto spoil_pointer = [&](auto& pointer) {
      Spoil(pointer, {nullptr, Misaligned(pointer)}, calls);
    };
    spoil_pointer(batch.arrow_schema);
    spoil_pointer(arrow.schema.children);
    spoil_pointer(arrow.schema.children[1]);
    SpoilCount(arrow.schema.n_children, calls);
    spoil_pointer(batch.arrow_array);
    spoil_pointer(arrow.array.children);
    spoil_pointer(arrow.array.children[1]);
    SpoilCount(arrow.array.n_children, calls);
    Spoil(arrow.columns[1].buffers[1], {nullptr}, calls);
    for (ArrowArray* array : {&arrow.array, &arrow.columns[1]}) {
      spoil_pointer(array->buffers);
      for (int64_t* count : {&array->length, &array->offset, &array->n_buffers}) {
        SpoilCount(*count, calls);
      }
    }
  });
}

TEST_CASE_FIXTURE(Arguments, "making resources and bucketizers") {
  int64_t features = 2;
  std::array<const char*, 2> names = {"a", "b"};
  options.feature_names = bucketizer_options.feature_names = names.data();
  const Attempt create =
      ATTEMPT(gbt_quantile_resource_create(features, &options, made_resource.out(), error));
  const Attempt summarize =
      ATTEMPT(gbt_make_quantile_summaries(&batch, &options, made_summaries.out(), error));
  SpoilReserved(options, {create, summarize});
  Spoil(options.epsilon, {-1, 1, NAN, INFINITY}, {create, summarize});
  SpoilCount(options.max_buckets, {create, summarize});
  Spoil(options.max_threads, {-1, INT32_MIN}, {create, summarize});
  Spoil(options.missing_id, {1}, {create, summarize});
  Spoil(options.feature_names, {Misaligned(names.data())}, {create});

  const Attempt from_lists = ATTEMPT(gbt_bucketizer_create(
      columns.data(), features, &bucketizer_options, made_bucketizer.out(), error));
  const Attempt deserialize = ATTEMPT(gbt_quantile_resource_deserialize(
      resource, columns.data(), features, bucketizer_options.rule, error));
  SpoilReserved(bucketizer_options, {from_lists});
  Spoil(bucketizer_options.feature_names, {Misaligned(names.data())}, {from_lists});
  Spoil(names[1], {nullptr, "a"}, {create, from_lists});
  SpoilCount(features, {create, from_lists, deserialize});
  SpoilEnum(bucketizer_options.rule, {from_lists, deserialize});
  SpoilView(columns[1], {from_lists, deserialize});

  const Bytes saved = Save(resource);
  int64_t size = std::ssize(saved);
  Spoil(size, {-1, INT64_MIN},
        {ATTEMPT(gbt_quantile_resource_load(saved.data(), size, made_resource.out(), error))});
  CHECK_REFUSED(gbt_quantile_resource_load(saved.data(), INT64_MAX, made_resource.out(), error),
                GBT_CORRUPT_DATA, "too long");
  CHECK_REFUSED(gbt_bucketizer_load(saved.data(), -1, made_bucketizer.out(), error),
                GBT_INVALID_ARGUMENT, "-1");
}

TEST_CASE_FIXTURE(Arguments, "flushing and bucketizing") {
  int64_t count = 4;
  const Attempts flushes = {
      ATTEMPT(gbt_quantile_resource_flush(resource, count, &flush_options, error)),
      ATTEMPT(gbt_quantile_resource_fit(resource, &batch, count, &flush_options, error)),
      ATTEMPT(gbt_quantile_resource_fit_bucketizer(resource, &batch, count, &flush_options,
                                                   made_bucketizer.out(), error)),
      ATTEMPT(gbt_bucketizer_fit(&batch, count, nullptr, &flush_options, made_bucketizer.out(),
                                 error))};
  SpoilCount(count, flushes);
  SpoilEnum(flush_options.mode, flushes);
  SpoilReserved(flush_options, flushes);
  std::array<int64_t, 2> counts = {4, std::exchange(count, 0)};
  flush_options.num_buckets_per_feature = counts.data();
  flush_options.num_bucket_counts = 2;
  Spoil(flush_options.num_bucket_counts, {-1, 1, 3, INT64_MAX}, flushes);
  SpoilCount(counts[1], flushes);
  Spoil(flush_options.num_buckets_per_feature, {nullptr, Misaligned(counts.data())}, flushes);

  const Attempt bucketize =
      ATTEMPT(gbt_bucketizer_bucketize(bucketizer, &batch, &ids, &bucketize_options, error));
  SpoilView(ids,
            {bucketize, ATTEMPT(gbt_quantile_resource_bucketize(resource, &batch, &ids, error))});
  SpoilReserved(bucketize_options, {bucketize});
  int32_t& threads = bucketize_options.max_threads = INT32_MAX;
  Spoil(threads, {-1, INT32_MIN},
        {bucketize, ATTEMPT(gbt_quantile_resource_set_max_threads(resource, threads, error))});
}

TEST_CASE_FIXTURE(Arguments, "queries and summaries") {
  int64_t feature = 1;
  int64_t count = 2;
  const Attempt quantiles = ATTEMPT(gbt_quantile_resource_quantiles(
      resource, feature, fractions.data(), count, values.data(), error));
  const Attempt rank =
      ATTEMPT(gbt_quantile_resource_ranks(resource, feature, &columns[0], ranks.data(), error));
  const Attempt restate =
      ATTEMPT(gbt_bucketizer_thresholds(bucketizer, feature, &thresholds, &written, error));
  SpoilView(thresholds, {restate});
  Spoil(thresholds.strides[0], {0}, {restate});
  SpoilCount(feature, {quantiles, rank, restate,
                       ATTEMPT(gbt_quantile_resource_feature_spec(resource, feature, &spec, error)),
                       ATTEMPT(gbt_bucketizer_feature_spec(bucketizer, feature, &spec, error)),
                       ATTEMPT(gbt_quantile_resource_stats(resource, feature, &stats, error)),
                       ATTEMPT(gbt_bucketizer_view_feature(bucketizer, feature, &buckets, error))});
  SpoilView(columns[0], {rank});

  const Summaries owner = Summarize(batch);
  std::vector<gbt_summary> summaries(ViewOf(owner).begin(), ViewOf(owner).end());
  const Attempt add =
      ATTEMPT(gbt_quantile_resource_add_summaries(resource, summaries.data(), count, error));
  SpoilCount(count, {quantiles, add});
  gbt_summary& summary = summaries[1];
  SpoilReserved(summary, {add});
  for (tensor_view* view : {&summary.values, &summary.ranks}) SpoilView(*view, {add});
  Spoil(summary.rows, {-1, INT64_MIN, INT64_MAX}, {add});
  SpoilCount(summary.missing_rows, {add});
  Spoil(summary.rounding, {-1, NAN, INFINITY}, {add});
}

}  // namespace
}  // namespace gbt::test
