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

import io.gbtkit.BucketizerOptions;
import io.gbtkit.Rule;
import java.util.List;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.feature.OneHotEncoder;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The names and metadata of the columns that the stages add. */
class OutputColumnsTest {
  @ParameterizedTest
  @ValueSource(strings = {"error", "skip", "keep"})
  void aFittedColumnOfOneBucketCanBeOneHotEncoded(String handleInvalid) {
    Dataset<Row> training =
        frame(
            "constant int, nulls long, nans float, gaps double, weightless double, w double",
            row(7, null, Float.NaN, 7.0, 1.0, 1.0),
            row(7, null, Float.NaN, null, 2.0, 0.0));
    String[] inputs = training.drop("w").columns();
    Discretizer stage = over(new Discretizer(), inputs).setWeightCol("w");
    DiscretizerModel model = stage.setHandleInvalid(handleInvalid).fit(training);
    assertEncodesAsFirstOfTwo(model, training.na().fill(3));
  }

  @Test
  void soCanOneFromElsewhere() {
    var lowerEdge = BucketizerOptions.DEFAULT.withRule(Rule.LOWER_EDGE);
    var missingIsZero = BucketizerOptions.DEFAULT.withMissingId(0);
    var data = column("double", 1.0, 9.0);
    assertEncodesAsFirstOfTwo(model(lowerEdge), data);
    assertEncodesAsFirstOfTwo(model(missingIsZero, 5).setHandleInvalid("keep"), data);
    assertArrayEquals(
        new String[] {"-Infinity, Infinity", "unused"},
        attribute(model(lowerEdge).transform(data)).values().get());
  }

  // The encoder drops the last category.
  private static void assertEncodesAsFirstOfTwo(DiscretizerModel model, Dataset<Row> data) {
    String[] ids = model.getOutputCols();
    String[] vectors = Support.suffixed(ids, "_vector");
    var encoder = new OneHotEncoder().setInputCols(ids).setOutputCols(vectors);
    var pipeline = new Pipeline().setStages(new PipelineStage[] {model, encoder});
    Row first = pipeline.fit(data).transform(data).first();
    for (String vector : vectors) {
      assertArrayEquals(new double[] {1}, first.<Vector>getAs(vector).toArray(), vector);
    }
  }

  @Test
  void namesThatDifferOnlyInCaseClash() {
    var data = frame("x double, y double, other int", row(1.0, 2.0, 3));
    Discretizer stage = over(new Discretizer(), "x", "y");
    DiscretizerModel model = stage.fit(data);
    for (String[] outputs : new String[][] {{"a", "X"}, {"a", "OTHER"}, {"a", "A"}, {"a", "a"}}) {
      String message = "output column \"%s\" already exists".formatted(outputs[1]);
      assertRefused(message, () -> stage.setOutputCols(outputs).fit(data));
      assertRefused(message, () -> stage.transformSchema(data.schema()));
      assertRefused(message, () -> model.setOutputCols(outputs).transform(data));
      assertRefused(message, () -> model.transformSchema(data.schema()));
    }
  }

  // The dataset's session decides, though another is the active one.
  @Test
  void unlessTheSessionIsCaseSensitive() {
    SparkSession sensitive = spark().newSession();
    sensitive.conf().set("spark.sql.caseSensitive", true);
    var data = frame(sensitive, "x double", List.of(row(5.0), row(6.0)), 1);
    Discretizer stage = new Discretizer().setInputCol("x").setOutputCol("X");
    assertEquals(List.of(0, 1), ids(stage.fit(data).transform(data), "X"));
    assertRefused("already exists", () -> stage.setOutputCol("x").fit(data));
  }
}
