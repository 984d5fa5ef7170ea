package io.gbtkit.spark;

import static io.gbtkit.spark.Support.attribute;
import static io.gbtkit.spark.Support.column;
import static io.gbtkit.spark.Support.ids;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.pow;
import static org.apache.spark.sql.functions.when;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gbtkit.Bucketizer;
import io.gbtkit.BucketizerOptions;
import io.gbtkit.Rule;
import io.gbtkit.TensorView;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Holds the recipe in docs/spark.md to Spark's own Bucketizer. */
class OutsideSplitsTest {
  private static final double INFINITY = Double.POSITIVE_INFINITY;
  private static final double TINY = Double.MIN_VALUE;
  private static final double[][] SPLITS = {
    {-INFINITY, 0, 0.7, 0.9, INFINITY},
    {-INFINITY, -0.0, 0.7f, 0.9f, INFINITY},
    {-INFINITY, -TINY, 0, TINY, INFINITY},
    {-INFINITY, -1e300, 20_000_001, 0x1p53 + 4, 0x1p63, 1e300, INFINITY},
  };

  private static Dataset<Row> byRecipe(double[] splits, Dataset<Row> data) {
    double[] inner = Arrays.copyOfRange(splits, 1, splits.length - 1);
    var lowerEdges = BucketizerOptions.DEFAULT.withRule(Rule.LOWER_EDGE);
    DiscretizerModel model;
    try (var bucketizer = Bucketizer.of(List.of(TensorView.of(inner)), lowerEdges)) {
      model = DiscretizerModel.fromBytes(bucketizer.save());
    }
    model.setInputCol("x_double").setOutputCol("x_id").setHandleInvalid("keep");

    Column x = col("x").cast("double");
    if (Arrays.binarySearch(inner, 0.0) >= 0) { // This finds 0.0, and not -0.0.
      Column isMinusZero = x.equalTo(0).and(pow(x, -1).lt(0));
      x = when(isMinusZero, -Double.MIN_VALUE).otherwise(x);
    }
    return model.transform(data.withColumn("x_double", x));
  }

  private static Dataset<Row> bySpark(double[] splits, Dataset<Row> data, String handleInvalid) {
    return new org.apache.spark.ml.feature.Bucketizer()
        .setInputCol("x")
        .setOutputCol("x_id")
        .setSplits(splits)
        .setHandleInvalid(handleInvalid)
        .transform(data);
  }

  private static void assertSameIds(double[] splits, Dataset<Row> data) {
    assertEquals(
        ids(bySpark(splits, data, "keep"), "x_id"),
        ids(byRecipe(splits, data), "x_id"),
        data.schema().toDDL() + " in " + Arrays.toString(splits));
  }

  /** Each split and its neighbours among doubles and among floats, and NaN. */
  private static DoubleStream near(double[] splits) {
    return DoubleStream.concat(DoubleStream.of(Double.NaN, 0.0, -0.0), Arrays.stream(splits))
        .flatMap(x -> DoubleStream.of(x, Math.nextDown((float) x), Math.nextUp((float) x)))
        .flatMap(x -> DoubleStream.of(x, Math.nextDown(x), Math.nextUp(x)));
  }

  @Test
  void floatsAreWidenedAndMinusZeroIsBelowZero() {
    var data = column("float", 0.7f, 0.9f, -0.0f, 0.0f);
    assertEquals(List.of(1, 2, 0, 1), ids(byRecipe(SPLITS[0], data), "x_id"));
  }

  @Test
  void floatsAndDoublesBesideEverySplitGetSparksIds() {
    for (double[] splits : SPLITS) {
      assertSameIds(splits, column("double", near(splits).boxed().toArray()));
      assertSameIds(splits, column("float", near(splits).mapToObj(x -> (float) x).toArray()));
    }
  }

  @Test
  void integersAndDecimalsAreRoundedAsSparkRoundsThem() {
    var longs = LongStream.of(-1, 0, 20_000_000, 20_000_001, (1L << 53) + 3, Long.MAX_VALUE);
    var decimals = Stream.of("0", "0.69999999999999999", "0.7", "0.9", "9007199254740995");
    var columns =
        List.of(
            column("long", longs.boxed().toArray()),
            column("int", -1, 0, 20_000_000, 20_000_001),
            column("decimal(38,18)", decimals.map(BigDecimal::new).toArray()));
    for (Dataset<Row> data : columns) {
      assertSameIds(SPLITS[0], data);
      assertSameIds(SPLITS[3], data);
    }
  }

  @Test
  void finiteOuterEdgesBelongToTheirBuckets() {
    assertSameIds(new double[] {0, 0.7, 0.9}, column("double", 0.0, 0.7, 0.9, Double.NaN));
    assertSameIds(new double[] {-2, -1, -0.0}, column("double", -2.0, -1.0, -0.0, 0.0));
  }

  @Test
  void theLabelsAreSparksAndOneForMissing() {
    var data = column("double", 1.0);
    List<String> labels = List.of(attribute(byRecipe(SPLITS[0], data)).values().get());
    List<String> sparks = List.of(attribute(bySpark(SPLITS[0], data, "error")).values().get());
    assertEquals(Stream.concat(sparks.stream(), Stream.of("missing")).toList(), labels);
  }
}
