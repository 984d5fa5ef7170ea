/* gbtkit/base.h, and what only native code can tell Java. */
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
