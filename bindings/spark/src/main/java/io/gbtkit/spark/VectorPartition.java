package io.gbtkit.spark;

import io.gbtkit.spark.ColumnBuffer.Numbers;
import io.gbtkit.spark.ColumnBuffer.Texts;
import java.io.Serializable;
import java.util.Iterator;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.Seq;

/** Rows that Spark's scan gives as column vectors. */
final class VectorPartition implements Partition {
  /**
   * Where each field comes from.
   *
   * @param vectors for each field, the place of its vector in a batch, or {@link #CONVERTED}
   * @param conversions the expression for each converted field in turn, over a row of a batch
   * @param ownsBatches whether the scan leaves each batch for its reader to close
   */
  record Layout(int[] vectors, Seq<Expression> conversions, boolean ownsBatches)
      implements Serializable {}

  /** In place of a vector, for a field that Spark must compute a row at a time. */
  static final int CONVERTED = -1;

  private final Iterator<ColumnarBatch> batches;
  private final Layout layout;
  private final UnsafeProjection convert;

  private ColumnarBatch batch;
  private int nextRow;

  VectorPartition(Iterator<ColumnarBatch> batches, Layout layout) {
    this.batches = batches;
    this.layout = layout;
    convert = layout.conversions.isEmpty() ? null : UnsafeProjection.create(layout.conversions);
  }

  @Override
  public boolean hasNext() {
    while (batch == null || nextRow == batch.numRows()) {
      release();
      if (!batches.hasNext()) return false;
      batch = batches.next();
      nextRow = 0;
    }
    return true;
  }

  @Override
  public int read(ColumnBuffer[] buffers, int capacity) {
    // Text goes by rows, as any row's may end the batch. Numbers follow, a vector at a time.
    IntPredicate isBulk =
        field -> layout.vectors[field] != CONVERTED && buffers[field] instanceof Numbers;
    int[] inBulk = IntStream.range(0, buffers.length).filter(isBulk).toArray();
    int[] byRow = IntStream.range(0, buffers.length).filter(isBulk.negate()).toArray();
    int count = 0;
    long text = 0;
    while (count < capacity && text < BATCH_TEXT_BYTES && hasNext()) {
      int most = Math.min(capacity - count, batch.numRows() - nextRow);
      int rows = byRow.length == 0 ? most : 0;
      for (; rows < most && text < BATCH_TEXT_BYTES; rows++) {
        text += putRow(buffers, byRow, count + rows, nextRow + rows);
      }
      for (int field : inBulk) ((Numbers) buffers[field]).put(count, vector(field), nextRow, rows);
      count += rows;
      nextRow += rows;
    }
    return count;
  }

  /** Copies these fields of one of Spark's rows, and returns the bytes of text that this took. */
  private long putRow(ColumnBuffer[] buffers, int[] fields, int to, int from) {
    InternalRow converted = convert == null ? null : convert.apply(batch.getRow(from));
    int nextConverted = 0;
    long text = 0;
    for (int field : fields) {
      text +=
          layout.vectors[field] == CONVERTED
              ? buffers[field].put(to, converted, nextConverted++)
              : ((Texts) buffers[field]).put(to, vector(field), from);
    }
    return text;
  }

  private ColumnVector vector(int field) {
    return batch.column(layout.vectors[field]);
  }

  private void release() {
    if (batch == null) return;
    if (layout.ownsBatches) batch.close();
    else batch.closeIfFreeable();
    batch = null;
  }
}
