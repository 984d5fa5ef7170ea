#include "gbtkit/drift.h"

#include "capi/arguments.h"

using namespace gbt;
using namespace gbt::capi;

gbt_status gbt_quantile_resource_bucket_weights(const gbt_quantile_resource* resource,
                                                const gbt_bucketizer* bucketizer, int64_t feature,
                                                double* weights, int64_t num_weights,
                                                gbt_weights_apart* apart, gbt_error* error) {
  return Compute(error, [&] {
    gbt_weights_apart& result = Required(apart, "apart");
    result = Core(resource).BucketWeights(Core(bucketizer), feature,
                                          RequiredArray(weights, num_weights, "weights"));
  });
}

gbt_status gbt_quantile_resource_compare(const gbt_quantile_resource* resource,
                                         const gbt_quantile_resource* baseline,
                                         const gbt_compare_options* options, gbt_drift* drifts,
                                         int64_t num_drifts, gbt_error* error) {
  return Compute(error, [&] {
    const int64_t buckets = OptionsOrDefault(options).num_buckets;
    Core(resource).Compare(*Required(baseline, "baseline").core,
                           buckets != 0 ? buckets : GBT_DEFAULT_PSI_BUCKETS,
                           RequiredArray(drifts, num_drifts, "drifts"));
  });
}
