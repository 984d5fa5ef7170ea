/* gbtkit/drift.h */
#include "arguments.h"
#include "reply.h"

NATIVE(jlongArray, resourceBucketWeights, jlong resource, jlong bucketizer, jint feature,
       jobject weights) {
  BEGIN(call);
  const tensor_view out = OutputOf(&call, weights);
  gbt_weights_apart apart = {};
  if (Ok(&call)) {
    gbt_quantile_resource_bucket_weights(Pointer(resource), Pointer(bucketizer), feature, out.data,
                                         out.shape[0], &apart, &call.error);
  }
  Reply reply = {};
  PUT(&reply, BitsOf(apart.below), BitsOf(apart.above), BitsOf(apart.unseen));
  PUT(&reply, BitsOf(apart.total), BitsOf(apart.error), apart.missing_rows, apart.rows);
  return NewLongs(env, &reply);
}

NATIVE(void, resourceCompare, jlong resource, jlong baseline, jint num_buckets, jlongArray words) {
  BEGIN(call);
  const int64_t count = gbt_quantile_resource_num_features(Pointer(resource));
  gbt_drift* drifts = Allocate(&call, count * sizeof *drifts);
  if (!Ok(&call)) return;
  const gbt_compare_options options = {.num_buckets = num_buckets};
  gbt_quantile_resource_compare(Pointer(resource), Pointer(baseline), &options, drifts, count,
                                &call.error);
  for (jsize i = 0; Ok(&call) && i < count; ++i) {
    const gbt_drift* drift = &drifts[i];
    Reply reply = {};
    PUT(&reply, Address(drift->name), drift->kind, BitsOf(drift->ks), BitsOf(drift->ks_error));
    PUT(&reply, BitsOf(drift->psi), BitsOf(drift->missing_share),
        BitsOf(drift->baseline_missing_share));
    (*env)->SetLongArrayRegion(env, words, i * reply.size, reply.size, reply.words);
  }
}
