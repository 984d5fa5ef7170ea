/* serve BUCKETIZER VALUE...: prints the ids of rows, given as a value for each feature. A time is
 * a count in its feature's unit, and "null" is missing. */
#include <gbtkit/gbtkit.h>
#include <string.h>

#include "../check.h"

enum { MAX_FEATURES = 64, MAX_BYTES = 1 << 20 };

/* A whole number stays an integer, as a double would round a large one. */
static gbt_scalar parse(const char* text, const gbt_feature_spec* spec) {
  if (strcmp(text, "null") == 0) return (gbt_scalar){.type = GBT_MISSING};
  if (spec->kind == GBT_CATEGORICAL) {
    return (gbt_scalar){.type = GBT_TEXT, .as.text = {text, (int64_t)strlen(text)}};
  }
  char* end = nullptr;
  int64_t whole = strtoll(text, &end, 10);
  if (*end == '\0') return (gbt_scalar){GBT_INT64, spec->unit, {.int64 = whole}};
  return (gbt_scalar){GBT_FLOAT64, spec->unit, {.real = strtod(text, nullptr)}};
}

static void serve(const gbt_bucketizer* bucketizer, int64_t features, char** texts) {
  gbt_feature_spec specs[MAX_FEATURES] = {};
  gbt_scalar values[MAX_FEATURES] = {};
  for (int64_t i = 0; i < features; ++i) {
    check(gbt_bucketizer_feature_spec(bucketizer, i, &specs[i], &error));
    values[i] = parse(texts[i], &specs[i]);
  }

  int32_t ids[MAX_FEATURES] = {0};
  check(gbt_bucketizer_bucketize_row(bucketizer, values, nullptr, features, ids, features, &error));
  for (int64_t i = 0; i < features; ++i) {
    printf("%s %d\n", specs[i].name ? specs[i].name : "-", ids[i]);
  }
}

int main(int argc, char** argv) {
  static char bytes[MAX_BYTES];
  FILE* file = argc > 1 ? fopen(argv[1], "rb") : nullptr;
  if (file == nullptr) {
    fprintf(stderr, "usage: serve BUCKETIZER VALUE...\n");
    return EXIT_FAILURE;
  }
  int64_t size = (int64_t)fread(bytes, 1, sizeof bytes, file);
  fclose(file);

  gbt_bucketizer* bucketizer = nullptr;
  check(gbt_bucketizer_load(bytes, size, &bucketizer, &error));
  int64_t features = gbt_bucketizer_num_features(bucketizer);
  bool fits = features <= MAX_FEATURES && (argc - 2) % features == 0;
  if (!fits) fprintf(stderr, "give whole rows, of at most %d features\n", MAX_FEATURES);
  for (int64_t at = 2; fits && at < argc; at += features) serve(bucketizer, features, &argv[at]);
  gbt_bucketizer_destroy(bucketizer);
  return fits ? EXIT_SUCCESS : EXIT_FAILURE;
}
