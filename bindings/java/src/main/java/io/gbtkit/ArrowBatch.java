package io.gbtkit;

import java.lang.foreign.ValueLayout;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * An Arrow record batch, read in place. A feature may be of any type but an interval, a run-end
 * encoding or a nested one, and null is missing. The first batch names a resource's features,
 * unless they have names. Closing a batch also closes those that its {@code with} methods made.
 *
 * <p>The methods that take Arrow Java's types need {@code org.apache.arrow:arrow-c-data}, which is
 * an optional dependency.
 */
public final class ArrowBatch extends Batch implements AutoCloseable {
  // Where the Arrow specification puts ArrowSchema.n_children and ArrowArray.length.
  private static final long CHILDREN_OFFSET = 32;
  private static final long LENGTH_OFFSET = 0;

  // The words are the addresses of the schema and of the array, and then these.
  private static final int ROWS = 2;
  private static final int COLUMNS = 3;

  private final Handle handle;

  private ArrowBatch(long[] words, Handle handle, BatchOptions options) {
    super(ARROW, words, new TensorView[0], options, Memory.borrowed(handle));
    this.handle = handle;
  }

  /** {@return the rows that {@code root} holds now} It keeps their buffers until it is closed. */
  public static ArrowBatch of(VectorSchemaRoot root, BufferAllocator allocator) {
    return of(root, allocator, null);
  }

  /**
   * {@return the rows that {@code root} holds now, with the values of its dictionary columns} An
   * {@code ArrowReader} is the provider for its own batches.
   */
  public static ArrowBatch of(
      VectorSchemaRoot root, BufferAllocator allocator, DictionaryProvider dictionaries) {
    return ArrowExports.batch(root, allocator, dictionaries);
  }

  /**
   * {@return the batch at the addresses of an {@code ArrowSchema} and an {@code ArrowArray}} They
   * stay yours to release, and must be live and unchanged in every call. That cannot be checked.
   */
  public static ArrowBatch at(long schema, long array) {
    return at(schema, array, () -> {});
  }

  static ArrowBatch at(long schema, long array, Runnable release) {
    if (schema == 0 || array == 0) {
      throw new GbtException(Status.INVALID_ARGUMENT, "the address of an Arrow struct is 0");
    }
    var handle = new Handle("Arrow batch", array, _ -> release.run());
    long rows = Memory.at(array).get(ValueLayout.JAVA_LONG, LENGTH_OFFSET);
    long columns = Memory.at(schema).get(ValueLayout.JAVA_LONG, CHILDREN_OFFSET);
    return new ArrowBatch(new long[] {schema, array, rows, columns}, handle, BatchOptions.NONE);
  }

  /**
   * Adds every batch of a reader to a resource, or none, and closes the reader.
   *
   * @param resource what to add to
   * @param reader the batches
   * @param allocator the reader's allocator, or one with the same root
   * @param weightColumn the column that holds the weights and is not a feature, or null
   */
  public static void addAll(
      QuantileResource resource,
      ArrowReader reader,
      BufferAllocator allocator,
      String weightColumn) {
    try (Transaction transaction = resource.begin()) {
      forEach(
          reader,
          allocator,
          all -> transaction.add(weightColumn == null ? all : all.withWeightColumn(weightColumn)));
      transaction.commit();
    }
  }

  /**
   * Lends each batch of a reader to an action, and closes the reader.
   *
   * @param reader the batches
   * @param allocator the reader's allocator, or one with the same root
   * @param action what to do with a batch, which is closed when it returns
   */
  public static void forEach(
      ArrowReader reader, BufferAllocator allocator, Consumer<? super ArrowBatch> action) {
    ArrowExports.forEach(reader, allocator, action);
  }

  @Override
  public ArrowBatch withWeightColumn(String name) {
    return (ArrowBatch) super.withWeightColumn(name);
  }

  @Override
  public ArrowBatch withUnits(Unit... units) {
    return (ArrowBatch) super.withUnits(units);
  }

  @Override
  public ArrowBatch withAbsentFeaturesAreMissing(boolean areMissing) {
    return (ArrowBatch) super.withAbsentFeaturesAreMissing(areMissing);
  }

  @Override
  public long numRows() {
    return words[ROWS];
  }

  @Override
  public int numFeatures() {
    return (int) words[COLUMNS] - (options.weightColumn() != null ? 1 : 0);
  }

  /** Lets go of the buffers, once the calls in progress have finished. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  ArrowBatch with(BatchOptions options) {
    return new ArrowBatch(words, handle, options);
  }
}
