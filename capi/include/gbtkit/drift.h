/* Drift: where a resource's rows fall among any buckets, and how far two resources are apart.
 *
 * Both calls read sketches, so exact mode is refused, and change nothing. Features are matched by
 * name where both sides have names, and the other side may then have more. Otherwise they go by
 * position. Types may differ, and so may the ticks of times, but not kinds or clocks.
 */
#ifndef GBTKIT_DRIFT_H
#define GBTKIT_DRIFT_H

#include "gbtkit/quantile.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Weights in buckets ---- */

/* All that is not in a bucket's own weight. The buckets, `below`, `above` and `unseen` add up to
 * `total`. */
typedef struct gbt_weights_apart {
  /* Below and above the fitted range: see gbt_bucketizer_fitted_range. Bucketize gives these the
   * ids of the outer buckets. */
  double below;
  double above;
  double unseen; /* Categories that have no id of their own. Bucketize gives these "other". */
  double total;
  double error; /* No weight, here or in a bucket, is further than this from the truth. */
  /* Missing values have no weight, and are counted in rows. */
  int64_t missing_rows;
  int64_t rows;
  uint64_t reserved[4];
} gbt_weights_apart;

/* The weight that the resource has in each bucket of `feature`, which is one of the bucketizer's.
 * `num_weights` is that feature's number of buckets. */
GBT_API gbt_status gbt_quantile_resource_bucket_weights(const gbt_quantile_resource* resource,
                                                        const gbt_bucketizer* bucketizer,
                                                        int64_t feature, double* weights,
                                                        int64_t num_weights,
                                                        gbt_weights_apart* apart, gbt_error* error);

/* ---- Comparing two resources ---- */

#define GBT_DEFAULT_PSI_BUCKETS 10

typedef struct gbt_compare_options {
  int64_t num_buckets; /* For the PSI. */
  uint64_t reserved[4];
} gbt_compare_options;

/* How far one feature has moved from its baseline. */
typedef struct gbt_drift {
  const char* name; /* NULL where features have no names; lives as long as the resource. */
  gbt_feature_kind kind;
  /* The Kolmogorov-Smirnov distance between the weighted values, from 0 to 1. For categories, the
   * total variation distance. It is NaN if either side has no ranked rows. */
  double ks;
  double ks_error; /* The true distance is within this of `ks`. NaN where that is. */
  /* The population stability index, the sum of (p - q) ln(p / q), over the baseline's balanced
   * buckets and three more: below its range, above it, and missing. A share below 0.0001 counts as
   * 0.0001, so that an empty bucket adds a finite term. */
  double psi;
  double missing_share; /* Of the rows. NaN where there are none, and the PSI is then NaN too. */
  double baseline_missing_share;
  uint64_t reserved[4];
} gbt_drift;

/* `drifts` gets one entry for each feature of `resource`, in order. The two may differ in epsilon,
 * and may be the same. */
GBT_API gbt_status gbt_quantile_resource_compare(const gbt_quantile_resource* resource,
                                                 const gbt_quantile_resource* baseline,
                                                 const gbt_compare_options* options,
                                                 gbt_drift* drifts, int64_t num_drifts,
                                                 gbt_error* error);

#ifdef __cplusplus
}
#endif

#endif
