/* Copies to and from Java arrays. Nothing else pins an array, and so holds up the collector. */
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

typedef struct CopyOptions {
  tensor_copy_options library;
  bool is_read; /* Whether a refusal calls the source "the slice", and not the destination. */
} CopyOptions;

/* to[...] = from. A copy of more than kMostPinned elements that involves an array is made in
 * pieces, so its sides must have one shape and must not overlap. */
void Copy(JNIEnv* env, const Operand* to, const Operand* from, const CopyOptions* options,
          gbt_error* error);

int64_t NumElements(const tensor_view* view);

/* Keeps `count` of the indices along an axis, from `first`. */
void Narrow(tensor_view* view, int axis, int64_t first, int64_t count);

static inline void* Pointer(jlong address) { return (void*)(intptr_t)address; } /* NOLINT */
static inline jlong Address(const void* pointer) { return (jlong)(intptr_t)pointer; }

#endif
