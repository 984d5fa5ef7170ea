package io.gbtkit;

/** How a value x gets its id, in a feature with n boundaries. */
public enum Rule {
  /**
   * The count of boundaries below x, at most n - 1, and 0 where n = 0. Missing is max(n, 1). This
   * is the rule of flushed boundaries and of TensorFlow's {@code BoostedTreesBucketize}.
   */
  UPPER_EDGE,
  /** The count of boundaries up to and including x, as in NumPy's digitize. Missing is n + 1. */
  LOWER_EDGE
}
