/* The rules that every call follows.
 *
 * Errors   A call that can fail returns a gbt_status and, if `error` is not NULL, writes the cause
 *          there. A refused call changes nothing. The library never aborts, prints or throws.
 * Memory   A call keeps no pointer into your memory, unless its name says `wrap` or `view`.
 *          Destroying NULL is harmless.
 * Threads  Any handle may be used from many threads at once, but not while it is being destroyed.
 *          Calls that must wait for a handle take turns. Large calls share one pool of threads;
 *          small ones stay on yours. A forked child may use new handles, and those that were idle
 *          at the fork.
 * Options  Start a struct as `{0}`: zero means the default, and so does a NULL options pointer.
 *          Later versions take new fields from `reserved`, which must stay zero.
 * Results  The same calls in the same order give the same bytes for any thread count, SIMD target,
 *          CPU and floating-point mode.
 */
#ifndef GBTKIT_BASE_H
#define GBTKIT_BASE_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__GNUC__)
#define GBT_API __attribute__((visibility("default")))
#else
#define GBT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

/* These numbers never change. */
typedef int32_t gbt_status;
enum {
  GBT_OK = 0,
  GBT_INVALID_ARGUMENT = 1, /* A null pointer, an unknown option or a value that makes no sense. */
  GBT_TYPE_MISMATCH = 2,    /* An element type that the call cannot take or cannot fill. */
  GBT_SHAPE_MISMATCH = 3,   /* Ranks, extents, counts or column names that do not agree. */
  GBT_OUT_OF_RANGE = 4,     /* An index outside its tensor or table. */
  GBT_LIMIT_EXCEEDED = 5,   /* Past a documented limit, or a size or total that overflows. */
  GBT_FAILED_PRECONDITION = 6, /* The handle is not in a state for this call. */
  GBT_CORRUPT_DATA = 7,        /* Saved bytes that are cut short, damaged or of another kind. */
  GBT_UNSUPPORTED_VERSION = 8, /* Saved bytes in a newer format than this library reads. */
  GBT_OUT_OF_MEMORY = 9,       /* The handle is unchanged, or else refuses further use. */
  GBT_SOURCE_FAILED = 10,      /* A producer of batches reported a failure. */
  GBT_INTERNAL = 11            /* A fault in gbtkit. */
};

/* You own this struct and it needs no freeing. Only a failed call writes to it. */
typedef struct gbt_error {
  gbt_status code;
  char message[492]; /* UTF-8, terminated by NUL. */
  int64_t row;       /* The row of the batch that is at fault, or -1. */
  int64_t feature;   /* The feature that is at fault, or -1. */
} gbt_error;

/* The constant's name, such as "GBT_OUT_OF_RANGE", or "unknown". The string is static. */
GBT_API const char* gbt_status_name(gbt_status status);

/* ---- Saved bytes ---- */

/* Bytes that a `save` call allocated and that you release with gbt_buffer_free. */
typedef struct gbt_buffer {
  uint8_t* data;
  int64_t size;
} gbt_buffer;

/* Releases the bytes and zeroes the struct, so a second call is harmless. */
GBT_API void gbt_buffer_free(gbt_buffer* buffer);

/* ---- The library ---- */

/* The version of these headers. Later versions have higher numbers. */
#define GBT_VERSION "0.2.0"
#define GBT_VERSION_MAJOR 0
#define GBT_VERSION_MINOR 2
#define GBT_VERSION_PATCH 0
#define GBT_VERSION_NUMBER (GBT_VERSION_MAJOR * 10000 + GBT_VERSION_MINOR * 100 + GBT_VERSION_PATCH)

/* The version of the library that is running. The string is static. */
GBT_API const char* gbt_version(void);
GBT_API int32_t gbt_version_number(void);

/* The instruction set that the kernels run on. From best to plainest: "avx512" (with VBMI),
 * "avx512bw", "avx2", "neon" and "portable". It is chosen once, at first use: the best that the CPU
 * has, and no better than the one that the environment variable GBTKIT_SIMD names. */
GBT_API const char* gbt_simd_target(void);

#ifdef __cplusplus
}
#endif

#endif
