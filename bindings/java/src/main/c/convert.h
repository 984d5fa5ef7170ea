/* Java's objects as gbtkit's structs, and back. Native.java describes the long[] forms. */
#ifndef GBTKIT_JNI_CONVERT_H
#define GBTKIT_JNI_CONVERT_H

#include "call.h"

/* ---- Arguments. Each lasts until Release, and null gives NULL. ---- */

const int64_t* LongsOf(Call* call, jlongArray array);
const char* BytesOf(Call* call, jbyteArray array);

/* `count` strings that lie end to end, each with its NUL. */
const char* const* NamesOf(Call* call, jbyteArray names, jint count);

/* A view whose memory the call does not touch. */
tensor_view LayoutOf(JNIEnv* env, jlongArray layout);

const tensor_view* ViewOf(Call* call, jobject view, Access access);
const tensor_view* ViewsOf(Call* call, jobjectArray views);
const tensor_slice* SliceOf(Call* call, jlongArray slice);
const gbt_batch* BatchOf(Call* call, jobject batch);

/* The struct at an address, or a copy that is narrowed to a piece: its first row and its count. */
const struct ArrowArray* ArrowArrayOf(Call* call, jlong array, jlongArray piece);

/* Calls BatchSource.next, which may throw. */
jobject NextBatch(JNIEnv* env, jobject source);

/* ---- Results ---- */

/* The fields of a struct, in order. There is room for a slice, which is the largest. */
typedef struct Reply {
  jsize size;
  jlong words[sizeof(tensor_slice) / sizeof(jlong)];
} Reply;

void PutLong(Reply* reply, int64_t value);
void PutLongs(Reply* reply, const int64_t* values, int64_t count);
void PutDouble(Reply* reply, double value);
void PutValue(Reply* reply, const gbt_value* value);
void PutView(Reply* reply, const tensor_view* view);
void PutSlice(Reply* reply, const tensor_slice* slice);
jlongArray NewLongs(JNIEnv* env, const Reply* reply);

jbyteArray NewText(JNIEnv* env, const char* text);

jlongArray EndWithView(Call* call, const tensor_view* view);

/* Ends a `save` call, and frees its buffer. */
jbyteArray EndWithBytes(Call* call, gbt_buffer* bytes);

/* Throws a GbtException, unless an exception is already on its way. */
void Throw(JNIEnv* env, const gbt_error* error);

#endif
