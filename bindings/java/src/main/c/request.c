#include "request.h"

#include <string.h>

void RefuseRace(Call* call) {
  Refuse(call, GBT_FAILED_PRECONDITION, "a row was changed by another thread while in use");
}

Request RequestOfSize(Call* call, jbyteArray array, jsize size) {
  JNIEnv* env = call->env;
  if (size > (*env)->GetArrayLength(env, array)) RefuseRace(call);
  jbyte* copy = Allocate(call, size);
  if (copy == nullptr) return (Request){.call = call};
  (*env)->GetByteArrayRegion(env, array, 0, size, copy);
  return (Request){call, (const char*)copy, size};
}

Request RequestOf(Call* call, jbyteArray array) {
  return RequestOfSize(call, array, (*call->env)->GetArrayLength(call->env, array));
}

static gbt_text NextBytes(Request* request, int64_t size) {
  if (size < 0 || size > request->remaining || request->next == nullptr) return (gbt_text){};
  request->next += size;
  request->remaining -= size;
  return (gbt_text){request->next - size, size};
}

int64_t NextLong(Request* request) {
  int64_t value = 0;
  const gbt_text bytes = NextBytes(request, sizeof value);
  if (bytes.data != nullptr) memcpy(&value, bytes.data, sizeof value);
  return value;
}

double NextDouble(Request* request) {
  const int64_t bits = NextLong(request);
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

const char* NextName(Request* request) {
  const int64_t size = NextLong(request);
  return size > 0 ? NextBytes(request, size).data : nullptr;
}

void* NextList(Request* request, size_t item_size, int64_t* count) {
  const int64_t wanted = NextLong(request);
  const bool is_possible = wanted > 0 && wanted <= request->remaining;
  void* items = is_possible ? Allocate(request->call, wanted * item_size) : nullptr;
  *count = items != nullptr ? wanted : 0;
  return items;
}

static gbt_scalar NextScalar(Request* request) {
  const int64_t type_and_unit = NextLong(request);
  gbt_scalar scalar = {
      (int32_t)type_and_unit, (int32_t)(type_and_unit >> 32), {.int64 = NextLong(request)}};
  if (scalar.type == GBT_TEXT) scalar.as.text = NextBytes(request, scalar.as.int64);
  return scalar;
}

const gbt_scalar* NextScalars(Request* request, int64_t* count) {
  gbt_scalar* scalars = NextList(request, sizeof *scalars, count);
  for (int64_t i = 0; i < *count; ++i) scalars[i] = NextScalar(request);
  return scalars;
}

const gbt_text* NextTexts(Request* request, int64_t* count) {
  gbt_text* texts = NextList(request, sizeof *texts, count);
  for (int64_t i = 0; i < *count; ++i) texts[i] = NextScalar(request).as.text;
  return texts;
}
