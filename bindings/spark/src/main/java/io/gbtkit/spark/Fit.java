package io.gbtkit.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.types.DataTypes.DoubleType;

import io.gbtkit.Bucketizer;
import io.gbtkit.Cuts;
import io.gbtkit.QuantileOptions;
import io.gbtkit.QuantileResource;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;

/**
 * The driver's side of a fit: it runs passes until every column has its buckets.
 *
 * @param inputs the columns to cut
 * @param cuts how to cut them
 * @param weightColumn the column of weights, or null
 * @param options how the resource is made, with a spec for each input
 * @param depth the depth of the merge tree
 * @param loader how saved bytes become a resource
 */
record Fit(
    List<Input> inputs,
    Cuts cuts,
    String weightColumn,
    QuantileOptions options,
    int depth,
    Pass.Loader loader) {

  /** Returns a saved bucketizer, whose features are named after the inputs. */
  byte[] run(Dataset<?> dataset) {
    // All passes share one RDD, so any shuffle behind it runs once.
    JavaRDD<Partition> rows = Scan.of(dataset.select(fields()).queryExecution());
    var pass = new Pass(inputs, weightColumn, loader);
    byte[] state = emptyState();
    while (true) {
      try (QuantileResource resource = loader.load(pass.run(rows, state, depth))) {
        resource.flush(cuts);
        if (!resource.needsPass()) return savedBucketizer(resource);
        state = resource.save();
      }
    }
  }

  private Column[] fields() {
    List<Column> fields = new ArrayList<>();
    inputs.forEach(input -> fields.add(input.values()));
    if (weightColumn != null) fields.add(col(weightColumn).cast(DoubleType));
    return fields.toArray(Column[]::new);
  }

  private byte[] emptyState() {
    try (var resource = QuantileResource.create(inputs.size(), options)) {
      return resource.save();
    }
  }

  private static byte[] savedBucketizer(QuantileResource resource) {
    try (Bucketizer bucketizer = resource.bucketizer()) {
      return bucketizer.save();
    }
  }
}
