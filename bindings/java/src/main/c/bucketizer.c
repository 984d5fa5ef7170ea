/* gbtkit/bucketizer.h */
#include "convert.h"

NATIVE(jlong, bucketizerCreate, jobjectArray boundaries, jint rule, jboolean has_missing_id,
       jint missing_id, jbyteArray names) {
  Call call;
  Begin(&call, env);
  const jsize features = (*env)->GetArrayLength(env, boundaries);
  const tensor_view* lists = ViewsOf(&call, boundaries);
  const gbt_bucketizer_options options = {.rule = rule,
                                          .has_missing_id = has_missing_id,
                                          .missing_id = missing_id,
                                          .feature_names = NamesOf(&call, names, features)};
  gbt_bucketizer* bucketizer = NULL;
  if (Pin(&call)) gbt_bucketizer_create(lists, features, &options, &bucketizer, &call.error);
  End(&call);
  return Address(bucketizer);
}

NATIVE(void, bucketizerDestroy, jlong bucketizer) { gbt_bucketizer_destroy(Pointer(bucketizer)); }

NATIVE(jbyteArray, bucketizerSave, jlong bucketizer) {
  Call call;
  Begin(&call, env);
  gbt_buffer bytes = {0};
  gbt_bucketizer_save(Pointer(bucketizer), &bytes, &call.error);
  return EndWithBytes(&call, &bytes);
}

NATIVE(jlong, bucketizerLoad, jbyteArray saved) {
  Call call;
  Begin(&call, env);
  const jsize size = (*env)->GetArrayLength(env, saved);
  const char* bytes = BytesOf(&call, saved);
  gbt_bucketizer* bucketizer = NULL;
  if (Pin(&call)) gbt_bucketizer_load(bytes, size, &bucketizer, &call.error);
  End(&call);
  return Address(bucketizer);
}

NATIVE(jint, bucketizerNumFeatures, jlong bucketizer) {
  return (jint)gbt_bucketizer_num_features(Pointer(bucketizer));
}

NATIVE(jlongArray, bucketizerFeature, jlong bucketizer, jint feature) {
  Call call;
  Begin(&call, env);
  gbt_feature_buckets buckets = {0};
  gbt_bucketizer_view_feature(Pointer(bucketizer), feature, &buckets, &call.error);
  if (!End(&call)) return NULL;
  Reply reply = {0};
  PutView(&reply, &buckets.boundaries);
  PutLong(&reply, buckets.rule);
  PutLong(&reply, buckets.num_buckets);
  PutLong(&reply, buckets.missing_id);
  PutLong(&reply, Address(buckets.name));
  return NewLongs(env, &reply);
}

NATIVE(void, bucketize, jlong bucketizer, jobject batch, jobject ids, jint max_threads) {
  Call call;
  Begin(&call, env);
  const tensor_view* out = ViewOf(&call, ids, kWrite);
  const gbt_batch* rows = BatchOf(&call, batch);
  const gbt_bucketize_options options = {.max_threads = max_threads};
  if (Pin(&call)) gbt_bucketizer_bucketize(Pointer(bucketizer), rows, out, &options, &call.error);
  End(&call);
}

NATIVE(void, bucketizeArrays, jlong bucketizer, jarray values, jint values_dtype, jarray ids,
       jint ids_dtype, jint rows, jint features) {
  Call call;
  Begin(&call, env);
  tensor_view out = tensor_view_matrix(NULL, ids_dtype, rows, features);
  tensor_view matrix = tensor_view_matrix(NULL, values_dtype, rows, features);
  Bind(&call, &out, ids, kWrite);
  Bind(&call, &matrix, values, kRead);
  const gbt_batch batch = {.matrix = &matrix};
  if (Pin(&call)) gbt_bucketizer_bucketize(Pointer(bucketizer), &batch, &out, NULL, &call.error);
  End(&call);
}

NATIVE(void, bucketizeSparse, jlong bucketizer, jobject matrix, jobject stored_ids,
       jobject absent_ids, jint max_threads) {
  Call call;
  Begin(&call, env);
  const tensor_view* stored = ViewOf(&call, stored_ids, kWrite);
  const tensor_view* absent = ViewOf(&call, absent_ids, kWrite);
  const gbt_batch* rows = BatchOf(&call, matrix);
  const gbt_bucketize_options options = {.max_threads = max_threads};
  if (Pin(&call)) {
    gbt_bucketizer_bucketize_sparse(Pointer(bucketizer), rows->sparse, stored, absent, &options,
                                    &call.error);
  }
  End(&call);
}
