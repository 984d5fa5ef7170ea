package io.gbtkit;

import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;

/**
 * All that serving needs to turn values into bucket ids. It never changes, so calls on it never
 * wait for each other.
 *
 * <pre>{@code
 * byte[] ids = new byte[rows * features];
 * try (Bucketizer buckets = Bucketizer.fit(Batch.matrix(table, rows, features), 255)) {
 *   buckets.bucketize(table, ids);
 * }
 * }</pre>
 *
 * <p>Ids in a {@code byte[]} or {@code short[]} are unsigned. An output too narrow for every id,
 * the missing id included, is refused. Integers compare exactly. Floats and doubles meet as floats,
 * so boundaries fitted on {@code 0.7f} give {@code 0.7} the same id.
 */
public final class Bucketizer implements AutoCloseable, Serializable {
  private static final long serialVersionUID = 1;

  private final transient Handle handle;
  private final transient int features;

  Bucketizer(long pointer) {
    features = Native.bucketizerNumFeatures(pointer);
    handle = new Handle("bucketizer", pointer, Native::bucketizerDestroy);
  }

  /**
   * {@return up to this many balanced buckets for each feature of a table} They are cut from a
   * sketch made {@linkplain QuantileOptions#withMaxBuckets for that many}.
   */
  public static Bucketizer fit(Batch table, int numBuckets) {
    var options = QuantileOptions.DEFAULT.withMaxBuckets(Math.max(numBuckets, 0));
    return fit(table, Cuts.balanced(numBuckets), options);
  }

  /** {@return the buckets of a table, after as many passes as exact mode takes} */
  public static Bucketizer fit(Batch table, Cuts cuts, QuantileOptions options) {
    try (var resource = QuantileResource.create(table.numFeatures(), options)) {
      resource.fit(table, cuts);
      return resource.bucketizer();
    }
  }

  /**
   * {@return a bucketizer with a copy of one vector of boundaries for each feature} A list may be
   * empty or repeat a value, but may not decrease or hold NaN.
   */
  public static Bucketizer of(List<TensorView> boundaries, BucketizerOptions options) {
    TensorView[] lists = boundaries.toArray(TensorView[]::new);
    try (Lease in = Lease.all(TensorView.owners(lists));
        var staging = new Staging(0)) {
      return new Bucketizer(
          Native.bucketizerCreate(
              staging.pinnable(lists),
              options.rule().ordinal(),
              options.missingId() != null,
              Objects.requireNonNullElse(options.missingId(), 0),
              Utf8.encodeNames(options.featureNames(), lists.length)));
    }
  }

  /** {@return the bucketizer that was saved as these bytes, in any language} */
  public static Bucketizer load(byte[] saved) {
    return new Bucketizer(Native.bucketizerLoad(Objects.requireNonNull(saved, "saved")));
  }

  /** {@return versioned, checksummed bytes that every later release loads} */
  public byte[] save() {
    try (var self = handle.lease()) {
      return Native.bucketizerSave(self.pointer);
    }
  }

  /** {@return the number of features} */
  public int numFeatures() {
    try (var self = handle.lease()) {
      return features;
    }
  }

  /** {@return one feature's buckets} */
  public FeatureBuckets feature(int feature) {
    try (var self = handle.lease()) {
      return FeatureBuckets.read(new Reply(Native.bucketizerFeature(self.pointer, feature)));
    }
  }

  /** Writes the ids of one row, or of a row-major table. A few rows allocate nothing. */
  public void bucketize(float[] values, byte[] ids) {
    bucketize(values, DType.FLOAT32, values.length, ids, DType.UINT8, ids.length);
  }

  /** Writes the ids of one row, or of a row-major table. A few rows allocate nothing. */
  public void bucketize(float[] values, short[] ids) {
    bucketize(values, DType.FLOAT32, values.length, ids, DType.UINT16, ids.length);
  }

  /** Writes the ids of one row, or of a row-major table. A few rows allocate nothing. */
  public void bucketize(float[] values, int[] ids) {
    bucketize(values, DType.FLOAT32, values.length, ids, DType.INT32, ids.length);
  }

  /** Writes the ids of one row, or of a row-major table. A few rows allocate nothing. */
  public void bucketize(double[] values, byte[] ids) {
    bucketize(values, DType.FLOAT64, values.length, ids, DType.UINT8, ids.length);
  }

  /** Writes the ids of one row, or of a row-major table. A few rows allocate nothing. */
  public void bucketize(double[] values, short[] ids) {
    bucketize(values, DType.FLOAT64, values.length, ids, DType.UINT16, ids.length);
  }

  /** Writes the ids of one row, or of a row-major table. A few rows allocate nothing. */
  public void bucketize(double[] values, int[] ids) {
    bucketize(values, DType.FLOAT64, values.length, ids, DType.INT32, ids.length);
  }

  /** {@return the ids of a batch in any form, in row-major order} */
  public int[] bucketize(Batch batch) {
    TensorView ids = TensorView.allocate(DType.INT32, batch.numRows(), features);
    bucketize(batch, ids);
    return (int[]) ids.array;
  }

  /**
   * Writes the ids of a batch to a [rows, features] view of uint8, uint16 or int32, which has any
   * strides and does not overlap the batch. A few dense rows allocate nothing.
   */
  public void bucketize(Batch batch, TensorView ids) {
    bucketize(batch, ids, 0);
  }

  /** Does {@link #bucketize(Batch, TensorView)} on at most this many threads, or 0 for all. */
  public void bucketize(Batch batch, TensorView ids, int maxThreads) {
    try (var self = handle.lease();
        Lease in = batch.lease();
        Lease out = ids.leaseToWrite("ids")) {
      if (ids.size() <= Pieces.VALUES) {
        Native.bucketize(self.pointer, batch, ids, maxThreads);
      } else {
        bucketizeLarge(self.pointer, batch.over(batch.views, null), ids, maxThreads);
      }
    }
  }

  /**
   * Keeps a sparse matrix sparse.
   *
   * @param matrix the values
   * @param storedIds a vector that gets an id for each stored value, in their order
   * @param absentIds a vector that gets each feature's id for an absent entry
   */
  public void bucketizeSparse(SparseMatrix matrix, TensorView storedIds, TensorView absentIds) {
    bucketizeSparse(matrix, storedIds, absentIds, 0);
  }

  /** Does {@link #bucketizeSparse} on at most this many threads, or 0 for all. */
  public void bucketizeSparse(
      SparseMatrix matrix, TensorView storedIds, TensorView absentIds, int maxThreads) {
    try (var self = handle.lease();
        Lease in = matrix.lease();
        Lease stored = storedIds.leaseToWrite("storedIds");
        Lease absent = absentIds.leaseToWrite("absentIds");
        var staging = new Staging(maxThreads)) {
      boolean large = matrix.work() > Pieces.VALUES;
      Native.bucketizeSparse(
          self.pointer,
          staging.pinnable(matrix),
          large ? staging.output(storedIds) : storedIds,
          large ? staging.output(absentIds) : absentIds,
          maxThreads);
      staging.commit();
    }
  }

  /** Frees the bucketizer, once the calls in progress have finished. */
  @Override
  public void close() {
    handle.close();
  }

  private void bucketize(
      Object values, DType valuesType, int count, Object ids, DType idsType, int idCount) {
    if (count % features != 0 || idCount != count) {
      throw new GbtException(
          Status.SHAPE_MISMATCH,
          "there are %s values and %s ids, but both must be the same whole rows of %s features"
              .formatted(count, idCount, features));
    }
    int rows = count / features;
    if (count > Pieces.VALUES) {
      bucketize(
          Batch.matrix(TensorView.ofArray(values, valuesType, count).reshape(rows, features)),
          TensorView.ofArray(ids, idsType, count).reshape(rows, features));
      return;
    }
    try (var self = handle.lease()) {
      Native.bucketizeArrays(
          self.pointer, values, valuesType.number(), ids, idsType.number(), rows, features);
    }
  }

  private void bucketizeLarge(long self, Batch batch, TensorView ids, int maxThreads) {
    if ((!batch.isOnHeap() && ids.array == null)
        || !Arrays.equals(ids.shape(), new long[] {batch.numRows(), features})) {
      Native.bucketize(self, batch, ids, maxThreads);
    } else if (batch instanceof ArrowBatch arrow) {
      bucketizeInPieces(self, arrow::piece, ids, maxThreads);
    } else if (!(batch instanceof DenseBatch dense)) {
      try (var staging = new Staging(maxThreads)) {
        Native.bucketize(self, staging.pinnable(batch), staging.output(ids), maxThreads);
        staging.commit();
      }
    } else if (dense.isRegular()
        && Arrays.stream(dense.views).noneMatch(view -> Pieces.mayMeet(view, ids))) {
      bucketizeInPieces(self, dense::piece, ids, maxThreads);
    } else {
      Native.bucketize(self, batch, ids, maxThreads);
    }
  }

  // The last piece goes first, so that a column that is too short is refused before any write.
  private void bucketizeInPieces(
      long self, BiFunction<Long, Long, Batch> piece, TensorView ids, int maxThreads) {
    ids.checkDistinctElements();
    long step = Pieces.rows(features, 1);
    for (long first = (ids.shape(0) - 1) / step * step; first >= 0; first -= step) {
      Native.bucketize(self, piece.apply(first, step), ids.narrow(0, first, step), maxThreads);
    }
  }

  private Object writeReplace() {
    return new Saved(false, save());
  }

  private void readObject(ObjectInputStream in) throws InvalidObjectException {
    throw Saved.required();
  }
}
