#include "gbtkit/export.h"

#include "capi/arguments.h"
#include "core/export/export.h"

using namespace gbt;
using namespace gbt::capi;

namespace {

template <class Write>
gbt_status Export(const gbt_bucketizer* bucketizer, gbt_buffer* text, gbt_error* error,
                  const Write& write) {
  return Compute(error, [&] {
    gbt_buffer& result = Required(text, "text");
    result = BufferOf(write(Core(bucketizer)));
  });
}

}  // namespace

gbt_status gbt_bucketizer_to_json(const gbt_bucketizer* bucketizer, gbt_buffer* text,
                                  gbt_error* error) {
  return Export(bucketizer, text, error, JsonOf);
}

gbt_status gbt_bucketizer_to_sql(const gbt_bucketizer* bucketizer, int64_t feature,
                                 gbt_sql_dialect dialect, const char* column, gbt_buffer* text,
                                 gbt_error* error) {
  return Export(bucketizer, text, error,
                [=](const Bucketizer& core) { return SqlOf(core, feature, dialect, column); });
}

gbt_status gbt_bucketizer_to_lightgbm_bins(const gbt_bucketizer* bucketizer, gbt_buffer* text,
                                           gbt_error* error) {
  return Export(bucketizer, text, error, LightGbmBinsOf);
}

gbt_status gbt_bucketizer_to_catboost_borders(const gbt_bucketizer* bucketizer, gbt_buffer* text,
                                              gbt_error* error) {
  return Export(bucketizer, text, error, CatBoostBordersOf);
}
