package io.gbtkit;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * Writes numbers, names and scalars into one array, which request.c reads in the same order. Once
 * the array is large enough, it allocates nothing.
 */
final class Request {
  // The numbers of gbt_scalar_type.
  static final int MISSING = 0;
  static final int FLOAT32 = 1;
  static final int FLOAT64 = 2;
  static final int INT64 = 3;
  static final int UINT64 = 4;
  static final int TEXT = 5;

  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private byte[] bytes = new byte[32];
  private int size;

  /** The array, of which {@link #size} bytes are written. */
  byte[] array() {
    return bytes;
  }

  int size() {
    return size;
  }

  byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  Request clear() {
    size = 0;
    return this;
  }

  Request putLong(long value) {
    int at = extend(Long.BYTES);
    LONG.set(bytes, at, value);
    return this;
  }

  Request putDouble(double value) {
    return putLong(Double.doubleToRawLongBits(value));
  }

  /** Its size and then a C string. Null has size 0. */
  Request putName(String name, String what) {
    byte[] encoded = name == null ? new byte[0] : Utf8.encode(name, what);
    return putLong(encoded.length).putBytes(encoded, encoded.length);
  }

  /** Their count, and then each. */
  Request putScalars(List<? extends Scalar> scalars) {
    putLong(scalars.size());
    scalars.forEach(this::putScalar);
    return this;
  }

  Request putScalar(Scalar scalar) {
    return switch (scalar) {
      case Scalar.Missing() -> putScalar(MISSING, null, 0);
      case Scalar.Float32(float value, Unit unit) -> putReal(FLOAT32, unit, value);
      case Scalar.Float64(double value, Unit unit) -> putReal(FLOAT64, unit, value);
      case Scalar.Int64(long value, Unit unit) -> putScalar(INT64, unit, value);
      case Scalar.UInt64(long value, Unit unit) -> putScalar(UINT64, unit, value);
      case Scalar.Text(byte[] text) -> putText(text);
    };
  }

  /** A word of type and unit, and a word that is a number's bits or the size of the text after. */
  Request putScalar(int type, Unit unit, long bits) {
    return putLong((long) Native.number(unit) << Integer.SIZE | type).putLong(bits);
  }

  Request putReal(int type, Unit unit, double value) {
    return putScalar(type, unit, Double.doubleToRawLongBits(value));
  }

  Request putText(byte[] text) {
    return putScalar(TEXT, null, text.length).putBytes(text, text.length);
  }

  Request putText(CharSequence text) {
    long count = Utf8.size(text);
    int at = putScalar(TEXT, null, count).extend(count);
    Utf8.write(text, bytes, at);
    return this;
  }

  Request putBytes(byte[] source, int count) {
    int at = extend(count);
    System.arraycopy(source, 0, bytes, at, count);
    return this;
  }

  /** Makes room for more bytes, perhaps in a new array, and returns where they start. */
  private int extend(long count) {
    int start = size;
    size = Memory.arrayLength(size + count);
    if (size > bytes.length) bytes = Arrays.copyOf(bytes, Math.max(size, 2 * bytes.length));
    return start;
  }
}
