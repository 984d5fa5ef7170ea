/* Reads what Request.java wrote, in the same order. Results last until EndPiece. */
#ifndef GBTKIT_JNI_REQUEST_H
#define GBTKIT_JNI_REQUEST_H

#include "call.h"

/* Past its end, or once the call has failed, a request reads as zeros. */
typedef struct Request {
  Call* call;
  const char* next;
  int64_t remaining;
} Request;

/* For a request that does not fit its array or its call, as when threads share a RowBuffer. */
void RefuseRace(Call* call);

/* Copies a whole array, or its first `size` bytes. */
Request RequestOf(Call* call, jbyteArray array);
Request RequestOfSize(Call* call, jbyteArray array, jsize size);

int64_t NextLong(Request* request);
double NextDouble(Request* request);
const char* NextName(Request* request);

/* Reads a count, and allocates that many items. With none, or on failure, it gives NULL and 0. */
void* NextList(Request* request, size_t item_size, int64_t* count);

const gbt_scalar* NextScalars(Request* request, int64_t* count);
const gbt_text* NextTexts(Request* request, int64_t* count);

#endif
