package io.gbtkit;

/** The kind of a failure. */
public enum Status {
  /** An unknown option, or a value that makes no sense. */
  INVALID_ARGUMENT,
  /** An element type that the call cannot take or cannot fill. */
  TYPE_MISMATCH,
  /** Ranks, extents, counts or column names that do not agree. */
  SHAPE_MISMATCH,
  /** An index outside its tensor or table, or a shape that its memory is too short for. */
  OUT_OF_RANGE,
  /** Past a documented limit, or a size or total that overflows. */
  LIMIT_EXCEEDED,
  /** The object is closed, or is not in a state for this call. */
  FAILED_PRECONDITION,
  /** Saved bytes that are cut short, damaged or of another kind. */
  CORRUPT_DATA,
  /** Saved bytes in a newer format than this library reads. */
  UNSUPPORTED_VERSION,
  /** Native memory ran out. The object is unchanged, or else refuses further use. */
  OUT_OF_MEMORY,
  /** A producer of batches reported a failure. */
  SOURCE_FAILED,
  /** A fault in gbtkit. */
  INTERNAL;

  static Status of(int number) {
    Status[] all = values();
    return number <= all.length ? all[number - 1] : INTERNAL;
  }
}
