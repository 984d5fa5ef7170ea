package io.gbtkit.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** It needs the packaged jar and a JVM of its own, so it runs only under -Dtest=ClusterIT. */
class ClusterIT {
  /** Stops a worker in the second pass, once both executors have done a part of that pass. */
  private static final class Outage extends SparkListener {
    final AtomicInteger lostTasks = new AtomicInteger();
    private final Set<String> executors = ConcurrentHashMap.newKeySet();
    private final Process worker;
    private int passes;

    Outage(Process worker) {
      this.worker = worker;
    }

    @Override
    public void onJobStart(SparkListenerJobStart start) {
      passes++;
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd end) {
      if (!end.taskInfo().successful()) lostTasks.incrementAndGet();
      if (passes == 2 && executors.add(end.taskInfo().executorId()) && executors.size() == 2) {
        Cluster.stop(worker);
      }
    }
  }

  @Test
  @Timeout(value = 20, unit = TimeUnit.MINUTES)
  void losingAWorkerMidJobChangesNothing(@TempDir Path home) throws IOException, TimeoutException {
    var table = new WeightedTable(40_000);
    try (var cluster = new Cluster(home)) {
      cluster.startMaster();
      Process doomed = cluster.startWorker();
      cluster.startWorker();
      try (SparkSession spark = connect(cluster)) {
        var outage = new Outage(doomed);
        spark.sparkContext().addSparkListener(outage);
        Dataset<Row> data = table.frame(spark, 60);
        DiscretizerModel model = WeightedTable.discretizer().setExact(true).fit(data);

        spark.sparkContext().listenerBus().waitUntilEmpty(TimeUnit.MINUTES.toMillis(5));
        assertFalse(doomed.isAlive(), "the worker was never stopped");
        assertTrue(outage.lostTasks.get() > 0, "the outage cost no task");
        assertEquals(table.exactBoundaries(), Support.boundaries(model));

        List<Row> ids = model.setHandleInvalid("keep").transform(data).collectAsList();
        assertEquals(WeightedTable.BUCKETS[1] + 1, Set.copyOf(Support.ids(ids, "f_id")).size());
      }
    }
  }

  // The session starts once both executors have registered.
  private static SparkSession connect(Cluster cluster) {
    return Support.onLoopback(cluster.url())
        .config("spark.jars", Cluster.gbtkitJars())
        .config("spark.cores.max", 2)
        .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        .config("spark.scheduler.minRegisteredResourcesRatio", 1.0)
        .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "10min")
        .config("spark.shuffle.io.maxRetries", 0)
        .getOrCreate();
  }
}
