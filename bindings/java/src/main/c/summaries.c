/* The summaries of gbtkit/quantile.h. */
#include <string.h>

#include "arguments.h"
#include "reply.h"

static jlongArray NewSummary(JNIEnv* env, const gbt_summary* summary) {
  Reply reply = {};
  PutView(&reply, &summary->values);
  PutView(&reply, &summary->ranks);
  PUT(&reply, summary->rows, summary->missing_rows, BitsOf(summary->rounding));
  return NewLongs(env, &reply);
}

NATIVE(jlongArray, summaryViewMatrix, jlongArray layout) {
  BEGIN(call);
  const tensor_view matrix = LayoutOf(env, layout);
  gbt_summary summary = {};
  gbt_summary_view_matrix(&matrix, &summary, &call.error);
  return NewSummary(env, &summary);
}

NATIVE(jlong, summariesMake, jobject batch, jlongArray words, jbyteArray specs) {
  BEGIN(call);
  const gbt_quantile_options options = QuantileOptionsOf(&call, words, specs);
  const gbt_batch rows = BatchOf(&call, batch);
  gbt_summaries* summaries = nullptr;
  if (Ok(&call)) gbt_make_quantile_summaries(&rows, &options, &summaries, &call.error);
  return Address(summaries);
}

NATIVE(jint, summariesCount, jlong summaries) {
  int64_t count = 0;
  gbt_summaries_view(Pointer(summaries), &count);
  return (jint)count;
}

NATIVE(jlongArray, summariesGet, jlong summaries, jint feature) {
  return NewSummary(env, gbt_summaries_view(Pointer(summaries), nullptr) + feature);
}

NATIVE(void, summariesDestroy, jlong summaries) { gbt_summaries_destroy(Pointer(summaries)); }

NATIVE(void, resourceAddSummaries, jlong resource, jobjectArray views, jlongArray counts) {
  BEGIN(call);
  const jsize features = (*env)->GetArrayLength(env, views) / 2;
  const tensor_view* pairs = InputsOf(&call, views);
  const int64_t* words = LongsOf(&call, counts);
  gbt_summary* summaries = Allocate(&call, features * sizeof *summaries);
  if (Ok(&call)) {
    for (jsize i = 0; i < features; ++i, pairs += 2, words += 3) {
      summaries[i] = (gbt_summary){pairs[0], pairs[1], words[0], words[1], 0, {}};
      memcpy(&summaries[i].rounding, &words[2], sizeof(double));
    }
    gbt_quantile_resource_add_summaries(Pointer(resource), summaries, features, &call.error);
  }
}

NATIVE(jlong, resourceFlushSummaries, jlong resource) {
  BEGIN(call);
  gbt_summaries* summaries = nullptr;
  gbt_quantile_resource_flush_summaries(Pointer(resource), &summaries, &call.error);
  return Address(summaries);
}
