/* What every native method does: convert its arguments, pin their arrays, call gbtkit, and finish.
 *
 *   Call call;
 *   Begin(&call, env);
 *   const gbt_batch* rows = BatchOf(&call, batch);
 *   if (Pin(&call)) gbt_quantile_resource_add(Pointer(resource), rows, &call.error);
 *   End(&call);
 *
 * A conversion that fails sets `call.error` and returns NULL, and Pin is then false. Between Pin
 * and End the collector may be held up, and no JNI function may be called.
 */
#ifndef GBTKIT_JNI_CALL_H
#define GBTKIT_JNI_CALL_H

#include <jni.h>
#include <stddef.h>

#include "gbtkit/gbtkit.h"

/* Defines a static native method of io.gbtkit.Native. */
#define NATIVE(type, name, ...)                        \
  JNIEXPORT type JNICALL Java_io_gbtkit_Native_##name( \
      JNIEnv* env __attribute__((unused)), jclass owner __attribute__((unused)), __VA_ARGS__)

typedef struct Call {
  JNIEnv* env;
  gbt_error error;
  struct Binding* bindings; /* The views that lie in Java arrays. */
  struct Block* blocks;     /* What did not fit in `room`. */
  size_t used;
  uint64_t room[256];
} Call;

void Begin(Call* call, JNIEnv* env);

/* Points every view at its array. False if anything has failed. */
bool Pin(Call* call);

/* Lets go of the arrays and of all that was allocated. The call can then take new arguments. */
void Release(Call* call);

/* Releases, and throws if the call failed. Returns whether it succeeded. */
bool End(Call* call);

void Refuse(Call* call, gbt_status code, const char* message);

/* Zeroed memory that lasts until Release. */
void* Allocate(Call* call, size_t count, size_t size);

typedef enum Access { kRead, kWrite } Access;

/* Says that `view->data` is an offset into `array`. Outputs are bound before inputs. */
void Bind(Call* call, tensor_view* view, jarray array, Access access);

static inline void* Pointer(jlong address) { return (void*)(intptr_t)address; } /* NOLINT */
static inline jlong Address(const void* pointer) { return (jlong)(intptr_t)pointer; }

#endif
