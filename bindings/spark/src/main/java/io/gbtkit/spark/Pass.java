package io.gbtkit.spark;

import static io.gbtkit.spark.Columns.require;

import io.gbtkit.Batch;
import io.gbtkit.Column;
import io.gbtkit.GbtException;
import io.gbtkit.QuantileResource;
import io.gbtkit.TensorView;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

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

  /** Returns the saved resource once all rows are added to it. */
  byte[] run(JavaRDD<Partition> rows, byte[] state, int depth) {
    Broadcast<byte[]> start = JavaSparkContext.fromSparkContext(rows.context()).broadcast(state);
    try {
      // The last merge runs on an executor too, so the driver gets one state from any cluster.
      byte[] sum =
          rows.map(partition -> scan(partition, start))
              .treeAggregate(NO_ROWS, this::merge, this::merge, depth, true);
      require(sum.length > 0, "the dataset has no rows, so there is nothing to cut into buckets");
      return sum;
    } finally {
      start.destroy();
    }
  }

  private byte[] scan(Partition partition, Broadcast<byte[]> start) {
    if (!partition.hasNext()) return NO_ROWS;
    int capacity = Math.clamp(BATCH_VALUES / inputs.size(), 1, BATCH_ROWS);
    double[] weights = weightColumn == null ? null : new double[capacity];
    ColumnBuffer[] buffers =
        Stream.concat(
                inputs.stream().map(input -> ColumnBuffer.of(input, capacity)),
                Stream.ofNullable(weights).map(ColumnBuffer.Weights::new))
            .toArray(ColumnBuffer[]::new);
    try (QuantileResource resource = loader.loadForOneThread(start.value())) {
      while (partition.hasNext()) {
        TaskContext.get().killTaskIfInterrupted(); // Not every source of rows checks.
        add(resource, batch(buffers, weights, partition.read(buffers, capacity)), weights);
      }
      return resource.save();
    }
  }

  private Batch batch(ColumnBuffer[] buffers, double[] weights, int count) {
    var columns = new Column[inputs.size()];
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
