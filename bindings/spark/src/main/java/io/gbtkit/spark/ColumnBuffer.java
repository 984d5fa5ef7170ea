package io.gbtkit.spark;

import io.gbtkit.Column;
import io.gbtkit.DType;
import io.gbtkit.TensorView;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;

/** Gathers one field of Spark's internal rows into an array, which is reused for each batch. */
final class ColumnBuffer {
  private final int field;
  private final Object array;
  private final TensorView values;

  /** Null until the batch has a null, so that other rows pay nothing for it. */
  private boolean[] valid;

  ColumnBuffer(DType type, int field, int capacity) {
    this.field = field;
    array =
        switch (type) {
          case FLOAT32 -> new float[capacity];
          case FLOAT64 -> new double[capacity];
          case INT16 -> new short[capacity];
          case INT32 -> new int[capacity];
          default -> new long[capacity];
        };
    values =
        switch (array) {
          case float[] floats -> TensorView.of(floats);
          case double[] doubles -> TensorView.of(doubles);
          case short[] shorts -> TensorView.of(shorts);
          case int[] ints -> TensorView.of(ints);
          default -> TensorView.of((long[]) array);
        };
  }

  void put(int row, InternalRow source) {
    if (source.isNullAt(field)) putNull(row);
    else if (array instanceof float[] floats) floats[row] = source.getFloat(field);
    else if (array instanceof double[] doubles) doubles[row] = source.getDouble(field);
    else if (array instanceof short[] shorts) shorts[row] = source.getShort(field);
    else if (array instanceof int[] ints) ints[row] = source.getInt(field);
    else ((long[]) array)[row] = source.getLong(field);
  }

  private void putNull(int row) {
    if (valid == null) {
      valid = new boolean[(int) values.size()];
      Arrays.fill(valid, true);
    }
    valid[row] = false;
  }

  /** Ends a batch of this many rows. The result holds until the next put. */
  Column take(int rows) {
    TensorView validity = valid == null ? null : head(TensorView.of(valid), rows);
    valid = null;
    return new Column(head(values, rows), validity, null);
  }

  static TensorView head(TensorView vector, int rows) {
    return vector.strided(0, new long[] {rows}, new long[] {1});
  }
}
