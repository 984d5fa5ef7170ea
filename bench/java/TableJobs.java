import com.sun.management.ThreadMXBean;
import io.gbtkit.Batch;
import io.gbtkit.Bucketizer;
import io.gbtkit.Cuts;
import io.gbtkit.DType;
import io.gbtkit.QuantileOptions;
import io.gbtkit.QuantileResource;
import io.gbtkit.TensorView;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Fits, bucketizes, merges, saves and loads one table. */
final class TableJobs implements AutoCloseable {
  private static final int SHARDS = 16;

  private final Job job;
  private final int rows;
  private final int features;
  private final float[] values;
  private final byte[] ids;
  private final ArrowColumns arrow;
  private final Batch table;
  private QuantileResource resource;
  private byte[] saved;

  private TableJobs(Job job) throws IOException {
    this.job = job;
    rows = job.count("rows");
    features = job.count("features");
    boolean isWide = job.text("dtype").equals("float64");
    values = isWide ? null : job.readFloats("values");
    TensorView vector = isWide ? TensorView.of(job.readDoubles("values")) : TensorView.of(values);
    ids = new byte[rows * features];
    arrow = job.text("layout").equals("arrow") ? new ArrowColumns(values, features) : null;
    Batch plain = arrow != null ? arrow.batch() : Batch.matrix(laidOut(vector));
    table = job.text("weights").isEmpty() ? plain : plain.withWeights(job.readFloats("weights"));
  }

  static void run(Job job) throws IOException {
    try (var jobs = new TableJobs(job)) {
      jobs.time();
      jobs.writeResults();
    }
  }

  @Override
  public void close() {
    keep(null);
    if (arrow != null) arrow.close();
  }

  private void keep(QuantileResource next) {
    if (resource != null) resource.close();
    resource = next;
  }

  private void time() {
    switch (job.text("job")) {
      case "sketch" -> job.time(this::sketch);
      case "bucketize" -> timeBucketize();
      case "fit-bucketize" -> job.time(this::fitAndBucketize);
      case "exact" -> job.time(this::fitExactly);
      case "merge" -> timeMerge();
      case "save", "load" -> timeSaveOrLoad();
      default -> throw new IllegalArgumentException("unknown job " + job.text("job"));
    }
  }

  private TensorView laidOut(TensorView vector) {
    boolean byRows = job.text("layout").equals("rows");
    long[] strides = byRows ? new long[] {features, 1} : new long[] {1, rows};
    return vector.strided(0, new long[] {rows, features}, strides);
  }

  private QuantileResource empty() {
    var options = QuantileOptions.DEFAULT.withEpsilon(job.real("epsilon"));
    return QuantileResource.create(features, options.withMaxThreads(job.count("threads")));
  }

  private void sketch() {
    keep(empty());
    resource.add(table);
    resource.flush(job.count("buckets"));
  }

  private void fitExactly() {
    var options = QuantileOptions.DEFAULT.withExact(true).withMaxThreads(job.count("threads"));
    keep(QuantileResource.create(features, options));
    resource.fit(table, Cuts.quantiles(job.count("buckets")));
  }

  private void bucketizeTable() {
    resource.bucketize(table, laidOut(TensorView.of(ids).as(DType.UINT8)));
  }

  private void fitAndBucketize() {
    sketch();
    bucketizeTable();
  }

  private void timeBucketize() {
    sketch();
    if (job.count("batch_rows") != 1) {
      job.time(this::bucketizeTable);
      return;
    }
    // A server is handed each row as an array of its own.
    float[][] requests = new float[rows][];
    Arrays.setAll(
        requests, row -> Arrays.copyOfRange(values, row * features, (row + 1) * features));
    byte[][] answers = new byte[rows][features];
    try (Bucketizer buckets = resource.bucketizer()) {
      Runnable serve =
          () -> {
            for (int row = 0; row < rows; row++) buckets.bucketize(requests[row], answers[row]);
          };
      job.time(serve);
      var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      long before = threads.getCurrentThreadAllocatedBytes();
      serve.run();
      long allocated = threads.getCurrentThreadAllocatedBytes() - before;
      job.reply("allocations", (double) allocated / rows);
    }
    for (int row = 0; row < rows; row++) {
      System.arraycopy(answers[row], 0, ids, row * features, features);
    }
  }

  private void timeMerge() {
    List<QuantileResource> shards = IntStream.range(0, SHARDS).mapToObj(this::shard).toList();
    job.time(
        () -> {
          keep(empty());
          shards.forEach(resource::merge);
        });
    shards.forEach(QuantileResource::close);
    resource.flush(job.count("buckets"));
  }

  private QuantileResource shard(long index) {
    String range = rows * index / SHARDS + ":" + rows * (index + 1) / SHARDS;
    QuantileResource shard = empty();
    shard.add(Batch.matrix(laidOut(TensorView.of(values)).slice(range)));
    return shard;
  }

  /** Does both, so that each is checked by the other, and times the one that the job names. */
  private void timeSaveOrLoad() {
    try (QuantileResource original = empty()) {
      original.add(table);
      Runnable save = () -> saved = original.save();
      Runnable load = () -> keep(QuantileResource.load(saved));
      save.run();
      job.time(job.text("job").equals("save") ? save : load);
      load.run();
    }
    job.reply("bytes", saved.length);
    resource.flush(job.count("buckets"));
  }

  private void writeResults() throws IOException {
    try (Bucketizer bucketizer = resource.bucketizer()) {
      Runner.writeBoundaries(job, bucketizer);
    }
    if (job.text("job").equals("exact")) return;
    job.write(
        "quantiles",
        IntStream.range(0, features)
            .boxed()
            .flatMap(feature -> resource.quantiles(feature, job.fractions()).stream())
            .mapToDouble(Number::doubleValue)
            .toArray());
    if (job.text("job").endsWith("bucketize")) job.write("ids", ids);
  }
}
