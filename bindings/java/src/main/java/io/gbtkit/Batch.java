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
 * <p>Values are text, or have any type but the complex ones. NaN is missing: counted, never ranked.
 *
 * <p>Where both the columns and the features have names, each feature picks its column, and the
 * other columns are ignored. Otherwise they go by position.
 */
public abstract sealed class Batch permits DenseBatch, SparseMatrix, ArrowBatch {
  static final int MATRIX = 0;
  static final int COLUMNS = 1;
  static final int DESCRIBED_COLUMNS = 2;
  static final int SPARSE = 3;
  static final int ARROW = 4;

  final BatchOptions options;

  // Native code reads these five. The words are what a form needs besides its views, or null.
  final int form;
  final long[] words;
  final TensorView[] views;
  private final TensorView weights;
  private final byte[] encodedOptions;

  private final Lease lease;

  Batch(int form, long[] words, TensorView[] views, BatchOptions options, Memory... others) {
    this.form = form;
    this.words = words;
    this.views = views;
    this.options = options;
    weights = options.weights();
    encodedOptions = options.encode();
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
    return new DenseBatch(MATRIX, new TensorView[] {matrix}, BatchOptions.NONE);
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
    TensorView[] views = List.copyOf(columns).toArray(TensorView[]::new);
    return new DenseBatch(COLUMNS, views, BatchOptions.NONE);
  }

  /** {@return a table whose columns may have names, text, missing rows and units} */
  public static Batch columns(Column... columns) {
    return new ColumnBatch(List.of(columns), BatchOptions.NONE);
  }

  /** {@return the number of rows} */
  public abstract long numRows();

  /** {@return the number of columns, without that of the weights} */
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
   * {@return this batch with weights of any real type} There is one for each row, of shape [rows]
   * or [rows, 1], or one for all, of shape [] or [1]. They are finite and not negative. Zero leaves
   * a row out of the ranks. Bucketizing ignores them.
   */
  public Batch withWeights(TensorView weights) {
    Objects.requireNonNull(weights, "weights");
    return with(
        new BatchOptions(
            weights, options.weightColumn(), options.units(), options.absentFeaturesAreMissing()));
  }

  /** {@return this batch, in which the named column holds the weights and is not a feature} */
  public Batch withWeightColumn(String name) {
    Objects.requireNonNull(name, "name");
    return with(
        new BatchOptions(weights, name, options.units(), options.absentFeaturesAreMissing()));
  }

  /**
   * {@return this batch with a unit for each feature} It says what that feature's column counts, in
   * place of the column's own unit. Null leaves a column as it is.
   */
  public Batch withUnits(Unit... units) {
    List<Unit> copy = Arrays.asList(units.clone());
    boolean areMissing = options.absentFeaturesAreMissing();
    return with(new BatchOptions(weights, options.weightColumn(), copy, areMissing));
  }

  /** {@return this batch, in which a feature that no column is named for is missing, or refused} */
  public Batch withAbsentFeaturesAreMissing(boolean areMissing) {
    return with(new BatchOptions(weights, options.weightColumn(), options.units(), areMissing));
  }

  abstract Batch with(BatchOptions options);

  /** The rows to copy outside the heap and bucketize at a time, or 0 for all at once. */
  long pieceRows(TensorView ids) {
    return 0;
  }

  final Lease lease() {
    return lease.take();
  }
}
