#include "convert.h"

#include <string.h>

/* As in Batch.java. */
enum { kMatrix, kColumns, kSparse, kArrow };

/* The words that come before the axes of a layout, and before the entries of a slice. */
enum { kLayoutHead = 3, kSliceHead = 6 };

/* No reference to a class is kept, so that its loader can be collected. */
static jfieldID view_array, view_layout, batch_form, batch_views, batch_weights;
static jfieldID sparse_words, arrow_schema, arrow_array, arrow_piece, arrow_weight_column;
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
  sparse_words = FindField(env, "io/gbtkit/SparseMatrix", "words", "[J");
  arrow_schema = FindField(env, "io/gbtkit/ArrowBatch", "schema", "J");
  arrow_array = FindField(env, "io/gbtkit/ArrowBatch", "array", "J");
  arrow_piece = FindField(env, "io/gbtkit/ArrowBatch", "piece", "[J");
  arrow_weight_column = FindField(env, "io/gbtkit/ArrowBatch", "weightColumn", "[B");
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

static void ReadItem(Call* call, jobjectArray views, jsize index, tensor_view* view) {
  JNIEnv* env = call->env;
  jobject item = (*env)->GetObjectArrayElement(env, views, index);
  ReadView(call, item, kRead, view);
  (*env)->DeleteLocalRef(env, item);
}

const tensor_view* ViewsOf(Call* call, jobjectArray views) {
  JNIEnv* env = call->env;
  const jsize count = (*env)->GetArrayLength(env, views);
  /* HotSpot declines a large request without throwing, and then grows as needed. */
  if (count > 4 && (*env)->EnsureLocalCapacity(env, count + 16) != JNI_OK) {
    (*env)->ExceptionClear(env);
  }
  tensor_view* result = Allocate(call, count, sizeof *result);
  for (jsize i = 0; result != NULL && i < count; ++i) ReadItem(call, views, i, &result[i]);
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

static const gbt_sparse_matrix* SparseOf(Call* call, jobject matrix, jobjectArray views) {
  JNIEnv* env = call->env;
  const int64_t* words = LongsOf(call, (*env)->GetObjectField(env, matrix, sparse_words));
  gbt_sparse_matrix* result = Allocate(call, 1, sizeof *result);
  if (words == NULL || result == NULL) return NULL;
  result->layout = (gbt_sparse_layout)words[0];
  result->absent_is_missing = words[1] != 0;
  result->num_rows = words[2];
  result->num_columns = words[3];
  ReadItem(call, views, 0, &result->offsets);
  ReadItem(call, views, 1, &result->indices);
  ReadItem(call, views, 2, &result->values);
  return result;
}

const gbt_batch* BatchOf(Call* call, jobject batch) {
  JNIEnv* env = call->env;
  gbt_batch* result = Allocate(call, 1, sizeof *result);
  if (result == NULL) return NULL;
  jobjectArray views = (*env)->GetObjectField(env, batch, batch_views);
  switch ((*env)->GetIntField(env, batch, batch_form)) {
    case kMatrix:
      result->matrix = ViewsOf(call, views);
      break;
    case kColumns:
      result->columns = ViewsOf(call, views);
      result->num_columns = (*env)->GetArrayLength(env, views);
      break;
    case kSparse:
      result->sparse = SparseOf(call, batch, views);
      break;
    default:
      result->arrow_schema = Pointer((*env)->GetLongField(env, batch, arrow_schema));
      result->arrow_array = ArrowArrayOf(call, (*env)->GetLongField(env, batch, arrow_array),
                                         (*env)->GetObjectField(env, batch, arrow_piece));
      result->weight_column =
          BytesOf(call, (*env)->GetObjectField(env, batch, arrow_weight_column));
  }
  result->weights = ViewOf(call, (*env)->GetObjectField(env, batch, batch_weights), kRead);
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

jlongArray EndWithView(Call* call, const tensor_view* view) {
  if (!End(call)) return NULL;
  Reply reply = {0};
  PutView(&reply, view);
  return NewLongs(call->env, &reply);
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
