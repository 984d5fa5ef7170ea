package io.gbtkit;

import java.util.Objects;

/**
 * A batch in SciPy's three arrays. An absent entry is zero, unless {@link #withAbsentAsMissing}.
 * Indices need not be sorted, but one that is repeated or out of range is refused, as are offsets
 * that do not rise from 0 to the number of entries.
 */
public final class SparseMatrix extends Batch {
  private static final int CSR = 0;
  private static final int CSC = 1;

  // The words are the layout, and then these.
  private static final int ABSENT_IS_MISSING = 1;
  private static final int ROWS = 2;
  private static final int FEATURES = 3;

  private SparseMatrix(long[] words, TensorView[] views, BatchOptions options) {
    super(SPARSE, words, views, options);
  }

  /** {@return a matrix whose offsets delimit rows, and whose indices are columns} */
  public static SparseMatrix csr(
      int rows, int columns, int[] offsets, int[] indices, float[] values) {
    return csr(
        rows, columns, TensorView.of(offsets), TensorView.of(indices), TensorView.of(values));
  }

  /** {@return a matrix whose offsets delimit rows, and whose indices are columns} */
  public static SparseMatrix csr(
      int rows, int columns, int[] offsets, int[] indices, double[] values) {
    return csr(
        rows, columns, TensorView.of(offsets), TensorView.of(indices), TensorView.of(values));
  }

  /** {@return a CSR matrix with int32 or int64 offsets and indices, and values of any type} */
  public static SparseMatrix csr(
      long rows, int columns, TensorView offsets, TensorView indices, TensorView values) {
    return of(CSR, rows, columns, offsets, indices, values);
  }

  /** {@return a matrix whose offsets delimit columns, and whose indices are rows} */
  public static SparseMatrix csc(
      int rows, int columns, int[] offsets, int[] indices, float[] values) {
    return csc(
        rows, columns, TensorView.of(offsets), TensorView.of(indices), TensorView.of(values));
  }

  /** {@return a matrix whose offsets delimit columns, and whose indices are rows} */
  public static SparseMatrix csc(
      int rows, int columns, int[] offsets, int[] indices, double[] values) {
    return csc(
        rows, columns, TensorView.of(offsets), TensorView.of(indices), TensorView.of(values));
  }

  /** {@return a CSC matrix with int32 or int64 offsets and indices, and values of any type} */
  public static SparseMatrix csc(
      long rows, int columns, TensorView offsets, TensorView indices, TensorView values) {
    return of(CSC, rows, columns, offsets, indices, values);
  }

  private static SparseMatrix of(int layout, long rows, int columns, TensorView... views) {
    for (TensorView view : views) Objects.requireNonNull(view);
    return new SparseMatrix(new long[] {layout, 0, rows, columns}, views, BatchOptions.NONE);
  }

  /** {@return this matrix, in which an absent entry is missing and not zero} */
  public SparseMatrix withAbsentAsMissing() {
    return new SparseMatrix(Layout.with(words, ABSENT_IS_MISSING, 1), views, options);
  }

  @Override
  public long numRows() {
    return words[ROWS];
  }

  @Override
  public int numFeatures() {
    return (int) words[FEATURES];
  }

  @Override
  SparseMatrix with(BatchOptions options) {
    return new SparseMatrix(words, views, options);
  }
}
