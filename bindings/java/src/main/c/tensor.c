/* gbtkit/tensor.h */
#include <string.h>

#include "arguments.h"
#include "reply.h"

NATIVE(jlongArray, viewContiguous, jlong data, jint dtype, jint rank, jlongArray shape) {
  BEGIN(call);
  const int64_t* extents = LongsOf(&call, shape);
  tensor_view view = {};
  if (Ok(&call)) tensor_view_contiguous(Pointer(data), dtype, rank, extents, &view, &call.error);
  return NewView(env, &view);
}

NATIVE(void, viewCheckBounds, jlongArray layout, jlong buffer, jlong size) {
  BEGIN(call);
  const tensor_view view = LayoutOf(env, layout);
  tensor_view_check_bounds(&view, Pointer(buffer), size, &call.error);
}

NATIVE(jlongArray, viewSlice, jlongArray layout, jlongArray slice) {
  BEGIN(call);
  tensor_view view = LayoutOf(env, layout);
  const tensor_slice* part = SliceOf(&call, slice);
  if (Ok(&call)) tensor_view_slice(&view, part, &view, &call.error);
  return NewView(env, &view);
}

/* A large copy is made in pieces. Sides that cannot be cut alike go through memory of our own. */
NATIVE(void, viewCopy, jobject to_view, jobject from_view, jint access, jint max_threads,
       jboolean broadcast) {
  BEGIN(call);
  call.max_threads = max_threads;
  Operand to = OperandOf(env, to_view);
  Operand from = OperandOf(env, from_view);
  if (access == kAdd && IsMisalignedInArray(env, &from)) from = CopyIn(&call, &from);
  if (access == kAdd && IsMisalignedInArray(env, &to)) {
    CheckOutput(&call, to.view);
    to = CopyInAndOut(&call, &to);
  }
  if (NumElements(&to.view) > kMostPinned) {
    CheckOutput(&call, to.view);
    const bool alike = to.view.rank == from.view.rank &&
                       memcmp(to.view.shape, from.view.shape, sizeof to.view.shape) == 0;
    if (!alike || (*env)->IsSameObject(env, to.array, from.array)) from = CopyIn(&call, &from);
    if (!alike) to = access == kAdd ? CopyInAndOut(&call, &to) : StandIn(&call, &to);
  }
  const CopyOptions options = {{.max_threads = max_threads, .broadcast = broadcast}, access};
  Copy(env, &to, &from, &options, &call.error);
}

NATIVE(jlongArray, sliceParse, jbyteArray text) {
  BEGIN(call);
  const char* characters = BytesOf(&call, text);
  tensor_slice slice = {};
  if (Ok(&call)) tensor_slice_parse(characters, &slice, &call.error);
  Reply reply = {};
  PUT(&reply, slice.num_entries, slice.begin_mask, slice.end_mask, slice.ellipsis_mask,
      slice.new_axis_mask, slice.shrink_axis_mask);
  PutLongs(&reply, slice.begin, slice.num_entries);
  PutLongs(&reply, slice.end, slice.num_entries);
  PutLongs(&reply, slice.strides, slice.num_entries);
  return NewLongs(env, &reply);
}

NATIVE(jlongArray, sliceShape, jlongArray slice, jint rank, jlongArray shape) {
  BEGIN(call);
  const tensor_slice* part = SliceOf(&call, slice);
  const int64_t* extents = LongsOf(&call, shape);
  tensor_view result = {};
  if (Ok(&call)) tensor_slice_shape(part, rank, extents, &result.rank, result.shape, &call.error);
  Reply reply = {};
  PutLongs(&reply, result.shape, result.rank);
  return NewLongs(env, &reply);
}

NATIVE(jlong, variableCreate, jint dtype, jint rank, jlongArray shape) {
  BEGIN(call);
  const int64_t* extents = LongsOf(&call, shape);
  tensor_variable* variable = nullptr;
  if (Ok(&call)) tensor_variable_create(dtype, rank, extents, &variable, &call.error);
  return Address(variable);
}

NATIVE(jlong, variableWrap, jlongArray layout) {
  BEGIN(call);
  const tensor_view view = LayoutOf(env, layout);
  tensor_variable* variable = nullptr;
  tensor_variable_wrap(&view, &variable, &call.error);
  return Address(variable);
}

NATIVE(void, variableDestroy, jlong variable) { tensor_variable_destroy(Pointer(variable)); }

NATIVE(jlongArray, variableView, jlong variable) {
  BEGIN(call);
  tensor_view view = {};
  tensor_variable_view(Pointer(variable), &view, &call.error);
  return NewView(env, &view);
}
