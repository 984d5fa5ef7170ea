/* Copies to and from Java arrays. They are pinned only briefly, as most collectors must wait. */
#ifndef GBTKIT_JNI_HEAP_H
#define GBTKIT_JNI_HEAP_H

#include <jni.h>

#include "gbtkit/tensor.h"

/* The most elements that are copied while an array is pinned. */
constexpr int64_t kMostPinned = 1 << 23;

/* A view, and the array that it lies in, or NULL. In an array, `view.data` is an offset. */
typedef struct Operand {
  tensor_view view;
  jarray array;
} Operand;

/* As in io.gbtkit.Access. A read differs from an assignment in which side a refusal calls "the
 * slice". */
typedef enum Access { kAssign, kRead, kAdd } Access;

typedef struct CopyOptions {
  tensor_copy_options library;
  Access access;
} CopyOptions;

/* The views of up to three operands, at the addresses that their arrays have while pinned. */
typedef struct Pinned {
  tensor_view views[3];
  jarray arrays[3]; /* NULL where there is nothing to release. */
  void* bases[3];
} Pinned;

/* Returns whether it succeeded. Either way, Unpin must follow before any other JNI call. Only the
 * first operand may be written. */
bool Pin(JNIEnv* env, const Operand* operands[], int count, Pinned* pinned, gbt_error* error);
void Unpin(JNIEnv* env, int count, const Pinned* pinned);

/* Whether the operand's array puts its elements where gbtkit cannot compute with them. */
bool IsMisalignedInArray(JNIEnv* env, const Operand* operand);

/* to[...] = from, or += for kAdd, whose sides must be aligned. A copy of more than kMostPinned
 * elements that involves an array is made in pieces, so its sides must have one shape and must not
 * overlap. */
void Copy(JNIEnv* env, const Operand* to, const Operand* from, const CopyOptions* options,
          gbt_error* error);

int64_t NumElements(const tensor_view* view);

/* Keeps `count` of the indices along an axis, from `first`. */
void Narrow(tensor_view* view, int axis, int64_t first, int64_t count);

static inline void* Pointer(jlong address) { return (void*)(intptr_t)address; } /* NOLINT */
static inline jlong Address(const void* pointer) { return (jlong)(intptr_t)pointer; }

#endif
