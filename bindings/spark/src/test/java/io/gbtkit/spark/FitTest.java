package io.gbtkit.spark;

import static io.gbtkit.spark.Support.assertRefused;
import static io.gbtkit.spark.Support.boundaries;
import static io.gbtkit.spark.Support.column;
import static io.gbtkit.spark.Support.frame;
import static io.gbtkit.spark.Support.ids;
import static io.gbtkit.spark.Support.over;
import static io.gbtkit.spark.Support.row;
import static io.gbtkit.spark.Support.spark;
import static org.apache.spark.sql.functions.expr;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class FitTest {
  @Test
  void exactBoundariesAreThoseOfOneFitInMemory() throws TimeoutException {
    var table = new WeightedTable(20_000);
    List<String> expected = table.exactBoundaries();
    Discretizer exact = WeightedTable.discretizer().setExact(true);
    for (int partitions : new int[] {1, 7, 200}) {
      assertEquals(expected, boundaries(exact.fit(table.frame(spark(), partitions))));
    }
    Discretizer errorless = WeightedTable.discretizer().setRelativeError(0);
    spark().sparkContext().setJobGroup("errorless", "", false);
    assertEquals(expected, boundaries(errorless.fit(table.frame(spark(), 2))));
    spark().sparkContext().clearJobGroup();
    spark().sparkContext().listenerBus().waitUntilEmpty(TimeUnit.MINUTES.toMillis(5));
    int passes = spark().sparkContext().statusTracker().getJobIdsForGroup("errorless").length;
    assertTrue(passes > 1, "this table is meant to take several passes");
  }

  // Row x weighs x, so the share of the weight up to it is (x / n) squared.
  @Test
  void aSketchCutsEvenWeightsAcrossBlocksAndPartitions() {
    int rows = 100_000;
    var data =
        spark().range(1, rows + 1, 1, 3).selectExpr("id", "float(id) f", "double(id) d", "id w");
    Discretizer weighted = over(new Discretizer(), "id", "f", "d").setWeightCol("w");
    for (var column : weighted.setNumBuckets(10).fit(data).buckets()) {
      double[] edges = column.boundariesAsDoubles();
      assertEquals(10, edges.length);
      for (int i = 0; i < 10; i++) assertEquals((i + 1) / 10.0, Math.pow(edges[i] / rows, 2), 1e-3);
    }
    var fine = over(new Discretizer(), "id").setNumBuckets(3000).setRelativeError(0.5).fit(data);
    assertEquals(3000, fine.buckets().get(0).numBuckets());
  }

  @Test
  void everyNumericTypeIsHeldWithoutLoss() {
    Dataset<Row> data =
        frame(
            "b byte, s short, i int, l long, f float, d double,"
                + " id decimal(18,0), price decimal(9,2), wide decimal(38,18)",
            typedRow(0),
            typedRow(1),
            row(new Object[9]));
    DiscretizerModel model = over(new Discretizer(), data.columns()).fit(data);
    assertEquals(
        List.of(
            "float32 [126.0, 127.0]",
            "float32 [32766.0, 32767.0]",
            "float64 [2.147483646E9, 2.147483647E9]",
            "int64 [9223372036854775806, 9223372036854775807]",
            "float32 [0.7, 0.70000005]",
            "float64 [0.7, 0.7000000000000001]",
            "int64 [999999999999999998, 999999999999999999]",
            "float64 [9999999.985, 9999999.99]",
            "float64 [0.1234567890123455, 0.123456789012346]"),
        boundaries(model));
    List<Row> result = model.setHandleInvalid("keep").transform(data).collectAsList();
    for (String output : model.getOutputCols()) assertEquals(List.of(0, 1, 2), ids(result, output));
  }

  // Batches have 16,384 rows. The first is all null, and the later ones use its arrays again.
  @Test
  void nullsOfEveryTypeAreLeftOutOfTheirOwnBatchAlone() {
    String[] types = {"byte", "short", "int", "long", "float", "double"};
    Dataset<Row> data = spark().range(0, 40_000, 1, 1).toDF();
    for (String type : types) {
      data = data.withColumn(type, expr("nullif(id div 16384, 0)").cast(type));
    }
    Discretizer stage = over(new Discretizer(), types).setNumBuckets(6).setCutMode("observed");
    for (var column : stage.fit(data).buckets()) {
      assertArrayEquals(new double[] {1, 2}, column.boundariesAsDoubles());
    }
  }

  private static Row typedRow(int step) {
    return row(
        (byte) (126 + step),
        (short) (32766 + step),
        Integer.MAX_VALUE - 1 + step,
        Long.MAX_VALUE - 1 + step,
        0.7f + step * Math.ulp(0.7f),
        0.7 + step * Math.ulp(0.7),
        BigDecimal.valueOf(999_999_999_999_999_998L + step),
        BigDecimal.valueOf(999_999_998L + step, 2),
        BigDecimal.valueOf(123_456_789_012_345L + step, 15));
  }

  @Test
  void booleansAreZeroAndOne() {
    var data = column("boolean", true, false, null);
    DiscretizerModel model = over(new Discretizer(), "x").setHandleInvalid("keep").fit(data);
    assertEquals(List.of(1, 0, 2), ids(model.transform(data), "x_id"));
  }

  @Test
  void weightsMayBeOfAnyNumericType() {
    var data = frame("x int, w int", row(1, 1), row(2, 1), row(3, 1), row(4, 3));
    Discretizer stage = over(new Discretizer(), "x").setWeightCol("w");
    for (String type : List.of("byte", "long", "float", "decimal(38,20)")) {
      var model = stage.fit(data.withColumn("w", expr("w").cast(type)));
      assertEquals(List.of("float64 [3.0, 4.0]"), boundaries(model), type);
    }
  }

  @Test
  void emptyPartitionsAndColumnsAreFineButNoRowsIsAnError() {
    String schema = "x double, none long";
    var sparse = frame(spark(), schema, List.of(row(1.0, null), row(2.0, null)), 5);
    var empty = frame(schema);
    for (boolean exact : new boolean[] {false, true}) {
      Discretizer stage = over(new Discretizer(), "x", "none").setExact(exact);
      DiscretizerModel model = stage.fit(sparse);
      assertEquals("float64 [1.5, 2.0]", boundaries(model).get(0));
      assertEquals(0, model.buckets().get(1).boundaries().size());
      assertEquals(List.of(), model.transform(empty).collectAsList());
      assertRefused("has no rows", () -> stage.fit(empty));
      assertRefused("has no rows", () -> stage.fit(sparse.limit(0)));
    }
  }

  @Test
  void badWeightsAreNamed() {
    Discretizer stage = over(new Discretizer(), "x").setWeightCol("w");
    for (Double weight : new Double[] {null, -1.0, Double.NaN, Double.POSITIVE_INFINITY}) {
      var data = frame("x double, w double", row(1.0, 1.0), row(2.0, weight));
      Object named = weight == null || weight.isNaN() ? "null or NaN" : weight;
      assertRefused("weight column \"w\" holds " + named, () -> stage.fit(data));
    }
  }

  @Test
  void badParametersAreRefusedBeforeAnyJob() {
    var data = frame("x double, y double, text string, months interval year");
    assertRefused("exactly one of inputCol", () -> new Discretizer().fit(data));
    assertRefused("exactly one of", () -> over(new Discretizer(), "x").setInputCol("y").fit(data));
    assertRefused("goes with", () -> over(new Discretizer(), "x").setOutputCol("z").fit(data));
    assertRefused("inputCols is empty", () -> over(new Discretizer()).fit(data));
    assertRefused("`absent`", () -> over(new Discretizer(), "absent").fit(data));
    assertRefused("but is interval year", () -> over(new Discretizer(), "months").fit(data));
    assertRefused("numeric", () -> over(new Discretizer(), "x").setWeightCol("text").fit(data));
    assertRefused("numBuckets", () -> new Discretizer().setNumBuckets(1));
    assertRefused("numBucketsArray", () -> new Discretizer().setNumBucketsArray(new int[] {2, 1}));
    assertRefused("cutMode", () -> new Discretizer().setCutMode("quantiles"));
    assertRefused("handleInvalid", () -> new Discretizer().setHandleInvalid("drop"));

    Discretizer two = over(new Discretizer(), "x", "y");
    assertRefused("but 1 counts", () -> two.setNumBucketsArray(new int[] {4}).fit(data));
    assertRefused("only one of numBuckets", () -> two.setNumBuckets(4).fit(data));
    assertRefused("listed twice", () -> two.setInputCols(new String[] {"x", "x"}).fit(data));
    assertRefused("already exists", () -> two.setOutputCols(new String[] {"z", "y"}).fit(data));
    assertRefused("but 1 outputCols", () -> two.setOutputCols(new String[] {"z"}).fit(data));
  }
}
