/* The Arrow C data and C stream interfaces. */
#include "convert.h"

/* The specification fixes how these two structs begin. */
typedef struct SchemaHead {
  const char *format, *name, *metadata;
  int64_t flags, n_children;
} SchemaHead;

typedef struct ArrayHead {
  int64_t length;
} ArrayHead;

NATIVE(jlong, arrowColumns, jlong schema) { return ((SchemaHead*)Pointer(schema))->n_children; }

NATIVE(jlong, arrowRows, jlong array) { return ((ArrayHead*)Pointer(array))->length; }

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
