#define _DEFAULT_SOURCE /* NOLINT: for madvise */
#include "call.h"

#include <stdio.h>
#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

typedef struct Block {
  struct Block* next;
  size_t size;
  char bytes[];
} Block;

typedef struct Borrowed {
  struct Borrowed* next;
  tensor_view* view;
  jarray array; /* NULL if `view` lies in the same array as the one before it in the list. */
  void* base;   /* NULL unless this has pinned the array. */
} Borrowed;

static void Rewind(Call* call) {
  call->num_outputs = 0;
  call->borrowed = nullptr;
  call->unused = call->room;
  call->unused_bytes = sizeof call->room;
  call->block = nullptr;
}

void Begin(Call* call, JNIEnv* env) {
  call->env = env;
  call->error.code = GBT_OK;
  call->max_threads = 1;
  call->first_row = call->piece_rows = 0;
  call->blocks = nullptr;
  Rewind(call);
}

static void Transfer(Call* call, const Operand* to, const Operand* from) {
  Copy(call->env, to, from, &(CopyOptions){.library.max_threads = call->max_threads}, &call->error);
}

void EndPiece(Call* call) {
  JNIEnv* env = call->env;
  for (const Borrowed* item = call->borrowed; item != nullptr; item = item->next) {
    if (item->base) (*env)->ReleasePrimitiveArrayCritical(env, item->array, item->base, JNI_ABORT);
  }
  for (int i = 0; i < call->num_outputs; ++i) {
    Transfer(call, &call->outputs[i].original, &call->outputs[i].stand_in);
  }
  Rewind(call);
}

static void Throw(JNIEnv* env, const gbt_error* error) {
  if ((*env)->ExceptionCheck(env)) return;
  jclass type = (*env)->FindClass(env, "io/gbtkit/GbtException");
  jmethodID constructor = type ? (*env)->GetMethodID(env, type, "<init>", "(IJJI)V") : nullptr;
  if (constructor == nullptr) return;
  jthrowable exception =
      (*env)->NewObject(env, type, constructor, error->code, Address(error->message), error->row,
                        (jint)error->feature);
  if (!(*env)->ExceptionCheck(env)) (*env)->Throw(env, exception);
}

void End(Call* call) {
  EndPiece(call);
  for (Block *block = call->blocks, *next; block != nullptr; block = next) {
    next = block->next;
    free(block);
  }
  if (!Ok(call)) Throw(call->env, &call->error);
}

void Refuse(Call* call, gbt_status code, const char* message) {
  call->error = (gbt_error){.code = code, .row = -1, .feature = -1};
  snprintf(call->error.message, sizeof call->error.message, "%s", message);
}

/* Faulting in small pages takes several times as long as the copy that fills them. */
static Block* NewBlock(size_t size) {
  Block* block = malloc(sizeof(Block) + size);
  if (block == nullptr) return nullptr;
#ifdef __linux__
  constexpr jlong kHugePage = 2 << 20;
  if (size >= 2 * kHugePage) { /* Only advice, so a refusal does no harm. */
    madvise(Pointer((Address(block) + kHugePage) & -kHugePage), size - kHugePage, MADV_HUGEPAGE);
  }
#endif
  *block = (Block){.size = size};
  return block;
}

void* Allocate(Call* call, size_t bytes) {
  constexpr size_t kEnoughForHugePages = 64 << 20;
  bytes = (bytes + 15) / 16 * 16;
  while (Ok(call) && bytes > call->unused_bytes) {
    Block** next = call->block ? &call->block->next : &call->blocks;
    if (*next == nullptr) {
      /* Blocks double, so that thousands of short columns get huge pages too. */
      size_t least = 2 * (call->block ? call->block->size : sizeof call->room);
      if (least > kEnoughForHugePages) least = kEnoughForHugePages;
      *next = NewBlock(bytes > least ? bytes : least);
    }
    if (*next == nullptr) {
      Refuse(call, GBT_OUT_OF_MEMORY,
             "out of memory for a copy of a call's arrays outside the heap");
      break;
    }
    call->block = *next;
    call->unused = call->block->bytes;
    call->unused_bytes = call->block->size;
  }
  if (!Ok(call)) return nullptr;
  call->unused += bytes;
  call->unused_bytes -= bytes;
  return call->unused - bytes;
}

void Pack(tensor_view* view) {
  const bool by_columns = view->rank == 2 && llabs(view->strides[0]) < llabs(view->strides[1]);
  int64_t stride = 1;
  for (int i = 0; i < view->rank; ++i) {
    const int axis = by_columns ? i : view->rank - 1 - i;
    view->strides[axis] = stride;
    stride *= view->shape[axis];
  }
}

static Operand AllocateLike(Call* call, tensor_view view) {
  Pack(&view);
  view.data = Allocate(call, NumElements(&view) * tensor_dtype_size(view.dtype));
  return (Operand){view, nullptr};
}

Operand CopyOf(Call* call, const Operand* input) {
  const Operand copy = AllocateLike(call, input->view);
  Transfer(call, &copy, input);
  return copy;
}

Operand CopyIn(Call* call, const Operand* input) {
  return input->array != nullptr ? CopyOf(call, input) : *input;
}

void Borrow(Call* call, const Operand* input, tensor_view* view) {
  JNIEnv* env = call->env;
  *view = input->view;
  Borrowed* item = input->array != nullptr ? Allocate(call, sizeof *item) : nullptr;
  if (item == nullptr) return;
  /* A JVM may pin by copying, so the columns of one array share a pin. */
  Borrowed* last = call->borrowed;
  if (last != nullptr && (*env)->IsSameObject(env, last->array, input->array)) {
    (*env)->DeleteLocalRef(env, last->array);
    last->array = nullptr;
  }
  *item = (Borrowed){last, view, input->array, nullptr};
  call->borrowed = item;
}

void PinBorrowed(Call* call) {
  JNIEnv* env = call->env;
  void* base = nullptr;
  for (Borrowed* item = call->borrowed; item != nullptr && Ok(call); item = item->next) {
    if (item->array != nullptr) {
      base = item->base = (*env)->GetPrimitiveArrayCritical(env, item->array, nullptr);
    }
    if (base == nullptr) Refuse(call, GBT_OUT_OF_MEMORY, "the JVM could not pin an array");
    item->view->data = Pointer(Address(base) + Address(item->view->data));
  }
}

Operand StandIn(Call* call, const Operand* output) {
  if (output->array == nullptr) return *output;
  call->outputs[call->num_outputs].original = *output;
  return call->outputs[call->num_outputs++].stand_in = AllocateLike(call, output->view);
}

Operand CopyInAndOut(Call* call, const Operand* output) {
  const Operand stand_in = StandIn(call, output);
  if (output->array != nullptr) Transfer(call, &stand_in, output);
  return stand_in;
}
