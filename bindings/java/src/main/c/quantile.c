/* gbtkit/quantile.h, but for summaries. */
#include "arguments.h"
#include "reply.h"
#include "request.h"

NATIVE(jlong, resourceCreate, jint features, jlongArray words, jbyteArray specs) {
  BEGIN(call);
  const gbt_quantile_options options = QuantileOptionsOf(&call, words, specs);
  gbt_quantile_resource* resource = nullptr;
  if (Ok(&call)) gbt_quantile_resource_create(features, &options, &resource, &call.error);
  return Address(resource);
}

NATIVE(jlong, resourceClone, jlong resource) {
  BEGIN(call);
  gbt_quantile_resource* clone = nullptr;
  gbt_quantile_resource_clone(Pointer(resource), &clone, &call.error);
  return Address(clone);
}

NATIVE(jlong, resourceSelect, jlong resource, jlongArray features) {
  BEGIN(call);
  const jsize count = (*env)->GetArrayLength(env, features);
  const int64_t* indices = LongsOf(&call, features);
  gbt_quantile_resource* selected = nullptr;
  if (Ok(&call)) {
    gbt_quantile_resource_select(Pointer(resource), indices, count, &selected, &call.error);
  }
  return Address(selected);
}

NATIVE(jlong, resourceSelectNamed, jlong resource, jbyteArray list) {
  BEGIN(call);
  Request request = RequestOf(&call, list);
  int64_t count = 0;
  const char** names = (const char**)NextList(&request, sizeof *names, &count);
  for (int64_t i = 0; i < count; ++i) names[i] = NextName(&request);
  gbt_quantile_resource* selected = nullptr;
  if (Ok(&call)) {
    gbt_quantile_resource_select_named(Pointer(resource), names, count, &selected, &call.error);
  }
  return Address(selected);
}

NATIVE(void, resourceReset, jlong resource) {
  BEGIN(call);
  gbt_quantile_resource_reset(Pointer(resource), &call.error);
}

NATIVE(void, resourceDestroy, jlong resource) { gbt_quantile_resource_destroy(Pointer(resource)); }

NATIVE(jint, resourceNumFeatures, jlong resource) {
  return (jint)gbt_quantile_resource_num_features(Pointer(resource));
}

NATIVE(jint, resourceFindFeature, jlong resource, jbyteArray name) {
  BEGIN(call);
  return (jint)gbt_quantile_resource_find_feature(Pointer(resource), BytesOf(&call, name));
}

NATIVE(jlongArray, resourceFeatureSpec, jlong resource, jint feature) {
  BEGIN(call);
  gbt_feature_spec spec = {};
  gbt_quantile_resource_feature_spec(Pointer(resource), feature, &spec, &call.error);
  return NewSpec(env, &spec);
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
  BEGIN(call);
  gbt_quantile_resource_set_max_threads(Pointer(resource), max_threads, &call.error);
}

NATIVE(void, resourceAdd, jlong resource, jobject batch, jint max_threads) {
  BEGIN(call);
  call.max_threads = max_threads;
  const gbt_batch rows = BatchOf(&call, batch);
  if (Ok(&call)) gbt_quantile_resource_add(Pointer(resource), &rows, &call.error);
}

NATIVE(void, resourceAddArrowStream, jlong resource, jlong stream, jbyteArray weight_column) {
  BEGIN(call);
  const char* name = BytesOf(&call, weight_column);
  if (Ok(&call)) {
    gbt_quantile_resource_add_arrow_stream(Pointer(resource), Pointer(stream), name, &call.error);
  }
}

NATIVE(jlong, resourceBegin, jlong resource) {
  BEGIN(call);
  gbt_transaction* transaction = nullptr;
  gbt_quantile_resource_begin(Pointer(resource), &transaction, &call.error);
  return Address(transaction);
}

NATIVE(void, transactionAdd, jlong transaction, jobject batch, jint max_threads) {
  BEGIN(call);
  call.max_threads = max_threads;
  const gbt_batch rows = BatchOf(&call, batch);
  if (Ok(&call)) gbt_transaction_add(Pointer(transaction), &rows, &call.error);
}

NATIVE(void, transactionCommit, jlong transaction) {
  BEGIN(call);
  gbt_transaction_commit(Pointer(transaction), &call.error);
}

NATIVE(void, transactionDestroy, jlong transaction) {
  gbt_transaction_destroy(Pointer(transaction));
}

NATIVE(void, resourceMerge, jlong resource, jlong other) {
  BEGIN(call);
  gbt_quantile_resource_merge(Pointer(resource), Pointer(other), &call.error);
}

NATIVE(void, resourceFlush, jlong resource, jlongArray words) {
  BEGIN(call);
  int64_t buckets = 0;
  const gbt_flush_options cuts = CutsOf(&call, words, &buckets);
  if (Ok(&call)) gbt_quantile_resource_flush(Pointer(resource), buckets, &cuts, &call.error);
}

NATIVE(jlong, resourceFit, jlong resource, jobject table, jlongArray words, jint max_threads) {
  BEGIN(call);
  call.max_threads = max_threads;
  int64_t buckets = 0;
  const gbt_flush_options cuts = CutsOf(&call, words, &buckets);
  const gbt_batch rows = BatchOf(&call, table);
  gbt_bucketizer* fitted = nullptr;
  if (Ok(&call)) {
    gbt_quantile_resource_fit_bucketizer(Pointer(resource), &rows, buckets, &cuts, &fitted,
                                         &call.error);
  }
  return Address(fitted);
}

NATIVE(jlong, bucketizerFit, jobject table, jlongArray cut_words, jlongArray option_words,
       jbyteArray specs) {
  BEGIN(call);
  const gbt_quantile_options options = QuantileOptionsOf(&call, option_words, specs);
  int64_t buckets = 0;
  const gbt_flush_options cuts = CutsOf(&call, cut_words, &buckets);
  const gbt_batch rows = BatchOf(&call, table);
  gbt_bucketizer* fitted = nullptr;
  if (Ok(&call)) gbt_bucketizer_fit(&rows, buckets, &options, &cuts, &fitted, &call.error);
  return Address(fitted);
}

NATIVE(void, resourceDeserialize, jlong resource, jobjectArray boundaries, jint rule) {
  BEGIN(call);
  const jsize features = (*env)->GetArrayLength(env, boundaries);
  const tensor_view* lists = InputsOf(&call, boundaries);
  if (Ok(&call)) {
    gbt_quantile_resource_deserialize(Pointer(resource), lists, features, rule, &call.error);
  }
}

NATIVE(jlong, resourceBoundaries, jlong resource) {
  BEGIN(call);
  gbt_bucketizer* boundaries = nullptr;
  gbt_quantile_resource_get_bucket_boundaries(Pointer(resource), &boundaries, &call.error);
  return Address(boundaries);
}

NATIVE(void, resourceBucketize, jlong resource, jobject batch, jobject ids, jint max_threads) {
  BEGIN(call);
  call.max_threads = max_threads;
  const tensor_view out = OutputOf(&call, ids);
  const gbt_batch rows = UnweightedBatchOf(&call, batch);
  if (Ok(&call)) gbt_quantile_resource_bucketize(Pointer(resource), &rows, &out, &call.error);
}

NATIVE(jlongArray, resourceStats, jlong resource, jint feature) {
  BEGIN(call);
  gbt_feature_stats stats = {};
  gbt_quantile_resource_stats(Pointer(resource), feature, &stats, &call.error);
  Reply reply = {};
  PUT(&reply, stats.rows, stats.missing_rows, BitsOf(stats.total_weight));
  PUT(&reply, stats.min.dtype, stats.min.as.int64, stats.max.dtype, stats.max.as.int64);
  PUT(&reply, BitsOf(stats.certified_error), stats.summary_size, stats.is_exact,
      Address(stats.name));
  return NewLongs(env, &reply);
}

NATIVE(void, resourceQuantiles, jlong resource, jint feature, jobject fractions, jobject values) {
  static_assert(sizeof(gbt_value) == 2 * sizeof(jlong) &&
                __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  BEGIN(call);
  const tensor_view in = InputOf(&call, fractions);
  const tensor_view out = OutputOf(&call, values);
  if (Ok(&call)) {
    gbt_quantile_resource_quantiles(Pointer(resource), feature, in.data, in.shape[0], out.data,
                                    &call.error);
  }
}

NATIVE(void, resourceRanks, jlong resource, jint feature, jobject values, jobject ranks) {
  BEGIN(call);
  const tensor_view in = InputOf(&call, values);
  const tensor_view out = OutputOf(&call, ranks);
  if (Ok(&call))
    gbt_quantile_resource_ranks(Pointer(resource), feature, &in, out.data, &call.error);
}

NATIVE(jbyteArray, resourceSave, jlong resource) {
  BEGIN(call);
  gbt_buffer bytes = {};
  gbt_quantile_resource_save(Pointer(resource), &bytes, &call.error);
  return TakeBytes(&call, &bytes);
}

NATIVE(jlong, resourceLoad, jbyteArray saved) {
  BEGIN(call);
  const jsize size = (*env)->GetArrayLength(env, saved);
  const char* bytes = BytesOf(&call, saved);
  gbt_quantile_resource* resource = nullptr;
  if (Ok(&call)) gbt_quantile_resource_load(bytes, size, &resource, &call.error);
  return Address(resource);
}
