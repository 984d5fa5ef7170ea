/* TensorFlow's quantile pipeline, one op at a time. */
#include <gbtkit/gbtkit.h>

#include "check.h"

int main(void) {
  const float values[] = {1, 2, 3, 4, 5, 6};
  tensor_view column = tensor_view_vector(values, TENSOR_FLOAT32, 6);
  gbt_batch batch = {.columns = &column, .num_columns = 1};

  /* BoostedTreesCreateQuantileStreamResource */
  gbt_quantile_options options = {.epsilon = 0.01};
  gbt_quantile_resource* resource;
  check(gbt_quantile_resource_create(1, &options, &resource, &error));

  /* BoostedTreesMakeQuantileSummaries, then BoostedTreesQuantileStreamResourceAddSummaries */
  gbt_summaries* summaries;
  check(gbt_make_quantile_summaries(&batch, &options, &summaries, &error));
  int64_t count;
  const gbt_summary* each = gbt_summaries_view(summaries, &count);
  check(gbt_quantile_resource_add_summaries(resource, each, count, &error));
  gbt_summaries_destroy(summaries);

  /* A summary that TensorFlow made: value, weight, min rank, max rank. */
  const float theirs[2][4] = {{7, 1, 0, 1}, {8, 2, 1, 3}};
  tensor_view matrix = tensor_view_matrix(theirs, TENSOR_FLOAT32, 2, 4);
  gbt_summary summary;
  check(gbt_summary_view_matrix(&matrix, &summary, &error));
  check(gbt_quantile_resource_add_summaries(resource, &summary, 1, &error));

  /* BoostedTreesQuantileStreamResourceFlush, with generate_quantiles */
  gbt_flush_options as_tensorflow = {.mode = GBT_CUT_QUANTILES, .reset_streams = true};
  check(gbt_quantile_resource_flush(resource, 3, &as_tensorflow, &error));

  /* BoostedTreesQuantileStreamResourceGetBucketBoundaries */
  gbt_bucketizer* bucketizer;
  gbt_feature_buckets buckets;
  check(gbt_quantile_resource_get_bucket_boundaries(resource, &bucketizer, &error));
  check(gbt_bucketizer_view_feature(bucketizer, 0, &buckets, &error));
  const float* boundaries = buckets.boundaries.data;

  printf("boundaries: %g, %g, %g\n", boundaries[0], boundaries[1], boundaries[2]);
  gbt_bucketizer_destroy(bucketizer);
  gbt_quantile_resource_destroy(resource);
  return 0;
}
