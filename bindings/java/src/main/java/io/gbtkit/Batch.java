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
  static final int SPARSE = 2;
  static final int ARROW = 3;

  // Native code reads these three.
  final int form;
  final TensorView[] views;
  final TensorView weights;

  private final List<Handle> owners;
  private final boolean onHeap;

  Batch(int form, TensorView[] views, TensorView weights, Handle... others) {
    this.form = form;
    this.views = views;
    this.weights = weights;
    TensorView[] all =
        Stream.concat(Arrays.stream(views), Stream.ofNullable(weights)).toArray(TensorView[]::new);
    owners = Stream.concat(TensorView.owners(all).stream(), Stream.of(others)).toList();
    onHeap = Arrays.stream(all).anyMatch(view -> view.array != null);
  }

  /** {@return the first rows of a row-major table} */
  public static Batch matrix(float[] values, int rows, int features) {
    return matrix(TensorView.of(values).reshape(rows, features));
  }

  /** {@return the first rows of a row-major table} */
  public static Batch matrix(double[] values, int rows, int features) {
    return matrix(TensorView.of(values).reshape(rows, features));
  }

  /** {@return the rows of a [rows, features] view with any strides} */
  public static Batch matrix(TensorView matrix) {
    return new DenseBatch(MATRIX, new TensorView[] {matrix}, null);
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
    return new DenseBatch(COLUMNS, columns.toArray(TensorView[]::new), null);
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
   * {@return this batch with float32 or float64 weights: a scalar, or one for each row} They are
   * finite and not negative. Zero leaves a row out of the ranks. Bucketizing ignores them.
   */
  public Batch withWeights(TensorView weights) {
    return over(views, Objects.requireNonNull(weights, "weights"));
  }

  /** A batch of this form over other memory. Null is no weights. */
  abstract Batch over(TensorView[] views, TensorView weights);

  /** The values that a call goes through. */
  long work() {
    return numRows() * numFeatures();
  }

  final boolean isOnHeap() {
    return onHeap;
  }

  final Lease lease() {
    return Lease.all(owners);
  }
}
