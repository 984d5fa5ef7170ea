package io.gbtkit;

import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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
public final class Bucketizer implements AutoCloseable, Cloneable, Serializable {
  private static final long serialVersionUID = 1;
  private static final int PRINTED_BUCKETS = 16;

  final transient Handle handle;
  private final transient int features;

  // Each is read from the library at its first use.
  private transient volatile List<String> names;
  private transient volatile Boolean hasCategories;

  Bucketizer(long pointer) {
    features = Native.bucketizerNumFeatures(pointer);
    handle = new Handle("bucketizer", pointer, Native::bucketizerDestroy);
  }

  /** {@return up to this many balanced buckets for each feature of a table} */
  public static Bucketizer fit(Batch table, int numBuckets) {
    return fit(table, Cuts.balanced(numBuckets), QuantileOptions.DEFAULT);
  }

  /** {@return the buckets of a table, after as many passes as exact mode takes} */
  public static Bucketizer fit(Batch table, Cuts cuts, QuantileOptions options) {
    byte[] specs = FeatureSpec.encode(options.specs());
    try (var _ = table.lease()) {
      return new Bucketizer(Native.bucketizerFit(table, cuts.words(), options.words(), specs));
    }
  }

  /**
   * {@return a bucketizer with a copy of one vector of boundaries for each feature} A list may be
   * empty or repeat a value, but may not decrease or hold NaN. A categorical feature's is null, and
   * its spec has its categories.
   */
  public static Bucketizer of(List<TensorView> boundaries, BucketizerOptions options) {
    TensorView[] lists = boundaries.toArray(TensorView[]::new);
    try (var _ = new Lease(Arrays.stream(lists)).take()) {
      return new Bucketizer(
          Native.bucketizerCreate(
              lists,
              options.rule().ordinal(),
              options.missingId() != null,
              Objects.requireNonNullElse(options.missingId(), 0),
              FeatureSpec.encode(options.specs())));
    }
  }

  /** {@return the bucketizer that was saved as these bytes, in any language} */
  public static Bucketizer load(byte[] saved) {
    return new Bucketizer(Native.bucketizerLoad(Objects.requireNonNull(saved, "saved")));
  }

  /** {@return versioned, checksummed bytes that every later release loads} */
  public byte[] save() {
    return handle.call(Native::bucketizerSave);
  }

  /** {@return the same boundaries, to be closed on their own} It copies nothing. */
  @Override
  public Bucketizer clone() {
    return new Bucketizer(handle.call(Native::bucketizerClone));
  }

  /** {@return the number of features} */
  public int numFeatures() {
    return handle.call(Native::bucketizerNumFeatures);
  }

  /** {@return the features' names, in the order of their ids, or none if they have none} */
  public List<String> featureNames() {
    try (var _ = handle.lease()) {
      if (names == null) {
        names =
            IntStream.range(0, features).boxed().flatMap(i -> feature(i).name().stream()).toList();
      }
      return names;
    }
  }

  /** {@return the index of the feature with this name, if there is one} */
  public OptionalInt findFeature(String name) {
    return handle.call(
        self -> Reply.index(Native.bucketizerFindFeature(self, Utf8.encode(name, "the name"))));
  }

  /** {@return one feature's spec, with the type of its boundaries, or its vocabulary} */
  public FeatureSpec featureSpec(int feature) {
    return handle.call(
        self -> FeatureSpec.read(new Reply(Native.bucketizerFeatureSpec(self, feature))));
  }

  /**
   * {@return a feature's buckets, restated for values of one type} The id of such a value is the
   * count of thresholds up to and including it. A type that cannot reach every id gets fewer.
   */
  public TensorView thresholds(int feature, DType dtype) {
    TensorView room = TensorView.allocate(dtype, feature(feature).numBuckets() - 1);
    return handle.call(self -> room.slice(":" + Native.bucketizerThresholds(self, feature, room)));
  }

  /** {@return one feature's buckets} */
  public FeatureBuckets feature(int feature) {
    return handle.call(
        self -> FeatureBuckets.read(new Reply(Native.bucketizerFeature(self, feature))));
  }

  /** {@return a feature's buckets, in the order of their ids} Missing values have none. */
  public List<Bucket> buckets(int feature) {
    int count = feature(feature).numBuckets();
    return IntStream.range(0, count).mapToObj(id -> bucket(feature, id)).toList();
  }

  /** {@return one bucket's range or category, and its share of the fitted weight} */
  public Bucket bucket(int feature, int id) {
    return handle.call(self -> Bucket.read(new Reply(Native.bucketizerBucket(self, feature, id))));
  }

  /** {@return the share of a feature's fitted rows that were missing, or NaN if that is unknown} */
  public double missingShare(int feature) {
    return handle.call(self -> Native.bucketizerMissingShare(self, feature));
  }

  /** {@return the least and the greatest value that a numeric feature was fitted on} */
  public FittedRange fittedRange(int feature) {
    return handle.call(
        self -> FittedRange.read(new Reply(Native.bucketizerFittedRange(self, feature))));
  }

  /**
   * {@return a table for a person to review} It lists each feature with at most {@code maxBuckets}
   * of its buckets, or all if that is 0.
   */
  public String describe(int maxBuckets) {
    return text(self -> Native.bucketizerDescribe(self, maxBuckets));
  }

  /** {@return the whole model as JSON} Every number reads back as the value that it holds. */
  public String toJson() {
    return text(Native::bucketizerToJson);
  }

  /**
   * {@return an SQL expression for each feature's id} Each reads the column that has its feature's
   * name, or {@code x0}, {@code x1} and so on where features have none.
   */
  public List<String> toSql(SqlDialect dialect) {
    return IntStream.range(0, features).mapToObj(i -> sql(i, dialect, null)).toList();
  }

  /** {@return the same for these columns, one for each feature} Their names are quoted for you. */
  public List<String> toSql(SqlDialect dialect, List<String> columns) {
    List<byte[]> names = columns.stream().map(c -> Utf8.encode(c, "a column's name")).toList();
    if (names.size() != features) {
      throw new GbtException(
          Status.SHAPE_MISMATCH,
          "there are %s columns, but %s features".formatted(names.size(), features));
    }
    return IntStream.range(0, features).mapToObj(i -> sql(i, dialect, names.get(i))).toList();
  }

  /**
   * {@return the file for LightGBM's {@code forcedbins_filename}} It has the cuts that doubles
   * meet, and leaves out categorical features.
   */
  public String toLightGbmBins() {
    return text(Native::bucketizerToLightGbmBins);
  }

  /**
   * {@return the file for CatBoost's {@code input_borders}} It has the cuts that floats meet, and
   * leaves out categorical features.
   */
  public String toCatBoostBorders() {
    return text(Native::bucketizerToCatBoostBorders);
  }

  /** {@return {@code describe(16)}, or why there is none, as after {@link #close}} */
  @Override
  public String toString() {
    try {
      return describe(PRINTED_BUCKETS);
    } catch (GbtException e) {
      return e.getMessage();
    }
  }

  /** {@return the ids of one row} It has a value for each feature: see {@link Scalar#of}. */
  public int[] bucketizeRow(Object... values) {
    var scalars = new Request().putLong(values.length);
    for (int i = 0; i < values.length; i++) {
      try {
        scalars.putScalar(Scalar.of(values[i]));
      } catch (GbtException e) {
        throw e.inFeature(i, i < featureNames().size() ? '"' + names.get(i) + '"' : "" + i);
      }
    }
    int[] ids = new int[features];
    serve(scalars, null, ids);
    return ids;
  }

  /**
   * {@return the ids of one row, in the order of the features} A feature that the map lacks is
   * missing, and other keys are never looked at. Values are as {@link Scalar#of} takes them.
   */
  public int[] bucketizeRow(Map<String, ?> values) {
    return bucketizeRow(requireNames().stream().map(values::get).toArray());
  }

  /** {@return a reusable row, with a field for each feature} */
  public RowBuffer newRow() {
    return new RowBuffer(this, null, numFeatures());
  }

  /**
   * {@return a reusable row, with a field for each of these names} A field that is no feature is
   * ignored, and a feature that is no field is missing.
   */
  public RowBuffer newRow(List<String> fields) {
    requireNames();
    long[] indices = fields.stream().mapToLong(name -> findFeature(name).orElse(-1)).toArray();
    return new RowBuffer(this, indices, indices.length);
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
        var _ = batch.lease();
        var _ = ids.leaseToWrite("ids")) {
      long pieceRows = batch.pieceRows(ids);
      // A number that is no category may be in any row, and must be refused before ids are written.
      if (pieceRows > 0 && hasCategories()) pieceRows = 0;
      Native.bucketize(self.pointer, batch, ids, maxThreads, pieceRows);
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
        var _ = matrix.lease();
        var _ = storedIds.leaseToWrite("storedIds");
        var _ = absentIds.leaseToWrite("absentIds")) {
      Native.bucketizeSparse(self.pointer, matrix, storedIds, absentIds, maxThreads);
    }
  }

  /** Frees the bucketizer, once the calls in progress have finished. */
  @Override
  public void close() {
    handle.close();
  }

  void serve(Request scalars, long[] indices, int[] ids) {
    Objects.requireNonNull(ids, "ids");
    try (var self = handle.lease()) {
      Native.bucketizeRow(self.pointer, scalars.array(), scalars.size(), indices, ids);
    }
  }

  private String sql(int feature, SqlDialect dialect, byte[] column) {
    int number = Native.number(Objects.requireNonNull(dialect, "dialect"));
    return text(self -> Native.bucketizerToSql(self, feature, number, column));
  }

  private String text(LongFunction<byte[]> write) {
    return new String(handle.call(write), StandardCharsets.UTF_8);
  }

  private boolean hasCategories() {
    if (hasCategories == null) {
      Stream<FeatureSpec> specs = IntStream.range(0, features).mapToObj(this::featureSpec);
      hasCategories = specs.anyMatch(spec -> spec.kind() == FeatureKind.CATEGORICAL);
    }
    return hasCategories;
  }

  private List<String> requireNames() {
    if (!featureNames().isEmpty()) return names;
    throw new GbtException(
        Status.FAILED_PRECONDITION, "the features have no names: give the row by position");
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
    if (count > DenseBatch.PIECE_VALUES) {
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

  private Object writeReplace() {
    return new Saved(false, save());
  }

  private void readObject(ObjectInputStream in) throws InvalidObjectException {
    throw Saved.required();
  }
}
