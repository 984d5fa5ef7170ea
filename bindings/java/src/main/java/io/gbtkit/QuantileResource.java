package io.gbtkit;

import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * One weighted sketch for each feature, and the boundaries cut from them.
 *
 * <pre>{@code
 * try (QuantileResource resource = QuantileResource.create(features)) {
 *   for (Batch batch : batches) resource.add(batch);
 *   resource.flush(255);
 *   return resource.bucketizer();
 * }
 * }</pre>
 *
 * <p>Rank error is at most epsilon times the total weight, deterministically, for any row order,
 * batch size, weights and shape of merge tree. A feature with at most 1 / epsilon distinct values
 * is held exactly.
 */
public final class QuantileResource implements AutoCloseable, Cloneable, Serializable {
  private static final long serialVersionUID = 1;

  private final transient Handle handle;

  // The resource's own limit, for the copies of arrays that are made before it is called.
  private transient volatile int maxThreads;

  private QuantileResource(long pointer, int maxThreads) {
    handle = new Handle("resource", pointer, Native::resourceDestroy);
    this.maxThreads = maxThreads;
  }

  /** {@return an empty resource with the library's default rank error} */
  public static QuantileResource create(int numFeatures) {
    return create(numFeatures, QuantileOptions.DEFAULT);
  }

  /** {@return an empty resource} */
  public static QuantileResource create(int numFeatures, QuantileOptions options) {
    long pointer =
        Native.resourceCreate(numFeatures, options.words(), FeatureSpec.encode(options.specs()));
    return new QuantileResource(pointer, options.maxThreads());
  }

  /** {@return the resource that was saved as these bytes, in any language} */
  public static QuantileResource load(byte[] saved) {
    return new QuantileResource(Native.resourceLoad(Objects.requireNonNull(saved, "saved")), 0);
  }

  /** {@return the whole state, as versioned, checksummed bytes that every later release loads} */
  public byte[] save() {
    return handle.call(Native::resourceSave);
  }

  /** {@return an independent copy, which carries on as this resource would} */
  @Override
  public QuantileResource clone() {
    return new QuantileResource(handle.call(Native::resourceClone), maxThreads);
  }

  /** {@return a copy that has only these features, in this order} It keeps their boundaries too. */
  public QuantileResource select(int... features) {
    long[] indices = Arrays.stream(features).asLongStream().toArray();
    return new QuantileResource(
        handle.call(self -> Native.resourceSelect(self, indices)), maxThreads);
  }

  /** {@return a copy that has only the features with these names, in this order} */
  public QuantileResource select(List<String> names) {
    var request = new Request().putLong(names.size());
    List.copyOf(names).forEach(name -> request.putName(name, "a feature's name"));
    return new QuantileResource(
        handle.call(self -> Native.resourceSelectNamed(self, request.toArray())), maxThreads);
  }

  /**
   * Empties the streams, and in exact mode begins a first pass. Names, units and boundaries stay.
   */
  public void reset() {
    handle.run(Native::resourceReset);
  }

  /** {@return the number of features} */
  public int numFeatures() {
    return handle.call(Native::resourceNumFeatures);
  }

  /** {@return the index of the feature with this name, if there is one} */
  public OptionalInt findFeature(String name) {
    return handle.call(
        self -> Reply.index(Native.resourceFindFeature(self, Utf8.encode(name, "the name"))));
  }

  /** {@return one feature's spec, as far as it was given or the data has decided it} */
  public FeatureSpec featureSpec(int feature) {
    return handle.call(
        self -> FeatureSpec.read(new Reply(Native.resourceFeatureSpec(self, feature))));
  }

  /** {@return the rank error that the sketches stay within} */
  public double epsilon() {
    return handle.call(Native::resourceEpsilon);
  }

  /** {@return a number of rows such that cutting a dense batch at its multiples changes no byte} */
  public long pieceRows() {
    return handle.call(Native::resourcePieceRows);
  }

  /** Limits the threads of later calls, which is not saved. Zero restores the default. */
  public void setMaxThreads(int maxThreads) {
    try (var self = handle.lease()) {
      Native.resourceSetMaxThreads(self.pointer, maxThreads);
      this.maxThreads = maxThreads;
    }
  }

  /** Adds every row of a batch, or none if one is refused. */
  public void add(Batch batch) {
    try (var self = handle.lease();
        var _ = batch.lease()) {
      Native.resourceAdd(self.pointer, batch, maxThreads);
    }
  }

  /** {@return a transaction on this resource, which you close} */
  public Transaction begin() {
    return new Transaction(handle.call(Native::resourceBegin), maxThreads);
  }

  /**
   * Adds every batch in one {@link Transaction}: none, if one is refused or the iterator throws.
   * Each is read before the next is asked for, so they may share one array.
   */
  public void addAll(Iterable<? extends Batch> batches) {
    try (Transaction transaction = begin()) {
      for (Batch batch : batches) transaction.add(batch);
      transaction.commit();
    }
  }

  /**
   * Adds every batch of an {@code ArrowArrayStream}, or none. For an {@code ArrowReader}, use
   * {@link ArrowBatch#addAll}.
   *
   * @param stream the address of a live stream, which stays yours to release. It cannot be checked.
   * @param weightColumn the column that holds the weights and is not a feature, or null
   */
  public void addArrowStream(long stream, String weightColumn) {
    byte[] name = weightColumn == null ? null : Utf8.encode(weightColumn, "the weight column");
    handle.run(self -> Native.resourceAddArrowStream(self, stream, name));
  }

  /**
   * Adds the streams of a resource with the same features, missing values and epsilon, which may be
   * this one.
   */
  public void merge(QuantileResource other) {
    try (var self = handle.lease();
        var theirs = other.handle.lease()) {
      Native.resourceMerge(self.pointer, theirs.pointer);
    }
  }

  /** Cuts each stream into up to this many balanced buckets. */
  public void flush(int numBuckets) {
    flush(Cuts.balanced(numBuckets));
  }

  /**
   * Cuts the streams into buckets and makes the resource ready; in exact mode, ends a pass. With no
   * rows at all it is refused. A feature with no ranked rows gets no boundaries.
   */
  public void flush(Cuts cuts) {
    handle.run(self -> Native.resourceFlush(self, cuts.words()));
  }

  /**
   * {@return whether exact mode needs the data again} It is false for a sketch.
   *
   * <pre>{@code
   * do {
   *   resource.addAll(batches);
   *   resource.flush(255);
   * } while (resource.needsPass());
   * }</pre>
   *
   * <p>Every pass takes the same rows, in any order, and the same cuts. To spread a pass, give each
   * worker a clone or a copy saved before its first add, and merge what they send back.
   */
  public boolean needsPass() {
    return handle.call(Native::resourceNeedsPass);
  }

  /** Replaces the streams and boundaries with those of one table, in as many passes as it takes. */
  public void fit(Batch table, Cuts cuts) {
    fitBucketizer(table, cuts).close();
  }

  /**
   * Does {@link #fit}.
   *
   * @return those very boundaries, whatever other threads do meanwhile, which you close
   */
  public Bucketizer fitBucketizer(Batch table, Cuts cuts) {
    try (var self = handle.lease();
        var _ = table.lease()) {
      return new Bucketizer(Native.resourceFit(self.pointer, table, cuts.words(), maxThreads));
    }
  }

  /** Installs boundaries made elsewhere, as {@link Bucketizer#of} takes them. The streams stay. */
  public void deserialize(List<TensorView> boundaries, Rule rule) {
    TensorView[] lists = boundaries.toArray(TensorView[]::new);
    try (var self = handle.lease();
        var _ = new Lease(Arrays.stream(lists)).take()) {
      Native.resourceDeserialize(self.pointer, lists, rule.ordinal());
    }
  }

  /** {@return whether a flush, fit or deserialize has set the boundaries} */
  public boolean isReady() {
    return handle.call(Native::resourceIsReady);
  }

  /** {@return a snapshot of the boundaries, which you close and which may outlive the resource} */
  public Bucketizer bucketizer() {
    return new Bucketizer(handle.call(Native::resourceBoundaries));
  }

  /**
   * Does {@link Bucketizer#bucketize(Batch, TensorView)} with the current boundaries. It does not
   * wait for an add or a flush.
   */
  public void bucketize(Batch batch, TensorView ids) {
    if (batch.pieceRows(ids) > 0) { // Every piece must meet the same boundaries.
      try (Bucketizer snapshot = bucketizer()) {
        snapshot.bucketize(batch, ids, maxThreads);
      }
      return;
    }
    try (var self = handle.lease();
        var _ = batch.lease();
        var _ = ids.leaseToWrite("ids")) {
      Native.resourceBucketize(self.pointer, batch, ids, maxThreads);
    }
  }

  /** {@return what is known of one feature} */
  public FeatureStats stats(int feature) {
    return handle.call(self -> FeatureStats.read(new Reply(Native.resourceStats(self, feature))));
  }

  /**
   * {@return for each fraction from 0 to 1, the smallest value whose cumulative weight exceeds that
   * share of the total, or the maximum} Values have the feature's type, as in {@link FeatureStats}.
   */
  public List<Number> quantiles(int feature, double... fractions) {
    long[] words = new long[Memory.arrayLength(2L * fractions.length)];
    handle.run(self ->
        Native.resourceQuantiles(self, feature, TensorView.of(fractions), TensorView.of(words)));
    var reply = new Reply(words);
    return IntStream.range(0, fractions.length).mapToObj(i -> reply.nextValue()).toList();
  }

  /** {@return for each value, the weight up to and including it; NaN for NaN} */
  public double[] ranks(int feature, double... values) {
    return ranks(feature, TensorView.of(values));
  }

  /** {@return for each value of a vector of any type, the weight up to and including it} */
  public double[] ranks(int feature, TensorView values) {
    double[] ranks = new double[values.rank() == 1 ? Memory.arrayLength(values.size()) : 0];
    try (var self = handle.lease();
        var _ = values.memory.lease()) {
      Native.resourceRanks(self.pointer, feature, values, TensorView.of(ranks));
    }
    return ranks;
  }

  /**
   * {@return the weight that this resource has in each bucket of one of a bucketizer's features}
   * Features are matched as in {@link #compare}.
   */
  public BucketWeights bucketWeights(Bucketizer bucketizer, int feature) {
    double[] weights = new double[bucketizer.feature(feature).numBuckets()];
    try (var self = handle.lease();
        var model = bucketizer.handle.lease()) {
      TensorView room = TensorView.of(weights);
      long[] apart = Native.resourceBucketWeights(self.pointer, model.pointer, feature, room);
      return BucketWeights.read(weights, new Reply(apart));
    }
  }

  /**
   * {@return how far each feature has moved from a baseline, which may be this resource} Features
   * are matched by name where both have names, and otherwise by position. Exact mode is refused.
   */
  public List<Drift> compare(QuantileResource baseline) {
    return compare(baseline, 0);
  }

  /** {@return the same, with this many buckets for the PSI} Zero means the default, 10. */
  public List<Drift> compare(QuantileResource baseline, int numBuckets) {
    try (var self = handle.lease();
        var theirs = baseline.handle.lease()) {
      int features = Native.resourceNumFeatures(self.pointer);
      long[] words = new long[Memory.arrayLength((long) Drift.WORDS * features)];
      Native.resourceCompare(self.pointer, theirs.pointer, numBuckets, words);
      var reply = new Reply(words);
      return IntStream.range(0, features).mapToObj(_ -> Drift.read(reply)).toList();
    }
  }

  /** Adds one summary for each feature. One coarser than epsilon raises the certified error. */
  public void addSummaries(List<Summary> summaries) {
    List<Summary> all = List.copyOf(summaries);
    TensorView[] views =
        all.stream().flatMap(s -> Stream.of(s.values(), s.ranks())).toArray(TensorView[]::new);
    long[] counts =
        all.stream()
            .flatMapToLong(s ->
                LongStream.of(s.rows(), s.missingRows(), Double.doubleToLongBits(s.rounding())))
            .toArray();
    try (var self = handle.lease();
        var _ = new Lease(Arrays.stream(views)).take()) {
      Native.resourceAddSummaries(self.pointer, views, counts);
    }
  }

  /** {@return a summary of each stream} The streams are emptied, and the boundaries stay. */
  public List<Summary> flushSummaries() {
    return Summary.takeAll(handle.call(Native::resourceFlushSummaries));
  }

  /** Frees the resource, once the calls in progress have finished. */
  @Override
  public void close() {
    handle.close();
  }

  private Object writeReplace() {
    return new Saved(true, save());
  }

  private void readObject(ObjectInputStream in) throws InvalidObjectException {
    throw Saved.required();
  }
}
