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

/* Boundaries, their types, their rule and the missing ids. It never changes, so calls on it never
 * wait for each other. */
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
 */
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

/* Its dtype is that of the boundaries. */
GBT_API gbt_status gbt_bucketizer_feature_spec(const gbt_bucketizer* bucketizer, int64_t feature,
                                               gbt_feature_spec* spec, gbt_error* error);

/* One feature's buckets. The pointers are read-only and live as long as the bucketizer. */
typedef struct gbt_feature_buckets {
  tensor_view boundaries;
  gbt_rule rule;
  int32_t num_buckets; /* Values that are not missing get ids from 0 to num_buckets - 1. */
  int32_t missing_id;
  const char* name; /* NULL where features have no names. */
  uint64_t reserved[4];
} gbt_feature_buckets;

GBT_API gbt_status gbt_bucketizer_view_feature(const gbt_bucketizer* bucketizer, int64_t feature,
                                               gbt_feature_buckets* buckets, gbt_error* error);

/* A feature's buckets, restated for input of one type: the id of a value of that type is the count
 * of thresholds <= it. `thresholds` is a rank-1 view of the input type, with room for num_buckets -
 * 1 values. `count` gets how many were written, which is fewer if the type cannot reach every id.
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
 * missing id included. A few rows of a matrix or of columns cost no allocation.
 *
 * Values may have any input type. Integers compare exactly, whether they are the values or what the
 * boundaries were made from. Float32 and float64 meet in float32, so boundaries fitted on 0.7f give
 * 0.7 the same id. A feature fitted on float32 and a wider type rounds every value to float32. */
GBT_API gbt_status gbt_bucketizer_bucketize(const gbt_bucketizer* bucketizer,
                                            const gbt_batch* batch, const tensor_view* ids,
                                            const gbt_bucketize_options* options, gbt_error* error);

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
