/* Exact mode over shards: the boundaries are the same however the rows are dealt out. */
#include <gbtkit/gbtkit.h>
#include <inttypes.h>

#include "check.h"

enum { ROWS = 60000 };

/* A worker gets the state at the start of the pass, and sends back that of its own rows. */
static gbt_buffer work(gbt_buffer start, tensor_view shard) {
  gbt_quantile_resource* resource;
  gbt_batch batch = {.matrix = &shard};
  gbt_buffer result;
  check(gbt_quantile_resource_load(start.data, start.size, &resource, &error));
  check(gbt_quantile_resource_add(resource, &batch, &error));
  check(gbt_quantile_resource_save(resource, &result, &error));
  gbt_quantile_resource_destroy(resource);
  return result;
}

static void merge_saved(gbt_quantile_resource* driver, gbt_buffer bytes) {
  gbt_quantile_resource* part;
  check(gbt_quantile_resource_load(bytes.data, bytes.size, &part, &error));
  check(gbt_quantile_resource_merge(driver, part, &error));
  gbt_quantile_resource_destroy(part);
  gbt_buffer_free(&bytes);
}

static void print_quartiles(const int64_t* values, int shards) {
  const int64_t rows = ROWS / shards;
  gbt_quantile_options options = {.exact = true};
  gbt_flush_options cut = {.mode = GBT_CUT_QUANTILES};
  gbt_quantile_resource* driver;
  check(gbt_quantile_resource_create(1, &options, &driver, &error));
  do {
    gbt_buffer start;
    check(gbt_quantile_resource_save(driver, &start, &error));
    for (int i = 0; i < shards; ++i) {
      tensor_view shard = tensor_view_matrix(values + i * rows, TENSOR_INT64, rows, 1);
      merge_saved(driver, work(start, shard));
    }
    gbt_buffer_free(&start);
    check(gbt_quantile_resource_flush(driver, 5, &cut, &error));
  } while (gbt_quantile_resource_needs_pass(driver));

  gbt_bucketizer* bucketizer;
  gbt_feature_buckets buckets;
  check(gbt_quantile_resource_get_bucket_boundaries(driver, &bucketizer, &error));
  check(gbt_bucketizer_view_feature(bucketizer, 0, &buckets, &error));
  const int64_t* edges = buckets.boundaries.data;
  printf("%d shards: %" PRId64 ", %" PRId64 ", %" PRId64 "\n", shards, edges[1], edges[2],
         edges[3]);
  gbt_bucketizer_destroy(bucketizer);
  gbt_quantile_resource_destroy(driver);
}

int main(void) {
  static int64_t values[ROWS];
  for (int64_t row = 0; row < ROWS; ++row) values[row] = row * 7919 % ROWS; /* Each once. */
  print_quartiles(values, 2);
  print_quartiles(values, 30);
  return 0;
}
