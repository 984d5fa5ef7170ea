package io.gbtkit;

/**
 * How a slice or rows are read or written.
 *
 * @param broadcast whether to stretch the source by NumPy's rules, so that a scalar fills
 * @param maxThreads the most threads to use, or 0 for the cores that the process may use
 */
public record CopyOptions(boolean broadcast, int maxThreads) {
  /** The two sides have one shape. */
  public static final CopyOptions DEFAULT = new CopyOptions(false, 0);

  /** The source is stretched to the shape of the destination. */
  public static final CopyOptions BROADCAST = new CopyOptions(true, 0);

  /** {@return these options with a limit on threads} */
  public CopyOptions withMaxThreads(int maxThreads) {
    return new CopyOptions(broadcast, maxThreads);
  }
}
