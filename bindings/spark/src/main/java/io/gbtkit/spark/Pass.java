package io.gbtkit.spark;

import static io.gbtkit.spark.Columns.require;

import io.gbtkit.Batch;
import io.gbtkit.Column;
import io.gbtkit.GbtException;
import io.gbtkit.QuantileResource;
import io.gbtkit.TensorView;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * One scan of the data, as one Spark job. What travels is a saved resource, so a native object
 * never outlives the method that loaded it.
 *
 * @param inputs what each feature's field holds
 * @param weightColumn the name of the field that follows those, or null if there are no weights
 * @param loader how saved bytes become a resource
 */
record Pass(List<Input> inputs, String weightColumn, Loader loader) implements Serializable {
  /** Lets a test see every native object that a fit makes. */
  interface Loader extends Serializable {
    QuantileResource load(byte[] saved);

    /** Spark runs a task on each core already. */
    default QuantileResource loadForOneThread(byte[] saved) {
      QuantileResource resource = load(saved);
      resource.setMaxThreads(1);
      return resource;
    }
  }

  private static final byte[] NO_ROWS = {};
  private static final int BATCH_VALUES = 1 << 22;
  private static final int BATCH_ROWS = 1 << 14;
  private static final int BATCH_TEXT_BYTES = 1 << 24;

  /** Returns the saved resource once all rows are added to it. */
  byte[] run(JavaRDD<InternalRow> rows, byte[] state, int depth) {
    Broadcast<byte[]> start = JavaSparkContext.fromSparkContext(rows.context()).broadcast(state);
    try {
      // The last merge runs on an executor too, so the driver gets one state from any cluster.
      byte[] sum =
          rows.mapPartitions(partition -> List.of(scan(partition, start)).iterator())
              .treeAggregate(NO_ROWS, this::merge, this::merge, depth, true);
      require(sum.length > 0, "the dataset has no rows, so there is nothing to cut into buckets");
      return sum;
    } finally {
      start.destroy();
    }
  }

  private byte[] scan(Iterator<InternalRow> rows, Broadcast<byte[]> start) {
    if (!rows.hasNext()) return NO_ROWS;
    int capacity = Math.clamp(BATCH_VALUES / inputs.size(), 1, BATCH_ROWS);
    var buffers = new ColumnBuffer[inputs.size()];
    Arrays.setAll(buffers, field -> ColumnBuffer.of(inputs.get(field), field, capacity));
    double[] weights = weightColumn == null ? null : new double[capacity];
    try (QuantileResource resource = loader.loadForOneThread(start.value())) {
      while (rows.hasNext()) {
        TaskContext.get().killTaskIfInterrupted(); // Not every source of rows checks.
        add(resource, nextBatch(rows, buffers, weights, capacity), weights);
      }
      return resource.save();
    }
  }

  private Batch nextBatch(
      Iterator<InternalRow> rows, ColumnBuffer[] buffers, double[] weights, int capacity) {
    int weight = buffers.length;
    int count = 0;
    for (long text = 0; count < capacity && text < BATCH_TEXT_BYTES && rows.hasNext(); count++) {
      InternalRow row = rows.next();
      for (ColumnBuffer buffer : buffers) text += buffer.put(count, row);
      if (weights == null) continue;
      weights[count] = row.isNullAt(weight) ? Double.NaN : row.getDouble(weight);
    }
    var columns = new Column[buffers.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = buffers[i].take(count).withName(inputs.get(i).name());
    }
    Batch batch = Batch.columns(columns);
    if (weights == null) return batch;
    return batch.withWeights(ColumnBuffer.head(TensorView.of(weights), count));
  }

  // The library names a bad weight by its place in a batch, which tells a user nothing.
  private void add(QuantileResource resource, Batch batch, double[] weights) {
    try {
      resource.add(batch);
    } catch (GbtException e) {
      if (e.row().isEmpty() || e.feature().isPresent()) throw e;
      double weight = weights[(int) e.row().getAsLong()];
      throw new IllegalArgumentException(
          "weight column \"%s\" holds %s, but a weight must be finite and not negative"
              .formatted(weightColumn, Double.isNaN(weight) ? "null or NaN" : weight));
    }
  }

  private byte[] merge(byte[] left, byte[] right) {
    if (left.length == 0) return right;
    if (right.length == 0) return left;
    try (QuantileResource sum = loader.loadForOneThread(left);
        QuantileResource other = loader.loadForOneThread(right)) {
      sum.merge(other);
      return sum.save();
    }
  }
}
