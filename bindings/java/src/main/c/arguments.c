#include "arguments.h"

#include <string.h>

#include "request.h"

/* As in Batch.java. */
enum { kMatrix, kColumns, kDescribedColumns, kSparse, kArrow };

/* What comes before the axes of a layout, a slice's entries and the counts of cuts. */
enum { kLayoutHead = 3, kSliceHead = 6, kCutsHead = 3 };

/* No reference to a class is kept, so that its loader can be collected. */
static jfieldID view_array, view_layout, column_names_and_units;
static jfieldID batch_form, batch_words, batch_views, batch_weights, batch_options;
static jfieldID dense_lends_values;

static jfieldID FindField(JNIEnv* env, const char* class_name, const char* name, const char* type) {
  if ((*env)->ExceptionCheck(env)) return nullptr;
  jclass owner = (*env)->FindClass(env, class_name);
  return owner != nullptr ? (*env)->GetFieldID(env, owner, name, type) : nullptr;
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void*) {
  JNIEnv* env = nullptr;
  if ((*vm)->GetEnv(vm, (void**)&env, JNI_VERSION_24) != JNI_OK) return JNI_ERR;
  view_array = FindField(env, "io/gbtkit/TensorView", "array", "Ljava/lang/Object;");
  view_layout = FindField(env, "io/gbtkit/TensorView", "layout", "[J");
  batch_form = FindField(env, "io/gbtkit/Batch", "form", "I");
  batch_words = FindField(env, "io/gbtkit/Batch", "words", "[J");
  batch_views = FindField(env, "io/gbtkit/Batch", "views", "[Lio/gbtkit/TensorView;");
  batch_weights = FindField(env, "io/gbtkit/Batch", "weights", "Lio/gbtkit/TensorView;");
  batch_options = FindField(env, "io/gbtkit/Batch", "encodedOptions", "[B");
  dense_lends_values = FindField(env, "io/gbtkit/DenseBatch", "lendsValues", "Z");
  column_names_and_units = FindField(env, "io/gbtkit/ColumnBatch", "namesAndUnits", "[B");
  return (*env)->ExceptionCheck(env) ? JNI_ERR : JNI_VERSION_24;
}

const int64_t* LongsOf(Call* call, jlongArray array) {
  JNIEnv* env = call->env;
  if (array == nullptr) return nullptr;
  const jsize count = (*env)->GetArrayLength(env, array);
  jlong* copy = Allocate(call, count * sizeof *copy);
  if (copy != nullptr) (*env)->GetLongArrayRegion(env, array, 0, count, copy);
  return (const int64_t*)copy;
}

const char* BytesOf(Call* call, jbyteArray array) {
  JNIEnv* env = call->env;
  if (array == nullptr) return nullptr;
  const jsize count = (*env)->GetArrayLength(env, array);
  jbyte* copy = Allocate(call, count);
  if (copy != nullptr) (*env)->GetByteArrayRegion(env, array, 0, count, copy);
  return (const char*)copy;
}

tensor_view LayoutOf(JNIEnv* env, jlongArray layout) {
  jlong words[kLayoutHead + 2 * TENSOR_MAX_RANK];
  (*env)->GetLongArrayRegion(env, layout, 0, (*env)->GetArrayLength(env, layout), words);
  tensor_view view = {Pointer(words[0]), (tensor_dtype)words[1], (int32_t)words[2], {}, {}};
  for (int axis = 0; axis < view.rank; ++axis) {
    view.shape[axis] = words[kLayoutHead + axis];
    view.strides[axis] = words[kLayoutHead + view.rank + axis];
  }
  return view;
}

Operand OperandOf(JNIEnv* env, jobject view) {
  jlongArray layout = (*env)->GetObjectField(env, view, view_layout);
  const Operand operand = {LayoutOf(env, layout), (*env)->GetObjectField(env, view, view_array)};
  (*env)->DeleteLocalRef(env, layout);
  return operand;
}

/* Wrapping a view checks that it can be written, and touches none of it. */
void CheckOutput(Call* call, tensor_view view) {
  tensor_view packed = view;
  Pack(&packed);
  if (!Ok(call) || memcmp(packed.strides, view.strides, sizeof view.strides) == 0) return;
  view.data = Pointer(INT64_C(1) << 60); /* An array has no address. */
  tensor_variable* variable = nullptr;
  tensor_variable_wrap(&view, &variable, &call->error);
  tensor_variable_destroy(variable);
}

static void NarrowToPiece(const Call* call, tensor_view* view) {
  if (call->piece_rows == 0) return;
  const int64_t rest = view->shape[0] - call->first_row;
  Narrow(view, 0, call->first_row, rest < call->piece_rows ? rest : call->piece_rows);
}

tensor_view InputOf(Call* call, jobject view) {
  JNIEnv* env = call->env;
  Operand input = OperandOf(env, view);
  NarrowToPiece(call, &input.view);
  const Operand copy = CopyIn(call, &input);
  (*env)->DeleteLocalRef(env, input.array);
  return copy.view;
}

tensor_view OutputOf(Call* call, jobject view) {
  Operand output = OperandOf(call->env, view);
  if (output.array != nullptr || call->piece_rows != 0) CheckOutput(call, output.view);
  NarrowToPiece(call, &output.view);
  return StandIn(call, &output).view;
}

/* Null gives a zeroed view. */
static tensor_view InputAt(Call* call, jobjectArray views, jsize index) {
  JNIEnv* env = call->env;
  jobject item = (*env)->GetObjectArrayElement(env, views, index);
  const tensor_view view = item != nullptr ? InputOf(call, item) : (tensor_view){};
  (*env)->DeleteLocalRef(env, item);
  return view;
}

const tensor_view* InputsOf(Call* call, jobjectArray views) {
  const jsize count = (*call->env)->GetArrayLength(call->env, views);
  tensor_view* inputs = Allocate(call, count * sizeof *inputs);
  for (jsize i = 0; inputs != nullptr && i < count; ++i) inputs[i] = InputAt(call, views, i);
  return inputs;
}

const tensor_slice* SliceOf(Call* call, jlongArray slice) {
  const int64_t* words = LongsOf(call, slice);
  tensor_slice* result = Allocate(call, sizeof *result);
  if (words == nullptr || result == nullptr) return nullptr;
  const int64_t count = words[0];
  *result = (tensor_slice){count, words[1], words[2], words[3], words[4], words[5], {}, {}, {}};
  for (int64_t i = 0; i < count && i < TENSOR_MAX_SLICE_ENTRIES; ++i) {
    result->begin[i] = words[kSliceHead + i];
    result->end[i] = words[kSliceHead + count + i];
    result->strides[i] = words[kSliceHead + 2 * count + i];
  }
  return result;
}

/* The values of a dense batch: its matrix, or one of its columns. */
static void ReadValues(Call* call, jobject batch, jobjectArray views, jsize index,
                       tensor_view* values) {
  JNIEnv* env = call->env;
  if (!(*env)->GetBooleanField(env, batch, dense_lends_values)) {
    *values = InputAt(call, views, index);
  } else if (Ok(call) && (*env)->EnsureLocalCapacity(env, 16) == JNI_OK) {
    jobject item = (*env)->GetObjectArrayElement(env, views, index);
    Operand input = OperandOf(env, item);
    (*env)->DeleteLocalRef(env, item);
    NarrowToPiece(call, &input.view);
    Borrow(call, &input, values);
  } else if (Ok(call)) {
    Refuse(call, GBT_OUT_OF_MEMORY, "the JVM could not refer to every column's array");
  }
}

static const gbt_column* ColumnsOf(Call* call, jobject batch, jobjectArray views, jsize count) {
  JNIEnv* env = call->env;
  Request request = RequestOf(call, (*env)->GetObjectField(env, batch, column_names_and_units));
  gbt_column* columns = Allocate(call, count * sizeof *columns);
  for (jsize i = 0; columns != nullptr && i < count; ++i) {
    columns[i] = (gbt_column){.name = NextName(&request)};
    columns[i].unit = NextLong(&request);
    ReadValues(call, batch, views, 3 * i, &columns[i].values);
    columns[i].offsets = InputAt(call, views, 3 * i + 1);
    columns[i].valid = InputAt(call, views, 3 * i + 2);
  }
  return columns;
}

static const gbt_sparse_matrix* SparseOf(Call* call, jobjectArray views, const int64_t* words) {
  const tensor_view* parts = InputsOf(call, views);
  gbt_sparse_matrix* matrix = Allocate(call, sizeof *matrix);
  if (parts == nullptr || matrix == nullptr) return nullptr;
  *matrix =
      (gbt_sparse_matrix){words[0], words[1], words[2], words[3], parts[0], parts[1], parts[2], {}};
  return matrix;
}

static gbt_batch ValuesOf(Call* call, jobject batch) {
  JNIEnv* env = call->env;
  const jint form = (*env)->GetIntField(env, batch, batch_form);
  jobjectArray views = (*env)->GetObjectField(env, batch, batch_views);
  const jsize count = (*env)->GetArrayLength(env, views);
  if (form == kMatrix || form == kColumns) {
    tensor_view* values = Allocate(call, count * sizeof *values);
    for (jsize i = 0; values && i < count; ++i) ReadValues(call, batch, views, i, &values[i]);
    return form == kMatrix ? (gbt_batch){.matrix = values}
                           : (gbt_batch){.columns = values, .num_columns = count};
  }
  if (form == kDescribedColumns) {
    return (gbt_batch){.described_columns = ColumnsOf(call, batch, views, count / 3),
                       .num_columns = count / 3};
  }
  const int64_t* words = LongsOf(call, (*env)->GetObjectField(env, batch, batch_words));
  if (words == nullptr) return (gbt_batch){};
  if (form == kSparse) return (gbt_batch){.sparse = SparseOf(call, views, words)};
  return (gbt_batch){.arrow_schema = Pointer(words[0]), .arrow_array = Pointer(words[1])};
}

static gbt_batch ValuesAndOptionsOf(Call* call, jobject batch) {
  gbt_batch result = ValuesOf(call, batch);
  jbyteArray options = (*call->env)->GetObjectField(call->env, batch, batch_options);
  if (options == nullptr) return result;
  Request request = RequestOf(call, options);
  result.weight_column = NextName(&request);
  result.absent_features_are_missing = NextLong(&request);
  gbt_unit* units = NextList(&request, sizeof *units, &result.num_units);
  for (int64_t i = 0; i < result.num_units; ++i) units[i] = NextLong(&request);
  result.units = units;
  return result;
}

gbt_batch UnweightedBatchOf(Call* call, jobject batch) {
  const gbt_batch result = ValuesAndOptionsOf(call, batch);
  PinBorrowed(call);
  return result;
}

gbt_batch BatchOf(Call* call, jobject batch) {
  gbt_batch result = ValuesAndOptionsOf(call, batch);
  jobject weights = (*call->env)->GetObjectField(call->env, batch, batch_weights);
  tensor_view* view = weights != nullptr ? Allocate(call, sizeof *view) : nullptr;
  if (view != nullptr) *view = InputOf(call, weights);
  result.weights = view;
  PinBorrowed(call);
  return result;
}

const gbt_feature_spec* SpecsOf(Call* call, jbyteArray specs, int64_t* count) {
  Request request = RequestOf(call, specs);
  gbt_feature_spec* result = NextList(&request, sizeof *result, count);
  for (int64_t i = 0; i < *count; ++i) {
    gbt_feature_spec* spec = &result[i];
    *spec = (gbt_feature_spec){.name = NextName(&request)};
    spec->kind = NextLong(&request);
    spec->dtype = NextLong(&request);
    spec->unit = NextLong(&request);
    spec->forced_cuts = NextScalars(&request, &spec->num_forced_cuts);
    spec->missing_values = NextScalars(&request, &spec->num_missing_values);
    spec->min_bucket_weight = NextDouble(&request);
    spec->categories = NextTexts(&request, &spec->num_categories);
  }
  return result;
}

gbt_quantile_options QuantileOptionsOf(Call* call, jlongArray options, jbyteArray specs) {
  const int64_t* words = LongsOf(call, options);
  if (words == nullptr) return (gbt_quantile_options){};
  gbt_quantile_options result = {.max_buckets = words[1],
                                 .max_threads = words[2],
                                 .exact = words[3],
                                 .has_missing_id = words[4],
                                 .missing_id = words[5]};
  memcpy(&result.epsilon, &words[0], sizeof result.epsilon);
  result.specs = SpecsOf(call, specs, &result.num_specs);
  call->max_threads = result.max_threads;
  return result;
}

gbt_flush_options CutsOf(Call* call, jlongArray cuts, int64_t* num_buckets) {
  const int64_t* words = LongsOf(call, cuts);
  if (words == nullptr) return (gbt_flush_options){};
  const jsize counts = (*call->env)->GetArrayLength(call->env, cuts) - kCutsHead;
  *num_buckets = words[0];
  return (gbt_flush_options){words[1], words[2], counts ? words + kCutsHead : nullptr, counts, {}};
}
