package io.gbtkit.spark;

import io.gbtkit.Batch;
import io.gbtkit.Bucketizer;
import io.gbtkit.Cuts;
import io.gbtkit.QuantileOptions;
import io.gbtkit.TensorView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Seeded rows with ties, missing values, longs that no double holds, and uneven weights. */
final class WeightedTable {
  static final int[] BUCKETS = {255, 300, 8, 200};

  final List<Row> rows;

  WeightedTable(int count) {
    var random = new Random(7);
    rows = Stream.generate(() -> randomRow(random)).limit(count).toList();
  }

  static Discretizer discretizer() {
    return Support.over(new Discretizer(), "l", "f", "i", "d")
        .setNumBucketsArray(BUCKETS)
        .setWeightCol("w");
  }

  /** The rows in an order of their own for each count of partitions. */
  Dataset<Row> frame(SparkSession spark, int partitions) {
    List<Row> shuffled = new ArrayList<>(rows);
    Collections.shuffle(shuffled, new Random(partitions));
    return Support.frame(spark, "l long, f float, i int, d double, w double", shuffled, partitions);
  }

  /** What the library finds without Spark, for each column in its own type. */
  List<String> exactBoundaries() {
    return IntStream.range(0, BUCKETS.length).mapToObj(this::exactBoundaries).toList();
  }

  private String exactBoundaries(int column) {
    List<Row> present = rows.stream().filter(row -> !row.isNullAt(column)).toList();
    TensorView values =
        switch (column) {
          case 0 -> TensorView.of(present.stream().mapToLong(row -> row.getLong(0)).toArray());
          case 1 -> {
            float[] floats = new float[present.size()];
            for (int i = 0; i < floats.length; i++) floats[i] = present.get(i).getFloat(1);
            yield TensorView.of(floats);
          }
          case 2 -> TensorView.of(present.stream().mapToInt(row -> row.getInt(2)).toArray());
          default -> TensorView.of(present.stream().mapToDouble(row -> row.getDouble(3)).toArray());
        };
    double[] weights = present.stream().mapToDouble(row -> row.getDouble(4)).toArray();
    try (Bucketizer fitted =
        Bucketizer.fit(
            Batch.columns(values).withWeights(weights),
            Cuts.balanced(BUCKETS[column]),
            QuantileOptions.DEFAULT.withExact(true))) {
      return Support.boundaries(fitted.feature(0));
    }
  }

  // Null longs are rare, so that small partitions have blocks both with and without them.
  private static Row randomRow(Random random) {
    // A tight cluster among far outliers takes exact mode several passes to resolve.
    long whole = random.nextBoolean() ? random.nextLong() : (1L << 60) + random.nextInt(1 << 20);
    return Support.row(
        random.nextInt(100) == 0 ? null : Long.valueOf(whole),
        random.nextInt(10) == 0 ? Float.NaN : (float) random.nextGaussian(),
        random.nextInt(10) == 0 ? null : Integer.valueOf((int) (1 / (random.nextDouble() + 1e-6))),
        random.nextInt(10) == 0 ? null : Double.valueOf(Math.exp(2 * random.nextGaussian())),
        random.nextInt(20) == 0 ? 0 : Math.exp(random.nextGaussian()));
  }
}
