/* Features: what each column of a table is called, what its values are, and how it is cut. */
#ifndef GBTKIT_FEATURE_H
#define GBTKIT_FEATURE_H

#include "gbtkit/tensor.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GBT_MAX_FEATURES 16777216

/* ---- Values ---- */

/* What a feature's numbers count. A zoned time counts from one instant, whatever its zone; a local
 * one is a reading of some clock. Units that differ only in their tick convert exactly, and any
 * other unit than a feature's own is refused. */
typedef int32_t gbt_unit;
enum {
  GBT_UNIT_NUMBER = 1,
  GBT_UNIT_DATE_DAYS = 2,
  GBT_UNIT_DATE_MILLIS = 3,
  GBT_UNIT_LOCAL_SECONDS = 4,
  GBT_UNIT_LOCAL_MILLIS = 5,
  GBT_UNIT_LOCAL_MICROS = 6,
  GBT_UNIT_LOCAL_NANOS = 7,
  GBT_UNIT_ZONED_SECONDS = 8,
  GBT_UNIT_ZONED_MILLIS = 9,
  GBT_UNIT_ZONED_MICROS = 10,
  GBT_UNIT_ZONED_NANOS = 11,
  GBT_UNIT_DURATION_SECONDS = 12,
  GBT_UNIT_DURATION_MILLIS = 13,
  GBT_UNIT_DURATION_MICROS = 14,
  GBT_UNIT_DURATION_NANOS = 15,
  GBT_UNIT_TIME_OF_DAY_SECONDS = 16,
  GBT_UNIT_TIME_OF_DAY_MILLIS = 17,
  GBT_UNIT_TIME_OF_DAY_MICROS = 18,
  GBT_UNIT_TIME_OF_DAY_NANOS = 19
};

/* Borrowed bytes, which need no NUL and need not be UTF-8. */
typedef struct gbt_text {
  const char* data;
  int64_t size;
} gbt_text;

typedef int32_t gbt_scalar_type;
enum {
  GBT_MISSING = 0,
  GBT_FLOAT32 = 1, /* In `real`. It compares as a float32 column's value does. */
  GBT_FLOAT64 = 2,
  GBT_INT64 = 3,
  GBT_UINT64 = 4,
  GBT_TEXT = 5
};

/* One typed value: `gbt_scalar when = {GBT_INT64, GBT_UNIT_ZONED_SECONDS, {.int64 = 1700000000}};`
 */
typedef struct gbt_scalar {
  gbt_scalar_type type;
  gbt_unit unit; /* Of a number. Default: a plain one. */
  union {
    double real;
    int64_t int64;
    uint64_t uint64;
    gbt_text text;
  } as;
} gbt_scalar;

/* ---- Specs ---- */

/* A longer value is never a category of its own. */
#define GBT_MAX_CATEGORY_SIZE 65536

typedef int32_t gbt_feature_kind;
enum {
  /* Its values have an order, and each bucket is a range of them. */
  GBT_NUMERIC = 1,
  /* Its values compare as bytes. With k buckets, the k - 1 heaviest get ids from 0, by falling
   * weight and then by bytes. The next id is "other", for rare and unseen values. Text and binary
   * columns are categorical by default. A feature whose spec says so also takes whole numbers, each
   * as its decimal digits. */
  GBT_CATEGORICAL = 2
};

/* In a spec that you give, a field that is zero is left to the data, and the lists are copied. In
 * one that you read, it is zero until the data has decided it, and the pointers live as long as the
 * handle. */
typedef struct gbt_feature_spec {
  /* Every feature has a distinct name, or none has. Named columns are matched by it. */
  const char* name;
  gbt_feature_kind kind;
  /* The type that holds its numbers: float32, float64, int64 or uint64. If you give one, the
   * feature keeps it, and refuses a value that it cannot hold exactly. */
  tensor_dtype dtype;
  /* If you give one, the feature keeps it, and refuses a time between its ticks. Otherwise it is
   * the finest that the feature has seen. */
  gbt_unit unit;

  /* The rest are rules. A time among them has a unit of its own, or is in `unit`, which you then
   * give. Rules that contradict each other, the kind or the count of buckets are refused. */

  /* Numbers at which a bucket must end, whatever the data: x <= cut lies below it. They count among
   * the buckets asked for, and the others are balanced around them. */
  const gbt_scalar* forced_cuts;
  int64_t num_forced_cuts;
  /* Values that count as missing, in fitting and in serving, such as -999 or "NA". */
  const gbt_scalar* missing_values;
  int64_t num_missing_values;
  /* The least weight of a bucket, for which the feature takes fewer buckets than were asked for.
   * A lighter category goes to "other". */
  double min_bucket_weight;
  /* The vocabulary, in the order of its ids, in place of the heaviest categories. The count of
   * buckets then plays no part. It makes the feature categorical. */
  const gbt_text* categories;
  int64_t num_categories;

  uint64_t reserved[8];
} gbt_feature_spec;

#ifdef __cplusplus
}
#endif

#endif
