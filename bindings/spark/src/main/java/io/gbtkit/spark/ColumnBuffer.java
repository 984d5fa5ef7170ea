package io.gbtkit.spark;

import io.gbtkit.Column;
import io.gbtkit.TensorView;
import io.gbtkit.Unit;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Gathers one field of Spark's rows or vectors into arrays, which are reused for each batch. */
abstract sealed class ColumnBuffer {
  private final int capacity;

  /** Null until the batch has a null, so that other rows pay nothing for it. */
  private boolean[] valid;

  private ColumnBuffer(int capacity) {
    this.capacity = capacity;
  }

  static ColumnBuffer of(Input input, int capacity) {
    return switch (input.form()) {
      case TEXT -> new Texts(capacity);
      case WIDE_DECIMAL -> new WideDecimals((DecimalType) input.type(), capacity);
      case FLOAT -> new Numbers(new float[capacity], input.unit());
      case DOUBLE -> new Numbers(new double[capacity], input.unit());
      case SHORT -> new Numbers(new short[capacity], input.unit());
      case INT -> new Numbers(new int[capacity], input.unit());
      case LONG -> new Numbers(new long[capacity], input.unit());
    };
  }

  /** Copies a field into a row of the batch. Returns the bytes of text that this took. */
  abstract int put(int row, InternalRow source, int field);

  abstract Column values(int rows);

  /** Ends a batch of this many rows. The result holds until the next put. */
  final Column take(int rows) {
    Column column = values(rows);
    if (valid != null) column = column.withValid(Arrays.copyOf(valid, rows));
    valid = null;
    return column;
  }

  void putNull(int row) {
    if (valid == null) {
      valid = new boolean[capacity];
      Arrays.fill(valid, true);
    }
    valid[row] = false;
  }

  static TensorView head(TensorView vector, int count) {
    return vector.strided(0, new long[] {count}, new long[] {1});
  }

  static sealed class Numbers extends ColumnBuffer {
    private final Object array;
    private final Unit unit;

    private Numbers(Object array, Unit unit) {
      super(Array.getLength(array));
      this.array = array;
      this.unit = unit;
    }

    /** Copies {@code count} values of a vector into the batch, starting at this row. */
    final void put(int row, ColumnVector source, int from, int count) {
      if (!source.hasNull()) {
        System.arraycopy(slice(source, from, count), 0, array, row, count);
        return;
      }
      for (int at = from; at < from + count; at++, row++) {
        if (source.isNullAt(at)) putNull(row);
        else if (array instanceof float[] floats) floats[row] = source.getFloat(at);
        else if (array instanceof double[] doubles) doubles[row] = source.getDouble(at);
        else if (array instanceof short[] shorts) shorts[row] = source.getShort(at);
        else if (array instanceof int[] ints) ints[row] = source.getInt(at);
        else ((long[]) array)[row] = source.getLong(at);
      }
    }

    private Object slice(ColumnVector source, int from, int count) {
      return switch (array) {
        case float[] _ -> source.getFloats(from, count);
        case double[] _ -> source.getDoubles(from, count);
        case short[] _ -> source.getShorts(from, count);
        case int[] _ -> source.getInts(from, count);
        default -> source.getLongs(from, count);
      };
    }

    @Override
    int put(int row, InternalRow source, int field) {
      if (source.isNullAt(field)) putNull(row);
      else if (array instanceof float[] floats) floats[row] = source.getFloat(field);
      else if (array instanceof double[] doubles) doubles[row] = source.getDouble(field);
      else if (array instanceof short[] shorts) shorts[row] = source.getShort(field);
      else if (array instanceof int[] ints) ints[row] = source.getInt(field);
      else ((long[]) array)[row] = source.getLong(field);
      return 0;
    }

    @Override
    Column values(int rows) {
      TensorView all =
          switch (array) {
            case float[] floats -> TensorView.of(floats);
            case double[] doubles -> TensorView.of(doubles);
            case short[] shorts -> TensorView.of(shorts);
            case int[] ints -> TensorView.of(ints);
            default -> TensorView.of((long[]) array);
          };
      return Column.of(head(all, rows)).withUnit(unit);
    }
  }

  /** Fills the caller's array. A null becomes NaN, which the library refuses. */
  static final class Weights extends Numbers {
    private final double[] weights;

    Weights(double[] weights) {
      super(weights, Unit.NUMBER);
      this.weights = weights;
    }

    @Override
    void putNull(int row) {
      weights[row] = Double.NaN;
    }
  }

  /** A batch is of longs if all of its values fit, and otherwise of doubles. */
  private static final class WideDecimals extends ColumnBuffer {
    private final int precision;
    private final long[] wholes;
    private final double[] reals;
    private boolean allFit = true;

    WideDecimals(DecimalType type, int capacity) {
      super(capacity);
      precision = type.precision();
      wholes = new long[capacity];
      reals = new double[capacity];
    }

    @Override
    int put(int row, InternalRow source, int field) {
      if (source.isNullAt(field)) {
        putNull(row);
        return 0;
      }
      BigInteger value = source.getDecimal(field, precision, 0).toJavaBigInteger();
      wholes[row] = value.longValue();
      reals[row] = value.doubleValue();
      allFit &= value.bitLength() < Long.SIZE;
      return 0;
    }

    @Override
    Column values(int rows) {
      TensorView all = allFit ? TensorView.of(wholes) : TensorView.of(reals);
      allFit = true;
      return Column.of(head(all, rows));
    }
  }

  static final class Texts extends ColumnBuffer {
    private final int[] offsets;
    private byte[] bytes = {};

    private Texts(int capacity) {
      super(capacity);
      offsets = new int[capacity + 1];
    }

    @Override
    int put(int row, InternalRow source, int field) {
      return put(row, source.isNullAt(field) ? null : source.getBinary(field));
    }

    /** Copies one value of a vector of strings or of bytes. Returns its size. */
    int put(int row, ColumnVector source, int at) {
      if (source.isNullAt(at)) return put(row, null);
      boolean isString = source.dataType() instanceof StringType;
      return put(row, isString ? source.getUTF8String(at).getBytes() : source.getBinary(at));
    }

    private int put(int row, byte[] text) {
      int start = offsets[row];
      if (text == null) {
        putNull(row);
        offsets[row + 1] = start;
        return 0;
      }
      int end = Math.addExact(start, text.length);
      if (end > bytes.length) bytes = Arrays.copyOf(bytes, Math.max(end, 2 * bytes.length));
      System.arraycopy(text, 0, bytes, start, text.length);
      offsets[row + 1] = end;
      return text.length;
    }

    @Override
    Column values(int rows) {
      return Column.packedText(
          head(TensorView.of(bytes), offsets[rows]), head(TensorView.of(offsets), rows + 1));
    }
  }
}
