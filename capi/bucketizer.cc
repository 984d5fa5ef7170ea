#include "gbtkit/bucketizer.h"

#include <tuple>
#include <utility>

#include "capi/arguments.h"

using namespace gbt;
using namespace gbt::capi;

gbt_status gbt_bucketizer_create(const tensor_view* boundaries, int64_t num_features,
                                 const gbt_bucketizer_options* options, gbt_bucketizer** bucketizer,
                                 gbt_error* error) {
  return Compute(error, [&] {
    gbt_bucketizer*& created = Required(bucketizer, "bucketizer");
    CheckFeatureCount(num_features);
    const gbt_bucketizer_options given = OptionsOrDefault(options);
    const auto lists = RequiredArray(boundaries, num_features, "boundaries");
    const Specs specs =
        CheckedSpecs(given.feature_names, given.specs, given.num_specs, num_features);
    std::vector<FeatureBuckets> buckets = CopyBuckets(lists, specs.schema);
    for (int64_t i = 0; i < num_features; ++i) {
      if (!specs.types[i].is_decided() || specs.types[i].domain() == buckets[i].boundaries.domain())
        continue;
      Fail(GBT_TYPE_MISMATCH, Culprit{.feature = i}, "options.specs[", i, "].dtype is ",
           NameOf(DtypeOf(specs.types[i].domain())), ", but its boundaries are held as ",
           NameOf(DtypeOf(buckets[i].boundaries.domain())));
    }
    created = new gbt_bucketizer{std::make_shared<const Bucketizer>(
        std::move(buckets), given.rule, MissingIdIn(given), specs.schema)};
  });
}

gbt_status gbt_bucketizer_clone(const gbt_bucketizer* bucketizer, gbt_bucketizer** clone,
                                gbt_error* error) {
  return Call(error, [&] {
    gbt_bucketizer*& result = Required(clone, "clone");
    result = new gbt_bucketizer{Required(bucketizer, "bucketizer")};
  });
}

void gbt_bucketizer_destroy(gbt_bucketizer* bucketizer) { delete bucketizer; }

gbt_status gbt_bucketizer_save(const gbt_bucketizer* bucketizer, gbt_buffer* bytes,
                               gbt_error* error) {
  return Compute(error, [&] {
    gbt_buffer& saved = Required(bytes, "bytes");
    Writer writer(SavedKind::kBucketizer);
    Core(bucketizer).Save(writer);
    saved = std::move(writer).Finish();
  });
}

gbt_status gbt_bucketizer_load(const void* bytes, int64_t size, gbt_bucketizer** bucketizer,
                               gbt_error* error) {
  return Compute(error, [&] {
    gbt_bucketizer*& loaded = Required(bucketizer, "bucketizer");
    loaded = new gbt_bucketizer{std::make_shared<const Bucketizer>(
        LoadAll(SavedBytes(bytes, size), SavedKind::kBucketizer, Bucketizer::Load))};
  });
}

int64_t gbt_bucketizer_num_features(const gbt_bucketizer* bucketizer) {
  return bucketizer != nullptr ? bucketizer->core->features() : 0;
}

int64_t gbt_bucketizer_find_feature(const gbt_bucketizer* bucketizer, const char* name) {
  return bucketizer != nullptr && name != nullptr ? bucketizer->core->schema().Find(name) : -1;
}

gbt_status gbt_bucketizer_feature_spec(const gbt_bucketizer* bucketizer, int64_t feature,
                                       gbt_feature_spec* spec, gbt_error* error) {
  return Call(error, [&] { Required(spec, "spec") = Core(bucketizer).Spec(feature); });
}

gbt_status gbt_bucketizer_view_feature(const gbt_bucketizer* bucketizer, int64_t feature,
                                       gbt_feature_buckets* buckets, gbt_error* error) {
  return Call(error, [&] { Required(buckets, "buckets") = Core(bucketizer).View(feature); });
}

gbt_status gbt_bucketizer_fitted_range(const gbt_bucketizer* bucketizer, int64_t feature,
                                       gbt_scalar* min, gbt_scalar* max, gbt_error* error) {
  return Compute(error, [&] {
    std::tie(Required(min, "min"), Required(max, "max")) = Core(bucketizer).FittedRange(feature);
  });
}

gbt_status gbt_bucketizer_view_bucket(const gbt_bucketizer* bucketizer, int64_t feature, int32_t id,
                                      gbt_bucket* bucket, gbt_error* error) {
  return Compute(error, [&] { Required(bucket, "bucket") = Core(bucketizer).Bucket(feature, id); });
}

gbt_status gbt_bucketizer_describe(const gbt_bucketizer* bucketizer, int32_t max_buckets,
                                   gbt_buffer* text, gbt_error* error) {
  return Compute(error, [&] {
    gbt_buffer& result = Required(text, "text");
    if (max_buckets < 0) Fail(GBT_INVALID_ARGUMENT, "max_buckets is negative: ", max_buckets);
    result = BufferOf(Core(bucketizer).Describe(max_buckets));
  });
}

gbt_status gbt_bucketizer_thresholds(const gbt_bucketizer* bucketizer, int64_t feature,
                                     const tensor_view* thresholds, int64_t* count,
                                     gbt_error* error) {
  return Compute(error, [&] {
    int64_t& written = Required(count, "count");
    written = Core(bucketizer).WriteThresholds(feature, Required(thresholds, "thresholds"));
  });
}

gbt_status gbt_bucketizer_bucketize(const gbt_bucketizer* bucketizer, const gbt_batch* batch,
                                    const tensor_view* ids, const gbt_bucketize_options* options,
                                    gbt_error* error) {
  return Compute(error, [&] {
    Core(bucketizer)
        .Bucketize(CheckedBatch(batch), Required(ids, "ids"),
                   CheckedMaxThreads(OptionsOrDefault(options).max_threads));
  });
}

gbt_status gbt_bucketizer_bucketize_row(const gbt_bucketizer* bucketizer, const gbt_scalar* values,
                                        const int64_t* features, int64_t num_values, int32_t* ids,
                                        int64_t num_ids, gbt_error* error) {
  return Compute(error, [&] {
    if (features != nullptr) Required(features, "features");
    Core(bucketizer)
        .BucketizeRow(RequiredArray(values, num_values, "values"), features,
                      RequiredArray(ids, num_ids, "ids"));
  });
}

gbt_status gbt_bucketizer_bucketize_sparse(const gbt_bucketizer* bucketizer,
                                           const gbt_sparse_matrix* matrix,
                                           const tensor_view* stored_ids,
                                           const tensor_view* absent_ids,
                                           const gbt_bucketize_options* options, gbt_error* error) {
  return Compute(error, [&] {
    const Bucketizer& core = Core(bucketizer);
    CheckReserved(Required(matrix, "matrix"), "matrix");
    core.BucketizeSparse(SparseMatrix(*matrix, "matrix"), Required(stored_ids, "stored_ids"),
                         Required(absent_ids, "absent_ids"),
                         CheckedMaxThreads(OptionsOrDefault(options).max_threads));
  });
}
