/* Exports: a bucketizer as text, for people, databases and trainers.
 *
 * Each call gives UTF-8 without a NUL, which you release with gbt_buffer_free.
 */
#ifndef GBTKIT_EXPORT_H
#define GBTKIT_EXPORT_H

#include "gbtkit/bucketizer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The whole model as JSON. Every number reads back as the very value that the model holds. */
GBT_API gbt_status gbt_bucketizer_to_json(const gbt_bucketizer* bucketizer, gbt_buffer* text,
                                          gbt_error* error);

typedef int32_t gbt_sql_dialect;
enum { GBT_SQL_DUCKDB = 1, GBT_SQL_POSTGRESQL = 2, GBT_SQL_SPARK = 3 };

/* An expression for one feature's id, whose depth is logarithmic in the number of buckets. It gives
 * the id that bucketize gives, whichever SQL type the column has.
 *
 * `column` is the name of the column to read, and is quoted for you. If it is NULL, that is the
 * feature's name, or `x0`, `x1` and so on where features have none. A cut between dates or
 * timestamps outside the years 1 to 9999 is refused. */
GBT_API gbt_status gbt_bucketizer_to_sql(const gbt_bucketizer* bucketizer, int64_t feature,
                                         gbt_sql_dialect dialect, const char* column,
                                         gbt_buffer* text, gbt_error* error);

/* These two are for a trainer that reads raw values, with the features as its columns, in order.
 * Times count the ticks of their feature's unit, and categorical features are left out. Neither
 * file can say that a number counts as missing, so give the trainer NaN in its place. */

/* The file for LightGBM's `forcedbins_filename`: the cuts that float64 values meet. */
GBT_API gbt_status gbt_bucketizer_to_lightgbm_bins(const gbt_bucketizer* bucketizer,
                                                   gbt_buffer* text, gbt_error* error);

/* The file for CatBoost's `input_borders`: the cuts that float32 values meet. Each feature's first
 * border lies below every finite value, so that NaN has a bin apart from them. */
GBT_API gbt_status gbt_bucketizer_to_catboost_borders(const gbt_bucketizer* bucketizer,
                                                      gbt_buffer* text, gbt_error* error);

#ifdef __cplusplus
}
#endif

#endif
