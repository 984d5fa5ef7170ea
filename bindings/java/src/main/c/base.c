/* gbtkit/base.h, and what only native code can do for Java. */
#define _DEFAULT_SOURCE /* NOLINT: for madvise */
#include <stdlib.h>
#include <sys/mman.h>

#include "convert.h"

JNIEXPORT jlong JNICALL Java_io_gbtkit_Native_version(JNIEnv* env, jclass owner) {
  (void)env, (void)owner;
  return Address(gbt_version());
}

JNIEXPORT jlong JNICALL Java_io_gbtkit_Native_simdTarget(JNIEnv* env, jclass owner) {
  (void)env, (void)owner;
  return Address(gbt_simd_target());
}

NATIVE(jbyteArray, textAt, jlong address) { return NewText(env, Pointer(address)); }

NATIVE(jlong, bufferAddress, jobject buffer) {
  return Address((*env)->GetDirectBufferAddress(env, buffer));
}

/* Faulting in small pages takes several times as long as the copy that fills them. */
NATIVE(jlong, allocate, jlong bytes) {
  enum { kHugePage = 2 << 20 };
  const bool huge = bytes >= kHugePage;
  Call call;
  Begin(&call, env);
  void* memory = NULL;
  if (posix_memalign(&memory, huge ? kHugePage : 64, bytes) != 0) {
    Refuse(&call, GBT_OUT_OF_MEMORY,
           "out of memory for a copy of a call's arrays outside the heap");
  } else if (huge) {
    madvise(memory, bytes, MADV_HUGEPAGE); /* Only advice, so a refusal does no harm. */
  }
  return End(&call) ? Address(memory) : 0;
}

NATIVE(void, free, jlong address) { free(Pointer(address)); }
