package io.gbtkit;

/** The places of a view's fields in its {@code long[]}. Shape and strides follow the head. */
final class Layout {
  static final int DATA = 0;
  static final int DTYPE = 1;
  static final int RANK = 2;
  static final int HEAD = 3;

  private Layout() {}

  static long[] contiguous(long data, DType dtype, long[] shape) {
    return Native.viewContiguous(data, dtype.number(), shape.length, shape);
  }

  static long[] with(long[] layout, int field, long value) {
    long[] changed = layout.clone();
    changed[field] = value;
    return changed;
  }
}
