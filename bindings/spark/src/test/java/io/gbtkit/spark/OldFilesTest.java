package io.gbtkit.spark;

import static io.gbtkit.spark.Support.assertRefused;
import static io.gbtkit.spark.Support.boundaries;
import static io.gbtkit.spark.Support.ids;
import static io.gbtkit.spark.Support.spark;
import static org.apache.spark.sql.functions.col;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gbtkit.SqlDialect;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Loads what gbtkit 0.1 saved on Spark 4.0.5: an estimator, and a pipeline of it that was fitted to
 * {@link #training}. Each line of ids.csv has a value, and the id that 0.1 gave it in every column.
 * Never make these files again with a later release.
 */
class OldFilesTest {
  private static final String[] INPUTS = {"s", "i", "l", "f", "d", "price", "constant", "none"};

  // Loading takes the default session.
  @BeforeAll
  static void startSpark() {
    spark();
  }

  private static Dataset<Row> training() {
    return spark()
        .range(0, 12, 1, 1)
        .selectExpr(
            "smallint(id - 4) s",
            "int(id + 20000000) i",
            "id + 9007199254740992 l",
            "float(id / 10) f",
            "(id - 3) / 10 d",
            "cast(id / 10 as decimal(9,2)) price",
            "7D constant",
            "double(null) none",
            "1 + id % 3 w");
  }

  private static String saved(String name) throws URISyntaxException {
    return Path.of(OldFilesTest.class.getResource("/saved-by-0.1/" + name).toURI()).toString();
  }

  @Test
  void aModelGivesTheSameIds() throws URISyntaxException {
    PipelineModel model = PipelineModel.load(saved("pipeline-model"));
    Dataset<Row> lines = spark().read().option("header", true).csv(saved("ids.csv"));
    int checked = 0;
    for (Row type : lines.select("type").distinct().collectAsList()) {
      Dataset<Row> expected = lines.where(col("type").equalTo(type.getString(0)));
      Dataset<Row> served = expected.select("value");
      for (String input : INPUTS) {
        served = served.withColumn(input, col("value").cast(type.getString(0)));
      }
      List<Row> actual = model.transform(served).collectAsList();
      List<Row> old = expected.collectAsList();
      for (String input : INPUTS) {
        String output = input + "_id";
        var oldIds = old.stream().map(row -> Integer.valueOf(row.<String>getAs(output))).toList();
        assertEquals(oldIds, ids(actual, output), input + " served as " + type);
      }
      checked += old.size();
    }
    assertEquals(51, checked);
  }

  // As a double, 2^53 + 1 is 2^53, which lies in the bucket before its own.
  @Test
  void wideDecimalsStayDoublesWhenTheModelIsSavedAgain(@TempDir Path folder)
      throws IOException, URISyntaxException {
    var old = (DiscretizerModel) PipelineModel.load(saved("pipeline-model")).stages()[0];
    old.write().overwrite().save(folder.toString());
    DiscretizerModel model = DiscretizerModel.load(folder.toString());
    Dataset<Row> data = training().withColumn("l", col("l").cast("decimal(30,0)")).limit(2);
    assertEquals(List.of(0, 0), ids(model.transform(data), "l_id"));
    assertRefused("wideDecimalsAsDoubles", () -> model.toSql(SqlDialect.SPARK));
    model.set(model.wideDecimalsAsDoubles(), false);
    assertEquals(List.of(0, 1), ids(model.transform(data), "l_id"));
    String sql = "double(%s) id".formatted(model.toSql(SqlDialect.SPARK).get(2));
    assertEquals(List.of(0, 1), ids(data.selectExpr(sql), "id"));
    assertEquals(List.of(0, 0), ids(data.selectExpr("double(l) l").selectExpr(sql), "id"));
  }

  @Test
  void anEstimatorKeepsItsParametersAndFits() throws URISyntaxException {
    Discretizer stage = Discretizer.load(saved("estimator"));
    assertArrayEquals(INPUTS, stage.getInputCols());
    assertEquals(0.001, stage.getRelativeError());
    assertEquals("balanced", stage.getCutMode());

    PipelineModel old = PipelineModel.load(saved("pipeline-model"));
    assertEquals(
        old.transform(training()).collectAsList(),
        stage.fit(training()).transform(training()).collectAsList());
    assertEquals(
        boundaries((DiscretizerModel) old.stages()[0]),
        boundaries(stage.setCutMode("observed").fit(training())));
  }
}
