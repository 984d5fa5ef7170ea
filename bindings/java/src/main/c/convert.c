#include "convert.h"

#include <string.h>

/* Batch.Form's numbers. */
enum { kMatrix, kColumns };

/* The words that come before the axes of a layout, and before the entries of a slice. */
enum { kLayoutHead = 3, kSliceHead = 6 };

/* No reference to a class is kept, so that its loader can be collected. */
static jfieldID view_array, view_layout, batch_form, batch_views, batch_weights;
static jmethodID source_next;

static jfieldID FindField(JNIEnv* env, const char* class_name, const char* name, const char* type) {
  if ((*env)->ExceptionCheck(env)) return NULL;
  jclass owner = (*env)->FindClass(env, class_name);
  return owner != NULL ? (*env)->GetFieldID(env, owner, name, type) : NULL;
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* reserved) {
  (void)reserved;
  JNIEnv* env = NULL;
  if ((*vm)->GetEnv(vm, (void**)&env, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
  jclass source = (*env)->FindClass(env, "io/gbtkit/BatchSource");
  if (source == NULL) return JNI_ERR;
  source_next = (*env)->GetMethodID(env, source, "next", "()Lio/gbtkit/Batch;");
  view_array = FindField(env, "io/gbtkit/TensorView", "array", "Ljava/lang/Object;");
  view_layout = FindField(env, "io/gbtkit/TensorView", "layout", "[J");
  batch_form = FindField(env, "io/gbtkit/Batch", "form", "I");
  batch_views = FindField(env, "io/gbtkit/Batch", "views", "[Lio/gbtkit/TensorView;");
  batch_weights = FindField(env, "io/gbtkit/Batch", "weights", "Lio/gbtkit/TensorView;");
  return (*env)->ExceptionCheck(env) ? JNI_ERR : JNI_VERSION_1_8;
}

const int64_t* LongsOf(Call* call, jlongArray array) {
  JNIEnv* env = call->env;
  if (array == NULL) return NULL;
  const jsize count = (*env)->GetArrayLength(env, array);
  jlong* copy = Allocate(call, count, sizeof *copy);
  if (copy != NULL) (*env)->GetLongArrayRegion(env, array, 0, count, copy);
  return (const int64_t*)copy;
}

const char* BytesOf(Call* call, jbyteArray array) {
  JNIEnv* env = call->env;
  if (array == NULL) return NULL;
  const jsize count = (*env)->GetArrayLength(env, array);
  jbyte* copy = Allocate(call, count, sizeof *copy);
  if (copy != NULL) (*env)->GetByteArrayRegion(env, array, 0, count, copy);
  return (const char*)copy;
}

const char* const* NamesOf(Call* call, jbyteArray names, jint count) {
  const char* text = BytesOf(call, names);
  const char** list = text != NULL ? (const char**)Allocate(call, count, sizeof *list) : NULL;
  for (jint i = 0; list != NULL && i < count; ++i, text += strlen(text) + 1) list[i] = text;
  return list;
}

tensor_view LayoutOf(JNIEnv* env, jlongArray layout) {
  jlong words[kLayoutHead + 2 * TENSOR_MAX_RANK];
  (*env)->GetLongArrayRegion(env, layout, 0, (*env)->GetArrayLength(env, layout), words);
  tensor_view view = {Pointer(words[0]), (tensor_dtype)words[1], (int32_t)words[2], {0}, {0}};
  for (int axis = 0; axis < view.rank; ++axis) {
    view.shape[axis] = words[kLayoutHead + axis];
    view.strides[axis] = words[kLayoutHead + view.rank + axis];
  }
  return view;
}

static void ReadView(Call* call, jobject object, Access access, tensor_view* view) {
  JNIEnv* env = call->env;
  jlongArray layout = (*env)->GetObjectField(env, object, view_layout);
  *view = LayoutOf(env, layout);
  (*env)->DeleteLocalRef(env, layout);
  jarray array = (*env)->GetObjectField(env, object, view_array);
  if (array != NULL) Bind(call, view, array, access);
}

const tensor_view* ViewOf(Call* call, jobject view, Access access) {
  tensor_view* result = view != NULL ? Allocate(call, 1, sizeof *result) : NULL;
  if (result != NULL) ReadView(call, view, access, result);
  return result;
}

const tensor_view* ViewsOf(Call* call, jobjectArray views) {
  JNIEnv* env = call->env;
  const jsize count = (*env)->GetArrayLength(env, views);
  /* HotSpot declines a large request without throwing, and then grows as needed. */
  if (count > 4 && (*env)->EnsureLocalCapacity(env, count + 16) != JNI_OK) {
    (*env)->ExceptionClear(env);
  }
  tensor_view* result = Allocate(call, count, sizeof *result);
  for (jsize i = 0; result != NULL && i < count; ++i) {
    jobject view = (*env)->GetObjectArrayElement(env, views, i);
    ReadView(call, view, kRead, &result[i]);
    (*env)->DeleteLocalRef(env, view);
  }
  return result;
}

const tensor_slice* SliceOf(Call* call, jlongArray slice) {
  tensor_slice* result = Allocate(call, 1, sizeof *result);
  const int64_t* words = LongsOf(call, slice);
  if (result == NULL || words == NULL) return NULL;
  const int64_t count = result->num_entries = words[0];
  result->begin_mask = words[1];
  result->end_mask = words[2];
  result->ellipsis_mask = words[3];
  result->new_axis_mask = words[4];
  result->shrink_axis_mask = words[5];
  for (int64_t i = 0; i < count && i < TENSOR_MAX_SLICE_ENTRIES; ++i) {
    result->begin[i] = words[kSliceHead + i];
    result->end[i] = words[kSliceHead + count + i];
    result->strides[i] = words[kSliceHead + 2 * count + i];
  }
  return result;
}

const gbt_batch* BatchOf(Call* call, jobject batch) {
  JNIEnv* env = call->env;
  jobjectArray list = (*env)->GetObjectField(env, batch, batch_views);
  const tensor_view* views = ViewsOf(call, list);
  gbt_batch* result = Allocate(call, 1, sizeof *result);
  if (views == NULL || result == NULL) return NULL;
  result->weights = ViewOf(call, (*env)->GetObjectField(env, batch, batch_weights), kRead);
  if ((*env)->GetIntField(env, batch, batch_form) == kMatrix) {
    result->matrix = views;
  } else {
    result->columns = views;
    result->num_columns = (*env)->GetArrayLength(env, list);
  }
  return result;
}

jobject NextBatch(JNIEnv* env, jobject source) {
  return (*env)->CallObjectMethod(env, source, source_next);
}

void PutLong(Reply* reply, int64_t value) { reply->words[reply->size++] = value; }

void PutLongs(Reply* reply, const int64_t* values, int64_t count) {
  for (int64_t i = 0; i < count; ++i) PutLong(reply, values[i]);
}

void PutDouble(Reply* reply, double value) {
  memcpy(&reply->words[reply->size++], &value, sizeof value);
}

void PutValue(Reply* reply, const gbt_value* value) {
  PutLong(reply, value->dtype);
  PutLong(reply, value->as.int64);
}

void PutView(Reply* reply, const tensor_view* view) {
  PutLong(reply, Address(view->data));
  PutLong(reply, view->dtype);
  PutLong(reply, view->rank);
  PutLongs(reply, view->shape, view->rank);
  PutLongs(reply, view->strides, view->rank);
}

void PutSlice(Reply* reply, const tensor_slice* slice) {
  PutLong(reply, slice->num_entries);
  PutLong(reply, (int64_t)slice->begin_mask);
  PutLong(reply, (int64_t)slice->end_mask);
  PutLong(reply, (int64_t)slice->ellipsis_mask);
  PutLong(reply, (int64_t)slice->new_axis_mask);
  PutLong(reply, (int64_t)slice->shrink_axis_mask);
  PutLongs(reply, slice->begin, slice->num_entries);
  PutLongs(reply, slice->end, slice->num_entries);
  PutLongs(reply, slice->strides, slice->num_entries);
}

jlongArray NewLongs(JNIEnv* env, const Reply* reply) {
  jlongArray array = (*env)->NewLongArray(env, reply->size);
  if (array != NULL) (*env)->SetLongArrayRegion(env, array, 0, reply->size, reply->words);
  return array;
}

static jbyteArray NewBytes(JNIEnv* env, const void* bytes, jsize size) {
  jbyteArray array = (*env)->NewByteArray(env, size);
  if (array != NULL) (*env)->SetByteArrayRegion(env, array, 0, size, bytes);
  return array;
}

jbyteArray NewText(JNIEnv* env, const char* text) {
  return NewBytes(env, text, (jsize)strlen(text));
}

jbyteArray EndWithBytes(Call* call, gbt_buffer* bytes) {
  if (bytes->size > INT32_MAX) {
    Refuse(call, GBT_LIMIT_EXCEEDED, "the saved bytes are more than a Java array holds (2 GiB)");
  }
  jbyteArray array = End(call) ? NewBytes(call->env, bytes->data, (jsize)bytes->size) : NULL;
  gbt_buffer_free(bytes);
  return array;
}

void Throw(JNIEnv* env, const gbt_error* error) {
  if ((*env)->ExceptionCheck(env)) return;
  jclass type = (*env)->FindClass(env, "io/gbtkit/GbtException");
  if (type == NULL) return;
  jmethodID constructor = (*env)->GetMethodID(env, type, "<init>", "(I[B)V");
  if (constructor == NULL) return;
  jbyteArray message = NewText(env, error->message);
  if (message == NULL) return;
  jthrowable exception = (*env)->NewObject(env, type, constructor, error->code, message);
  if (!(*env)->ExceptionCheck(env)) (*env)->Throw(env, exception);
}
