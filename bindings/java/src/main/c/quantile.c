/* gbtkit/quantile.h, but for summaries. */
#include "convert.h"

NATIVE(jlong, resourceCreate, jint features, jdouble epsilon, jint max_buckets, jint max_threads,
       jboolean exact, jboolean has_missing_id, jint missing_id, jbyteArray names) {
  Call call;
  Begin(&call, env);
  const gbt_quantile_options options = {.epsilon = epsilon,
                                        .max_buckets = max_buckets,
                                        .max_threads = max_threads,
                                        .exact = exact,
                                        .has_missing_id = has_missing_id,
                                        .missing_id = missing_id,
                                        .feature_names = NamesOf(&call, names, features)};
  gbt_quantile_resource* resource = NULL;
  if (Pin(&call)) gbt_quantile_resource_create(features, &options, &resource, &call.error);
  End(&call);
  return Address(resource);
}

NATIVE(void, resourceDestroy, jlong resource) { gbt_quantile_resource_destroy(Pointer(resource)); }

NATIVE(jint, resourceNumFeatures, jlong resource) {
  return (jint)gbt_quantile_resource_num_features(Pointer(resource));
}

NATIVE(jdouble, resourceEpsilon, jlong resource) {
  return gbt_quantile_resource_epsilon(Pointer(resource));
}

NATIVE(jlong, resourcePieceRows, jlong resource) {
  return gbt_quantile_resource_piece_rows(Pointer(resource));
}

NATIVE(jboolean, resourceNeedsPass, jlong resource) {
  return gbt_quantile_resource_needs_pass(Pointer(resource));
}

NATIVE(jboolean, resourceIsReady, jlong resource) {
  return gbt_quantile_resource_is_ready(Pointer(resource));
}

NATIVE(void, resourceSetMaxThreads, jlong resource, jint max_threads) {
  Call call;
  Begin(&call, env);
  gbt_quantile_resource_set_max_threads(Pointer(resource), max_threads, &call.error);
  End(&call);
}

NATIVE(void, resourceAdd, jlong resource, jobject batch) {
  Call call;
  Begin(&call, env);
  const gbt_batch* rows = BatchOf(&call, batch);
  if (Pin(&call)) gbt_quantile_resource_add(Pointer(resource), rows, &call.error);
  End(&call);
}

/* The arguments of one batch after another, each with local references of its own. */
typedef struct Source {
  jobject object;
  Call call;
  bool has_frame;
} Source;

static void DropBatch(Source* source) {
  JNIEnv* env = source->call.env;
  Release(&source->call);
  if (source->has_frame) (*env)->PopLocalFrame(env, NULL);
  source->has_frame = false;
}

static gbt_status TakeBatch(void* context, gbt_batch* batch, gbt_error* error) {
  Source* source = context;
  JNIEnv* env = source->call.env;
  DropBatch(source);
  source->has_frame = (*env)->PushLocalFrame(env, 16) == JNI_OK;
  jobject next = source->has_frame ? NextBatch(env, source->object) : NULL;
  if ((*env)->ExceptionCheck(env) || !source->has_frame) return GBT_SOURCE_FAILED;
  if (next == NULL) return GBT_OK;
  const gbt_batch* rows = BatchOf(&source->call, next);
  if (Pin(&source->call)) {
    *batch = *rows;
  } else {
    *error = source->call.error;
  }
  return source->call.error.code;
}

NATIVE(void, resourceAddAll, jlong resource, jobject batches) {
  Call call;
  Begin(&call, env);
  Source source = {.object = batches};
  Begin(&source.call, env);
  gbt_quantile_resource_add_all(Pointer(resource), TakeBatch, &source, &call.error);
  DropBatch(&source);
  End(&call);
}

NATIVE(void, resourceMerge, jlong resource, jlong other) {
  Call call;
  Begin(&call, env);
  gbt_quantile_resource_merge(Pointer(resource), Pointer(other), &call.error);
  End(&call);
}

NATIVE(void, resourceFlush, jlong resource, jint buckets, jlongArray buckets_per_feature, jint mode,
       jboolean reset_streams) {
  Call call;
  Begin(&call, env);
  const gbt_flush_options options = {mode, reset_streams, LongsOf(&call, buckets_per_feature), {0}};
  if (Pin(&call)) gbt_quantile_resource_flush(Pointer(resource), buckets, &options, &call.error);
  End(&call);
}

NATIVE(void, resourceFit, jlong resource, jobject table, jint buckets,
       jlongArray buckets_per_feature, jint mode, jboolean reset_streams) {
  Call call;
  Begin(&call, env);
  const gbt_batch* rows = BatchOf(&call, table);
  const gbt_flush_options options = {mode, reset_streams, LongsOf(&call, buckets_per_feature), {0}};
  if (Pin(&call)) {
    gbt_quantile_resource_fit(Pointer(resource), rows, buckets, &options, &call.error);
  }
  End(&call);
}

NATIVE(void, resourceDeserialize, jlong resource, jobjectArray boundaries, jint rule) {
  Call call;
  Begin(&call, env);
  const jsize features = (*env)->GetArrayLength(env, boundaries);
  const tensor_view* lists = ViewsOf(&call, boundaries);
  if (Pin(&call)) {
    gbt_quantile_resource_deserialize(Pointer(resource), lists, features, rule, &call.error);
  }
  End(&call);
}

NATIVE(jlong, resourceBoundaries, jlong resource) {
  Call call;
  Begin(&call, env);
  gbt_bucketizer* boundaries = NULL;
  gbt_quantile_resource_get_bucket_boundaries(Pointer(resource), &boundaries, &call.error);
  End(&call);
  return Address(boundaries);
}

NATIVE(void, resourceBucketize, jlong resource, jobject batch, jobject ids) {
  Call call;
  Begin(&call, env);
  const tensor_view* out = ViewOf(&call, ids, kWrite);
  const gbt_batch* rows = BatchOf(&call, batch);
  if (Pin(&call)) gbt_quantile_resource_bucketize(Pointer(resource), rows, out, &call.error);
  End(&call);
}

NATIVE(jlongArray, resourceStats, jlong resource, jint feature) {
  Call call;
  Begin(&call, env);
  gbt_feature_stats stats = {0};
  gbt_quantile_resource_stats(Pointer(resource), feature, &stats, &call.error);
  if (!End(&call)) return NULL;
  Reply reply = {0};
  PutLong(&reply, stats.rows);
  PutLong(&reply, stats.missing_rows);
  PutDouble(&reply, stats.total_weight);
  PutValue(&reply, &stats.min);
  PutValue(&reply, &stats.max);
  PutDouble(&reply, stats.certified_error);
  PutLong(&reply, stats.summary_size);
  PutLong(&reply, stats.is_exact);
  PutLong(&reply, Address(stats.name));
  return NewLongs(env, &reply);
}

NATIVE(void, resourceQuantiles, jlong resource, jint feature, jdoubleArray fractions,
       jlongArray result) {
  Call call;
  Begin(&call, env);
  const jsize count = (*env)->GetArrayLength(env, fractions);
  double* shares = Allocate(&call, count, sizeof *shares);
  gbt_value* values = Allocate(&call, count, sizeof *values);
  if (shares != NULL && values != NULL) {
    (*env)->GetDoubleArrayRegion(env, fractions, 0, count, shares);
    gbt_quantile_resource_quantiles(Pointer(resource), feature, shares, count, values, &call.error);
    for (jsize i = 0; i < count; ++i) {
      const jlong words[] = {values[i].dtype, values[i].as.int64};
      (*env)->SetLongArrayRegion(env, result, 2 * i, 2, words);
    }
  }
  End(&call);
}

NATIVE(void, resourceRanks, jlong resource, jint feature, jobject values, jobject ranks) {
  Call call;
  Begin(&call, env);
  const tensor_view* out = ViewOf(&call, ranks, kWrite);
  const tensor_view* in = ViewOf(&call, values, kRead);
  if (Pin(&call)) {
    gbt_quantile_resource_ranks(Pointer(resource), feature, in, out->data, &call.error);
  }
  End(&call);
}

NATIVE(jbyteArray, resourceSave, jlong resource) {
  Call call;
  Begin(&call, env);
  gbt_buffer bytes = {0};
  gbt_quantile_resource_save(Pointer(resource), &bytes, &call.error);
  return EndWithBytes(&call, &bytes);
}

NATIVE(jlong, resourceLoad, jbyteArray saved) {
  Call call;
  Begin(&call, env);
  const jsize size = (*env)->GetArrayLength(env, saved);
  const char* bytes = BytesOf(&call, saved);
  gbt_quantile_resource* resource = NULL;
  if (Pin(&call)) gbt_quantile_resource_load(bytes, size, &resource, &call.error);
  End(&call);
  return Address(resource);
}
