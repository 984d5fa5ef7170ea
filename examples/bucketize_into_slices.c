/* Bucketizes batches straight into slices of one preallocated variable, then edits and reads it. */
#include <gbtkit/gbtkit.h>
#include <stdio.h>

#include "check.h"

enum { BATCHES = 3, BATCH_ROWS = 4, ROWS = BATCHES * BATCH_ROWS, FEATURES = 2, BUCKETS = 4 };

int main(void) {
  float table[ROWS][FEATURES];
  for (int row = 0; row < ROWS; ++row) {
    table[row][0] = (float)row;
    table[row][1] = (float)-row;
  }
  gbt_quantile_resource* resource = NULL;
  tensor_view rows = tensor_view_matrix(table, TENSOR_FLOAT32, ROWS, FEATURES);
  gbt_batch batch = {.matrix = &rows};
  check(gbt_quantile_resource_create(FEATURES, NULL, &resource, &error));
  check(gbt_quantile_resource_fit(resource, &batch, BUCKETS, NULL, &error));

  /* Each row holds a tag, and then its ids. */
  const int64_t shape[] = {ROWS, 1 + FEATURES};
  tensor_variable* variable = NULL;
  check(tensor_variable_create(TENSOR_UINT8, 2, shape, &variable, &error));

  tensor_view whole, ids;
  tensor_slice slice;
  check(tensor_variable_view(variable, &whole, &error));
  check(tensor_slice_parse("0:0, 1:", &slice, &error));
  for (int first = 0; first < ROWS; first += BATCH_ROWS) {
    slice.begin[0] = first;
    slice.end[0] = first + BATCH_ROWS;
    check(tensor_view_slice(&whole, &slice, &ids, &error));
    rows = tensor_view_matrix(table[first], TENSOR_FLOAT32, BATCH_ROWS, FEATURES);
    check(gbt_quantile_resource_bucketize(resource, &batch, &ids, &error));
  }

  /* variable[::2, 0] = 9 */
  const uint8_t tag = 9;
  const tensor_view value = tensor_view_scalar(&tag, TENSOR_UINT8);
  const tensor_copy_options options = {.broadcast = true};
  check(tensor_slice_parse("::2, 0", &slice, &error));
  check(tensor_strided_slice_assign(variable, &slice, &value, &options, &error));

  /* sample[...] = variable[::-3] */
  uint8_t sample[4][1 + FEATURES];
  const tensor_view result = tensor_view_matrix(sample, TENSOR_UINT8, 4, 1 + FEATURES);
  const tensor_slice backwards = {
      .num_entries = 1, .begin_mask = 1, .end_mask = 1, .strides = {-3}};
  check(tensor_strided_slice(variable, &backwards, &result, NULL, &error));

  for (int row = 0; row < 4; ++row) {
    printf("tag %d: ids %d, %d\n", sample[row][0], sample[row][1], sample[row][2]);
  }
  tensor_variable_destroy(variable);
  gbt_quantile_resource_destroy(resource);
  return 0;
}
