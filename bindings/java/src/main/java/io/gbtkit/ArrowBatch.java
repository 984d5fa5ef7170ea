package io.gbtkit;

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
  // Native code reads these four.
  private final long schema;
  private final long array;
  private final byte[] weightColumn;
  private final long[] piece; // The first row and the count, or null for all rows.

  private final Structs structs;

  private record Structs(long schema, long array, long rows, long columns, Handle handle) {}

  private ArrowBatch(Structs structs, byte[] weightColumn, long[] piece, TensorView weights) {
    super(ARROW, new TensorView[0], weights, structs.handle());
    this.schema = structs.schema();
    this.array = structs.array();
    this.weightColumn = weightColumn;
    this.piece = piece;
    this.structs = structs;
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
    var handle = new Handle("Arrow batch", array, unused -> release.run());
    long rows = Native.arrowRows(array);
    long columns = Native.arrowColumns(schema);
    return new ArrowBatch(new Structs(schema, array, rows, columns, handle), null, null, null);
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
    ArrowExports.stream(reader, allocator, stream -> resource.addArrowStream(stream, weightColumn));
  }

  /**
   * {@return this batch, in which the named column holds the weights and is not a feature} Closing
   * either closes both.
   */
  public ArrowBatch withWeightColumn(String name) {
    return new ArrowBatch(structs, Utf8.encode(name, "the weight column"), piece, weights);
  }

  @Override
  public long numRows() {
    return structs.rows();
  }

  @Override
  public int numFeatures() {
    return (int) structs.columns() - (weightColumn != null ? 1 : 0);
  }

  /** Lets go of the buffers, once the calls in progress have finished. */
  @Override
  public void close() {
    structs.handle().close();
  }

  @Override
  ArrowBatch over(TensorView[] views, TensorView weights) {
    return new ArrowBatch(structs, weightColumn, piece, weights);
  }

  /** Up to {@code count} rows, from {@code first}, to bucketize. */
  ArrowBatch piece(long first, long count) {
    long[] rows = {first, Math.min(count, numRows() - first)};
    return new ArrowBatch(structs, weightColumn, rows, null);
  }
}
