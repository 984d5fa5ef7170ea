/* Workers sketch their shards, a driver merges the sketches, and a server gets only the buckets. */
#include <gbtkit/gbtkit.h>

#include "check.h"

enum { SHARDS = 4, ROWS = 100, FEATURES = 2 };

static gbt_buffer work(int shard) {
  int64_t times[ROWS];
  float prices[ROWS];
  double weights[ROWS];
  for (int row = 0; row < ROWS; ++row) {
    times[row] = 1700000000000000000 + shard * ROWS + row;
    prices[row] = (float)row;
    weights[row] = row < 50 ? 3 : 1;
  }
  gbt_quantile_resource* resource;
  check(gbt_quantile_resource_create(FEATURES, NULL, &resource, &error));

  tensor_view columns[] = {tensor_view_vector(times, TENSOR_INT64, ROWS),
                           tensor_view_vector(prices, TENSOR_FLOAT32, ROWS)};
  tensor_view row_weights = tensor_view_vector(weights, TENSOR_FLOAT64, ROWS);
  gbt_batch batch = {.columns = columns, .num_columns = FEATURES, .weights = &row_weights};
  check(gbt_quantile_resource_add(resource, &batch, &error));

  gbt_buffer bytes;
  check(gbt_quantile_resource_save(resource, &bytes, &error));
  gbt_quantile_resource_destroy(resource);
  return bytes;
}

static gbt_buffer drive(void) {
  gbt_quantile_resource* total;
  check(gbt_quantile_resource_create(FEATURES, NULL, &total, &error));
  for (int shard = 0; shard < SHARDS; ++shard) {
    gbt_buffer bytes = work(shard);
    gbt_quantile_resource* part;
    check(gbt_quantile_resource_load(bytes.data, bytes.size, &part, &error));
    check(gbt_quantile_resource_merge(total, part, &error));
    gbt_quantile_resource_destroy(part);
    gbt_buffer_free(&bytes);
  }
  check(gbt_quantile_resource_flush(total, 4, NULL, &error));

  gbt_bucketizer* bucketizer;
  gbt_buffer model;
  check(gbt_quantile_resource_get_bucket_boundaries(total, &bucketizer, &error));
  check(gbt_bucketizer_save(bucketizer, &model, &error));

  gbt_bucketizer_destroy(bucketizer);
  gbt_quantile_resource_destroy(total);
  return model;
}

int main(void) {
  gbt_buffer model = drive();
  const int64_t row[FEATURES] = {1700000000000000250, 20};
  uint8_t ids[FEATURES] = {0};

  gbt_bucketizer* bucketizer;
  check(gbt_bucketizer_load(model.data, model.size, &bucketizer, &error));
  tensor_view input = tensor_view_matrix(row, TENSOR_INT64, 1, FEATURES);
  tensor_view output = tensor_view_matrix(ids, TENSOR_UINT8, 1, FEATURES);
  gbt_batch batch = {.matrix = &input};
  check(gbt_bucketizer_bucketize(bucketizer, &batch, &output, NULL, &error));

  printf("ids: %d, %d\n", ids[0], ids[1]);
  gbt_bucketizer_destroy(bucketizer);
  gbt_buffer_free(&model);
  return 0;
}
