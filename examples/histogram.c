/* Sums each row's gradient and hessian into its bucket, as a trainer does, and reads them back. */
#include <gbtkit/gbtkit.h>
#include <stdio.h>

#include "check.h"

enum { ROWS = 5, BUCKETS = 3 };

int main(void) {
  const int32_t ids[ROWS] = {2, 0, 2, 1, 0};
  const double pairs[ROWS][2] = {{0.5, 1}, {-1, 1}, {2, 1}, {4, 1}, {-2, 1}};
  const int64_t shape[] = {BUCKETS, 2};
  tensor_variable* histogram = NULL;
  check(tensor_variable_create(TENSOR_FLOAT64, 2, shape, &histogram, &error));

  /* histogram[ids[i], ...] += pairs[i, ...] */
  const tensor_view indices = tensor_view_vector(ids, TENSOR_INT32, ROWS);
  const tensor_view updates = tensor_view_matrix(pairs, TENSOR_FLOAT64, ROWS, 2);
  check(tensor_scatter_add(histogram, &indices, &updates, NULL, &error));

  /* histogram[:, 1] += lambda */
  const double lambda = 1;
  const tensor_view value = tensor_view_scalar(&lambda, TENSOR_FLOAT64);
  const tensor_copy_options options = {.broadcast = true};
  tensor_slice slice;
  check(tensor_slice_parse(":, 1", &slice, &error));
  check(tensor_strided_slice_add(histogram, &slice, &value, &options, &error));

  /* sums[i, ...] = histogram[ids[i], ...] */
  double sums[ROWS][2] = {{0}};
  const tensor_view result = tensor_view_matrix(sums, TENSOR_FLOAT64, ROWS, 2);
  check(tensor_gather(histogram, &indices, &result, NULL, &error));

  for (int row = 0; row < ROWS; ++row) printf("%g / %g\n", sums[row][0], sums[row][1]);
  tensor_variable_destroy(histogram);
  return 0;
}
