/* The quantile resource: one weighted sketch per feature, and the boundaries cut from them.
 *
 *   create -> add, add, ... -> flush -> bucketize
 *
 * Rank error is at most epsilon x total weight, deterministically, for any row order, batch size,
 * weights and shape of merge tree. A feature with at most 1 / epsilon distinct values is held
 * exactly, and any other keeps at least that many.
 *
 * A categorical feature is counted exactly up to at least 16,384 distinct values, unless they fill
 * 64 MiB. Past that it keeps the heaviest, and `stats` bounds the weight that any has lost.
 *
 * A numeric feature is held as the first of float32, float64, int64 and uint64 that holds all of
 * its input types without loss. Where there is none, as for int64 and float64, the values decide:
 * it is held in a type that is exact for all of them, and a batch or merge that leaves no such type
 * is refused.
 */
#ifndef GBTKIT_QUANTILE_H
#define GBTKIT_QUANTILE_H

#include "gbtkit/bucketizer.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GBT_DEFAULT_EPSILON 0.0005
#define GBT_MIN_EPSILON 1e-7

typedef struct gbt_quantile_resource gbt_quantile_resource;

/* ---- Making one ---- */

typedef struct gbt_quantile_options {
  /* The rank error to stay within, from GBT_MIN_EPSILON to below 1. */
  double epsilon;
  /* The most buckets wanted. Where epsilon is too coarse for them, it becomes an eighth of one. */
  int64_t max_buckets;
  /* Default: the cores that the process may use. It is not saved. */
  int32_t max_threads;
  /* Make the boundaries depend on the rows alone, not on their order, batches or shards. This takes
   * several passes over the data: see gbt_quantile_resource_needs_pass. */
  bool exact;
  /* Give missing values `missing_id` in every feature. */
  bool has_missing_id;
  int32_t missing_id;
  /* One per feature: short for specs that have only names. A call that takes no count of features
   * cannot know this list's length, and so needs `specs` in its place. */
  const char* const* feature_names;
  /* One per feature. By default the data decides, and the first named batch names the features. */
  const gbt_feature_spec* specs;
  int64_t num_specs;
  uint64_t reserved[6];
} gbt_quantile_options;

GBT_API gbt_status gbt_quantile_resource_create(int64_t num_features,
                                                const gbt_quantile_options* options,
                                                gbt_quantile_resource** resource, gbt_error* error);

/* An independent copy, which carries on as `resource` would. */
GBT_API gbt_status gbt_quantile_resource_clone(const gbt_quantile_resource* resource,
                                               gbt_quantile_resource** clone, gbt_error* error);

/* A copy that has only these features, in this order, each once. It keeps their boundaries too. */
GBT_API gbt_status gbt_quantile_resource_select(const gbt_quantile_resource* resource,
                                                const int64_t* features, int64_t count,
                                                gbt_quantile_resource** selected, gbt_error* error);
GBT_API gbt_status gbt_quantile_resource_select_named(const gbt_quantile_resource* resource,
                                                      const char* const* names, int64_t count,
                                                      gbt_quantile_resource** selected,
                                                      gbt_error* error);

/* Empties the streams, and in exact mode begins a first pass. Names, units and boundaries stay. */
GBT_API gbt_status gbt_quantile_resource_reset(gbt_quantile_resource* resource, gbt_error* error);

GBT_API void gbt_quantile_resource_destroy(gbt_quantile_resource* resource);

/* Both give 0 for NULL. */
GBT_API int64_t gbt_quantile_resource_num_features(const gbt_quantile_resource* resource);
GBT_API double gbt_quantile_resource_epsilon(const gbt_quantile_resource* resource);

/* The index of the feature with this name, or -1. */
GBT_API int64_t gbt_quantile_resource_find_feature(const gbt_quantile_resource* resource,
                                                   const char* name);

GBT_API gbt_status gbt_quantile_resource_feature_spec(const gbt_quantile_resource* resource,
                                                      int64_t feature, gbt_feature_spec* spec,
                                                      gbt_error* error);

/* Limits the threads of later calls, as after `load`. Zero restores the default. */
GBT_API gbt_status gbt_quantile_resource_set_max_threads(gbt_quantile_resource* resource,
                                                         int32_t max_threads, gbt_error* error);

/* ---- Feeding it ---- */

GBT_API gbt_status gbt_quantile_resource_add(gbt_quantile_resource* resource,
                                             const gbt_batch* batch, gbt_error* error);

/* Batches that join a resource all together, or not at all:
 *
 *   begin -> add, add, ... -> commit -> destroy
 *
 * A transaction takes its batches as an empty resource would, and `commit` merges them in. Until
 * then the resource is neither locked nor changed, and may even be destroyed. */
typedef struct gbt_transaction gbt_transaction;

GBT_API gbt_status gbt_quantile_resource_begin(gbt_quantile_resource* resource,
                                               gbt_transaction** transaction, gbt_error* error);
GBT_API gbt_status gbt_transaction_add(gbt_transaction* transaction, const gbt_batch* batch,
                                       gbt_error* error);

/* After it succeeds, `add` and `commit` are refused. */
GBT_API gbt_status gbt_transaction_commit(gbt_transaction* transaction, gbt_error* error);

/* Drops any batches that were not committed. */
GBT_API void gbt_transaction_destroy(gbt_transaction* transaction);

/* Adds every batch of `source` in one transaction: none, if it fails or one is refused. */
GBT_API gbt_status gbt_quantile_resource_add_all(gbt_quantile_resource* resource,
                                                 gbt_batch_source source, void* context,
                                                 gbt_error* error);

/* Cutting a dense batch after every multiple of this many rows changes no byte of the result. */
GBT_API int64_t gbt_quantile_resource_piece_rows(const gbt_quantile_resource* resource);

/* Adds every batch of an Arrow stream in one transaction. It releases the schema and the batches
 * that it takes; the stream stays yours to release. `weight_column` may be NULL. */
GBT_API gbt_status gbt_quantile_resource_add_arrow_stream(gbt_quantile_resource* resource,
                                                          struct ArrowArrayStream* stream,
                                                          const char* weight_column,
                                                          gbt_error* error);

/* Adds the streams of `other`, which may be `resource`. It has the same features, missing values
 * and epsilon. */
GBT_API gbt_status gbt_quantile_resource_merge(gbt_quantile_resource* resource,
                                               const gbt_quantile_resource* other,
                                               gbt_error* error);

/* ---- Cutting buckets ---- */

typedef int32_t gbt_cut_mode;
enum {
  /* Strictly increasing boundaries, ending at the maximum. A feature with no more distinct values
   * than buckets gives each its own; any other gets exactly the buckets asked for, as even as ties
   * allow. A feature that is not held exactly allows at most 1 / epsilon buckets.
   *
   * A cut between floats lies midway, so that noise in a value's last bits does not change its id.
   * Between whole numbers it stays just below a whole middle, which is a likely value too. A cut
   * between integers lies on the lower one. Where a sketch has dropped the values between two that
   * it keeps, the cut lies close to one of those, so a heavy tie gets a bucket to itself. */
  GBT_CUT_BALANCED = 0,
  /* TensorFlow's generate_quantiles: exactly k >= 2 values, repeats kept. Value i is the smallest
   * whose cumulative weight exceeds i / (k - 1) of the total, and the last is the maximum. */
  GBT_CUT_QUANTILES = 1,
  /* As GBT_CUT_BALANCED, but every boundary is an observed value, as TensorFlow's are. */
  GBT_CUT_BALANCED_OBSERVED = 2
};

/* In every mode, a feature that has seen float32 is cut as float32, and never between two values
 * that are the same float32. */

typedef struct gbt_flush_options {
  gbt_cut_mode mode;
  bool reset_streams; /* Empty the streams afterwards, as TensorFlow does. */
  /* One count per feature, in place of `num_buckets`, which must then be 0. */
  const int64_t* num_buckets_per_feature;
  /* The length of that list. It may be left 0 in a call on a resource. */
  int64_t num_bucket_counts;
  uint64_t reserved[7];
} gbt_flush_options;

/* Cuts the streams into buckets and makes the resource ready. A feature with no ranked rows gets
 * an empty list. With no rows at all it is an error, and the boundaries stay. */
GBT_API gbt_status gbt_quantile_resource_flush(gbt_quantile_resource* resource, int64_t num_buckets,
                                               const gbt_flush_options* options, gbt_error* error);

/* In exact mode, `flush` ends a pass, and sets the boundaries only after the last one:
 *
 *   do { add all of the data; flush; } while (needs_pass);
 *
 * Every pass takes the same rows, in any order, and the same flush arguments; rows that differ are
 * refused. To spread a pass, give each worker a saved copy from before its first `add`, and merge
 * what they send back. After the last pass, `add` and `merge` are refused until a flush with
 * `reset_streams`, which no earlier flush heeds. `stats` describes the first pass. Summaries,
 * `quantiles` and `ranks` are for sketches of numeric features only.
 *
 * False for a sketch, and for NULL. */
GBT_API bool gbt_quantile_resource_needs_pass(const gbt_quantile_resource* resource);

/* Replaces the streams and boundaries with those of one table, in as many passes as it takes. A
 * sketch is made finer than epsilon where that many balanced buckets need it. */
GBT_API gbt_status gbt_quantile_resource_fit(gbt_quantile_resource* resource,
                                             const gbt_batch* table, int64_t num_buckets,
                                             const gbt_flush_options* options, gbt_error* error);

/* The same, and hands back those very boundaries, whatever other threads do meanwhile. */
GBT_API gbt_status gbt_quantile_resource_fit_bucketizer(gbt_quantile_resource* resource,
                                                        const gbt_batch* table, int64_t num_buckets,
                                                        const gbt_flush_options* options,
                                                        gbt_bucketizer** bucketizer,
                                                        gbt_error* error);

/* The whole job in one call: the bucketizer that a new resource would fit to this table. */
GBT_API gbt_status gbt_bucketizer_fit(const gbt_batch* table, int64_t num_buckets,
                                      const gbt_quantile_options* options,
                                      const gbt_flush_options* flush_options,
                                      gbt_bucketizer** bucketizer, gbt_error* error);

/* Installs lists made elsewhere, as gbt_bucketizer_create takes them. The streams stay. */
GBT_API gbt_status gbt_quantile_resource_deserialize(gbt_quantile_resource* resource,
                                                     const tensor_view* boundaries,
                                                     int64_t num_features, gbt_rule rule,
                                                     gbt_error* error);

/* Whether a flush or deserialize has set the boundaries. False for NULL. */
GBT_API bool gbt_quantile_resource_is_ready(const gbt_quantile_resource* resource);

/* The boundaries as one snapshot, which you destroy and which may outlive the resource. */
GBT_API gbt_status gbt_quantile_resource_get_bucket_boundaries(
    const gbt_quantile_resource* resource, gbt_bucketizer** boundaries, gbt_error* error);

/* gbt_bucketizer_bucketize with the current boundaries. It does not wait for an add or a flush. */
GBT_API gbt_status gbt_quantile_resource_bucketize(const gbt_quantile_resource* resource,
                                                   const gbt_batch* batch, const tensor_view* ids,
                                                   gbt_error* error);

/* ---- Queries, which change nothing ---- */

/* A value in its feature's type. */
typedef struct gbt_value {
  tensor_dtype dtype;
  union {
    double real; /* float32 and float64 */
    int64_t int64;
    uint64_t uint64;
  } as;
} gbt_value;

typedef struct gbt_feature_stats {
  int64_t rows; /* Every row added, with the missing and the weightless. */
  int64_t missing_rows;
  double total_weight; /* Of the ranked rows. */
  gbt_value min;       /* min and max are zero where total_weight is, and for categories. */
  gbt_value max;
  double certified_error; /* The proven bound on the error of a rank, or of a category's weight, as
                             a share of total_weight. */
  int64_t summary_size;   /* The distinct values that the sketch keeps. */
  bool is_exact;          /* Whether those are all that it has seen. */
  const char* name;       /* NULL where features have no names; lives as long as the resource. */
  uint64_t reserved[4];
} gbt_feature_stats;

GBT_API gbt_status gbt_quantile_resource_stats(const gbt_quantile_resource* resource,
                                               int64_t feature, gbt_feature_stats* stats,
                                               gbt_error* error);

/* For each fraction in [0, 1], the smallest value whose cumulative weight exceeds that share of the
 * total, or the maximum. A fraction means the ratio that was written: 0.29 is 29 / 100. A feature
 * with no ranked rows is an error. */
GBT_API gbt_status gbt_quantile_resource_quantiles(const gbt_quantile_resource* resource,
                                                   int64_t feature, const double* fractions,
                                                   int64_t count, gbt_value* values,
                                                   gbt_error* error);

/* For each x of the rank-1 `values`, the weight <= x, compared as bucketize does. NaN gives NaN. */
GBT_API gbt_status gbt_quantile_resource_ranks(const gbt_quantile_resource* resource,
                                               int64_t feature, const tensor_view* values,
                                               double* ranks, gbt_error* error);

/* ---- Saving ---- */

/* The whole state as versioned, checksummed, little-endian bytes that every later release loads. A
 * loaded resource carries on as the saved one would have. */
GBT_API gbt_status gbt_quantile_resource_save(const gbt_quantile_resource* resource,
                                              gbt_buffer* bytes, gbt_error* error);
GBT_API gbt_status gbt_quantile_resource_load(const void* bytes, int64_t size,
                                              gbt_quantile_resource** resource, gbt_error* error);

/* ---- Summaries: one feature's sketch as plain arrays, for pipelines built as TensorFlow's ---- */

typedef struct gbt_summary {
  /* [n], strictly increasing. */
  tensor_view values;
  /* [n, 3], float64 or float32. For each value: its weight, at least; the weight below it, at
   * least (min rank); and the weight up to and including it, at most (max rank). */
  tensor_view ranks;
  int64_t rows; /* 0 where unknown: each value then counts as one row. */
  int64_t missing_rows;
  double rounding; /* How far rounding may have moved a rank. */
  uint64_t reserved[4];
} gbt_summary;

/* Views TensorFlow's form: an [n, 4] matrix of value, weight, min rank and max rank. */
GBT_API gbt_status gbt_summary_view_matrix(const tensor_view* matrix, gbt_summary* summary,
                                           gbt_error* error);

/* Owns one summary per feature. */
typedef struct gbt_summaries gbt_summaries;

/* The summaries, valid until their owner is destroyed. `count` gets their number. */
GBT_API const gbt_summary* gbt_summaries_view(const gbt_summaries* summaries, int64_t* count);

GBT_API void gbt_summaries_destroy(gbt_summaries* summaries);

/* Summarizes one batch, as a new resource with these options would. Only an Arrow batch has a use
 * for names: it needs them in `options.specs`, and any other ignores `options.feature_names`. */
GBT_API gbt_status gbt_make_quantile_summaries(const gbt_batch* batch,
                                               const gbt_quantile_options* options,
                                               gbt_summaries** summaries, gbt_error* error);

/* Adds one summary per feature. An inconsistent one is refused; one that is coarser than epsilon
 * raises the certified error. */
GBT_API gbt_status gbt_quantile_resource_add_summaries(gbt_quantile_resource* resource,
                                                       const gbt_summary* summaries,
                                                       int64_t num_features, gbt_error* error);

/* Hands the streams over and empties them. The boundaries stay. */
GBT_API gbt_status gbt_quantile_resource_flush_summaries(gbt_quantile_resource* resource,
                                                         gbt_summaries** summaries,
                                                         gbt_error* error);

#ifdef __cplusplus
}
#endif

#endif
