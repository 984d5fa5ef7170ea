/* Feature specs: what each column of a table is called, and what its values are. */
#ifndef GBTKIT_FEATURE_H
#define GBTKIT_FEATURE_H

#include "gbtkit/tensor.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GBT_MAX_FEATURES 16777216

typedef int32_t gbt_feature_kind;
enum {
  GBT_NUMERIC = 1 /* Its values have an order, and each bucket is a range of them. */
};

/* What a feature's values count. A zoned time counts from one instant, whatever its zone; a local
 * one is a reading of some clock. A feature takes values in its own unit only. */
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
  GBT_UNIT_ZONED_NANOS = 11
};

/* In a spec that you give, a field that is zero is left to the data. In one that you read, it is
 * zero until the data has decided it, and `name` lives as long as the handle. */
typedef struct gbt_feature_spec {
  /* Every feature has a distinct name, or none has. Arrow columns are matched by it. */
  const char* name;
  gbt_feature_kind kind;
  /* The type that holds its values: float32, float64, int64 or uint64. If you give one, the feature
   * keeps it, and refuses a value that it cannot hold exactly. */
  tensor_dtype dtype;
  gbt_unit unit;
  uint64_t reserved[8];
} gbt_feature_spec;

#ifdef __cplusplus
}
#endif

#endif
