/* serve BUCKETIZER VALUE...: prints the ids of rows, given as a value for each feature. */
#include <gbtkit/gbtkit.h>

#include "../check.h"

enum { MAX_FEATURES = 64, MAX_BYTES = 1 << 20 };

typedef union number {
  int64_t whole;
  double real;
} number;

/* A whole number stays an integer, as a double would round a large one. */
static tensor_view parse(const char* text, number* value) {
  char* end = NULL;
  value->whole = strtoll(text, &end, 10);
  if (*end == '\0') return tensor_view_vector(value, TENSOR_INT64, 1);
  value->real = strtod(text, NULL);
  return tensor_view_vector(value, TENSOR_FLOAT64, 1);
}

static void serve(const gbt_bucketizer* bucketizer, int64_t features, char** texts) {
  number values[MAX_FEATURES];
  tensor_view columns[MAX_FEATURES];
  for (int64_t i = 0; i < features; ++i) columns[i] = parse(texts[i], &values[i]);

  int32_t ids[MAX_FEATURES] = {0};
  gbt_batch row = {.columns = columns, .num_columns = features};
  tensor_view output = tensor_view_matrix(ids, TENSOR_INT32, 1, features);
  check(gbt_bucketizer_bucketize(bucketizer, &row, &output, NULL, &error));

  for (int64_t i = 0; i < features; ++i) {
    gbt_feature_buckets feature = {0};
    check(gbt_bucketizer_view_feature(bucketizer, i, &feature, &error));
    printf("%s %d\n", feature.name ? feature.name : "-", ids[i]);
  }
}

int main(int argc, char** argv) {
  static char bytes[MAX_BYTES];
  FILE* file = argc > 1 ? fopen(argv[1], "rb") : NULL;
  if (file == NULL) {
    fprintf(stderr, "usage: serve BUCKETIZER VALUE...\n");
    return EXIT_FAILURE;
  }
  int64_t size = (int64_t)fread(bytes, 1, sizeof bytes, file);
  fclose(file);

  gbt_bucketizer* bucketizer = NULL;
  check(gbt_bucketizer_load(bytes, size, &bucketizer, &error));
  int64_t features = gbt_bucketizer_num_features(bucketizer);
  bool fits = features <= MAX_FEATURES && (argc - 2) % features == 0;
  if (!fits) fprintf(stderr, "give whole rows, of at most %d features\n", MAX_FEATURES);
  for (int64_t at = 2; fits && at < argc; at += features) serve(bucketizer, features, &argv[at]);
  gbt_bucketizer_destroy(bucketizer);
  return fits ? EXIT_SUCCESS : EXIT_FAILURE;
}
