/* The Arrow C data and C stream interfaces. */
#include "convert.h"

/* The specification fixes these layouts. Fields that are only copied have no names here. */
typedef struct SchemaHead {
  const char *format, *name, *metadata;
  int64_t flags, n_children;
} SchemaHead;

struct ArrowArray {
  int64_t length, null_count, offset, counts[2];
  void* pointers[5];
};

const struct ArrowArray* ArrowArrayOf(Call* call, jlong array, jlongArray piece) {
  const struct ArrowArray* whole = Pointer(array);
  if (piece == NULL) return whole;
  const int64_t* rows = LongsOf(call, piece);
  struct ArrowArray* part = Allocate(call, 1, sizeof *part);
  if (rows == NULL || part == NULL) return NULL;
  *part = *whole;
  part->offset += rows[0];
  part->length = rows[1];
  if (part->null_count > 0) part->null_count = -1; /* Not known. */
  return part;
}

NATIVE(jlong, arrowColumns, jlong schema) { return ((SchemaHead*)Pointer(schema))->n_children; }

NATIVE(jlong, arrowRows, jlong array) { return ((struct ArrowArray*)Pointer(array))->length; }

NATIVE(void, resourceAddArrowStream, jlong resource, jlong stream, jbyteArray weight_column) {
  Call call;
  Begin(&call, env);
  const char* name = BytesOf(&call, weight_column);
  /* No array is pinned, so the producer is free to run Java code. */
  if (Pin(&call)) {
    gbt_quantile_resource_add_arrow_stream(Pointer(resource), Pointer(stream), name, &call.error);
  }
  End(&call);
}
