package io.gbtkit.spark;

import io.gbtkit.Batch;
import io.gbtkit.QuantileResource;
import io.gbtkit.TensorView;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * One scan of the data, as one Spark job. What travels is a saved resource for each group of
 * columns, so a native object never outlives the method that loaded it.
 *
 * @param groups the fields to read
 * @param weightColumn the name of field 0, or null if that is not a weight
 * @param loader how saved bytes become a resource
 */
record Pass(List<Group> groups, String weightColumn, Loader loader) implements Serializable {
  /** Adjacent fields of one type, which share a resource. */
  record Group(Input.Primitive type, int first, int width) implements Serializable {}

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

  private static final byte[][] NO_ROWS = {};
  private static final int BLOCK_VALUES = 1 << 22;
  private static final int BLOCK_ROWS = 1 << 14;

  /** Each group's state once all rows are added to it, or an empty array if there are no rows. */
  byte[][] run(JavaRDD<InternalRow> rows, byte[][] states, int depth) {
    Broadcast<byte[][]> start = JavaSparkContext.fromSparkContext(rows.context()).broadcast(states);
    try {
      // The last merge runs on an executor too, so the driver gets one state from any cluster.
      return rows.mapPartitions(
              partition -> {
                byte[][] state = partition.hasNext() ? scan(partition, start.value()) : NO_ROWS;
                return Collections.singleton(state).iterator();
              })
          .treeAggregate(NO_ROWS, this::merge, this::merge, depth, true);
    } finally {
      start.destroy();
    }
  }

  private byte[][] scan(Iterator<InternalRow> rows, byte[][] states) {
    List<QuantileResource> resources = new ArrayList<>();
    try {
      for (byte[] state : states) resources.add(loader.loadForOneThread(state));
      feed(rows, resources);
      return resources.stream().map(QuantileResource::save).toArray(byte[][]::new);
    } finally {
      resources.forEach(QuantileResource::close);
    }
  }

  private void feed(Iterator<InternalRow> rows, List<QuantileResource> resources) {
    int width = groups.stream().mapToInt(Group::width).sum();
    int capacity = Math.max(1, Math.min(BLOCK_ROWS, BLOCK_VALUES / width));
    Block[] blocks =
        groups.stream()
            .map(group -> Block.of(group.type, group.first, group.width, capacity))
            .toArray(Block[]::new);
    double[] weights = weightColumn == null ? null : new double[capacity];
    while (rows.hasNext()) {
      TaskContext.get().killTaskIfInterrupted(); // Not every source of rows checks.
      int count = fill(rows, blocks, weights, capacity);
      for (int i = 0; i < blocks.length; i++) {
        Batch batch = blocks[i].head(count);
        if (weights != null) batch = batch.withWeights(TensorView.of(weights).reshape(count));
        resources.get(i).add(batch);
      }
    }
  }

  private int fill(Iterator<InternalRow> rows, Block[] blocks, double[] weights, int capacity) {
    int count = 0;
    for (; count < capacity && rows.hasNext(); count++) {
      InternalRow row = rows.next();
      for (Block block : blocks) block.put(count, row);
      if (weights != null) weights[count] = weight(row);
    }
    return count;
  }

  // The library would refuse these too, but by their place in a block, which tells a user nothing.
  private double weight(InternalRow row) {
    double weight = row.isNullAt(0) ? Double.NaN : row.getDouble(0);
    if (weight >= 0 && Double.isFinite(weight)) return weight;
    throw new IllegalArgumentException(
        "weight column \"%s\" holds %s, but a weight must be finite and not negative"
            .formatted(weightColumn, row.isNullAt(0) ? "null" : weight));
  }

  private byte[][] merge(byte[][] left, byte[][] right) {
    if (left.length == 0) return right;
    if (right.length == 0) return left;
    byte[][] merged = new byte[left.length][];
    for (int i = 0; i < merged.length; i++) {
      try (QuantileResource sum = loader.loadForOneThread(left[i]);
          QuantileResource other = loader.loadForOneThread(right[i])) {
        sum.merge(other);
        merged[i] = sum.save();
      }
    }
    return merged;
  }
}
