/* Batches: rows of a table, read in place in the form that you hold them.
 *
 * Values are bool, 8- to 64-bit integers, float16, bfloat16, float32, float64 or text. NaN and null
 * are missing: counted, never ranked. -0 equals +0. Infinities, subnormals and the empty string are
 * ordinary values.
 *
 * Where both the columns and the features have names, each feature picks its column, and the other
 * columns are not read. Otherwise they go by position.
 */
#ifndef GBTKIT_BATCH_H
#define GBTKIT_BATCH_H

#include "gbtkit/feature.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Columns ---- */

/* One column, with what a view cannot say. It holds numbers, or text in one of two ways. */
typedef struct gbt_column {
  const char* name; /* Every column of a batch has one, or none has. */

  tensor_view values; /* Rank 1: a number for each row. */
  gbt_unit unit;      /* Of those numbers. Default: plain ones. */

  /* With these, `values` is contiguous uint8, and row i is its bytes from offsets[i] up to
   * offsets[i + 1]. They are contiguous int32 or int64, one more than the rows, and never fall. */
  tensor_view offsets;

  /* Or, in place of `values`, a text for each row. One whose `data` is NULL is missing. With no
   * rows, `texts` is still not NULL. */
  const gbt_text* texts;
  int64_t num_texts;

  /* Rank 1 and bool: false in the rows that are missing. Leave it zero if none is. */
  tensor_view valid;

  uint64_t reserved[8];
} gbt_column;

/* ---- Sparse matrices ---- */

typedef int32_t gbt_sparse_layout;
enum {
  GBT_CSR = 0, /* `offsets` delimits rows, and `indices` holds columns. */
  GBT_CSC = 1  /* `offsets` delimits columns, and `indices` holds rows. */
};

/* SciPy's three arrays, each a rank-1 view. Indices need not be sorted, but one that is repeated or
 * out of range is refused, as are offsets that do not rise from 0 to the number of entries. */
typedef struct gbt_sparse_matrix {
  gbt_sparse_layout layout;
  bool absent_is_missing; /* By default an absent entry is zero. */
  int64_t num_rows;
  int64_t num_columns;
  tensor_view offsets; /* int32 or int64 */
  tensor_view indices; /* int32 or int64 */
  tensor_view values;
  uint64_t reserved[4];
} gbt_sparse_matrix;

/* ---- Batches ---- */

/* From the Arrow C data and C stream interfaces; your Arrow library defines them. */
struct ArrowArray;
struct ArrowArrayStream;
struct ArrowSchema;

/* Set exactly one form: `gbt_batch batch = {.matrix = &view};` */
typedef struct gbt_batch {
  /* Form 1: a [rows, features] view with any strides. */
  const tensor_view* matrix;

  /* Form 2: one rank-1 view per feature. Their types may differ. For text, nulls, units or
   * names, set `described_columns` in place of `columns`. */
  const tensor_view* columns;
  int64_t num_columns;

  /* Form 3: a sparse matrix. Time goes with its stored entries. */
  const gbt_sparse_matrix* sparse;

  /* Form 4: an Arrow record batch, which is a struct array. It is borrowed, not released. A feature
   * may be of any type but an interval, a run-end encoding or a nested one. */
  const struct ArrowSchema* arrow_schema;
  const struct ArrowArray* arrow_array;

  /* Optional weights, of any real type: one per row, of shape [rows] or [rows, 1], or one for all
   * rows, of shape [] or [1]. They are finite and not negative. Zero leaves a row out of the ranks.
   * Bucketize ignores them. */
  const tensor_view* weights;

  /* Or, where columns have names, that of the column that holds the weights and is not a feature.
   */
  const char* weight_column;

  const gbt_column* described_columns; /* Form 2, counted by `num_columns`. */

  /* Optionally, a unit for each feature, which says what its column counts in place of the column's
   * own. Zero leaves a column as it is. */
  const gbt_unit* units;
  int64_t num_units;

  /* By default it is an error if no column has a feature's name. */
  bool absent_features_are_missing;

  uint64_t reserved[4];
} gbt_batch;

/* A producer of batches, called on your thread. It fills the zeroed `batch`, which must stay valid
 * until the next call, or leaves it zeroed at the end. To give up, it returns a code other than
 * GBT_OK and may write a message in `error`. */
typedef gbt_status (*gbt_batch_source)(void* context, gbt_batch* batch, gbt_error* error);

#ifdef __cplusplus
}
#endif

#endif
