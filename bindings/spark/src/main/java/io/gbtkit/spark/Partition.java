package io.gbtkit.spark;

import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;

/** One task's rows, which are read a batch at a time. Every kind ends a batch at the same row. */
interface Partition {
  /** A batch ends with the row that brings its text to this many bytes. */
  int BATCH_TEXT_BYTES = 1 << 24;

  boolean hasNext();

  /** Copies the next batch into a buffer for each field, and returns how many rows it has. */
  int read(ColumnBuffer[] buffers, int capacity);

  /** Rows that Spark gives one at a time, as it can for any query. */
  record OfRows(Iterator<InternalRow> rows) implements Partition {
    @Override
    public boolean hasNext() {
      return rows.hasNext();
    }

    @Override
    public int read(ColumnBuffer[] buffers, int capacity) {
      int count = 0;
      for (long text = 0; count < capacity && text < BATCH_TEXT_BYTES && hasNext(); count++) {
        InternalRow row = rows.next();
        for (int field = 0; field < buffers.length; field++) {
          text += buffers[field].put(count, row, field);
        }
      }
      return count;
    }
  }
}
