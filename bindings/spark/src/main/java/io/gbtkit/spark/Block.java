package io.gbtkit.spark;

import io.gbtkit.Batch;
import io.gbtkit.SparseMatrix;
import io.gbtkit.TensorView;
import org.apache.spark.sql.catalyst.InternalRow;

/** A reusable matrix, filled from adjacent fields of one type in Spark's internal rows. */
abstract sealed class Block {
  final int first;
  final int width;

  private Block(int first, int width) {
    this.first = first;
    this.width = width;
  }

  static Block of(Input.Primitive type, int first, int width, int capacity) {
    return switch (type) {
      case FLOAT -> new Floats(first, width, capacity);
      case DOUBLE -> new Doubles(first, width, capacity);
      case LONG -> new Longs(first, width, capacity);
    };
  }

  /** Rows are put in order, from 0. */
  abstract void put(int row, InternalRow source);

  abstract Batch head(int rows);

  private static final class Floats extends Block {
    private final float[] values;

    Floats(int first, int width, int capacity) {
      super(first, width);
      values = new float[width * capacity];
    }

    @Override
    void put(int row, InternalRow source) {
      for (int field = first, at = row * width; field < first + width; field++, at++) {
        values[at] = source.isNullAt(field) ? Float.NaN : source.getFloat(field);
      }
    }

    @Override
    Batch head(int rows) {
      return Batch.matrix(values, rows, width);
    }
  }

  private static final class Doubles extends Block {
    private final double[] values;

    Doubles(int first, int width, int capacity) {
      super(first, width);
      values = new double[width * capacity];
    }

    @Override
    void put(int row, InternalRow source) {
      for (int field = first, at = row * width; field < first + width; field++, at++) {
        values[at] = source.isNullAt(field) ? Double.NaN : source.getDouble(field);
      }
    }

    @Override
    Batch head(int rows) {
      return Batch.matrix(values, rows, width);
    }
  }

  /** No long is spare to stand for null, so nulls are the absent entries of a sparse matrix. */
  private static final class Longs extends Block {
    private final int[] offsets;
    private final int[] columns;
    private final long[] values;

    Longs(int first, int width, int capacity) {
      super(first, width);
      offsets = new int[capacity + 1];
      columns = new int[width * capacity];
      values = new long[width * capacity];
    }

    @Override
    void put(int row, InternalRow source) {
      int at = offsets[row];
      for (int column = 0; column < width; column++) {
        if (source.isNullAt(first + column)) continue;
        columns[at] = column;
        values[at++] = source.getLong(first + column);
      }
      offsets[row + 1] = at;
    }

    @Override
    Batch head(int rows) {
      int stored = offsets[rows];
      if (stored == rows * width) return Batch.matrix(TensorView.of(values).reshape(rows, width));
      return SparseMatrix.csr(
              rows,
              width,
              TensorView.of(offsets).reshape(rows + 1),
              TensorView.of(columns).reshape(stored),
              TensorView.of(values).reshape(stored))
          .withAbsentAsMissing();
    }
  }
}
