package io.gbtkit;

import java.lang.foreign.ValueLayout;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * An Arrow record batch, read in place. Columns are numeric, boolean, date or timestamp, and null
 * is missing. The first batch names a resource's features, and later ones are matched by name.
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
  private final byte[] weightColumn; // Native code reads this.

  private ArrowBatch(long[] words, Handle handle, byte[] weightColumn, TensorView weights) {
    super(ARROW, words, new TensorView[0], weights, Memory.borrowed(handle));
    this.handle = handle;
    this.weightColumn = weightColumn;
  }

  /** {@return the rows that {@code root} holds now} It keeps their buffers until it is closed. */
  public static ArrowBatch of(VectorSchemaRoot root, BufferAllocator allocator) {
    return ArrowExports.batch(root, allocator);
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
    return new ArrowBatch(new long[] {schema, array, rows, columns}, handle, null, null);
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
    ArrowExports.addAll(resource, reader, allocator, weightColumn);
  }

  /**
   * {@return this batch, in which the named column holds the weights and is not a feature} Closing
   * either closes both.
   */
  public ArrowBatch withWeightColumn(String name) {
    return new ArrowBatch(words, handle, Utf8.encode(name, "the weight column"), weights);
  }

  @Override
  public long numRows() {
    return words[ROWS];
  }

  @Override
  public int numFeatures() {
    return (int) words[COLUMNS] - (weightColumn != null ? 1 : 0);
  }

  /** Lets go of the buffers, once the calls in progress have finished. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  ArrowBatch weighted(TensorView weights) {
    return new ArrowBatch(words, handle, weightColumn, weights);
  }
}
