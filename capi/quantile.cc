#include "gbtkit/quantile.h"

#include "capi/arguments.h"
#include "core/sketch/sketching.h"

using namespace gbt;
using namespace gbt::capi;

namespace {

CutRequest RequestFor(const Resource& resource, int64_t buckets, const gbt_flush_options& options) {
  const int64_t* counts = options.num_buckets_per_feature;
  if (options.num_bucket_counts != 0)
    resource.CheckFeatures(options.num_bucket_counts, "bucket counts");
  const int64_t length =
      counts != nullptr ? resource.settings().features : options.num_bucket_counts;
  return {options.mode, buckets, RequiredArray(counts, length, "num_buckets_per_feature")};
}

// The handle comes first, so that nothing can fail once the resource has changed.
void Fit(Resource& resource, const gbt_batch* table, int64_t buckets,
         const gbt_flush_options& options, gbt_bucketizer*& result) {
  auto handle = std::make_unique<gbt_bucketizer>();
  handle->core = resource.Fit(CheckedBatch(table), RequestFor(resource, buckets, options),
                              options.reset_streams);
  result = handle.release();
}

}  // namespace

gbt_status gbt_quantile_resource_create(int64_t num_features, const gbt_quantile_options* options,
                                        gbt_quantile_resource** resource, gbt_error* error) {
  return Compute(error, [&] {
    gbt_quantile_resource*& created = Required(resource, "resource");
    created = new gbt_quantile_resource{NewResource(num_features, OptionsOrDefault(options))};
  });
}

gbt_status gbt_quantile_resource_clone(const gbt_quantile_resource* resource,
                                       gbt_quantile_resource** clone, gbt_error* error) {
  return Call(error, [&] {
    gbt_quantile_resource*& result = Required(clone, "clone");
    result = new gbt_quantile_resource{Core(resource).Clone()};
  });
}

gbt_status gbt_quantile_resource_select(const gbt_quantile_resource* resource,
                                        const int64_t* features, int64_t count,
                                        gbt_quantile_resource** selected, gbt_error* error) {
  return Compute(error, [&] {
    gbt_quantile_resource*& result = Required(selected, "selected");
    result = new gbt_quantile_resource{
        Core(resource).Select(RequiredArray(features, count, "features"))};
  });
}

gbt_status gbt_quantile_resource_select_named(const gbt_quantile_resource* resource,
                                              const char* const* names, int64_t count,
                                              gbt_quantile_resource** selected, gbt_error* error) {
  return Compute(error, [&] {
    gbt_quantile_resource*& result = Required(selected, "selected");
    CheckFeatureCount(count);
    std::vector<std::string_view> given;
    for (const char* name : RequiredArray(names, count, "names"))
      given.emplace_back(&Required(name, Text("names[", given.size(), "]")));
    result = new gbt_quantile_resource{Core(resource).Select(given)};
  });
}

gbt_status gbt_quantile_resource_reset(gbt_quantile_resource* resource, gbt_error* error) {
  return Call(error, [&] { Core(resource).Reset(); });
}

void gbt_quantile_resource_destroy(gbt_quantile_resource* resource) { delete resource; }

int64_t gbt_quantile_resource_num_features(const gbt_quantile_resource* resource) {
  return resource != nullptr ? resource->core->settings().features : 0;
}

double gbt_quantile_resource_epsilon(const gbt_quantile_resource* resource) {
  return resource != nullptr ? resource->core->settings().budget.epsilon() : 0;
}

int64_t gbt_quantile_resource_find_feature(const gbt_quantile_resource* resource,
                                           const char* name) {
  return resource != nullptr && name != nullptr ? resource->core->Find(name) : -1;
}

gbt_status gbt_quantile_resource_feature_spec(const gbt_quantile_resource* resource,
                                              int64_t feature, gbt_feature_spec* spec,
                                              gbt_error* error) {
  return Call(error, [&] { Required(spec, "spec") = Core(resource).Spec(feature); });
}

gbt_status gbt_quantile_resource_set_max_threads(gbt_quantile_resource* resource,
                                                 int32_t max_threads, gbt_error* error) {
  return Call(error, [&] { Core(resource).set_max_threads(CheckedMaxThreads(max_threads)); });
}

gbt_status gbt_quantile_resource_add(gbt_quantile_resource* resource, const gbt_batch* batch,
                                     gbt_error* error) {
  return Compute(error, [&] { Core(resource).Add(CheckedBatch(batch)); });
}

int64_t gbt_quantile_resource_piece_rows(const gbt_quantile_resource* resource) {
  return resource != nullptr ? Sketching::PieceRows(resource->core->settings().features) : 0;
}

gbt_status gbt_quantile_resource_merge(gbt_quantile_resource* resource,
                                       const gbt_quantile_resource* other, gbt_error* error) {
  return Compute(error, [&] { Core(resource).Merge(*Required(other, "other").core); });
}

gbt_status gbt_quantile_resource_flush(gbt_quantile_resource* resource, int64_t num_buckets,
                                       const gbt_flush_options* options, gbt_error* error) {
  return Compute(error, [&] {
    const gbt_flush_options given = OptionsOrDefault(options);
    Core(resource).Flush(RequestFor(Core(resource), num_buckets, given), given.reset_streams);
  });
}

bool gbt_quantile_resource_needs_pass(const gbt_quantile_resource* resource) {
  return resource != nullptr && resource->core->NeedsPass();
}

gbt_status gbt_quantile_resource_fit(gbt_quantile_resource* resource, const gbt_batch* table,
                                     int64_t num_buckets, const gbt_flush_options* options,
                                     gbt_error* error) {
  return Compute(error, [&] {
    const gbt_flush_options given = OptionsOrDefault(options);
    Core(resource).Fit(CheckedBatch(table), RequestFor(Core(resource), num_buckets, given),
                       given.reset_streams);
  });
}

gbt_status gbt_quantile_resource_fit_bucketizer(gbt_quantile_resource* resource,
                                                const gbt_batch* table, int64_t num_buckets,
                                                const gbt_flush_options* options,
                                                gbt_bucketizer** bucketizer, gbt_error* error) {
  return Compute(error, [&] {
    Fit(Core(resource), table, num_buckets, OptionsOrDefault(options),
        Required(bucketizer, "bucketizer"));
  });
}

gbt_status gbt_bucketizer_fit(const gbt_batch* table, int64_t num_buckets,
                              const gbt_quantile_options* options,
                              const gbt_flush_options* flush_options, gbt_bucketizer** bucketizer,
                              gbt_error* error) {
  return Compute(error, [&] {
    const gbt_flush_options given = OptionsOrDefault(flush_options, "flush_options");
    if (given.num_buckets_per_feature != nullptr && given.num_bucket_counts == 0) {
      Fail(GBT_INVALID_ARGUMENT,
           "this call cannot know the length of num_buckets_per_feature: set num_bucket_counts");
    }
    Fit(*NewResourceFor(CheckedBatch(table), OptionsOrDefault(options)), table, num_buckets, given,
        Required(bucketizer, "bucketizer"));
  });
}

gbt_status gbt_quantile_resource_deserialize(gbt_quantile_resource* resource,
                                             const tensor_view* boundaries, int64_t num_features,
                                             gbt_rule rule, gbt_error* error) {
  return Compute(error, [&] {
    Core(resource).Deserialize(RequiredArray(boundaries, num_features, "boundaries"), rule);
  });
}

bool gbt_quantile_resource_is_ready(const gbt_quantile_resource* resource) {
  return resource != nullptr && resource->core->IsReady();
}

gbt_status gbt_quantile_resource_get_bucket_boundaries(const gbt_quantile_resource* resource,
                                                       gbt_bucketizer** boundaries,
                                                       gbt_error* error) {
  return Call(error, [&] {
    gbt_bucketizer*& snapshot = Required(boundaries, "boundaries");
    snapshot = new gbt_bucketizer{Core(resource).CurrentBucketizer()};
  });
}

gbt_status gbt_quantile_resource_bucketize(const gbt_quantile_resource* resource,
                                           const gbt_batch* batch, const tensor_view* ids,
                                           gbt_error* error) {
  return Compute(error, [&] {
    Core(resource).CurrentBucketizer()->Bucketize(CheckedBatch(batch), Required(ids, "ids"),
                                                  Core(resource).max_threads());
  });
}

gbt_status gbt_quantile_resource_stats(const gbt_quantile_resource* resource, int64_t feature,
                                       gbt_feature_stats* stats, gbt_error* error) {
  return Compute(error, [&] { Required(stats, "stats") = Core(resource).Stats(feature); });
}

gbt_status gbt_quantile_resource_quantiles(const gbt_quantile_resource* resource, int64_t feature,
                                           const double* fractions, int64_t count,
                                           gbt_value* values, gbt_error* error) {
  return Compute(error, [&] {
    Core(resource).Quantiles(feature, RequiredArray(fractions, count, "fractions"),
                             RequiredArray(values, count, "values").data());
  });
}

gbt_status gbt_quantile_resource_ranks(const gbt_quantile_resource* resource, int64_t feature,
                                       const tensor_view* values, double* ranks, gbt_error* error) {
  return Compute(error, [&] {
    CheckValues(Required(values, "values"), 1, "values");
    Core(resource).Ranks(feature, *values, RequiredArray(ranks, values->shape[0], "ranks").data());
  });
}

gbt_status gbt_quantile_resource_save(const gbt_quantile_resource* resource, gbt_buffer* bytes,
                                      gbt_error* error) {
  return Compute(error, [&] {
    gbt_buffer& saved = Required(bytes, "bytes");
    saved = Core(resource).Save();
  });
}

gbt_status gbt_quantile_resource_load(const void* bytes, int64_t size,
                                      gbt_quantile_resource** resource, gbt_error* error) {
  return Compute(error, [&] {
    gbt_quantile_resource*& loaded = Required(resource, "resource");
    loaded = new gbt_quantile_resource{Resource::Load(SavedBytes(bytes, size))};
  });
}
