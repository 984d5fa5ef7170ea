package io.gbtkit.spark;

import static io.gbtkit.spark.Columns.require;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.types.DataTypes.DoubleType;

import io.gbtkit.Bucketizer;
import io.gbtkit.BucketizerOptions;
import io.gbtkit.Cuts;
import io.gbtkit.QuantileOptions;
import io.gbtkit.QuantileResource;
import io.gbtkit.TensorView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * The driver's side of a fit: it runs passes until every column has its boundaries.
 *
 * @param inputs the columns to cut
 * @param numBuckets a count for each of them
 * @param weightColumn the column of weights, or null
 * @param options how resources are made
 * @param depth the depth of the merge tree
 * @param loader how saved bytes become a resource
 */
record Fit(
    List<Input> inputs,
    int[] numBuckets,
    String weightColumn,
    QuantileOptions options,
    int depth,
    Pass.Loader loader) {

  /** A group that still needs a pass, the inputs that it holds, and its saved resource. */
  private record Pending(Pass.Group group, int[] members, byte[] state) {}

  /** Returns a saved bucketizer, whose features are named after the inputs. */
  byte[] run(Dataset<?> dataset) {
    List<Column> fields = new ArrayList<>();
    if (weightColumn != null) fields.add(col(weightColumn).cast(DoubleType));
    List<Pending> pending = new ArrayList<>();
    for (Input.Primitive type : Input.Primitive.values()) {
      int[] members =
          IntStream.range(0, inputs.size()).filter(i -> inputs.get(i).held() == type).toArray();
      if (members.length == 0) continue;
      var group = new Pass.Group(type, fields.size(), members.length);
      pending.add(new Pending(group, members, emptyState(members)));
      for (int member : members) fields.add(inputs.get(member).as(type));
    }

    // All passes share one RDD, so any shuffle behind it runs once.
    JavaRDD<InternalRow> rows =
        dataset.select(fields.toArray(Column[]::new)).queryExecution().toRdd().toJavaRDD();
    TensorView[] boundaries = new TensorView[inputs.size()];
    while (!pending.isEmpty()) pending = runPass(rows, pending, boundaries);

    List<String> names = inputs.stream().map(Input::name).toList();
    var named = BucketizerOptions.DEFAULT.withFeatureNames(names);
    try (Bucketizer bucketizer = Bucketizer.of(List.of(boundaries), named)) {
      return bucketizer.save();
    }
  }

  private byte[] emptyState(int[] members) {
    List<String> names = Arrays.stream(members).mapToObj(i -> inputs.get(i).name()).toList();
    try (var resource = QuantileResource.create(members.length, options.withFeatureNames(names))) {
      return resource.save();
    }
  }

  /** Fills in the boundaries of the groups that this pass finishes, and returns the others. */
  private List<Pending> runPass(
      JavaRDD<InternalRow> rows, List<Pending> pending, TensorView[] boundaries) {
    var pass = new Pass(pending.stream().map(Pending::group).toList(), weightColumn, loader);
    byte[][] states =
        pass.run(rows, pending.stream().map(Pending::state).toArray(byte[][]::new), depth);
    require(states.length > 0, "the dataset has no rows, so there is nothing to cut into buckets");

    List<Pending> unfinished = new ArrayList<>();
    for (int i = 0; i < states.length; i++) {
      int[] members = pending.get(i).members;
      int[] counts = Arrays.stream(members).map(member -> numBuckets[member]).toArray();
      try (QuantileResource resource = loader.load(states[i])) {
        resource.flush(Cuts.perFeature(Cuts.Mode.BALANCED, counts));
        if (resource.needsPass()) {
          unfinished.add(new Pending(pending.get(i).group, members, resource.save()));
          continue;
        }
        try (Bucketizer cut = resource.bucketizer()) {
          for (int feature = 0; feature < members.length; feature++) {
            boundaries[members[feature]] = cut.feature(feature).boundaries();
          }
        }
      }
    }
    return unfinished;
  }
}
