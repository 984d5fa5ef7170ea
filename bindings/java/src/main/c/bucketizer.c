/* gbtkit/bucketizer.h */
#include "arguments.h"
#include "reply.h"
#include "request.h"

NATIVE(jlong, bucketizerCreate, jobjectArray boundaries, jint rule, jboolean has_missing_id,
       jint missing_id, jbyteArray specs) {
  BEGIN(call);
  const jsize features = (*env)->GetArrayLength(env, boundaries);
  const tensor_view* lists = InputsOf(&call, boundaries);
  gbt_bucketizer_options options = {
      .rule = rule, .has_missing_id = has_missing_id, .missing_id = missing_id};
  options.specs = SpecsOf(&call, specs, &options.num_specs);
  gbt_bucketizer* bucketizer = nullptr;
  if (Ok(&call)) gbt_bucketizer_create(lists, features, &options, &bucketizer, &call.error);
  return Address(bucketizer);
}

NATIVE(jlong, bucketizerClone, jlong bucketizer) {
  BEGIN(call);
  gbt_bucketizer* clone = nullptr;
  gbt_bucketizer_clone(Pointer(bucketizer), &clone, &call.error);
  return Address(clone);
}

NATIVE(void, bucketizerDestroy, jlong bucketizer) { gbt_bucketizer_destroy(Pointer(bucketizer)); }

NATIVE(jbyteArray, bucketizerSave, jlong bucketizer) {
  BEGIN(call);
  gbt_buffer bytes = {};
  gbt_bucketizer_save(Pointer(bucketizer), &bytes, &call.error);
  return TakeBytes(&call, &bytes);
}

NATIVE(jlong, bucketizerLoad, jbyteArray saved) {
  BEGIN(call);
  const jsize size = (*env)->GetArrayLength(env, saved);
  const char* bytes = BytesOf(&call, saved);
  gbt_bucketizer* bucketizer = nullptr;
  if (Ok(&call)) gbt_bucketizer_load(bytes, size, &bucketizer, &call.error);
  return Address(bucketizer);
}

NATIVE(jint, bucketizerNumFeatures, jlong bucketizer) {
  return (jint)gbt_bucketizer_num_features(Pointer(bucketizer));
}

NATIVE(jint, bucketizerFindFeature, jlong bucketizer, jbyteArray name) {
  BEGIN(call);
  return (jint)gbt_bucketizer_find_feature(Pointer(bucketizer), BytesOf(&call, name));
}

NATIVE(jlongArray, bucketizerFeatureSpec, jlong bucketizer, jint feature) {
  BEGIN(call);
  gbt_feature_spec spec = {};
  gbt_bucketizer_feature_spec(Pointer(bucketizer), feature, &spec, &call.error);
  return NewSpec(env, &spec);
}

NATIVE(jlongArray, bucketizerFeature, jlong bucketizer, jint feature) {
  BEGIN(call);
  gbt_feature_buckets buckets = {};
  gbt_bucketizer_view_feature(Pointer(bucketizer), feature, &buckets, &call.error);
  Reply reply = {};
  PutView(&reply, &buckets.boundaries);
  PUT(&reply, buckets.rule, buckets.num_buckets, buckets.missing_id, Address(buckets.name));
  return NewLongs(env, &reply);
}

NATIVE(jdouble, bucketizerMissingShare, jlong bucketizer, jint feature) {
  BEGIN(call);
  gbt_feature_buckets buckets = {};
  gbt_bucketizer_view_feature(Pointer(bucketizer), feature, &buckets, &call.error);
  return buckets.missing_share;
}

NATIVE(jlongArray, bucketizerFittedRange, jlong bucketizer, jint feature) {
  BEGIN(call);
  gbt_scalar min = {};
  gbt_scalar max = {};
  gbt_bucketizer_fitted_range(Pointer(bucketizer), feature, &min, &max, &call.error);
  Reply reply = {};
  PutScalar(&reply, &min);
  PutScalar(&reply, &max);
  return NewLongs(env, &reply);
}

NATIVE(jlongArray, bucketizerBucket, jlong bucketizer, jint feature, jint id) {
  BEGIN(call);
  gbt_bucket bucket = {};
  gbt_bucketizer_view_bucket(Pointer(bucketizer), feature, id, &bucket, &call.error);
  return NewBucket(env, &bucket);
}

NATIVE(jbyteArray, bucketizerDescribe, jlong bucketizer, jint max_buckets) {
  BEGIN(call);
  gbt_buffer text = {};
  gbt_bucketizer_describe(Pointer(bucketizer), max_buckets, &text, &call.error);
  return TakeBytes(&call, &text);
}

NATIVE(jlong, bucketizerThresholds, jlong bucketizer, jint feature, jobject thresholds) {
  BEGIN(call);
  const tensor_view out = OutputOf(&call, thresholds);
  int64_t count = 0;
  if (Ok(&call)) gbt_bucketizer_thresholds(Pointer(bucketizer), feature, &out, &count, &call.error);
  return count;
}

NATIVE(void, bucketize, jlong bucketizer, jobject batch, jobject ids, jint max_threads,
       jlong piece_rows) {
  BEGIN(call);
  call.max_threads = max_threads;
  call.piece_rows = piece_rows;
  const gbt_bucketize_options options = {.max_threads = max_threads};
  const int64_t end = piece_rows != 0 ? OperandOf(env, ids).view.shape[0] : 0;
  do {
    if ((*env)->PushLocalFrame(env, 16) != JNI_OK) return;
    const tensor_view out = OutputOf(&call, ids);
    const gbt_batch rows = UnweightedBatchOf(&call, batch);
    if (Ok(&call))
      gbt_bucketizer_bucketize(Pointer(bucketizer), &rows, &out, &options, &call.error);
    EndPiece(&call);
    (*env)->PopLocalFrame(env, nullptr);
    call.first_row += piece_rows;
  } while (Ok(&call) && call.first_row < end);
}

/* The path of a server's single rows. As the arrays' types are known, the JVM does the copying. */
NATIVE(void, bucketizeArrays, jlong bucketizer, jarray values, jint values_dtype, jarray ids,
       jint ids_dtype, jint rows, jint features) {
  BEGIN(call);
  const jsize count = rows * features;
  void* in =
      Allocate(&call, count * (tensor_dtype_size(values_dtype) + tensor_dtype_size(ids_dtype)));
  if (!Ok(&call)) return;
  void* out = (char*)in + count * tensor_dtype_size(values_dtype);
  if (values_dtype == TENSOR_FLOAT32) (*env)->GetFloatArrayRegion(env, values, 0, count, in);
  if (values_dtype == TENSOR_FLOAT64) (*env)->GetDoubleArrayRegion(env, values, 0, count, in);
  const tensor_view matrix = tensor_view_matrix(in, values_dtype, rows, features);
  const tensor_view result = tensor_view_matrix(out, ids_dtype, rows, features);
  const gbt_batch batch = {.matrix = &matrix};
  gbt_bucketizer_bucketize(Pointer(bucketizer), &batch, &result, nullptr, &call.error);
  if (!Ok(&call)) return;
  if (ids_dtype == TENSOR_UINT8) (*env)->SetByteArrayRegion(env, ids, 0, count, out);
  if (ids_dtype == TENSOR_UINT16) (*env)->SetShortArrayRegion(env, ids, 0, count, out);
  if (ids_dtype == TENSOR_INT32) (*env)->SetIntArrayRegion(env, ids, 0, count, out);
}

NATIVE(void, bucketizeRow, jlong bucketizer, jbyteArray scalars, jint size, jlongArray features,
       jintArray ids) {
  BEGIN(call);
  Request request = RequestOfSize(&call, scalars, size);
  int64_t count = 0;
  const gbt_scalar* values = NextScalars(&request, &count);
  const int64_t* indices = LongsOf(&call, features);
  if (indices != nullptr && count > (*env)->GetArrayLength(env, features)) RefuseRace(&call);
  const jsize num_ids = (*env)->GetArrayLength(env, ids);
  int32_t* out = Allocate(&call, num_ids * sizeof *out);
  if (!Ok(&call)) return;
  gbt_bucketizer_bucketize_row(Pointer(bucketizer), values, indices, count, out, num_ids,
                               &call.error);
  if (Ok(&call)) (*env)->SetIntArrayRegion(env, ids, 0, num_ids, out);
}

NATIVE(void, bucketizeSparse, jlong bucketizer, jobject matrix, jobject stored_ids,
       jobject absent_ids, jint max_threads) {
  BEGIN(call);
  call.max_threads = max_threads;
  const tensor_view stored = OutputOf(&call, stored_ids);
  const tensor_view absent = OutputOf(&call, absent_ids);
  const gbt_batch rows = UnweightedBatchOf(&call, matrix);
  const gbt_bucketize_options options = {.max_threads = max_threads};
  if (Ok(&call)) {
    gbt_bucketizer_bucketize_sparse(Pointer(bucketizer), rows.sparse, &stored, &absent, &options,
                                    &call.error);
  }
}
