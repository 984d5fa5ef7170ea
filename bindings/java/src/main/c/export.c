/* gbtkit/export.h */
#include "arguments.h"
#include "reply.h"

NATIVE(jbyteArray, bucketizerToJson, jlong bucketizer) {
  BEGIN(call);
  gbt_buffer text = {};
  gbt_bucketizer_to_json(Pointer(bucketizer), &text, &call.error);
  return TakeBytes(&call, &text);
}

NATIVE(jbyteArray, bucketizerToSql, jlong bucketizer, jint feature, jint dialect,
       jbyteArray column) {
  BEGIN(call);
  const char* name = BytesOf(&call, column);
  gbt_buffer text = {};
  if (Ok(&call)) {
    gbt_bucketizer_to_sql(Pointer(bucketizer), feature, dialect, name, &text, &call.error);
  }
  return TakeBytes(&call, &text);
}

NATIVE(jbyteArray, bucketizerToLightGbmBins, jlong bucketizer) {
  BEGIN(call);
  gbt_buffer text = {};
  gbt_bucketizer_to_lightgbm_bins(Pointer(bucketizer), &text, &call.error);
  return TakeBytes(&call, &text);
}

NATIVE(jbyteArray, bucketizerToCatBoostBorders, jlong bucketizer) {
  BEGIN(call);
  gbt_buffer text = {};
  gbt_bucketizer_to_catboost_borders(Pointer(bucketizer), &text, &call.error);
  return TakeBytes(&call, &text);
}
