/* gbtkit's results as Java arrays. Reply.java reads the fields of a struct from a long[]. */
#ifndef GBTKIT_JNI_REPLY_H
#define GBTKIT_JNI_REPLY_H

#include "call.h"

/* There is room for a slice, which is the largest. */
typedef struct Reply {
  jsize size;
  jlong words[sizeof(tensor_slice) / sizeof(jlong)];
} Reply;

/* Appends each of the arguments. */
#define PUT(reply, ...) \
  PutLongs(reply, (int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

void PutLongs(Reply* reply, const int64_t* values, int64_t count);
void PutView(Reply* reply, const tensor_view* view);
void PutScalar(Reply* reply, const gbt_scalar* scalar);
int64_t BitsOf(double value);

jlongArray NewLongs(JNIEnv* env, const Reply* reply);
jlongArray NewView(JNIEnv* env, const tensor_view* view);
jlongArray NewSpec(JNIEnv* env, const gbt_feature_spec* spec);
jlongArray NewBucket(JNIEnv* env, const gbt_bucket* bucket);

/* Copies what a call wrote as bytes or text, and frees its buffer. */
jbyteArray TakeBytes(Call* call, gbt_buffer* bytes);

#endif
