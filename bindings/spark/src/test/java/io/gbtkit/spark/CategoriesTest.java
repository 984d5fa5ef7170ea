package io.gbtkit.spark;

import static io.gbtkit.spark.Support.assertRefused;
import static io.gbtkit.spark.Support.attribute;
import static io.gbtkit.spark.Support.column;
import static io.gbtkit.spark.Support.frame;
import static io.gbtkit.spark.Support.ids;
import static io.gbtkit.spark.Support.over;
import static io.gbtkit.spark.Support.served;
import static io.gbtkit.spark.Support.spark;
import static org.apache.spark.sql.functions.col;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.feature.OneHotEncoder;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.regression.DecisionTreeRegressor;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CategoriesTest {
  private static Discretizer stage() {
    return over(new Discretizer(), "x").setNumBuckets(10).setHandleInvalid("keep");
  }

  @Test
  void theHeaviestComeFirstThenOtherThenMissing() {
    var data = column("string", "b", "ü", "b", null, "", "b", "ü");
    DiscretizerModel model = stage().fit(data);
    Dataset<Row> result = model.transform(data);
    assertEquals(List.of(0, 1, 0, 4, 2, 0, 1), ids(result, "x_id"));
    assertEquals(List.of(3), served(model, "string", "unseen"));
    assertEquals(false, attribute(result).isOrdinal().get());
    assertArrayEquals(
        new String[] {"\"b\"", "\"ü\"", "\"\"", "other", "missing"},
        attribute(result).values().get());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"string collate UTF8_LCASE", "string collate UNICODE_AI", "varchar(3)", "binary"})
  void bytesDecideInEveryTypeOfText(String type) {
    var text = column("string", "a", "A", "A", "á", "a ").select(col("x").cast(type));
    assertEquals(List.of(1, 0, 0, 3, 2), ids(stage().fit(text).transform(text), "x_id"));
  }

  @Test
  void aCharColumnHasItsPadding() {
    SparkSession session = spark().newSession();
    session.conf().set("spark.sql.preserveCharVarcharTypeInfo", true);
    var data = session.sql("select cast(x as char(2)) x from values ('a'), ('a '), ('bb') t(x)");
    assertEquals("char(2)", data.schema().apply("x").dataType().catalogString());
    DiscretizerModel model = stage().fit(data);
    assertEquals(List.of(0, 0, 1), ids(model.transform(data), "x_id"));
    assertEquals(List.of(0, 2), served(model, "string", "a ", "a"));
  }

  @Test
  void stringsThatAreNotUtf8StayApart() {
    var data = spark().sql("select string(x) x from values (X'FF'), (X'FE'), (X'FF') t(x)");
    DiscretizerModel model = stage().fit(data);
    assertEquals(List.of(0, 1, 0), ids(model.transform(data), "x_id"));
    assertEquals(List.of(2), served(model, "string", "\uFFFD"));
  }

  @Test
  void integersAreCategoriesWhenAsked() {
    var data = column("int", 7, -5, 7, 10, null);
    DiscretizerModel model = stage().setCategoricalCols(new String[] {"x"}).fit(data);
    assertEquals(List.of(0, 1, 0, 2, 4), ids(model.transform(data), "x_id"));
    assertEquals(List.of(3, 0, 3, 3), served(model, "long", 6L, 7L, 8L, Long.MIN_VALUE));
    assertEquals(List.of(0, 3), served(model, "string", "7", "07"));
    assertRefused("\"x\" is categorical", () -> model.transform(frame("x double")));
    assertRefused("but is date", () -> model.parent().fit(frame("x date")));
  }

  @Test
  void soAreDecimalsPastALong() {
    var huge = new BigDecimal("1" + "0".repeat(30));
    var data = column("decimal(38,0)", huge, BigDecimal.TEN, huge, huge.add(BigDecimal.ONE));
    DiscretizerModel model = stage().setCategoricalCols(new String[] {"x"}).fit(data);
    assertEquals(List.of(0, 1, 0, 2), ids(model.transform(data), "x_id"));
    assertEquals(List.of(1), served(model, "int", 10));
  }

  @Test
  void aGivenVocabularyKeepsItsOrder() {
    var sizes = column("string", "L", "L", "XL", "S", null);
    DiscretizerModel model = stage().setNumBuckets(2).setCategories("x", "S", "M", "L").fit(sizes);
    assertEquals(List.of(2, 2, 3, 0, 4), ids(model.transform(sizes), "x_id"));

    var codes = column("int", 404, 200, 500);
    model = stage().setCategories("x", 500, 200).setMinBucketWeight(9).fit(codes);
    assertEquals(List.of(2, 1, 0), ids(model.transform(codes), "x_id"));
    assertRefused("text, bytes or an integer", () -> stage().setCategories("x", 0.5).fit(codes));
  }

  @Test
  void textAndNumbersAreNotMixedUp() {
    DiscretizerModel numeric = stage().fit(column("int", 1, 2));
    var schema = frame("x string").schema();
    assertRefused("\"x\" is string, which", () -> numeric.transformSchema(schema));
  }

  // These rows fill more than one batch by their bytes alone.
  @Test
  void longCategoriesGetLabelsOfTheirOwn() {
    var data = spark().range(0, 600, 1, 1).selectExpr("concat(repeat('z', 40000), id % 3) x");
    Dataset<Row> result = stage().fit(data).transform(data).select("x_id");
    assertEquals(List.of(0, 1, 2, 0), ids(result.limit(4), "x_id"));
    assertEquals(5, Set.of(attribute(result).values().get()).size());
  }

  // The middle id stands apart, which one split can tell only if it treats ids as unordered.
  @Test
  void encodersAndTreesTakeTheIdsAsCategories() {
    var data =
        column("string", "a", "a", "a", "b", "b", "c").selectExpr("x", "double(x = 'b') label");
    PipelineStage[] stages = {
      stage(),
      new OneHotEncoder().setInputCol("x_id").setOutputCol("hot"),
      new VectorAssembler().setInputCols(new String[] {"x_id"}).setOutputCol("features"),
      new DecisionTreeRegressor().setMaxDepth(1)
    };
    PipelineModel model = new Pipeline().setStages(stages).fit(data);
    List<Row> rows = model.transform(data).collectAsList();
    assertTrue(rows.stream().allMatch(row -> row.getAs("label").equals(row.getAs("prediction"))));
    assertArrayEquals(new double[] {0, 0, 1, 0}, rows.getLast().<Vector>getAs("hot").toArray());
  }
}
