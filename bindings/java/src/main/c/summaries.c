/* The summaries of gbtkit/quantile.h. */
#include <string.h>

#include "convert.h"

static jlongArray NewSummary(JNIEnv* env, const gbt_summary* summary) {
  Reply reply = {0};
  PutView(&reply, &summary->values);
  PutView(&reply, &summary->ranks);
  PutLong(&reply, summary->rows);
  PutLong(&reply, summary->missing_rows);
  PutDouble(&reply, summary->rounding);
  return NewLongs(env, &reply);
}

NATIVE(jlongArray, summaryViewMatrix, jlongArray layout) {
  Call call;
  Begin(&call, env);
  const tensor_view matrix = LayoutOf(env, layout);
  gbt_summary summary = {0};
  gbt_summary_view_matrix(&matrix, &summary, &call.error);
  return End(&call) ? NewSummary(env, &summary) : NULL;
}

NATIVE(jlongArray, summariesGet, jlong summaries, jint feature) {
  return NewSummary(env, gbt_summaries_view(Pointer(summaries), NULL) + feature);
}

NATIVE(void, summariesDestroy, jlong summaries) { gbt_summaries_destroy(Pointer(summaries)); }

NATIVE(void, resourceAddSummaries, jlong resource, jobjectArray views, jlongArray counts) {
  Call call;
  Begin(&call, env);
  const jsize features = (*env)->GetArrayLength(env, views) / 2;
  const tensor_view* pairs = ViewsOf(&call, views);
  const int64_t* words = LongsOf(&call, counts);
  gbt_summary* summaries = Allocate(&call, features, sizeof *summaries);
  if (Pin(&call)) {
    for (jsize i = 0; i < features; ++i, pairs += 2, words += 3) {
      summaries[i] = (gbt_summary){pairs[0], pairs[1], words[0], words[1], 0, {0}};
      memcpy(&summaries[i].rounding, &words[2], sizeof(double));
    }
    gbt_quantile_resource_add_summaries(Pointer(resource), summaries, features, &call.error);
  }
  End(&call);
}

NATIVE(jlong, resourceFlushSummaries, jlong resource) {
  Call call;
  Begin(&call, env);
  gbt_summaries* summaries = NULL;
  gbt_quantile_resource_flush_summaries(Pointer(resource), &summaries, &call.error);
  End(&call);
  return Address(summaries);
}
