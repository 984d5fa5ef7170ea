package io.gbtkit;

/**
 * Native code pins the arrays of a call, and the collector may have to wait until it returns. So a
 * long call on arrays is made as several short ones. Arguments that the library will refuse are
 * passed whole, so that its message is about them and not about a piece.
 */
final class Pieces {
  /** About the most values that one call handles while it has arrays pinned. */
  static final int VALUES = 1 << 23;

  /**
   * The most dense values that a sketch reads in place. A piece of a wide table can have more, as
   * the library fixes its least rows. A copy then costs time, and spares a long pause.
   */
  static final int WIDE_VALUES = 4 * VALUES;

  private Pieces() {}

  /** The rows in a piece: a positive multiple of {@code unit}. */
  static long rows(long valuesPerRow, long unit) {
    return Math.max(1, VALUES / Math.max(1, valuesPerRow) / unit) * unit;
  }

  /** Whether the spans of two views meet, in which case a piece could write what a later reads. */
  static boolean mayMeet(TensorView a, TensorView b) {
    return a.array == b.array && edge(a, -1) < edge(b, 1) && edge(b, -1) < edge(a, 1);
  }

  private static long edge(TensorView view, int direction) {
    long[] strides = view.strides();
    long elements = direction > 0 ? 1 : 0;
    for (int axis = 0; axis < strides.length; axis++) {
      if (Long.signum(strides[axis]) == direction) {
        elements += strides[axis] * (view.shape(axis) - 1);
      }
    }
    return view.address() + elements * view.dtype().size();
  }
}
