#include "heap.h"

int64_t NumElements(const tensor_view* view) {
  int64_t count = 1;
  for (int axis = 0; axis < view->rank; ++axis) count *= view->shape[axis];
  return count;
}

void Narrow(tensor_view* view, int axis, int64_t first, int64_t count) {
  const int64_t bytes = first * view->strides[axis] * tensor_dtype_size(view->dtype);
  view->data = Pointer(Address(view->data) + bytes);
  view->shape[axis] = count;
}

/* Where a JVM puts an array's elements need only suit the array's own type. With compact object
 * headers, doubles in a byte[] are 4 bytes off. */
static bool IsMisaligned(const tensor_view* view, jarray array) {
  const int64_t size = tensor_dtype_size(view->dtype);
  return array != nullptr && Address(view->data) % (size < 8 ? size : 8) != 0;
}

/* Gives a view one more axis, which runs over the bytes of an element. */
static void ViewAsBytes(tensor_view* view) {
  if (view->rank == TENSOR_MAX_RANK) return;
  const int64_t size = tensor_dtype_size(view->dtype);
  for (int axis = 0; axis < view->rank; ++axis) view->strides[axis] *= size;
  view->dtype = TENSOR_UINT8;
  view->shape[view->rank] = size;
  view->strides[view->rank++] = 1;
}

static void* Pin(JNIEnv* env, jarray array) {
  return array != nullptr ? (*env)->GetPrimitiveArrayCritical(env, array, nullptr) : nullptr;
}

static void CopyPinned(JNIEnv* env, const Operand* to, const Operand* from,
                       const CopyOptions* options, gbt_error* error) {
  static const tensor_slice whole = {};
  /* A JVM may pin by copying, and gbtkit sees an overlap only if both sides are in one copy. */
  const bool shared = to->array != nullptr && (*env)->IsSameObject(env, to->array, from->array);
  void* to_base = Pin(env, to->array);
  void* from_base = shared ? to_base : Pin(env, from->array);
  tensor_view target = to->view;
  tensor_view source = from->view;
  target.data = Pointer(Address(to_base) + Address(target.data));
  source.data = Pointer(Address(from_base) + Address(source.data));
  if (target.dtype == source.dtype &&
      (IsMisaligned(&target, to->array) || IsMisaligned(&source, from->array))) {
    ViewAsBytes(&target);
    ViewAsBytes(&source);
  }
  if ((to->array && !to_base) || (from->array && !from_base)) {
    *error = (gbt_error){GBT_OUT_OF_MEMORY, "the JVM could not pin an array", -1, -1};
  } else if (options->is_read) {
    tensor_view_strided_slice(&source, &whole, &target, &options->library, error);
  } else {
    tensor_view_strided_slice_assign(&target, &whole, &source, &options->library, error);
  }
  if (from_base && !shared) {
    (*env)->ReleasePrimitiveArrayCritical(env, from->array, from_base, JNI_ABORT);
  }
  if (to_base) (*env)->ReleasePrimitiveArrayCritical(env, to->array, to_base, 0);
}

void Copy(JNIEnv* env, const Operand* to, const Operand* from, const CopyOptions* options,
          gbt_error* error) {
  if (error->code != GBT_OK) return;
  if ((!to->array && !from->array) || NumElements(&to->view) <= kMostPinned) {
    CopyPinned(env, to, from, options, error);
    return;
  }
  const int64_t* shape = to->view.shape;
  int longest = 0;
  for (int axis = 1; axis < to->view.rank; ++axis) {
    if (shape[axis] > shape[longest]) longest = axis;
  }
  const int64_t ends[] = {0, shape[longest] / 2, shape[longest]};
  for (int half = 0; half < 2; ++half) {
    Operand target = *to;
    Operand source = *from;
    Narrow(&target.view, longest, ends[half], ends[half + 1] - ends[half]);
    Narrow(&source.view, longest, ends[half], ends[half + 1] - ends[half]);
    Copy(env, &target, &source, options, error);
  }
}
