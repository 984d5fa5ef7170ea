package io.gbtkit.spark;

import static io.gbtkit.spark.Columns.require;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import io.gbtkit.Bucketizer;
import io.gbtkit.FeatureBuckets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.Model;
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
 * Turns numeric columns into bucket ids, in place of Spark's {@code Bucketizer}. It holds a saved
 * gbtkit {@link Bucketizer}, whose features go with the input columns in order, and no native
 * memory.
 */
public final class DiscretizerModel extends Model<DiscretizerModel>
    implements ColumnParams<DiscretizerModel>, MLWritable {
  private static final long serialVersionUID = 1;

  private final String uid;
  private final byte[] saved;

  DiscretizerModel(String uid, byte[] saved) {
    this.uid = uid;
    this.saved = saved;
    Columns.setDefaults(this);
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
    Stream<StructField> added = outputs(schema).stream().map(Output::field);
    return new StructType(
        Stream.concat(Stream.of(schema.fields()), added).toArray(StructField[]::new));
  }

  @Override
  public Dataset<Row> transform(Dataset<?> dataset) {
    List<Output> outputs = dataset.sparkSession().withActive(() -> outputs(dataset.schema()));
    List<Column> columns = new ArrayList<>(List.of(col("*")));
    // Under "skip" too, as Spark may move the function ahead of the filter.
    boolean allowsMissing = !getHandleInvalid().equals("error");
    try (Bucketizer bucketizer = Bucketizer.load(saved)) {
      outputs.forEach(output -> columns.add(output.ids(bucketizer, allowsMissing)));
    }

    Dataset<?> rows = dataset;
    if (getHandleInvalid().equals("skip")) {
      rows = rows.na().drop(outputs.stream().map(o -> o.input.name()).toArray(String[]::new));
    }
    return rows.select(columns.toArray(Column[]::new));
  }

  private record Output(Input input, int feature, StructField field) {
    Column ids(Bucketizer bucketizer, boolean allowsMissing) {
      return udf(new IdFunction(input, bucketizer, feature, allowsMissing), field.dataType())
          .withName("bucketize")
          .asNonNullable()
          .apply(input.as(input.transformType()))
          .as(field.name(), field.metadata());
    }
  }

  private List<Output> outputs(StructType schema) {
    Columns columns = Columns.of(this, schema);
    List<FeatureBuckets> features = buckets();
    require(
        columns.inputs().size() == features.size(),
        "there are %s input columns, but the model has buckets for %s",
        columns.inputs().size(),
        features.size());
    boolean keepsMissing = getHandleInvalid().equals("keep");
    List<Output> outputs = new ArrayList<>();
    for (int i = 0; i < features.size(); i++) {
      StructField field = Labels.field(columns.outputs().get(i), features.get(i), keepsMissing);
      outputs.add(new Output(columns.inputs().get(i), i, field));
    }
    return outputs;
  }
}
