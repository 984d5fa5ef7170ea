/* Bucketizers: all that serving needs to turn values into bucket ids. */
#ifndef GBTKIT_BUCKETIZER_H
#define GBTKIT_BUCKETIZER_H

#include "gbtkit/batch.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The most boundaries that one feature can have. */
#define GBT_MAX_BUCKETS 16777216

/* The id of x, for a feature with n boundaries. */
typedef int32_t gbt_rule;
enum {
  /* The count of boundaries < x, at most n - 1, and 0 where n = 0. Missing is max(n, 1).
   * This is the rule of flushed boundaries and of TensorFlow's BoostedTreesBucketize. */
  GBT_UPPER_EDGE = 0,
  /* The count of boundaries <= x. Missing is n + 1. This is the rule of numpy.digitize. */
  GBT_LOWER_EDGE = 1
};

/* Boundaries or a vocabulary for each feature, and the missing ids. It never changes, so calls on
 * it never wait for each other. */
typedef struct gbt_bucketizer gbt_bucketizer;

/* ---- Making one ---- */

typedef struct gbt_bucketizer_options {
  gbt_rule rule;
  bool has_missing_id; /* Give missing values `missing_id` in every feature. */
  int32_t missing_id;
  const char* const* feature_names; /* One per feature: short for specs that have only names. */
  const gbt_feature_spec* specs;    /* One per feature. A dtype must be that of the held list. */
  int64_t num_specs;
  uint64_t reserved[6];
} gbt_bucketizer_options;

/* Copies one rank-1 list per feature. A list may be empty or repeat a value, but may not decrease
 * or hold NaN. It is held as the first of float32, float64, int64 and uint64 that holds its type.
 * A categorical feature takes the `categories` of its spec, and its list is left zero. */
GBT_API gbt_status gbt_bucketizer_create(const tensor_view* boundaries, int64_t num_features,
                                         const gbt_bucketizer_options* options,
                                         gbt_bucketizer** bucketizer, gbt_error* error);

/* Another handle to the same boundaries. It copies nothing. */
GBT_API gbt_status gbt_bucketizer_clone(const gbt_bucketizer* bucketizer, gbt_bucketizer** clone,
                                        gbt_error* error);

GBT_API void gbt_bucketizer_destroy(gbt_bucketizer* bucketizer);

/* Versioned, checksummed, little-endian bytes that every later release loads. */
GBT_API gbt_status gbt_bucketizer_save(const gbt_bucketizer* bucketizer, gbt_buffer* bytes,
                                       gbt_error* error);
GBT_API gbt_status gbt_bucketizer_load(const void* bytes, int64_t size, gbt_bucketizer** bucketizer,
                                       gbt_error* error);

/* ---- Looking inside ---- */

/* 0 for NULL. */
GBT_API int64_t gbt_bucketizer_num_features(const gbt_bucketizer* bucketizer);

/* The index of the feature with this name, or -1. */
GBT_API int64_t gbt_bucketizer_find_feature(const gbt_bucketizer* bucketizer, const char* name);

/* Its dtype is that of the boundaries, and its categories are the vocabulary. */
GBT_API gbt_status gbt_bucketizer_feature_spec(const gbt_bucketizer* bucketizer, int64_t feature,
                                               gbt_feature_spec* spec, gbt_error* error);

/* One feature's buckets. The pointers are read-only and live as long as the bucketizer. */
typedef struct gbt_feature_buckets {
  tensor_view boundaries; /* Empty for a categorical feature, whose last id is "other". */
  gbt_rule rule;
  int32_t num_buckets; /* Values that are not missing get ids from 0 to num_buckets - 1. */
  int32_t missing_id;
  const char* name;     /* NULL where features have no names. */
  double missing_share; /* Of the fitted rows. NaN if that is not known. */
  uint64_t reserved[3];
} gbt_feature_buckets;

GBT_API gbt_status gbt_bucketizer_view_feature(const gbt_bucketizer* bucketizer, int64_t feature,
                                               gbt_feature_buckets* buckets, gbt_error* error);

/* The least and the greatest value that a numeric feature was fitted on, in its unit. Both are
 * missing if it had none. Boundaries that were given, or saved in format 1, have no `min`, and have
 * as `max` their last upper edge, if that is their rule. */
GBT_API gbt_status gbt_bucketizer_fitted_range(const gbt_bucketizer* bucketizer, int64_t feature,
                                               gbt_scalar* min, gbt_scalar* max, gbt_error* error);

/* One bucket. Text lives as long as the bucketizer. */
typedef struct gbt_bucket {
  /* The ends of a range, in the feature's unit, or missing where it has none. The rule says which
   * end belongs to it. */
  gbt_scalar lower;
  gbt_scalar upper;
  /* Its category, or missing for "other" and for a range. */
  gbt_scalar category;
  /* A value to stand for it: its category, or the middle of its range, where the fitted range
   * closes the outer ones. That has this id, if any value does. It is missing for "other", and
   * where the feature has no boundaries. */
  gbt_scalar representative;
  /* Its share of the feature's fitted weight, of which missing rows have none. It is as exact as
   * the sketch was. NaN if the bucketizer was not fitted, or was saved in format 1. */
  double share;
  /* For people, such as `(2.5, 7]`, `> 2013-06-01 05:00:00Z`, `"JFK"` or `other`. It is UTF-8,
   * terminated by NUL, and may be shortened. */
  char label[160];
  uint64_t reserved[4];
} gbt_bucket;

/* `id` is from 0 to num_buckets - 1. */
GBT_API gbt_status gbt_bucketizer_view_bucket(const gbt_bucketizer* bucketizer, int64_t feature,
                                              int32_t id, gbt_bucket* bucket, gbt_error* error);

/* A table for a person to review, in UTF-8 without a NUL: each feature, and its buckets with their
 * ids, labels and shares. It lists at most `max_buckets` of a feature's, or all if that is 0. */
GBT_API gbt_status gbt_bucketizer_describe(const gbt_bucketizer* bucketizer, int32_t max_buckets,
                                           gbt_buffer* text, gbt_error* error);

/* A numeric feature's buckets, restated for input of one type: the id of a value of that type is
 * the count of thresholds <= it. `thresholds` is a rank-1 view of the input type, with room for
 * num_buckets - 1 values. `count` gets how many were written, which is fewer if the type cannot
 * reach every id.
 */
GBT_API gbt_status gbt_bucketizer_thresholds(const gbt_bucketizer* bucketizer, int64_t feature,
                                             const tensor_view* thresholds, int64_t* count,
                                             gbt_error* error);

/* ---- Bucketizing ---- */

typedef struct gbt_bucketize_options {
  int32_t max_threads; /* Default: the cores that the process may use. */
  uint64_t reserved[4];
} gbt_bucketize_options;

/* Writes the id of every value to `ids`, a [rows, features] view of uint8, uint16 or int32 with any
 * strides. Refuses an output that overlaps the input, or whose type cannot hold every id, the
 * missing id included. A few rows of plain numbers, as `matrix` or `columns`, cost no allocation.
 *
 * Values may have any input type. Integers compare exactly, whether they are the values or what the
 * boundaries were made from. Float32 and float64 meet in float32, so boundaries fitted on 0.7f give
 * 0.7 the same id. A feature fitted on float32 and a wider type rounds every value to float32. */
GBT_API gbt_status gbt_bucketizer_bucketize(const gbt_bucketizer* bucketizer,
                                            const gbt_batch* batch, const tensor_view* ids,
                                            const gbt_bucketize_options* options, gbt_error* error);

/* Serves one row of typed values, with no allocation. `ids` gets one id per feature.
 *
 * If `features` is NULL there is one value per feature, in order. Otherwise values[i] is for
 * feature features[i], as gbt_bucketizer_find_feature gave it: -1 skips the value, a feature that
 * is not listed is missing, and one that is listed twice takes its last value. */
GBT_API gbt_status gbt_bucketizer_bucketize_row(const gbt_bucketizer* bucketizer,
                                                const gbt_scalar* values, const int64_t* features,
                                                int64_t num_values, int32_t* ids, int64_t num_ids,
                                                gbt_error* error);

/* Keeps a sparse matrix sparse. `stored_ids` gets an id for each of `matrix->values`, in their
 * order, and `absent_ids` gets each feature's id for an absent entry. Both are rank-1. */
GBT_API gbt_status gbt_bucketizer_bucketize_sparse(const gbt_bucketizer* bucketizer,
                                                   const gbt_sparse_matrix* matrix,
                                                   const tensor_view* stored_ids,
                                                   const tensor_view* absent_ids,
                                                   const gbt_bucketize_options* options,
                                                   gbt_error* error);

#ifdef __cplusplus
}
#endif

#endif
