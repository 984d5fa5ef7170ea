/* Streams a table into a sketch, cuts it into buckets, and turns new rows into bucket ids. */
#include <gbtkit/gbtkit.h>
#include <math.h>
#include <stdio.h>

enum { ROWS = 1000, FEATURES = 2, BUCKETS = 4 };

static gbt_status run(gbt_quantile_resource* resource, gbt_error* error) {
  static float table[ROWS][FEATURES];
  for (int part = 0; part < 10; ++part) {
    for (int row = 0; row < ROWS; ++row) {
      table[row][0] = (float)(part * ROWS + row);
      table[row][1] = (float)(row % 3);
    }
    tensor_view rows = tensor_view_matrix(table, TENSOR_FLOAT32, ROWS, FEATURES);
    gbt_batch batch = {.matrix = &rows};
    if (gbt_quantile_resource_add(resource, &batch, error)) return error->code;
  }
  if (gbt_quantile_resource_flush(resource, BUCKETS, NULL, error)) return error->code;

  const float fresh[3][FEATURES] = {{100, 0}, {6000, 2}, {NAN, 1}};
  uint8_t ids[3][FEATURES];
  tensor_view input = tensor_view_matrix(fresh, TENSOR_FLOAT32, 3, FEATURES);
  tensor_view output = tensor_view_matrix(ids, TENSOR_UINT8, 3, FEATURES);
  gbt_batch batch = {.matrix = &input};
  if (gbt_quantile_resource_bucketize(resource, &batch, &output, error)) return error->code;

  for (int row = 0; row < 3; ++row) {
    printf("%g, %g -> %d, %d\n", fresh[row][0], fresh[row][1], ids[row][0], ids[row][1]);
  }
  return GBT_OK;
}

int main(void) {
  gbt_error error;
  gbt_quantile_resource* resource = NULL;
  gbt_status status = gbt_quantile_resource_create(FEATURES, NULL, &resource, &error);
  if (status == GBT_OK) status = run(resource, &error);
  if (status != GBT_OK) fprintf(stderr, "%s: %s\n", gbt_status_name(status), error.message);
  gbt_quantile_resource_destroy(resource);
  return status;
}
