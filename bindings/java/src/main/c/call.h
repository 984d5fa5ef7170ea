/* What every native method does: convert its arguments, call gbtkit, and finish.
 *
 *   BEGIN(call);
 *   const gbt_batch rows = BatchOf(&call, batch);
 *   if (Ok(&call)) gbt_quantile_resource_add(Pointer(resource), &rows, &call.error);
 *
 * gbtkit is given copies of Java's arrays, or borrows those that the collector can work around, so
 * it may run or wait for as long as it likes. A conversion that fails sets `call.error`, and its
 * result is not used.
 */
#ifndef GBTKIT_JNI_CALL_H
#define GBTKIT_JNI_CALL_H

#include <stddef.h>

#include "gbtkit/gbtkit.h"
#include "heap.h"

/* Defines a static native method of io.gbtkit.Native. */
#define NATIVE(type, name, ...)                                                     \
  JNIEXPORT type JNICALL Java_io_gbtkit_Native_##name([[maybe_unused]] JNIEnv* env, \
                                                      jclass __VA_OPT__(, ) __VA_ARGS__)

/* Declares a Call, which ends with its scope. */
#define BEGIN(call)                \
  [[gnu::cleanup(End)]] Call call; \
  Begin(&(call), env)

typedef struct Call {
  JNIEnv* env;
  gbt_error error;
  int32_t max_threads;           /* For copying arrays. */
  int64_t first_row, piece_rows; /* Unless `piece_rows` is 0, views are narrowed to these rows. */

  int num_outputs;
  struct {
    Operand original, stand_in;
  } outputs[2];
  struct Borrowed* borrowed;

  char* unused; /* Allocate takes from `room`, and then from one block after another. */
  size_t unused_bytes;
  struct Block *blocks, *block;
  alignas(16) char room[4096];
} Call;

void Begin(Call* call, JNIEnv* env);

/* Unpins what the call has borrowed and, unless it has failed, writes its outputs to their arrays.
 * What it has allocated is then reused for the arguments of another piece. */
void EndPiece(Call* call);

/* Does EndPiece, frees what was allocated, and throws a GbtException if the call has failed. */
void End(Call* call);

static inline bool Ok(const Call* call) { return call->error.code == GBT_OK; }

void Refuse(Call* call, gbt_status code, const char* message);

/* Memory that lasts until EndPiece, or NULL if the call has failed. */
void* Allocate(Call* call, size_t bytes);

/* Makes a view's strides those of contiguous memory. A column-major matrix stays so. */
void Pack(tensor_view* view);

/* A copy of the operand outside the heap. */
Operand CopyOf(Call* call, const Operand* input);

/* The operand if it is outside the heap, and otherwise a copy of it there. */
Operand CopyIn(Call* call, const Operand* input);

/* Sets `view` to the operand in place, though one in an array is valid only after PinBorrowed. */
void Borrow(Call* call, const Operand* input, tensor_view* view);

/* After this, no JNI function may be called before EndPiece. */
void PinBorrowed(Call* call);

/* The operand if it is outside the heap, and otherwise a place there that EndPiece copies to it. */
Operand StandIn(Call* call, const Operand* output);

/* As StandIn, for an output that is also read. */
Operand CopyInAndOut(Call* call, const Operand* output);

#endif
