/* Fits a table with text, nulls and a time, prints the model, saves it, and serves a row by name.
 */
#include <gbtkit/gbtkit.h>

#include "check.h"

enum { ROWS = 6, FEATURES = 3, BUCKETS = 3 };

static gbt_bucketizer* fit(void) {
  const gbt_text origins[ROWS] = {{"JFK", 3}, {"EWR", 3}, {"JFK", 3},
                                  {NULL, 0},  {"LGA", 3}, {"JFK", 3}};
  const int32_t delays[ROWS] = {-4, 12, 0, 45, 0, 12};
  const bool has_delay[ROWS] = {true, true, true, true, false, true};
  const int64_t departures[ROWS] = {1370062800, 1370066400, 1370070000,
                                    1370073600, 1370077200, 1370080800};
  const gbt_column columns[FEATURES] = {
      {.name = "origin", .texts = origins, .num_texts = ROWS},
      {.name = "delay",
       .values = tensor_view_vector(delays, TENSOR_INT32, ROWS),
       .valid = tensor_view_vector(has_delay, TENSOR_BOOL, ROWS)},
      {.name = "departure",
       .values = tensor_view_vector(departures, TENSOR_INT64, ROWS),
       .unit = GBT_UNIT_ZONED_SECONDS},
  };
  const gbt_batch table = {.described_columns = columns, .num_columns = FEATURES};
  gbt_bucketizer* model;
  check(gbt_bucketizer_fit(&table, BUCKETS, NULL, NULL, &model, &error));
  return model;
}

static void print(const gbt_bucketizer* model) {
  gbt_buffer text;
  check(gbt_bucketizer_describe(model, 16, &text, &error));
  fwrite(text.data, 1, (size_t)text.size, stdout);
  gbt_buffer_free(&text);
}

static void serve(gbt_buffer saved) {
  gbt_bucketizer* model;
  check(gbt_bucketizer_load(saved.data, saved.size, &model, &error));

  /* Look the names up once. The row has no delay, and its time is in milliseconds. */
  const int64_t features[] = {gbt_bucketizer_find_feature(model, "departure"),
                              gbt_bucketizer_find_feature(model, "origin")};
  const gbt_scalar row[] = {
      {.type = GBT_INT64, .unit = GBT_UNIT_ZONED_MILLIS, .as.int64 = 1370070000500},
      {.type = GBT_TEXT, .as.text = {"EWR", 3}},
  };
  int32_t ids[FEATURES];
  check(gbt_bucketizer_bucketize_row(model, row, features, 2, ids, FEATURES, &error));
  printf("ids: %d, %d, %d\n", ids[0], ids[1], ids[2]);
  gbt_bucketizer_destroy(model);
}

int main(void) {
  gbt_bucketizer* model = fit();
  print(model);
  gbt_buffer saved;
  check(gbt_bucketizer_save(model, &saved, &error));
  gbt_bucketizer_destroy(model);

  serve(saved);
  gbt_buffer_free(&saved);
  return 0;
}
