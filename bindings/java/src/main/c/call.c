#include "call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "convert.h"

typedef struct Block {
  struct Block* next;
  uint64_t words[];
} Block;

typedef struct Binding {
  struct Binding* next;
  struct Binding* output; /* The latest output up to this binding, or NULL. */
  struct Binding* holder; /* The binding that pins the array: this one, or an earlier one. */
  tensor_view* view;
  jarray array;
  char* base;
} Binding;

void Begin(Call* call, JNIEnv* env) {
  call->env = env;
  call->error.code = GBT_OK;
  call->bindings = NULL;
  call->blocks = NULL;
  call->used = 0;
}

void Refuse(Call* call, gbt_status code, const char* message) {
  call->error.code = code;
  snprintf(call->error.message, sizeof call->error.message, "%s", message);
}

void* Allocate(Call* call, size_t count, size_t size) {
  const size_t words = (count * size + 7) / 8;
  if (words <= sizeof call->room / 8 - call->used) {
    call->used += words;
    return memset(call->room + call->used - words, 0, words * 8);
  }
  Block* block = calloc(1, sizeof(Block) + words * 8);
  if (block == NULL) {
    Refuse(call, GBT_OUT_OF_MEMORY, "out of memory for the arguments of a call");
    return NULL;
  }
  block->next = call->blocks;
  call->blocks = block;
  return block->words;
}

/* A JVM may pin by copying, and gbtkit sees an overlap only if both sides are in one copy. So an
 * array is looked for among the outputs, and in the previous view, as columns often share one. */
static Binding* FindHolder(const Call* call, jarray array) {
  JNIEnv* env = call->env;
  for (Binding* known = call->bindings; known != NULL;
       known = known->next != NULL ? known->next->output : NULL) {
    if ((*env)->IsSameObject(env, known->holder->array, array)) return known->holder;
  }
  return NULL;
}

void Bind(Call* call, tensor_view* view, jarray array, Access access) {
  Binding* binding = Allocate(call, 1, sizeof(Binding));
  if (binding == NULL) return;
  Binding* holder = FindHolder(call, array);
  Binding* earlier_output = call->bindings != NULL ? call->bindings->output : NULL;
  binding->next = call->bindings;
  binding->output = access == kWrite ? binding : earlier_output;
  binding->holder = holder != NULL ? holder : binding;
  binding->view = view;
  binding->array = array;
  call->bindings = binding;
}

bool Pin(Call* call) {
  JNIEnv* env = call->env;
  if (call->error.code != GBT_OK) return false;
  for (Binding* binding = call->bindings; binding != NULL; binding = binding->next) {
    Binding* holder = binding->holder;
    if (holder->base == NULL) {
      holder->base = (*env)->GetPrimitiveArrayCritical(env, holder->array, NULL);
    }
    if (holder->base == NULL) {
      Refuse(call, GBT_OUT_OF_MEMORY, "the JVM could not pin an array");
      return false;
    }
    binding->view->data = holder->base + Address(binding->view->data);
  }
  return true;
}

void Release(Call* call) {
  JNIEnv* env = call->env;
  for (Binding* binding = call->bindings; binding != NULL; binding = binding->next) {
    if (binding->base == NULL) continue;
    const jint mode = binding->output == binding ? 0 : JNI_ABORT;
    (*env)->ReleasePrimitiveArrayCritical(env, binding->array, binding->base, mode);
  }
  while (call->blocks != NULL) {
    Block* block = call->blocks;
    call->blocks = block->next;
    free(block);
  }
  call->bindings = NULL;
  call->used = 0;
}

bool End(Call* call) {
  Release(call);
  if (call->error.code != GBT_OK) Throw(call->env, &call->error);
  return call->error.code == GBT_OK;
}
