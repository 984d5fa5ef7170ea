package io.gbtkit.spark;

import static io.gbtkit.spark.Support.assertRefused;
import static io.gbtkit.spark.Support.over;
import static io.gbtkit.spark.Support.spark;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.gbtkit.GbtException;
import io.gbtkit.QuantileResource;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.util.TaskCompletionListener;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Keeps every resource reachable, so that the garbage collector cannot hide a leak. */
class NativeMemoryTest {
  private static final Queue<QuantileResource> LOADED = new ConcurrentLinkedQueue<>();
  private static final BlockingQueue<Boolean> OPEN_AT_TASK_END = new LinkedBlockingQueue<>();
  private static final AtomicLong CALLS = new AtomicLong();
  private static final long MID_SCAN = 20_000;

  @BeforeEach
  void forget() {
    LOADED.clear();
    OPEN_AT_TASK_END.clear();
  }

  private static QuantileResource load(byte[] saved) {
    QuantileResource resource = QuantileResource.load(saved);
    LOADED.add(resource);
    TaskContext task = TaskContext.get();
    if (task != null) {
      TaskCompletionListener check = unused -> OPEN_AT_TASK_END.add(isOpen(resource));
      task.addTaskCompletionListener(check);
    }
    return resource;
  }

  private static boolean isOpen(QuantileResource resource) {
    try {
      return resource.numFeatures() > 0;
    } catch (GbtException closed) {
      return false;
    }
  }

  private static void fit(long rows, int partitions, UDF1<Long, Long> value) {
    Dataset<Row> data =
        spark()
            .range(0, rows, 1, partitions)
            .select(udf(value, LongType).apply(col("id")).as("l"), col("id").cast("float"));
    Discretizer stage = over(new Discretizer(), "l", "id").setNumBuckets(1000).setExact(true);
    stage.fit(data, NativeMemoryTest::load);
  }

  // A cancelled job ends before its task does, hence the wait.
  private static void assertAllClosed() throws InterruptedException {
    assertEquals(false, OPEN_AT_TASK_END.poll(5, TimeUnit.MINUTES));
    assertFalse(OPEN_AT_TASK_END.contains(true));
    assertFalse(LOADED.isEmpty());
    assertFalse(LOADED.stream().anyMatch(NativeMemoryTest::isOpen));
  }

  @Test
  void afterAFit() throws InterruptedException {
    fit(MID_SCAN, 3, id -> id);
    assertAllClosed();
  }

  @Test
  void afterATaskFails() throws InterruptedException {
    UDF1<Long, Long> failing =
        id -> {
          if (id == MID_SCAN) throw new IllegalStateException("the source broke");
          return id;
        };
    assertRefused("the source broke", () -> fit(2 * MID_SCAN, 1, failing));
    assertAllClosed();
  }

  @Test
  void afterATaskIsKilled() throws InterruptedException {
    UDF1<Long, Long> cancelling =
        id -> {
          if (id == MID_SCAN) new Thread(() -> spark().sparkContext().cancelAllJobs()).start();
          return id;
        };
    assertRefused("cancelled", () -> fit(1L << 40, 1, cancelling));
    assertAllClosed();
  }

  @Test
  void afterTheDriverRefusesDataThatChanged() throws InterruptedException {
    assertRefused("pass", () -> fit(MID_SCAN, 1, id -> CALLS.incrementAndGet() << (id % 2 * 40)));
    assertAllClosed();
  }
}
