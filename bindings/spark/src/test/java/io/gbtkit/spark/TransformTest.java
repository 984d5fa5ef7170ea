package io.gbtkit.spark;

import static io.gbtkit.spark.Support.assertRefused;
import static io.gbtkit.spark.Support.attribute;
import static io.gbtkit.spark.Support.column;
import static io.gbtkit.spark.Support.frame;
import static io.gbtkit.spark.Support.ids;
import static io.gbtkit.spark.Support.model;
import static io.gbtkit.spark.Support.over;
import static io.gbtkit.spark.Support.row;
import static io.gbtkit.spark.Support.spark;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gbtkit.Batch;
import io.gbtkit.Bucketizer;
import io.gbtkit.BucketizerOptions;
import io.gbtkit.FeatureSpec;
import io.gbtkit.Rule;
import io.gbtkit.SqlDialect;
import io.gbtkit.TensorView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.Test;

class TransformTest {
  private static final double INFINITY = Double.POSITIVE_INFINITY;
  private static final double[] REALS = {
    -INFINITY, -0x1p63, -1e-320, -0.0, 0.7f, 0.7, 1, 1, 1 + 1e-12, 0x1p24, 0x1p53, 1e300, INFINITY
  };
  private static final long[] WHOLES = {
    Long.MIN_VALUE, -1, 0, 1, (1 << 24) + 1, (1L << 53) + 1, Long.MAX_VALUE
  };

  // Some are boundaries, some lie between them, and two are floats with one between them.
  private static final FeatureSpec WITH_MISSING_VALUES =
      FeatureSpec.DEFAULT.withMissingValues(
          -999, 0, 0.7, Math.nextDown(1f), Math.nextUp(1f), (1L << 53) + 1, INFINITY);

  @Test
  void everyPairOfTypesGetsTheLibrarysIds() {
    var random = new Random(3);
    float[] floats = new float[REALS.length];
    for (int i = 0; i < floats.length; i++) floats[i] = (float) REALS[i];
    List<TensorView> lists = new ArrayList<>();
    lists.addAll(List.of(TensorView.of(REALS), TensorView.of(floats), TensorView.of(WHOLES)));
    for (int size = 0; size < 20; size++) {
      lists.add(TensorView.of(random.doubles(size, -2, 2).sorted().toArray()));
    }
    List<Number> values = new ArrayList<>(List.of(Float.NaN, Double.NaN));
    for (long whole : WHOLES) values.addAll(List.of(whole - 1, whole, (int) whole, (short) whole));
    for (double real : REALS) {
      values.addAll(List.of(Math.nextDown(real), real, Math.nextUp(real)));
      values.addAll(List.of(Math.nextDown((float) real), (float) real, Math.nextUp((float) real)));
    }
    values.addAll(List.of(-999, -998L, -999f, -999.0, -999.00001));
    random.doubles(40, -2, 2).forEach(values::add);

    for (TensorView list : lists) {
      for (Rule rule : Rule.values()) {
        for (FeatureSpec spec : List.of(FeatureSpec.DEFAULT, WITH_MISSING_VALUES)) {
          var options = BucketizerOptions.DEFAULT.withRule(rule).withSpecs(List.of(spec));
          try (var library = Bucketizer.of(List.of(list), options)) {
            assertSameIds(library, values);
          }
        }
      }
    }
  }

  private static void assertSameIds(Bucketizer library, List<Number> values) {
    var probe = new Probe(library, 0);
    double missingId = probe.buckets.missingId();
    Map<String, IdFunction.OfNumber> functions = new HashMap<>();
    for (String type : List.of("short", "integer", "long", "float", "double")) {
      var input = Input.of("x", DataType.fromJson('"' + type + '"'));
      functions.put(type, new IdFunction.OfNumber(input, probe, missingId));
    }
    for (Number value : values) {
      String type = value.getClass().getSimpleName().toLowerCase();
      assertEquals(
          library.bucketize(Batch.columns(view(value)))[0],
          functions.get(type).call(value),
          () -> type + " " + value + " in " + Support.boundaries(probe.buckets) + probe.spec);
    }
  }

  private static TensorView view(Number value) {
    return switch (value) {
      case Short whole -> TensorView.of(new short[] {whole});
      case Integer whole -> TensorView.of(new int[] {whole});
      case Long whole -> TensorView.of(new long[] {whole});
      case Float real -> TensorView.of(new float[] {real});
      default -> TensorView.of(new double[] {value.doubleValue()});
    };
  }

  @Test
  void handleInvalidCoversNullAndNaN() {
    var data = frame("x double, other int", row(1.0, null), row(null, 1), row(Double.NaN, 1));
    DiscretizerModel model = model(BucketizerOptions.DEFAULT, 1, 2);
    assertRefused("column \"x\" holds null", () -> model.transform(data).collect());
    assertRefused("holds NaN", () -> model.transform(data.where("isnan(x)")).collect());
    assertEquals(List.of(0), ids(model.setHandleInvalid("skip").transform(data), "x_id"));

    Dataset<Row> kept = model.setHandleInvalid("keep").transform(data);
    assertEquals(List.of(0, 2, 2), ids(kept, "x_id"));
    assertEquals(model.transformSchema(data.schema()), kept.schema());
    assertArrayEquals(
        new String[] {"-Infinity, 1.0", "1.0, Infinity", "missing"},
        attribute(kept).values().get());

    var fixed = model(BucketizerOptions.DEFAULT.withMissingId(255), 1, 2).setHandleInvalid("keep");
    assertEquals(List.of(0, 255, 255), ids(fixed.transform(data), "x_id"));
    assertEquals(256, attribute(fixed.transform(data)).getNumValues().get());
  }

  @Test
  void transformIsALazyProjection() {
    DiscretizerModel model = model(BucketizerOptions.DEFAULT, 1, 2);
    var data = column("double", Double.NaN);
    assertEquals(data.collectAsList(), model.transform(data).select(data.col("x")).collectAsList());
    var stream = spark().readStream().format("rate").load().selectExpr("value x");
    assertTrue(model.transform(stream).isStreaming());
  }

  @Test
  void oneNestedColumnWorks() {
    var data = column("int", 5, 6, 7, 8).selectExpr("struct(x) outer");
    DiscretizerModel model = new Discretizer().setInputCol("outer.x").fit(data);
    assertEquals(List.of(0, 0, 1, 1), ids(model.transform(data), model.getOutputCol()));
    assertRefused("a field of a struct", () -> model.toSql(SqlDialect.SPARK));
  }

  @Test
  void sqlReadsTheInputColumnsAndGivesTheSameIds() {
    var data = frame("x double, y string", row(1.5, "a"), row(2.5, "it's"), row(null, null));
    DiscretizerModel model = over(new Discretizer(), "x", "y").setHandleInvalid("keep").fit(data);
    model.setInputCols(new String[] {"`a.b`", "c"});
    var renamed = data.toDF("a.b", "c");
    var selected = renamed.selectExpr(model.toSql(SqlDialect.SPARK).toArray(String[]::new));
    assertEquals(
        model.transform(renamed).selectExpr("int(x_id)", "int(y_id)").collectAsList(),
        selected.collectAsList());
  }

  @Test
  void theModelMustMatchItsColumns() {
    DiscretizerModel model = over(model(BucketizerOptions.DEFAULT, 1, 2), "x", "y");
    assertRefused("has buckets for 1", () -> model.transform(frame("x int, y int")));
  }
}
