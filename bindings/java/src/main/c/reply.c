#include "reply.h"

#include <string.h>

void PutLongs(Reply* reply, const int64_t* values, int64_t count) {
  for (int64_t i = 0; i < count; ++i) reply->words[reply->size++] = values[i];
}

void PutView(Reply* reply, const tensor_view* view) {
  PUT(reply, Address(view->data), view->dtype, view->rank);
  PutLongs(reply, view->shape, view->rank);
  PutLongs(reply, view->strides, view->rank);
}

int64_t BitsOf(double value) {
  int64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

jlongArray NewLongs(JNIEnv* env, const Reply* reply) {
  jlongArray array = (*env)->NewLongArray(env, reply->size);
  if (array != nullptr) (*env)->SetLongArrayRegion(env, array, 0, reply->size, reply->words);
  return array;
}

jlongArray NewView(JNIEnv* env, const tensor_view* view) {
  Reply reply = {};
  PutView(&reply, view);
  return NewLongs(env, &reply);
}

jlongArray NewSpec(JNIEnv* env, const gbt_feature_spec* spec) {
  Reply reply = {};
  PUT(&reply, Address(spec->name), spec->kind, spec->dtype, spec->unit);
  PUT(&reply, Address(spec->forced_cuts), spec->num_forced_cuts);
  PUT(&reply, Address(spec->missing_values), spec->num_missing_values);
  PUT(&reply, BitsOf(spec->min_bucket_weight), Address(spec->categories), spec->num_categories);
  return NewLongs(env, &reply);
}

/* Java reads scalars and texts, here and in a spec's lists, as their words in memory. */
static_assert(sizeof(gbt_text) == 2 * sizeof(jlong) && sizeof(gbt_scalar) == 3 * sizeof(jlong));

void PutScalar(Reply* reply, const gbt_scalar* scalar) {
  memcpy(reply->words + reply->size, scalar, sizeof *scalar);
  reply->size += sizeof *scalar / sizeof(jlong);
}

jlongArray NewBucket(JNIEnv* env, const gbt_bucket* bucket) {
  Reply reply = {.size = offsetof(gbt_bucket, reserved) / sizeof(jlong)};
  static_assert(sizeof *bucket <= sizeof reply.words);
  memcpy(reply.words, bucket, sizeof *bucket);
  return NewLongs(env, &reply);
}

jbyteArray TakeBytes(Call* call, gbt_buffer* bytes) {
  JNIEnv* env = call->env;
  if (bytes->size > INT32_MAX) {
    Refuse(call, GBT_LIMIT_EXCEEDED, "the bytes are more than a Java array holds (2 GiB)");
  }
  jbyteArray array = Ok(call) ? (*env)->NewByteArray(env, bytes->size) : nullptr;
  if (array != nullptr) (*env)->SetByteArrayRegion(env, array, 0, bytes->size, (jbyte*)bytes->data);
  gbt_buffer_free(bytes);
  return array;
}
