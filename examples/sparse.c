/* Fits a CSR matrix and bucketizes it, without ever making it dense. */
#include <gbtkit/gbtkit.h>

#include "check.h"

int main(void) {
  gbt_quantile_resource* resource;
  check(gbt_quantile_resource_create(3, NULL, &resource, &error));

  /* 1.5  .  -2
   *  .   .   .
   *  .   3   4 */
  const int32_t offsets[] = {0, 2, 2, 4};
  const int32_t indices[] = {0, 2, 2, 1};
  const float values[] = {1.5F, -2, 4, 3};
  gbt_sparse_matrix matrix = {
      .layout = GBT_CSR,
      .num_rows = 3,
      .num_columns = 3,
      .offsets = tensor_view_vector(offsets, TENSOR_INT32, 4),
      .indices = tensor_view_vector(indices, TENSOR_INT32, 4),
      .values = tensor_view_vector(values, TENSOR_FLOAT32, 4),
  };
  gbt_batch batch = {.sparse = &matrix};
  check(gbt_quantile_resource_add(resource, &batch, &error));

  gbt_bucketizer* buckets;
  check(gbt_quantile_resource_flush(resource, 4, NULL, &error));
  check(gbt_quantile_resource_get_bucket_boundaries(resource, &buckets, &error));

  uint8_t stored[4] = {0};
  uint8_t absent[3] = {0};
  tensor_view stored_ids = tensor_view_vector(stored, TENSOR_UINT8, 4);
  tensor_view absent_ids = tensor_view_vector(absent, TENSOR_UINT8, 3);
  check(gbt_bucketizer_bucketize_sparse(buckets, &matrix, &stored_ids, &absent_ids, NULL, &error));

  printf("stored: %d, %d, %d, %d\n", stored[0], stored[1], stored[2], stored[3]);
  printf("absent: %d, %d, %d\n", absent[0], absent[1], absent[2]);
  gbt_bucketizer_destroy(buckets);
  gbt_quantile_resource_destroy(resource);
  return 0;
}
