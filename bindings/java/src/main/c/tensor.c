/* gbtkit/tensor.h */
#include "convert.h"

NATIVE(jlongArray, viewContiguous, jlong data, jint dtype, jint rank, jlongArray shape) {
  Call call;
  Begin(&call, env);
  const int64_t* extents = LongsOf(&call, shape);
  tensor_view view = {0};
  if (Pin(&call)) tensor_view_contiguous(Pointer(data), dtype, rank, extents, &view, &call.error);
  return EndWithView(&call, &view);
}

NATIVE(void, viewCheckBounds, jlongArray layout, jlong buffer, jlong size) {
  Call call;
  Begin(&call, env);
  const tensor_view view = LayoutOf(env, layout);
  tensor_view_check_bounds(&view, Pointer(buffer), size, &call.error);
  End(&call);
}

NATIVE(jlongArray, viewSlice, jlongArray layout, jlongArray slice) {
  Call call;
  Begin(&call, env);
  tensor_view view = LayoutOf(env, layout);
  const tensor_slice* part = SliceOf(&call, slice);
  if (Pin(&call)) tensor_view_slice(&view, part, &view, &call.error);
  return EndWithView(&call, &view);
}

NATIVE(void, viewRead, jobject source, jobject result, jint max_threads, jboolean broadcast) {
  static const tensor_slice whole = {0};
  Call call;
  Begin(&call, env);
  const tensor_view* to = ViewOf(&call, result, kWrite);
  const tensor_view* from = ViewOf(&call, source, kRead);
  const tensor_copy_options options = {.max_threads = max_threads, .broadcast = broadcast};
  if (Pin(&call)) tensor_view_strided_slice(from, &whole, to, &options, &call.error);
  End(&call);
}

NATIVE(void, viewAssign, jobject target, jobject value, jint max_threads, jboolean broadcast) {
  static const tensor_slice whole = {0};
  Call call;
  Begin(&call, env);
  const tensor_view* to = ViewOf(&call, target, kWrite);
  const tensor_view* from = ViewOf(&call, value, kRead);
  const tensor_copy_options options = {.max_threads = max_threads, .broadcast = broadcast};
  if (Pin(&call)) tensor_view_strided_slice_assign(to, &whole, from, &options, &call.error);
  End(&call);
}

NATIVE(jlongArray, sliceParse, jbyteArray text) {
  Call call;
  Begin(&call, env);
  const char* characters = BytesOf(&call, text);
  tensor_slice slice = {0};
  if (Pin(&call)) tensor_slice_parse(characters, &slice, &call.error);
  if (!End(&call)) return NULL;
  Reply reply = {0};
  PutSlice(&reply, &slice);
  return NewLongs(env, &reply);
}

NATIVE(jlongArray, sliceShape, jlongArray slice, jint rank, jlongArray shape) {
  Call call;
  Begin(&call, env);
  const tensor_slice* part = SliceOf(&call, slice);
  const int64_t* extents = LongsOf(&call, shape);
  tensor_view result = {0};
  if (Pin(&call)) tensor_slice_shape(part, rank, extents, &result.rank, result.shape, &call.error);
  if (!End(&call)) return NULL;
  Reply reply = {0};
  PutLongs(&reply, result.shape, result.rank);
  return NewLongs(env, &reply);
}

NATIVE(jlong, variableCreate, jint dtype, jint rank, jlongArray shape) {
  Call call;
  Begin(&call, env);
  const int64_t* extents = LongsOf(&call, shape);
  tensor_variable* variable = NULL;
  if (Pin(&call)) tensor_variable_create(dtype, rank, extents, &variable, &call.error);
  End(&call);
  return Address(variable);
}

NATIVE(jlong, variableWrap, jlongArray layout) {
  Call call;
  Begin(&call, env);
  const tensor_view view = LayoutOf(env, layout);
  tensor_variable* variable = NULL;
  tensor_variable_wrap(&view, &variable, &call.error);
  End(&call);
  return Address(variable);
}

NATIVE(void, variableDestroy, jlong variable) { tensor_variable_destroy(Pointer(variable)); }

NATIVE(jlongArray, variableView, jlong variable) {
  Call call;
  Begin(&call, env);
  tensor_view view = {0};
  tensor_variable_view(Pointer(variable), &view, &call.error);
  return EndWithView(&call, &view);
}
