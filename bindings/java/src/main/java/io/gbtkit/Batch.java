package io.gbtkit;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Rows of a table, with optional weights. A batch describes your memory and copies none of it, so
 * one batch can serve for an array that is filled again and again, though not during a call. {@link
 * SparseMatrix} and {@link ArrowBatch} are batches too.
 *
 * <p>Values have any type but the complex ones. NaN is missing: counted, never ranked.
 */
public abstract sealed class Batch permits DenseBatch, SparseMatrix, ArrowBatch {
  static final int MATRIX = 0;
  static final int COLUMNS = 1;
  static final int DESCRIBED_COLUMNS = 2;
  static final int SPARSE = 3;
  static final int ARROW = 4;

  // Native code reads these four. The words are what a form needs besides its views, or null.
  final int form;
  final long[] words;
  final TensorView[] views;
  final TensorView weights;

  private final Lease lease;

  Batch(int form, long[] words, TensorView[] views, TensorView weights, Memory... others) {
    this.form = form;
    this.words = words;
    this.views = views;
    this.weights = weights;
    lease = new Lease(Stream.concat(Arrays.stream(views), Stream.ofNullable(weights)), others);
  }

  /** {@return a row-major table, which has exactly {@code rows * features} values} */
  public static Batch matrix(float[] values, int rows, int features) {
    return matrix(TensorView.of(values).reshape(rows, features));
  }

  /** {@return a row-major table, which has exactly {@code rows * features} values} */
  public static Batch matrix(double[] values, int rows, int features) {
    return matrix(TensorView.of(values).reshape(rows, features));
  }

  /** {@return the rows of a [rows, features] view with any strides} */
  public static Batch matrix(TensorView matrix) {
    return new DenseBatch(MATRIX, null, new TensorView[] {matrix}, null);
  }

  /** {@return a table with one array for each feature} */
  public static Batch columns(float[]... columns) {
    return columns(Arrays.stream(columns).map(TensorView::of).toList());
  }

  /** {@return a table with one array for each feature} */
  public static Batch columns(double[]... columns) {
    return columns(Arrays.stream(columns).map(TensorView::of).toList());
  }

  /** {@return a table with one vector for each feature, whose types may differ} */
  public static Batch columns(TensorView... columns) {
    return columns(Arrays.asList(columns));
  }

  /** {@return a table with one vector for each feature, whose types may differ} */
  public static Batch columns(List<TensorView> columns) {
    return new DenseBatch(COLUMNS, null, List.copyOf(columns).toArray(TensorView[]::new), null);
  }

  /** {@return a table whose columns may have missing rows and units} */
  public static Batch columns(Column... columns) {
    long[] units = Arrays.stream(columns).mapToLong(c -> Native.number(c.unit())).toArray();
    Stream<TensorView> pairs =
        Arrays.stream(columns).flatMap(c -> Stream.of(c.values(), c.valid()));
    return new DenseBatch(DESCRIBED_COLUMNS, units, pairs.toArray(TensorView[]::new), null);
  }

  /** {@return the number of rows} */
  public abstract long numRows();

  /** {@return the number of features} */
  public abstract int numFeatures();

  /** {@return this batch with one weight for all rows} */
  public Batch withWeight(double weight) {
    return withWeights(TensorView.of(new double[] {weight}).reshape());
  }

  /** {@return this batch with a weight for each row} */
  public Batch withWeights(float[] weights) {
    return withWeights(TensorView.of(weights));
  }

  /** {@return this batch with a weight for each row} */
  public Batch withWeights(double[] weights) {
    return withWeights(TensorView.of(weights));
  }

  /**
   * {@return this batch with float32 or float64 weights} There is one for each row, of shape [rows]
   * or [rows, 1], or one for all, of shape [] or [1]. They are finite and not negative. Zero leaves
   * a row out of the ranks. Bucketizing ignores them.
   */
  public Batch withWeights(TensorView weights) {
    return weighted(Objects.requireNonNull(weights, "weights"));
  }

  abstract Batch weighted(TensorView weights);

  /** The rows to copy outside the heap and bucketize at a time, or 0 for all at once. */
  long pieceRows(TensorView ids) {
    return 0;
  }

  final Lease lease() {
    return lease.take();
  }
}
