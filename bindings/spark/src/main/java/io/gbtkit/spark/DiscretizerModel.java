package io.gbtkit.spark;

import static io.gbtkit.spark.Columns.require;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.not;

import io.gbtkit.Bucketizer;
import io.gbtkit.FeatureBuckets;
import io.gbtkit.SqlDialect;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Turns columns into bucket ids, in place of Spark's {@code Bucketizer}. It holds a saved gbtkit
 * {@link Bucketizer}, whose features go with the input columns in order, and no native memory.
 */
public final class DiscretizerModel extends Model<DiscretizerModel>
    implements ColumnParams<DiscretizerModel>, RuleParams, MLWritable {
  private static final long serialVersionUID = 1;

  private final String uid;
  private final byte[] saved;

  DiscretizerModel(String uid, byte[] saved) {
    this.uid = uid;
    this.saved = saved;
    Columns.setDefaults(this);
    Rules.setDefaults(this);
    setDefault(wideDecimalsAsDoubles(), false);
    Bucketizer.load(saved).close(); // Damaged bytes are refused now, not at first use.
  }

  /** {@return a model of a bucketizer that was saved in any language} Set its columns next. */
  public static DiscretizerModel fromBytes(byte[] saved) {
    return new DiscretizerModel(Identifiable.randomUID("gbtkitDiscretizer"), saved.clone());
  }

  /** {@return the reader that Spark loads this stage with} */
  public static MLReader<DiscretizerModel> read() {
    return new ModelFiles.Reader();
  }

  /** {@return the model that was saved at this path} */
  public static DiscretizerModel load(String path) {
    return read().load(path);
  }

  /**
   * {@return the parameter that reads every {@code decimal(p, 0)} of over 18 digits as a double} It
   * is false, except in a model that gbtkit 0.1 saved, which so keeps its ids.
   */
  public BooleanParam wideDecimalsAsDoubles() {
    return new BooleanParam(
        this, "wideDecimalsAsDoubles", "whether whole decimals of over 18 digits are doubles");
  }

  /** {@return the saved bucketizer, which loads in C, Go, Java and Rust} */
  public byte[] toBytes() {
    return saved.clone();
  }

  /** {@return each column's boundaries, bucket count and missing id} */
  public List<FeatureBuckets> buckets() {
    try (Bucketizer bucketizer = Bucketizer.load(saved)) {
      return IntStream.range(0, bucketizer.numFeatures()).mapToObj(bucketizer::feature).toList();
    }
  }

  /** {@return a table for a person to review} See {@link Bucketizer#describe}. */
  public String describe(int maxBuckets) {
    return ask(bucketizer -> bucketizer.describe(maxBuckets));
  }

  /** {@return the whole model as JSON} Its features have the names that they were fitted with. */
  public String toJson() {
    return ask(Bucketizer::toJson);
  }

  /**
   * {@return an SQL expression for each input column's id} A missing value gets the id that "keep"
   * gives it. With no input columns set, these read the features' names. It is refused while {@link
   * #wideDecimalsAsDoubles} is set.
   */
  public List<String> toSql(SqlDialect dialect) {
    if (!isSet(inputCol()) && !isSet(inputCols())) return sql(model -> model.toSql(dialect));
    return toSql(dialect, Columns.inputNames(this).stream().map(Columns::unquoted).toList());
  }

  /** {@return the same for these columns, one for each input} Their names are quoted for you. */
  public List<String> toSql(SqlDialect dialect, List<String> columns) {
    return sql(model -> model.toSql(dialect, columns));
  }

  /** {@return the file for LightGBM's forced bins} See {@link Bucketizer#toLightGbmBins}. */
  public String toLightGbmBins() {
    return ask(Bucketizer::toLightGbmBins);
  }

  /** {@return the file for CatBoost's borders} See {@link Bucketizer#toCatBoostBorders}. */
  public String toCatBoostBorders() {
    return ask(Bucketizer::toCatBoostBorders);
  }

  /** {@return the table that the bucketizer prints} */
  @Override
  public String toString() {
    return ask(Bucketizer::toString);
  }

  @Override
  public String uid() {
    return uid;
  }

  @Override
  public DiscretizerModel copy(ParamMap extra) {
    return copyValues(new DiscretizerModel(uid, saved), extra).setParent(parent());
  }

  @Override
  public MLWriter write() {
    return new ModelFiles.Writer(this);
  }

  @Override
  public StructType transformSchema(StructType schema) {
    try (Bucketizer bucketizer = Bucketizer.load(saved)) {
      Stream<StructField> added = outputs(schema, bucketizer).stream().map(Output::field);
      return new StructType(
          Stream.concat(Stream.of(schema.fields()), added).toArray(StructField[]::new));
    }
  }

  @Override
  public Dataset<Row> transform(Dataset<?> dataset) {
    try (Bucketizer bucketizer = Bucketizer.load(saved)) {
      List<Output> outputs =
          dataset.sparkSession().withActive(() -> outputs(dataset.schema(), bucketizer));
      List<Column> columns = new ArrayList<>(List.of(col("*")));
      // Under "skip" too, as Spark may move the function ahead of the filter.
      boolean allowsMissing = !getHandleInvalid().equals("error");
      outputs.forEach(output -> columns.add(output.column(allowsMissing)));
      Dataset<?> rows = getHandleInvalid().equals("skip") ? complete(dataset, outputs) : dataset;
      return rows.select(columns.toArray(Column[]::new));
    }
  }

  private <T> T ask(Function<Bucketizer, T> question) {
    try (Bucketizer bucketizer = Bucketizer.load(saved)) {
      return question.apply(bucketizer);
    }
  }

  private List<String> sql(Function<Bucketizer, List<String>> write) {
    require(
        !(boolean) getOrDefault(wideDecimalsAsDoubles()),
        "SQL reads whole decimals of over 18 digits exactly, and this model reads them as doubles:"
            + " cast any such column to double, and set wideDecimalsAsDoubles to false");
    return ask(write);
  }

  /** The rows in which no input is missing. */
  private static Dataset<?> complete(Dataset<?> dataset, List<Output> outputs) {
    String[] inputs = outputs.stream().map(output -> output.input().name()).toArray(String[]::new);
    Dataset<?> rows = dataset.na().drop(inputs);
    for (Output output : outputs) {
      if (output.probe().spec.missingValues().isEmpty()) continue;
      rows = rows.where(not(output.isMissing()));
    }
    return rows;
  }

  private List<Output> outputs(StructType schema, Bucketizer bucketizer) {
    Columns columns = Columns.of(this, schema);
    require(
        columns.inputs().size() == bucketizer.numFeatures(),
        "there are %s input columns, but the model has buckets for %s",
        columns.inputs().size(),
        bucketizer.numFeatures());
    boolean keepsMissing = getHandleInvalid().equals("keep");
    boolean asDoubles = (boolean) getOrDefault(wideDecimalsAsDoubles());
    List<Output> outputs = new ArrayList<>();
    for (int i = 0; i < bucketizer.numFeatures(); i++) {
      Input input = columns.inputs().get(i);
      if (asDoubles && input.form() == Input.Form.WIDE_DECIMAL) input = input.as(Input.Form.DOUBLE);
      StructField field = Labels.field(columns.outputs().get(i), bucketizer, i, keepsMissing);
      outputs.add(new Output(input, new Probe(bucketizer, i), field));
    }
    return outputs;
  }
}
