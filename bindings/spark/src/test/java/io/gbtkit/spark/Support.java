package io.gbtkit.spark;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.fail;

import io.gbtkit.Bucketizer;
import io.gbtkit.BucketizerOptions;
import io.gbtkit.FeatureBuckets;
import io.gbtkit.TensorView;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.ml.attribute.Attribute;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.function.Executable;

final class Support {
  private Support() {}

  static SparkSession.Builder onLoopback(String master) {
    return SparkSession.builder()
        .master(master)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false);
  }

  /** The one local session, which the first caller starts. */
  static SparkSession spark() {
    return SparkSession.getDefaultSession()
        .getOrElse(
            () ->
                onLoopback("local[2]")
                    .config("spark.sql.shuffle.partitions", 2)
                    .config("spark.sql.session.timeZone", "America/New_York")
                    .config("spark.sql.datetime.java8API.enabled", true)
                    .config("spark.sql.timeType.enabled", true)
                    .getOrCreate());
  }

  static Dataset<Row> frame(SparkSession spark, String schema, List<Row> rows, int partitions) {
    var context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    return spark.createDataFrame(context.parallelize(rows, partitions), StructType.fromDDL(schema));
  }

  static Dataset<Row> frame(String schema, Row... rows) {
    return frame(spark(), schema, List.of(rows), 1);
  }

  /** One column, named x. */
  static Dataset<Row> column(String type, Object... values) {
    return frame("x " + type, Arrays.stream(values).map(Support::row).toArray(Row[]::new));
  }

  static Row row(Object... values) {
    return RowFactory.create(values);
  }

  /** Gives column x the output x_id. */
  static <T extends ColumnParams<T>> T over(T stage, String... columns) {
    return stage.setInputCols(columns).setOutputCols(suffixed(columns, "_id"));
  }

  static String[] suffixed(String[] names, String suffix) {
    return Arrays.stream(names).map(name -> name + suffix).toArray(String[]::new);
  }

  /** A model of column x with these boundaries. */
  static DiscretizerModel model(BucketizerOptions options, double... boundaries) {
    try (var bucketizer = Bucketizer.of(List.of(TensorView.of(boundaries)), options)) {
      return over(DiscretizerModel.fromBytes(bucketizer.save()), "x");
    }
  }

  /** The metadata of x_id. */
  static NominalAttribute attribute(Dataset<Row> rows) {
    return (NominalAttribute) Attribute.fromStructField(rows.schema().apply("x_id"));
  }

  /** The ids that a model of column x gives these values. */
  static List<Integer> served(DiscretizerModel model, String type, Object... values) {
    return ids(model.transform(column(type, values)), "x_id");
  }

  static List<Integer> ids(Dataset<Row> rows, String column) {
    return ids(rows.collectAsList(), column);
  }

  static List<Integer> ids(List<Row> rows, String column) {
    return rows.stream().map(row -> row.<Double>getAs(column).intValue()).toList();
  }

  /** Each column's boundaries and their type, as text that loses nothing. */
  static List<String> boundaries(DiscretizerModel model) {
    return model.buckets().stream().map(Support::boundaries).toList();
  }

  static String boundaries(FeatureBuckets buckets) {
    TensorView list = buckets.boundaries();
    return switch (list.dtype()) {
      case FLOAT32 -> "float32 " + Arrays.toString(list.toFloatArray());
      case INT64 -> "int64 " + Arrays.toString(list.toLongArray());
      default -> "float64 " + Arrays.toString(list.toDoubleArray());
    };
  }

  static void assertRefused(String message, Executable call) {
    Throwable thrown = assertThrows(Exception.class, call);
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (String.valueOf(cause.getMessage()).contains(message)) return;
    }
    fail("no message has: " + message, thrown);
  }
}
