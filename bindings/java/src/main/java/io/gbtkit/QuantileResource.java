package io.gbtkit;

import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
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
public final class QuantileResource implements AutoCloseable, Serializable {
  private static final long serialVersionUID = 1;
  private static final int RANKS_PER_PIECE = 1 << 18;

  private final transient int features;
  private final transient long rowsPerCall;

  // Calls that lock the native resource first queue here, so that none waits with arrays pinned.
  private final transient ReentrantLock lock = new ReentrantLock();

  private transient volatile Handle handle;
  private transient volatile boolean closed;
  private transient volatile int maxThreads;

  private QuantileResource(long pointer, int maxThreads) {
    features = Native.resourceNumFeatures(pointer);
    rowsPerCall = Pieces.rows(features, Native.resourcePieceRows(pointer));
    handle = new Handle("resource", pointer, Native::resourceDestroy);
    this.maxThreads = maxThreads;
  }

  /** {@return an empty resource with a rank error of 0.0005} */
  public static QuantileResource create(int numFeatures) {
    return create(numFeatures, QuantileOptions.DEFAULT);
  }

  /** {@return an empty resource} */
  public static QuantileResource create(int numFeatures, QuantileOptions options) {
    long pointer =
        Native.resourceCreate(
            numFeatures,
            options.epsilon(),
            options.maxBuckets(),
            options.maxThreads(),
            options.exact(),
            options.missingId() != null,
            Objects.requireNonNullElse(options.missingId(), 0),
            Utf8.encodeNames(options.featureNames(), numFeatures));
    return new QuantileResource(pointer, options.maxThreads());
  }

  /** {@return the resource that was saved as these bytes, in any language} */
  public static QuantileResource load(byte[] saved) {
    return new QuantileResource(Native.resourceLoad(Objects.requireNonNull(saved, "saved")), 0);
  }

  /** {@return the whole state, as versioned, checksummed bytes that every later release loads} */
  public byte[] save() {
    try (var self = new Turn()) {
      return Native.resourceSave(self.pointer);
    }
  }

  /** {@return the number of features} */
  public int numFeatures() {
    try (var self = lease()) {
      return features;
    }
  }

  /** {@return the rank error that the sketches stay within} */
  public double epsilon() {
    try (var self = lease()) {
      return Native.resourceEpsilon(self.pointer);
    }
  }

  /** {@return a number of rows such that cutting a dense batch at its multiples changes no byte} */
  public long pieceRows() {
    try (var self = lease()) {
      return Native.resourcePieceRows(self.pointer);
    }
  }

  /** Limits the threads of later calls, which is not saved. Zero restores the default. */
  public void setMaxThreads(int maxThreads) {
    try (var self = new Turn()) {
      Native.resourceSetMaxThreads(self.pointer, maxThreads);
      this.maxThreads = maxThreads;
    }
  }

  /** Adds every row of a batch, or none if one is refused. */
  public void add(Batch batch) {
    if (BatchSource.isCut(batch, rowsPerCall)) {
      addAll(List.of(batch));
      return;
    }
    try (var self = new Turn();
        Lease in = batch.lease();
        var staging = new Staging(maxThreads)) {
      Native.resourceAdd(self.pointer, staging.pinnable(batch));
    }
  }

  /**
   * Adds every batch, or none if one is refused or the iterator throws. Each is read before the
   * next is asked for, so they may share one array. The iterator must not use this resource.
   */
  public void addAll(Iterable<? extends Batch> batches) {
    try (var self = new Turn();
        var source = new BatchSource(batches.iterator(), rowsPerCall, maxThreads)) {
      try {
        Native.resourceAddAll(self.pointer, source);
      } catch (GbtException e) {
        throw source.renumber(e);
      }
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
    try (var self = new Turn()) {
      Native.resourceAddArrowStream(self.pointer, stream, name);
    }
  }

  /** Adds the streams of a resource with the same features and epsilon, which may be this one. */
  public void merge(QuantileResource other) {
    other.checkNotReentered();
    // Only one of the two is locked here, so opposite merges cannot deadlock.
    try (var self = new Turn();
        var theirs = other.lease()) {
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
    try (var self = new Turn()) {
      Native.resourceFlush(
          self.pointer,
          cuts.numBuckets(),
          cuts.counts(features),
          cuts.mode().ordinal(),
          cuts.resetStreams());
    }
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
   * worker a copy saved before its first add, and merge what they send back.
   */
  public boolean needsPass() {
    try (var self = new Turn()) {
      return Native.resourceNeedsPass(self.pointer);
    }
  }

  /** Replaces the streams and boundaries with those of one table, in as many passes as it takes. */
  public void fit(Batch table, Cuts cuts) {
    try (var self = new Turn();
        Lease in = table.lease();
        var staging = new Staging(maxThreads)) {
      if (BatchSource.isCut(table, rowsPerCall)) {
        fitInPieces(self.pointer, (DenseBatch) table, cuts);
        return;
      }
      Native.resourceFit(
          self.pointer,
          staging.pinnable(table),
          cuts.numBuckets(),
          cuts.counts(features),
          cuts.mode().ordinal(),
          cuts.resetStreams());
    }
  }

  /** Installs boundaries made elsewhere, as {@link Bucketizer#of} takes them. The streams stay. */
  public void deserialize(List<TensorView> boundaries, Rule rule) {
    TensorView[] lists = boundaries.toArray(TensorView[]::new);
    try (var self = new Turn();
        Lease in = Lease.all(TensorView.owners(lists));
        var staging = new Staging(maxThreads)) {
      Native.resourceDeserialize(self.pointer, staging.pinnable(lists), rule.ordinal());
    }
  }

  /** {@return whether a flush, fit or deserialize has set the boundaries} */
  public boolean isReady() {
    try (var self = lease()) {
      return Native.resourceIsReady(self.pointer);
    }
  }

  /** {@return a snapshot of the boundaries, which you close and which may outlive the resource} */
  public Bucketizer bucketizer() {
    try (var self = lease()) {
      return new Bucketizer(Native.resourceBoundaries(self.pointer));
    }
  }

  /**
   * Does {@link Bucketizer#bucketize(Batch, TensorView)} with the current boundaries. It does not
   * wait for an add or a flush.
   */
  public void bucketize(Batch batch, TensorView ids) {
    if (ids.size() > Pieces.VALUES) {
      try (Bucketizer snapshot = bucketizer()) {
        snapshot.bucketize(batch, ids, maxThreads);
      }
      return;
    }
    try (var self = lease();
        Lease in = batch.lease();
        Lease out = ids.leaseToWrite("ids")) {
      Native.resourceBucketize(self.pointer, batch, ids);
    }
  }

  /** {@return what is known of one feature} */
  public FeatureStats stats(int feature) {
    try (var self = new Turn()) {
      return FeatureStats.read(new Reply(Native.resourceStats(self.pointer, feature)));
    }
  }

  /**
   * {@return for each fraction from 0 to 1, the smallest value whose cumulative weight exceeds that
   * share of the total, or the maximum} Values have the feature's type, as in {@link FeatureStats}.
   */
  public List<Number> quantiles(int feature, double... fractions) {
    long[] words = new long[Memory.arrayLength(2L * fractions.length)];
    try (var self = new Turn()) {
      Native.resourceQuantiles(self.pointer, feature, fractions, words);
    }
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
    TensorView out = TensorView.of(ranks);
    try (var self = new Turn();
        Lease in = values.lease()) {
      if (ranks.length == 0) Native.resourceRanks(self.pointer, feature, values, out);
      for (long first = 0; first < ranks.length; first += RANKS_PER_PIECE) {
        TensorView piece = values.narrow(0, first, RANKS_PER_PIECE);
        Native.resourceRanks(self.pointer, feature, piece, out.narrow(0, first, RANKS_PER_PIECE));
      }
    }
    return ranks;
  }

  /** Adds one summary for each feature. One coarser than epsilon raises the certified error. */
  public void addSummaries(List<Summary> summaries) {
    List<Summary> all = List.copyOf(summaries);
    TensorView[] views =
        all.stream().flatMap(s -> Stream.of(s.values(), s.ranks())).toArray(TensorView[]::new);
    long[] counts =
        all.stream()
            .flatMapToLong(
                s ->
                    LongStream.of(s.rows(), s.missingRows(), Double.doubleToLongBits(s.rounding())))
            .toArray();
    try (var self = new Turn();
        Lease in = Lease.all(TensorView.owners(views));
        var staging = new Staging(maxThreads)) {
      Native.resourceAddSummaries(self.pointer, staging.pinnable(views), counts);
    }
  }

  /** {@return a summary of each stream} The streams are emptied, and the boundaries stay. */
  public List<Summary> flushSummaries() {
    try (var self = new Turn()) {
      long summaries = Native.resourceFlushSummaries(self.pointer);
      try {
        return IntStream.range(0, features)
            .mapToObj(feature -> new Reply(Native.summariesGet(summaries, feature)))
            .map(reply -> Summary.read(reply, reply::nextCopy))
            .toList();
      } finally {
        Native.summariesDestroy(summaries);
      }
    }
  }

  /** Frees the resource, once the calls in progress have finished. */
  @Override
  public void close() {
    closed = true;
    handle.close();
  }

  // The native fit takes its table whole. So the passes are run on a copy of this resource, which
  // takes its place if they all succeed. A fit of one row is what empties the copy.
  private void fitInPieces(long self, DenseBatch table, Cuts cuts) {
    QuantileResource draft = load(Native.resourceSave(self));
    try {
      draft.setMaxThreads(maxThreads);
      draft.fit(table.piece(0, 1), cuts.withResetStreams(true));
      do {
        draft.add(table);
        draft.flush(cuts);
      } while (draft.needsPass());
      Handle replaced = handle;
      handle = draft.handle;
      draft.handle = replaced;
      if (closed) handle.close();
    } finally {
      draft.close();
    }
  }

  private Handle.Use lease() {
    while (true) { // A fit in pieces may replace the handle meanwhile.
      Handle current = handle;
      Handle.Use use = closed ? null : current.tryLease();
      if (use != null) return use;
      if (closed) throw current.closed();
    }
  }

  private void checkNotReentered() {
    if (lock.isHeldByCurrentThread()) {
      throw new GbtException(
          Status.FAILED_PRECONDITION, "a source of batches used the resource that it is feeding");
    }
  }

  private Object writeReplace() {
    return new Saved(true, save());
  }

  private void readObject(ObjectInputStream in) throws InvalidObjectException {
    throw Saved.required();
  }

  /** The lock and a lease, for one call. */
  private final class Turn implements Lease {
    final long pointer;
    private final Handle.Use use;

    Turn() {
      checkNotReentered();
      lock.lock();
      try {
        use = lease();
      } catch (RuntimeException | Error e) {
        lock.unlock();
        throw e;
      }
      pointer = use.pointer;
    }

    @Override
    public void close() {
      lock.unlock();
      use.close();
    }
  }
}
