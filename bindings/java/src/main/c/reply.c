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
  return NewLongs(env, &(Reply){4, {Address(spec->name), spec->kind, spec->dtype, spec->unit}});
}

jbyteArray TakeBytes(Call* call, gbt_buffer* bytes) {
  JNIEnv* env = call->env;
  if (bytes->size > INT32_MAX) {
    Refuse(call, GBT_LIMIT_EXCEEDED, "the saved bytes are more than a Java array holds (2 GiB)");
  }
  jbyteArray array = Ok(call) ? (*env)->NewByteArray(env, bytes->size) : nullptr;
  if (array != nullptr) (*env)->SetByteArrayRegion(env, array, 0, bytes->size, (jbyte*)bytes->data);
  gbt_buffer_free(bytes);
  return array;
}
