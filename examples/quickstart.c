/* Fits a table with text and gaps, and prints the bucket ids of its rows. */
#include <gbtkit/gbtkit.h>
#include <math.h>
#include <stdio.h>

int main(void) {
  const gbt_text origin[] = {{"SFO", 3}, {"JFK", 3}, {"SFO", 3}, {NULL, 0}};
  const double delay[] = {-4, NAN, 25, 90};
  const gbt_column columns[] = {
      {.name = "origin", .texts = origin, .num_texts = 4},
      {.name = "delay", .values = tensor_view_vector(delay, TENSOR_FLOAT64, 4)},
  };
  const gbt_batch table = {.described_columns = columns, .num_columns = 2};
  uint8_t ids[4][2] = {{0}};
  const tensor_view output = tensor_view_matrix(ids, TENSOR_UINT8, 4, 2);

  gbt_bucketizer* bucketizer = NULL;
  gbt_error error;
  const bool failed = gbt_bucketizer_fit(&table, 255, NULL, NULL, &bucketizer, &error) ||
                      gbt_bucketizer_bucketize(bucketizer, &table, &output, NULL, &error);
  gbt_bucketizer_destroy(bucketizer);

  if (failed) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  for (int row = 0; row < 4; ++row) printf("%d %d\n", ids[row][0], ids[row][1]);
  return 0;
}
