package io.gbtkit;

/** An element type. One that Java lacks is held in the primitive of its size. */
public enum DType {
  /** One byte; anything but zero is true. */
  BOOL(1),
  /** A {@code byte}. */
  INT8(1),
  /** A {@code short}. */
  INT16(2),
  /** An {@code int}. */
  INT32(4),
  /** A {@code long}. */
  INT64(8),
  /** A {@code byte}, read as {@link Byte#toUnsignedInt} does. */
  UINT8(1),
  /** A {@code char}, or a {@code short} read as {@link Short#toUnsignedInt} does. */
  UINT16(2),
  /** An {@code int}, read as {@link Integer#toUnsignedLong} does. */
  UINT32(4),
  /** A {@code long}, read as unsigned. */
  UINT64(8),
  /** IEEE 754 half precision. */
  FLOAT16(2),
  /** The upper half of a {@code float}. */
  BFLOAT16(2),
  /** A {@code float}. */
  FLOAT32(4),
  /** A {@code double}. */
  FLOAT64(8),
  /** Two {@code float}s. */
  COMPLEX64(8),
  /** Two {@code double}s. */
  COMPLEX128(16);

  private static final DType[] ALL = values();

  private final int size;

  DType(int size) {
    this.size = size;
  }

  /** {@return the bytes in one element} */
  public int size() {
    return size;
  }

  int number() {
    return Native.number(this);
  }

  static DType of(long number) {
    return ALL[(int) number - 1];
  }
}
