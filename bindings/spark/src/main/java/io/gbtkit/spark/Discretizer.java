package io.gbtkit.spark;

import static io.gbtkit.spark.Columns.require;

import io.gbtkit.Cuts;
import io.gbtkit.FeatureSpec;
import io.gbtkit.QuantileOptions;
import io.gbtkit.QuantileResource;
import io.gbtkit.Scalar;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntArrayParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.SchemaUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import scala.Function1;

/**
 * Cuts numbers and times into buckets of even weight, and gives the heaviest categories of text an
 * id each, in place of Spark's {@code QuantileDiscretizer} and {@code StringIndexer}. All columns
 * are read in one scan, and missing values are left out of the ranks.
 */
public final class Discretizer extends Estimator<DiscretizerModel>
    implements ColumnParams<Discretizer>, RuleParams, DefaultParamsWritable {
  private static final long serialVersionUID = 1;
  private static final double FINEST_SKETCH = 1e-7;

  private final String uid;

  /** Makes a stage with a new id. */
  public Discretizer() {
    this(Identifiable.randomUID("gbtkitDiscretizer"));
  }

  /** Makes a stage with this id. */
  public Discretizer(String uid) {
    this.uid = uid;
    Columns.setDefaults(this);
    Rules.setDefaults(this);
    setDefault(numBuckets(), 2);
    setDefault(relativeError(), defaultEpsilon());
    setDefault(cutMode(), "balanced");
    setDefault(exact(), false);
    setDefault(aggregationDepth(), 2);
  }

  /** {@return the reader that Spark loads this stage with} */
  public static MLReader<Discretizer> read() {
    return new DefaultParamsReader<>();
  }

  /** {@return the stage that was saved at this path} */
  public static Discretizer load(String path) {
    return read().load(path);
  }

  /** {@return the parameter for the buckets in each column} It is at least 2, the default. */
  public IntParam numBuckets() {
    return new IntParam(
        this, "numBuckets", "the buckets in each column (>= 2)", ParamValidators.gtEq(2));
  }

  /** {@return the parameter for a bucket count for each of {@code inputCols}} */
  public IntArrayParam numBucketsArray() {
    return new IntArrayParam(
        this,
        "numBucketsArray",
        "a bucket count (>= 2) for each of inputCols",
        (Function1<int[], Object> & Serializable)
            counts -> Arrays.stream(counts).allMatch(count -> count >= 2));
  }

  /** {@return the parameter for the most rank error} The default is 0.0005, and 0 is exact. */
  public DoubleParam relativeError() {
    return new DoubleParam(
        this,
        "relativeError",
        "the most rank error, as a share of the total weight (0 to 1; 0 is exact)",
        ParamValidators.inRange(0, 1));
  }

  /** {@return the parameter for where a cut between floats lies} The default is "balanced". */
  public Param<String> cutMode() {
    return new Param<>(
        this,
        "cutMode",
        "where a cut between floats lies: midway (balanced), or on the lower value (observed)",
        ParamValidators.inArray(List.of("balanced", "observed")));
  }

  /** {@return the parameter for the column of weights} Without one, each row weighs 1. */
  public Param<String> weightCol() {
    return new Param<>(this, "weightCol", "the column of weights, which are finite and >= 0");
  }

  /** {@return the parameter that makes buckets depend on the rows alone} It takes several scans. */
  public BooleanParam exact() {
    return new BooleanParam(
        this, "exact", "whether to scan several times, for buckets that no partitioning changes");
  }

  /** {@return the parameter for the depth of the merge tree} It is at least 2, the default. */
  public IntParam aggregationDepth() {
    return new IntParam(
        this, "aggregationDepth", "the depth of treeAggregate (>= 2)", ParamValidators.gtEq(2));
  }

  public int getNumBuckets() {
    return (int) getOrDefault(numBuckets());
  }

  public Discretizer setNumBuckets(int count) {
    return (Discretizer) set(numBuckets(), count);
  }

  public int[] getNumBucketsArray() {
    return getOrDefault(numBucketsArray()).clone();
  }

  public Discretizer setNumBucketsArray(int[] counts) {
    return (Discretizer) set(numBucketsArray(), counts.clone());
  }

  public double getRelativeError() {
    return (double) getOrDefault(relativeError());
  }

  public Discretizer setRelativeError(double error) {
    return (Discretizer) set(relativeError(), error);
  }

  public String getCutMode() {
    return getOrDefault(cutMode());
  }

  public Discretizer setCutMode(String mode) {
    return (Discretizer) set(cutMode(), mode);
  }

  public String getWeightCol() {
    return getOrDefault(weightCol());
  }

  public Discretizer setWeightCol(String name) {
    return (Discretizer) set(weightCol(), name);
  }

  public boolean getExact() {
    return (boolean) getOrDefault(exact());
  }

  public Discretizer setExact(boolean isExact) {
    return (Discretizer) set(exact(), isExact);
  }

  public int getAggregationDepth() {
    return (int) getOrDefault(aggregationDepth());
  }

  public Discretizer setAggregationDepth(int depth) {
    return (Discretizer) set(aggregationDepth(), depth);
  }

  public Discretizer setCategoricalCols(String[] names) {
    return (Discretizer) set(categoricalCols(), names.clone());
  }

  /** {@return this stage, with one column's vocabulary} It is strings, byte arrays or integers. */
  public Discretizer setCategories(String column, Object... values) {
    return setValues(categories(), column, values);
  }

  /** {@return this stage, with one column's forced cuts, as {@link Scalar#of} takes them} */
  public Discretizer setForcedCuts(String column, Object... cuts) {
    return setValues(forcedCuts(), column, cuts);
  }

  /** {@return this stage, with one column's missing values, as {@link Scalar#of} takes them} */
  public Discretizer setMissingValues(String column, Object... values) {
    return setValues(missingValues(), column, values);
  }

  public Discretizer setMinBucketWeight(double weight) {
    return (Discretizer) set(minBucketWeight(), weight);
  }

  public Discretizer setMinBucketWeightArray(double[] weights) {
    return (Discretizer) set(minBucketWeightArray(), weights.clone());
  }

  @Override
  public String uid() {
    return uid;
  }

  @Override
  public Discretizer copy(ParamMap extra) {
    return defaultCopy(extra);
  }

  @Override
  public StructType transformSchema(StructType schema) {
    checkedFit(schema, QuantileResource::load);
    StructType result = schema;
    for (String output : Columns.of(this, schema).outputs()) {
      result = result.add(NominalAttribute.defaultAttr().withName(output).toStructField());
    }
    return result;
  }

  @Override
  public DiscretizerModel fit(Dataset<?> dataset) {
    return fit(dataset, QuantileResource::load);
  }

  DiscretizerModel fit(Dataset<?> dataset, Pass.Loader loader) {
    Fit fit = dataset.sparkSession().withActive(() -> checkedFit(dataset.schema(), loader));
    return copyValues(new DiscretizerModel(uid, fit.run(dataset)), ParamMap.empty())
        .setParent(this);
  }

  /** Replaces one column's list, and leaves the others. An empty list is none. */
  private Discretizer setValues(
      Param<Map<String, List<Scalar>>> param, String column, Object[] values) {
    Map<String, List<Scalar>> lists = new TreeMap<>(getOrDefault(param));
    if (values.length == 0) lists.remove(column);
    else lists.put(column, Arrays.stream(values).map(Scalar::of).toList());
    return (Discretizer) set(param, Collections.unmodifiableMap(lists));
  }

  private Fit checkedFit(StructType schema, Pass.Loader loader) {
    List<Input> columns = Columns.of(this, schema).inputs();
    Set<String> seen = new HashSet<>();
    for (Input input : columns) {
      require(seen.add(input.name()), "input column \"%s\" is listed twice", input.name());
    }
    checkWeights(schema);
    List<FeatureSpec> specs = Rules.specs(this, columns);
    List<Input> inputs =
        IntStream.range(0, specs.size())
            .mapToObj(i -> columns.get(i).readBy(specs.get(i)))
            .toList();
    int[] counts = bucketCounts(inputs.size());
    var mode = getCutMode().equals("observed") ? Cuts.Mode.OBSERVED : Cuts.Mode.BALANCED;
    var cuts = Cuts.perFeature(mode, counts);
    QuantileOptions options = options(counts).withSpecs(specs);
    return new Fit(inputs, cuts, weightColumn(), options, getAggregationDepth(), loader);
  }

  private void checkWeights(StructType schema) {
    if (weightColumn() == null) return;
    DataType type = SchemaUtils.getSchemaFieldType(schema, weightColumn());
    require(
        type instanceof NumericType,
        "weight column \"%s\" must be numeric, but is %s",
        weightColumn(),
        type.catalogString());
  }

  private int[] bucketCounts(int inputs) {
    if (!isSet(numBucketsArray())) {
      return IntStream.generate(this::getNumBuckets).limit(inputs).toArray();
    }
    require(!isSet(numBuckets()), "set only one of numBuckets and numBucketsArray");
    int[] counts = getNumBucketsArray();
    require(
        counts.length == inputs,
        "there are %s input columns, but %s counts in numBucketsArray",
        inputs,
        counts.length);
    return counts;
  }

  // As in Spark's own estimators, an empty name is none.
  private String weightColumn() {
    return isSet(weightCol()) && !getWeightCol().isEmpty() ? getWeightCol() : null;
  }

  private static double defaultEpsilon() {
    try (var resource = QuantileResource.create(1, QuantileOptions.DEFAULT)) {
      return resource.epsilon();
    }
  }

  // Shards must start as fine as the buckets need, which a flush could not make up for.
  private QuantileOptions options(int[] counts) {
    QuantileOptions options = QuantileOptions.DEFAULT;
    double epsilon = Math.min(getRelativeError(), Math.nextDown(1.0)); // Spark allows 1.
    if (getExact() || epsilon < FINEST_SKETCH) return options.withExact(true);
    return options.withEpsilon(epsilon).withMaxBuckets(Arrays.stream(counts).max().orElseThrow());
  }
}
