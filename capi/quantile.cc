#include "gbtkit/quantile.h"

#include <cstring>

#include "capi/arguments.h"
#include "core/base/quote.h"

using namespace gbt;
using namespace gbt::capi;

namespace {

CutRequest RequestFor(const Resource& resource, int64_t buckets, const gbt_flush_options& options) {
  const int64_t* counts = options.num_buckets_per_feature;
  const int64_t length = counts != nullptr ? resource.settings().features : 0;
  return {options.mode, buckets, RequiredArray(counts, length, "num_buckets_per_feature")};
}

}  // namespace

gbt_status gbt_quantile_resource_create(int64_t num_features, const gbt_quantile_options* options,
                                        gbt_quantile_resource** resource, gbt_error* error) {
  return Compute(error, [&] {
    gbt_quantile_resource*& created = Required(resource, "resource");
    created = new gbt_quantile_resource{NewResource(num_features, options)};
  });
}

void gbt_quantile_resource_destroy(gbt_quantile_resource* resource) { delete resource; }

int64_t gbt_quantile_resource_num_features(const gbt_quantile_resource* resource) {
  return resource != nullptr ? resource->core->settings().features : 0;
}

double gbt_quantile_resource_epsilon(const gbt_quantile_resource* resource) {
  return resource != nullptr ? resource->core->settings().budget.epsilon() : 0;
}

gbt_status gbt_quantile_resource_set_max_threads(gbt_quantile_resource* resource,
                                                 int32_t max_threads, gbt_error* error) {
  return Call(error, [&] { Core(resource).set_max_threads(CheckedMaxThreads(max_threads)); });
}

gbt_status gbt_quantile_resource_add(gbt_quantile_resource* resource, const gbt_batch* batch,
                                     gbt_error* error) {
  return Compute(error, [&] { Core(resource).Add(CheckedBatch(batch)); });
}

gbt_status gbt_quantile_resource_add_all(gbt_quantile_resource* resource, gbt_batch_source source,
                                         void* context, gbt_error* error) {
  return Call(error, [&] {
    if (source == nullptr) Fail(GBT_INVALID_ARGUMENT, "source is NULL");
    gbt_batch batch;
    Core(resource).AddAll([&]() -> const gbt_batch* {
      batch = {};
      gbt_error failure{};
      if (const gbt_status status = source(context, &batch, &failure); status != GBT_OK) {
        failure.message[sizeof failure.message - 1] = '\0';
        Fail(GBT_SOURCE_FAILED, "the source failed with ", gbt_status_name(status), ": ",
             Printable(failure.message));
      }
      constexpr gbt_batch kEnd{};
      return std::memcmp(&batch, &kEnd, sizeof batch) == 0 ? nullptr : &CheckedBatch(&batch);
    });
  });
}

int64_t gbt_quantile_resource_piece_rows(const gbt_quantile_resource* resource) {
  return resource != nullptr ? Sketches::PieceRows(resource->core->settings().features) : 0;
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
