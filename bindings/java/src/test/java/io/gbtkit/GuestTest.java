package io.gbtkit;

import static io.gbtkit.ChildJvm.run;
import static io.gbtkit.Support.*;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The binding leaves the JVM's scheduler and collector free to work, under any of their flags. */
class GuestTest {
  @Test
  void addAllDoesNotPinVirtualThreads() throws Exception {
    assertEquals("[10, 10]", run(FedByQueue.class, "-XX:ActiveProcessorCount=2"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"G1", "Parallel", "Serial"})
  void manyThreadsBucketizeInASmallHeap(String collector) throws Exception {
    assertEquals("200", run(Crowd.class, "-XX:+Use" + collector + "GC", "-Xmx256m"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"G1", "Parallel", "Serial", "Z"})
  void aCallThatRunsOrWaitsDoesNotHoldUpTheCollector(String collector) throws Exception {
    assertEquals("true", run(Endless.class, "-XX:+Use" + collector + "GC", "-Xmx32m"));
  }

  @Test
  void underG1TheValuesOfALargeBatchAreNotCopied() throws Exception {
    assertEquals("true", run(Endless.class, "-XX:+UseG1GC", "-Xmx32m", "-DinHeap=true"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-XX:+UseG1GC -Xcheck:jni",
        "-XX:+UseG1GC -XX:+UseCompactObjectHeaders",
        "-XX:+UseG1GC --limit-modules=java.base",
        "-XX:+UseSerialGC"
      })
  void largeArraysGiveTheSameResultsPinnedOrCopied(String options) throws Exception {
    assertEquals("[true, true, true, true]", run(LargeArrays.class, options.split(" ")));
  }

  @Test
  void aHeapBufferOfDoublesIsAcceptedWithCompactHeaders() throws Exception {
    assertEquals(
        "[1, 0, 2][2.0, 1.0, 3.0][3.0, 1.0, 2.0][10.0, 10.0, 6.0]",
        run(HeapDoubles.class, "-XX:+UseCompactObjectHeaders"));
  }

  /** The producers start once there is an addAll waiting for each core. */
  static final class FedByQueue {
    public static void main(String[] args) throws Exception {
      int cores = Runtime.getRuntime().availableProcessors();
      var queue = new SynchronousQueue<Batch>();
      var waiting = new CountDownLatch(cores);
      Callable<Long> consume =
          () -> {
            try (var resource = QuantileResource.create(1)) {
              resource.addAll(Stream.generate(() -> take(queue, waiting)).limit(10)::iterator);
              return resource.stats(0).rows();
            }
          };
      try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
        var consumers = Stream.generate(() -> threads.submit(consume)).limit(cores).toList();
        waiting.await();
        for (int i = 0; i < 10 * cores; i++) {
          threads.submit(() -> {
            queue.put(Batch.columns(new float[] {1}));
            return null;
          });
        }
        List<Long> rows = new ArrayList<>();
        for (Future<Long> consumer : consumers) rows.add(consumer.get());
        System.out.print(rows);
      }
    }

    private static Batch take(SynchronousQueue<Batch> queue, CountDownLatch waiting) {
      waiting.countDown();
      try {
        return queue.take();
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** Counts the threads that finish. Each call has new arrays, so collections are frequent. */
  static final class Crowd {
    public static void main(String[] args) {
      float[] table = randomFloats(1, 5000 * 16);
      var finished = new AtomicInteger();
      try (Bucketizer buckets = Bucketizer.fit(Batch.matrix(table, 5000, 16), 255);
          var threads = Executors.newFixedThreadPool(200)) {
        var ready = new Phaser(200);
        Runnable serve =
            () -> {
              ready.arriveAndAwaitAdvance();
              for (int i = 0; i < 20; i++) {
                buckets.bucketize(table.clone(), new byte[table.length]);
                buckets.bucketize(Batch.matrix(table.clone(), 5000, 16));
              }
              finished.incrementAndGet();
            };
        for (int i = 0; i < 200; i++) threads.execute(serve);
      }
      System.out.print(finished);
    }
  }

  /** One add runs for hours, on more rows than a copy could hold. Another waits with its arrays. */
  static final class Endless {
    static volatile byte[] garbage;

    public static void main(String[] args) {
      var resource = QuantileResource.create(1, QuantileOptions.DEFAULT.withMaxThreads(1));
      TensorView zero =
          Boolean.getBoolean("inHeap")
              ? TensorView.of(new float[1])
              : TensorView.of(direct(4), DType.FLOAT32);
      var adders =
          Stream.of(
                  Batch.columns(zero.strided(0, new long[] {1L << 46}, new long[1])),
                  Batch.columns(new float[Pinning.LEAST_ELEMENTS]))
              .map(batch -> keepAdding(resource, batch.withWeight(2)))
              .toList();
      while (!adders.stream().allMatch(Endless::isAdding)) Thread.yield();
      for (int i = 0; i < 1000; i++) garbage = new byte[1 << 20];
      System.out.print(adders.stream().allMatch(Endless::isAdding));
    }

    private static Thread keepAdding(QuantileResource resource, Batch batch) {
      return Thread.ofPlatform().daemon().start(() -> {
        while (true) resource.add(batch);
      });
    }

    private static boolean isAdding(Thread thread) {
      StackTraceElement[] frames = thread.getStackTrace();
      return frames.length > 0 && frames[0].getMethodName().equals("resourceAdd");
    }
  }

  /** Says, for each form of batch, whether the heap gives what memory outside it does. */
  static final class LargeArrays {
    private static final int ROWS = 3 * Pinning.LEAST_ELEMENTS;

    public static void main(String[] args) {
      TensorView table = TensorView.of(randomFloats(1, 3 * ROWS)).reshape(ROWS, 3);
      TensorView first = table.slice(":, 0");
      TensorView last = table.slice("::-1, 2");
      TensorView other = TensorView.of(randomFloats(2, ROWS));
      ByteBuffer bytes = ByteBuffer.allocate(8 * ROWS).order(ByteOrder.nativeOrder());
      bytes.asDoubleBuffer().put(new Random(3).doubles(ROWS).toArray());
      List<Function<UnaryOperator<TensorView>, Batch>> forms =
          List.of(
              at -> Batch.matrix(at.apply(table)).withWeights(at.apply(other)),
              at -> Batch.columns(Stream.of(first, last, other, first).map(at).toList()),
              at -> Batch.columns(Column.of(offHeap(other)), Column.of(at.apply(last))),
              at -> Batch.columns(at.apply(TensorView.of(bytes, DType.FLOAT64))));
      System.out.print(
          forms.stream()
              .map(form -> areAlike(form.apply(view -> view), form.apply(Support::offHeap)))
              .toList());
    }

    private static boolean areAlike(Batch inHeap, Batch outside) {
      try (Bucketizer got = Bucketizer.fit(inHeap, 255);
          Bucketizer expected = Bucketizer.fit(outside, 255)) {
        return Arrays.equals(expected.save(), got.save())
            && Arrays.equals(expected.bucketize(outside), got.bucketize(inHeap));
      }
    }
  }

  static final class HeapDoubles {
    public static void main(String[] args) {
      ByteBuffer buffer = ByteBuffer.allocate(24).order(ByteOrder.nativeOrder());
      buffer.asDoubleBuffer().put(new double[] {2, 1, 3});
      TensorView doubles = TensorView.of(buffer, DType.FLOAT64);
      try (Bucketizer buckets = Bucketizer.fit(Batch.matrix(doubles.reshape(3, 1)), 3)) {
        System.out.print(Arrays.toString(buckets.bucketize(Batch.columns(doubles))));
      }
      System.out.print(Arrays.toString(doubles.toDoubleArray()));
      doubles.assign(Slice.ALL, doubles.slice("::-1"));
      System.out.print(Arrays.toString(doubles.toDoubleArray()));
      TensorView rows = TensorView.of(new int[] {2, 2, 0});
      doubles.add(Slice.parse("1:"), doubles.slice(":-1"));
      doubles.scatterAdd(rows, doubles);
      System.out.print(Arrays.toString(doubles.gather(rows).toDoubleArray()));
    }
  }
}
