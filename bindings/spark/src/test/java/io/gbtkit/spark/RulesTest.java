package io.gbtkit.spark;

import static io.gbtkit.spark.Support.assertRefused;
import static io.gbtkit.spark.Support.boundaries;
import static io.gbtkit.spark.Support.column;
import static io.gbtkit.spark.Support.frame;
import static io.gbtkit.spark.Support.ids;
import static io.gbtkit.spark.Support.over;
import static io.gbtkit.spark.Support.row;
import static io.gbtkit.spark.Support.served;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gbtkit.Scalar;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Forced cuts, missing values and the least weight. A boolean argument is exact mode. */
class RulesTest {
  private static Discretizer stage() {
    return over(new Discretizer(), "x");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aForcedCutEndsABucket(boolean exact) {
    var data = column("double", -2.0, -1.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0);
    DiscretizerModel model = stage().setForcedCuts("x", 0).setExact(exact).fit(data);
    assertEquals(List.of("float64 [0.0, 6.0]"), boundaries(model));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void lightBucketsJoinTheirNeighbours(boolean exact) {
    var data =
        frame("x int, w short", row(1, (short) 500), row(2, (short) 300), row(3, (short) 198))
            .union(frame("x int, w short", row(4, (short) 1), row(5, (short) 1)))
            .selectExpr("x", "x y", "w");
    Discretizer stage = over(new Discretizer(), "x", "y").setNumBuckets(5).setWeightCol("w");
    stage.setMinBucketWeightArray(new double[] {10, 0}).setExact(exact);
    List<Row> rows = stage.fit(data).transform(data).collectAsList();
    assertEquals(List.of(0, 1, 2, 2, 2), ids(rows, "x_id"));
    assertEquals(List.of(0, 1, 2, 3, 4), ids(rows, "y_id"));
  }

  @Test
  void handleInvalidCoversMissingValues() {
    var data = frame("x int, y string", row(1, "a"), row(-999, "a"), row(2, "NA"), row(2, "b"));
    Discretizer stage = over(new Discretizer(), "x", "y");
    stage.setMissingValues("x", -999).setMissingValues("y", "NA");
    DiscretizerModel model = stage.fit(data);
    assertRefused("column \"x\" holds -999", () -> model.transform(data).collect());
    assertRefused("\"y\" holds \"NA\"", () -> model.transform(data.where("x > 0")).collect());
    assertEquals(List.of(0, 1), ids(model.setHandleInvalid("skip").transform(data), "y_id"));

    List<Row> kept = model.setHandleInvalid("keep").transform(data).collectAsList();
    assertEquals(List.of(0, 2, 1, 1), ids(kept, "x_id"));
    assertEquals(List.of(0, 0, 2, 1), ids(kept, "y_id"));
  }

  @Test
  void anIntegerCategoryMayCountAsMissing() {
    Discretizer stage = stage().setCategoricalCols(new String[] {"x"}).setHandleInvalid("keep");
    stage.setMissingValues("x", -1, "7", 8.0);
    DiscretizerModel model = stage.fit(column("int", -1, -1, 5));
    assertEquals(List.of(2, 1, 0, 2, 2), served(model, "int", -1, -2, 5, 7, 8));
    assertEquals(List.of(2, 1, 0, 2, 2), served(model, "string", "-1", "-2", "5", "7", "8"));
  }

  @Test
  void rulesAreSavedWithTheEstimatorAndTheModel(@TempDir Path folder) throws IOException {
    Dataset<Row> flights =
        frame(
            "origin string, gate int, size string, delay double, day date",
            row("JFK", 12, "L", -3.0, LocalDate.of(2013, 1, 5)),
            row("JFK", 12, "L", 40.0, LocalDate.of(2013, 8, 9)),
            row("NA", 7, "S", -999.0, LocalDate.of(2013, 8, 9)));
    String[] inputs = flights.columns();
    String[] outputs = Support.suffixed(inputs, "_id");

    Discretizer discretizer =
        new Discretizer()
            .setInputCols(inputs)
            .setOutputCols(outputs)
            .setNumBuckets(16)
            .setCategoricalCols(new String[] {"gate"})
            .setCategories("size", "S", "M", "L")
            .setForcedCuts("delay", 0, 15)
            .setForcedCuts("day", LocalDate.of(2013, 6, 30))
            .setMissingValues("delay", -999)
            .setMissingValues("origin", "NA")
            .setHandleInvalid("keep");
    DiscretizerModel model = discretizer.fit(flights);
    String table = model.describe(0);

    discretizer.save(folder + "/estimator");
    assertEquals(table, Discretizer.load(folder + "/estimator").fit(flights).describe(0));
    model.save(folder + "/model");
    DiscretizerModel loaded = DiscretizerModel.load(folder + "/model");
    assertArrayEquals(new String[] {"gate"}, loaded.getCategoricalCols());
    assertEquals(discretizer.getCategories(), loaded.getCategories());
    assertEquals(discretizer.getForcedCuts(), loaded.getForcedCuts());
    assertEquals(discretizer.getMissingValues(), loaded.getMissingValues());
    assertEquals(false, loaded.getOrDefault(loaded.wideDecimalsAsDoubles()));
    assertEquals(List.of(0, 0, 2), ids(loaded.transform(flights), "origin_id"));
  }

  @Test
  void everyKindOfValueIsSavedWhole(@TempDir Path folder) throws IOException {
    Support.spark();
    Object[] values = {
      null, 0.7f, 0.7, Double.NEGATIVE_INFINITY, Long.MAX_VALUE, BigInteger.TWO.pow(63),
      Instant.ofEpochSecond(1, 1), "", " a \"b\"\n\0ü", "missing", new byte[] {-1, 0}
    };
    stage().setMissingValues("x", values).setMinBucketWeight(2.5).save(folder + "/estimator");
    Discretizer loaded = Discretizer.load(folder + "/estimator");
    List<Scalar> expected = Arrays.stream(values).map(Scalar::of).toList();
    assertEquals(Map.of("x", expected), loaded.getMissingValues());
    assertEquals(2.5, loaded.getMinBucketWeight());
    assertEquals(Map.of(), loaded.setMissingValues("x").getMissingValues());
  }

  @Test
  void rulesThatMakeNoSenseAreRefused() {
    var data = column("double", 1.0);
    String[] other = {"y"};
    assertRefused("forcedCuts names \"y\"", () -> stage().setForcedCuts("y", 0).fit(data));
    assertRefused("categoricalCols names", () -> stage().setCategoricalCols(other).fit(data));
    assertRefused("minBucketWeight", () -> stage().setMinBucketWeight(-1));
    Discretizer two = stage().setMinBucketWeightArray(new double[] {1, 2});
    assertRefused("but 2 weights", () -> two.fit(data));
    assertRefused("only one of", () -> two.setMinBucketWeight(1).fit(data));
    assertRefused("forced", () -> stage().setForcedCuts("x", 1, 2, 3).fit(data));
    assertRefused("forced", () -> stage().setForcedCuts("x", 1).fit(column("string", "a")));
  }
}
