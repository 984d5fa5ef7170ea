package io.gbtkit.spark;

import static io.gbtkit.spark.Support.attribute;
import static io.gbtkit.spark.Support.boundaries;
import static io.gbtkit.spark.Support.column;
import static io.gbtkit.spark.Support.ids;
import static io.gbtkit.spark.Support.over;
import static io.gbtkit.spark.Support.served;
import static io.gbtkit.spark.Support.spark;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gbtkit.Batch;
import io.gbtkit.Bucketizer;
import io.gbtkit.Cuts;
import io.gbtkit.QuantileOptions;
import io.gbtkit.QuantileResource;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where cuts lie, and that their ids survive serving. The boolean argument is exact mode. */
class BoundariesTest {
  private static volatile double lastEpsilon;

  private static Discretizer stage(int buckets, boolean exact) {
    return over(new Discretizer(), "x").setNumBuckets(buckets).setExact(exact);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void floatsAreCutMidwayUnlessObservedValuesAreAskedFor(boolean exact) {
    var data = column("double", 0.1, 0.3, 100.0, 200.0);
    DiscretizerModel midway = stage(2, exact).fit(data);
    assertEquals(List.of("float64 [50.15, 200.0]"), boundaries(midway));
    assertEquals(List.of(0, 0, 1), served(midway, "double", 0.3, 0.1 + 0.2, Math.nextDown(100.0)));

    DiscretizerModel observed = stage(2, exact).setCutMode("observed").fit(data);
    assertEquals(List.of("float64 [0.3, 200.0]"), boundaries(observed));
    assertEquals(List.of(0, 1), served(observed, "double", 0.3, 0.1 + 0.2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"float", "double", "int"})
  void eachLabelHoldsTheValuesThatGetItsId(String type) {
    var values = spark().range(-20, 60, 1, 1).selectExpr("cast(id / 4 as %s) x".formatted(type));
    Dataset<Row> result = stage(3, false).fit(values.where("x in (0, 1, 8)")).transform(values);
    String[] labels = attribute(result).values().get();
    assertEquals(type.equals("int") ? "0.0, 1.0" : "0.5, 4.5", labels[1]);
    for (Row row : result.collectAsList()) {
      double x = row.<Number>getAs("x").doubleValue();
      String[] range = labels[row.<Double>getAs("x_id").intValue()].split(", ");
      assertTrue(Double.parseDouble(range[0]) < x && x <= Double.parseDouble(range[1]), row::json);
    }
  }

  // Floats are 2 apart here, so each odd boundary would round to a neighbour.
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void integersServedAsFloatsKeepTheirIds(boolean exact) {
    for (String type : List.of("int", "long", "decimal(9,0)")) {
      var data = spark().range(20_000_000, 20_000_016, 1, 2);
      var model = stage(16, exact).fit(data.selectExpr("cast(id as %s) x".formatted(type)));
      var floats = data.where("id % 2 = 0").selectExpr("float(id) x");
      assertEquals(List.of(0, 2, 4, 6, 8, 10, 12, 14), ids(model.transform(floats), "x_id"), type);
    }
  }

  @Test
  void anIntegerColumnMayTurnFloat() {
    DiscretizerModel model = stage(3, false).fit(column("long", 10L, null, 20L, 30L));
    model.setHandleInvalid("keep");
    assertEquals(List.of(0, 1, 2, 3), served(model, "double", 10.0, 20.0, 40.0, Double.NaN));
  }

  // A Spark column has one type, so only a model from elsewhere has seen both.
  @Test
  void aModelOfMixedWidthsGivesBothTheSameIds() {
    try (var resource = QuantileResource.create(1, QuantileOptions.DEFAULT)) {
      resource.add(Batch.columns(new float[] {0.1f, 0.3f, 0.7f}));
      resource.add(Batch.columns(new double[] {0.1, 0.3, 0.7}));
      resource.flush(Cuts.balanced(6));
      try (Bucketizer bucketizer = resource.bucketizer()) {
        DiscretizerModel model = over(DiscretizerModel.fromBytes(bucketizer.save()), "x");
        assertEquals(List.of(0, 1, 2), served(model, "float", 0.1f, 0.3f, 0.7f));
        assertEquals(List.of(0, 1, 2), served(model, "double", 0.1, 0.3, 0.7));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void equalWeightsMoveNoCut(boolean exact) {
    var data = spark().range(1, 101, 1, 2).selectExpr("id x", "0.1D w");
    for (int buckets : new int[] {10, 20, 50}) {
      assertEquals(
          boundaries(stage(buckets, exact).fit(data)),
          boundaries(stage(buckets, exact).setWeightCol("w").fit(data)));
    }
  }

  @Test
  void theSketchIsTheLibrarysDefaultUntilTheBucketsNeedAFinerOne() {
    assertEquals(0.0005, new Discretizer().getRelativeError());
    assertEquals(0.0005, epsilon(stage(256, false)));
    assertEquals(0.125 / 257, epsilon(stage(257, false)));
    assertEquals(0.125 / 1024, epsilon(stage(1024, false)));
    assertEquals(0.01, epsilon(stage(12, false).setRelativeError(0.01)));
    assertEquals(0.125 / 13, epsilon(stage(13, false).setRelativeError(0.01)));
    assertEquals(0.125 / 2, epsilon(stage(2, false).setRelativeError(1)));
    assertEquals(1e-5, epsilon(stage(1024, false).setRelativeError(1e-5)));
  }

  private static double epsilon(Discretizer stage) {
    stage.fit(
        column("double", 1.0),
        saved -> {
          QuantileResource resource = QuantileResource.load(saved);
          lastEpsilon = resource.epsilon();
          return resource;
        });
    return lastEpsilon;
  }

  @Test
  void aSketchOfTiedAgesLosesUnderAHundredthOfABit() {
    Dataset<Row> ages =
        spark()
            .range(0, 1_000_000, 1, 4)
            .selectExpr("id", "90 * rand(1) age")
            .selectExpr("if(id % 10 < 7, double(floor(age)), age) x");
    for (int buckets : new int[] {255, 1024}) {
      assertEquals(entropy(stage(buckets, true), ages), entropy(stage(buckets, false), ages), 0.01);
    }
  }

  private static double entropy(Discretizer stage, Dataset<Row> data) {
    List<Row> sizes = stage.fit(data).transform(data).groupBy("x_id").count().collectAsList();
    assertEquals(stage.getNumBuckets(), sizes.size());
    double total = sizes.stream().mapToLong(size -> size.getLong(1)).sum();
    return sizes.stream()
        .mapToDouble(size -> size.getLong(1) / total)
        .map(share -> -share * Math.log(share) / Math.log(2))
        .sum();
  }
}
