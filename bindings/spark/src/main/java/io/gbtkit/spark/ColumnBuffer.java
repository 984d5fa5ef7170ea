package io.gbtkit.spark;

import io.gbtkit.Column;
import io.gbtkit.TensorView;
import io.gbtkit.Unit;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DecimalType;

/** Gathers one field of Spark's internal rows into arrays, which are reused for each batch. */
abstract sealed class ColumnBuffer {
  final int field;
  private final int capacity;

  /** Null until the batch has a null, so that other rows pay nothing for it. */
  private boolean[] valid;

  private ColumnBuffer(int field, int capacity) {
    this.field = field;
    this.capacity = capacity;
  }

  static ColumnBuffer of(Input input, int field, int capacity) {
    return switch (input.form()) {
      case TEXT -> new Texts(field, capacity);
      case WIDE_DECIMAL -> new WideDecimals((DecimalType) input.type(), field, capacity);
      default -> new Numbers(input, field, capacity);
    };
  }

  /** Copies the field into a row of the batch. Returns the bytes of text that this took. */
  abstract int put(int row, InternalRow source);

  abstract Column values(int rows);

  /** Ends a batch of this many rows. The result holds until the next put. */
  final Column take(int rows) {
    Column column = values(rows);
    if (valid != null) column = column.withValid(Arrays.copyOf(valid, rows));
    valid = null;
    return column;
  }

  final void putNull(int row) {
    if (valid == null) {
      valid = new boolean[capacity];
      Arrays.fill(valid, true);
    }
    valid[row] = false;
  }

  static TensorView head(TensorView vector, int count) {
    return vector.strided(0, new long[] {count}, new long[] {1});
  }

  private static final class Numbers extends ColumnBuffer {
    private final Object array;
    private final Unit unit;

    Numbers(Input input, int field, int capacity) {
      super(field, capacity);
      unit = input.unit();
      array =
          switch (input.form()) {
            case FLOAT -> new float[capacity];
            case DOUBLE -> new double[capacity];
            case SHORT -> new short[capacity];
            case INT -> new int[capacity];
            default -> new long[capacity];
          };
    }

    @Override
    int put(int row, InternalRow source) {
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

  /** A batch is of longs if all of its values fit, and otherwise of doubles. */
  private static final class WideDecimals extends ColumnBuffer {
    private final int precision;
    private final long[] wholes;
    private final double[] reals;
    private boolean allFit = true;

    WideDecimals(DecimalType type, int field, int capacity) {
      super(field, capacity);
      precision = type.precision();
      wholes = new long[capacity];
      reals = new double[capacity];
    }

    @Override
    int put(int row, InternalRow source) {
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

  private static final class Texts extends ColumnBuffer {
    private final int[] offsets;
    private byte[] bytes = {};

    Texts(int field, int capacity) {
      super(field, capacity);
      offsets = new int[capacity + 1];
    }

    @Override
    int put(int row, InternalRow source) {
      int start = offsets[row];
      if (source.isNullAt(field)) {
        putNull(row);
        offsets[row + 1] = start;
        return 0;
      }
      byte[] text = source.getBinary(field);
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
