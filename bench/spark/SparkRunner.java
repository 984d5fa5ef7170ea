import io.gbtkit.Gbtkit;
import io.gbtkit.spark.Discretizer;
import io.gbtkit.spark.DiscretizerModel;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.Transformer;
import org.apache.spark.ml.feature.Bucketizer;
import org.apache.spark.ml.feature.QuantileDiscretizer;
import org.apache.spark.ml.feature.StringIndexer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Times our stages, or Spark's own, on one cached table in local mode. */
final class SparkRunner {
  private static final int PARTITIONS = 4;
  private static final int WARM_UP_ROWS = 200_000;

  private Dataset<Row> table;
  private Dataset<Row> sample;
  private boolean holdsText;
  private final Map<String, Transformer> models = new HashMap<>();

  public static void main(String[] args) throws IOException {
    var runner = new SparkRunner();
    Job.serve(runner::run);
    if (runner.table != null) runner.table.sparkSession().stop();
  }

  private void run(Job job) throws IOException {
    if (table == null) cache(job);
    if (job.text("holding").equals("text") && !holdsText) cacheAsText();
    String library = job.text("library");
    boolean ours = library.equals("gbtkit");
    if (job.text("job").equals("transform")) {
      Transformer model = models.get(library);
      time(job, ours, rows -> model.transform(rows).write().format("noop").mode("append").save());
    } else {
      Estimator<? extends Transformer> estimator = estimator(job, ours);
      time(job, ours, rows -> models.put(library, estimator.fit(rows)));
      if (!holdsText) writeCuts(job, models.get(library));
    }
    job.reply("target", Gbtkit.simdTarget());
    job.reply("version", table.sparkSession().version());
  }

  // Spark's stages take many seconds, so they warm up on a sample and are timed once.
  private void time(Job job, boolean ours, Consumer<Dataset<Row>> work) {
    work.accept(sample);
    if (ours) {
      job.time(() -> work.accept(table));
      return;
    }
    long start = System.nanoTime();
    work.accept(table);
    job.reply("seconds", (System.nanoTime() - start) / 1e9);
  }

  private Estimator<? extends Transformer> estimator(Job job, boolean ours) {
    String[] inputs = table.columns();
    String[] outputs = Arrays.stream(inputs).map(name -> name + "_id").toArray(String[]::new);
    if (!ours && holdsText) {
      return new StringIndexer().setInputCols(inputs).setOutputCols(outputs);
    }
    return ours
        ? new Discretizer()
            .setInputCols(inputs)
            .setOutputCols(outputs)
            .setNumBuckets(job.count("buckets"))
            .setRelativeError(job.real("epsilon"))
            .setExact(job.text("job").equals("fit-exact"))
        : new QuantileDiscretizer()
            .setInputCols(inputs)
            .setOutputCols(outputs)
            .setNumBuckets(job.count("buckets"))
            .setRelativeError(job.real("epsilon"));
  }

  /** The edges between buckets, as `quantiles`. Spark's lists also have the two infinities. */
  private static void writeCuts(Job job, Transformer model) throws IOException {
    int count = job.count("buckets") - 1;
    double[] padded = new double[job.count("features") * count];
    Arrays.fill(padded, Double.NaN);
    List<double[]> lists =
        model instanceof DiscretizerModel ours
            ? ours.buckets().stream().map(buckets -> buckets.boundariesAsDoubles()).toList()
            : List.of(((Bucketizer) model).getSplitsArray());
    int first = model instanceof Bucketizer ? 1 : 0;
    for (int feature = 0; feature < lists.size(); feature++) {
      double[] edges = lists.get(feature);
      System.arraycopy(edges, first, padded, feature * count, edges.length - first - 1);
    }
    job.write("quantiles", padded);
  }

  private void cache(Job job) {
    SparkSession spark =
        SparkSession.builder()
            .master("local[" + job.count("threads") + "]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .getOrCreate();
    table = read(spark, job.text("values"), job.count("rows"), job.count("features"));
    int sampled = Math.min(job.count("rows"), WARM_UP_ROWS);
    sample = read(spark, job.text("values"), sampled, job.count("features"));
  }

  /** Replaces both tables for good, so the jobs on numbers must come first. */
  private void cacheAsText() {
    holdsText = true;
    table = asText(table);
    sample = asText(sample);
  }

  private static Dataset<Row> asText(Dataset<Row> numbers) {
    String[] texts =
        Arrays.stream(numbers.columns())
            .map("concat('category ', pmod(hash(%1$s), 200)) %1$s"::formatted)
            .toArray(String[]::new);
    Dataset<Row> cached = numbers.selectExpr(texts).cache();
    cached.count();
    numbers.unpersist();
    return cached;
  }

  private static Dataset<Row> read(SparkSession spark, String file, int rows, int features) {
    String schema =
        IntStream.range(0, features)
            .mapToObj(feature -> "x" + feature + " float")
            .collect(Collectors.joining(","));
    var parts =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(IntStream.range(0, PARTITIONS).boxed().toList(), PARTITIONS)
            .flatMap(part -> readPart(file, part, rows, features));
    Dataset<Row> cached = spark.createDataFrame(parts, StructType.fromDDL(schema)).cache();
    cached.count();
    return cached;
  }

  private static Iterator<Row> readPart(String file, int part, int rows, int features)
      throws IOException {
    try (FileChannel channel = FileChannel.open(Path.of(file))) {
      FloatBuffer values =
          channel
              .map(FileChannel.MapMode.READ_ONLY, 0, channel.size())
              .order(ByteOrder.nativeOrder())
              .asFloatBuffer();
      return IntStream.range(part * rows / PARTITIONS, (part + 1) * rows / PARTITIONS)
          .mapToObj(
              row -> {
                Object[] fields = new Object[features];
                Arrays.setAll(fields, feature -> values.get(row * features + feature));
                return RowFactory.create(fields);
              })
          .iterator();
    }
  }
}
