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
  const int64_t size = view->dtype == TENSOR_COMPLEX64 ? 4 : tensor_dtype_size(view->dtype);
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

bool Pin(JNIEnv* env, const Operand* operands[], int count, Pinned* pinned, gbt_error* error) {
  /* A JVM may pin by copying, and gbtkit sees an overlap only if both sides are in one copy. */
  int owners[3] = {};
  for (int i = 1; i < count; ++i) {
    const jarray array = operands[i]->array;
    while (owners[i] < i &&
           !(array && (*env)->IsSameObject(env, operands[owners[i]]->array, array))) {
      ++owners[i];
    }
  }
  bool succeeded = true;
  for (int i = 0; i < count; ++i) {
    const jarray array = owners[i] == i ? operands[i]->array : nullptr;
    pinned->bases[i] = array ? (*env)->GetPrimitiveArrayCritical(env, array, nullptr) : nullptr;
    pinned->arrays[i] = pinned->bases[i] ? array : nullptr;
    succeeded = succeeded && pinned->arrays[i] == array;
    pinned->views[i] = operands[i]->view;
    pinned->views[i].data =
        Pointer(Address(pinned->bases[owners[i]]) + Address(operands[i]->view.data));
  }
  if (!succeeded) *error = (gbt_error){GBT_OUT_OF_MEMORY, "the JVM could not pin an array", -1, -1};
  return succeeded;
}

void Unpin(JNIEnv* env, int count, const Pinned* pinned) {
  for (int i = count - 1; i >= 0; --i) {
    if (pinned->arrays[i] == nullptr) continue;
    (*env)->ReleasePrimitiveArrayCritical(env, pinned->arrays[i], pinned->bases[i],
                                          i == 0 ? 0 : JNI_ABORT);
  }
}

bool IsMisalignedInArray(JNIEnv* env, const Operand* operand) {
  if (operand->array == nullptr || tensor_dtype_size(operand->view.dtype) < 8) return false;
  char* base = (*env)->GetPrimitiveArrayCritical(env, operand->array, nullptr);
  if (base == nullptr) return false;
  tensor_view view = operand->view;
  view.data = base + Address(view.data);
  (*env)->ReleasePrimitiveArrayCritical(env, operand->array, base, JNI_ABORT);
  return IsMisaligned(&view, operand->array);
}

static void CopyPinned(JNIEnv* env, const Operand* to, const Operand* from,
                       const CopyOptions* options, gbt_error* error) {
  static const tensor_slice whole = {};
  Pinned pinned;
  if (Pin(env, (const Operand*[]){to, from}, 2, &pinned, error)) {
    tensor_view* target = &pinned.views[0];
    tensor_view* source = &pinned.views[1];
    if (options->access != kAdd && target->dtype == source->dtype &&
        (IsMisaligned(target, to->array) || IsMisaligned(source, from->array))) {
      ViewAsBytes(target);
      ViewAsBytes(source);
    }
    if (options->access == kRead) {
      tensor_view_strided_slice(source, &whole, target, &options->library, error);
    } else if (options->access == kAdd) {
      tensor_view_strided_slice_add(target, &whole, source, &options->library, error);
    } else {
      tensor_view_strided_slice_assign(target, &whole, source, &options->library, error);
    }
  }
  Unpin(env, 2, &pinned);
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
