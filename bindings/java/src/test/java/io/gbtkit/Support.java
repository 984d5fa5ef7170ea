package io.gbtkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.function.Executable;

final class Support {
  /** More elements than this are copied to and from an array in pieces. */
  static final int MOST_PINNED = 1 << 23;

  private Support() {}

  static GbtException assertRefused(Status code, String words, Executable call) {
    GbtException refusal = assertThrows(GbtException.class, call);
    assertEquals(code, refusal.code(), refusal.getMessage());
    assertTrue(refusal.getMessage().contains(words), refusal.getMessage());
    return refusal;
  }

  static void assertClosed(Executable call) {
    assertRefused(Status.FAILED_PRECONDITION, "is closed", call);
  }

  /** The least of a few rounds leaves out linking, and is over before escape analysis starts. */
  static void assertAllocatesNothing(Runnable call) {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long least = Long.MAX_VALUE;
    for (int round = 0; round < 5; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 10; i++) call.run();
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertEquals(0, least);
  }

  static float[] randomFloats(long seed, int count) {
    var random = new SplittableRandom(seed);
    float[] values = new float[count];
    for (int i = 0; i < count; i++) values[i] = random.nextFloat();
    return values;
  }

  static ByteBuffer direct(long bytes) {
    return ByteBuffer.allocateDirect((int) bytes).order(ByteOrder.nativeOrder());
  }

  /** A copy that the library reads in place, in one call. */
  static TensorView offHeap(TensorView view) {
    TensorView copy =
        TensorView.of(direct(view.size() * view.dtype().size()), view.dtype())
            .reshape(view.shape());
    view.read(Slice.ALL, copy);
    return copy;
  }

  static Batch firstRows(float[] values, int rows, int features) {
    return Batch.matrix(Arrays.copyOf(values, rows * features), rows, features);
  }

  static byte[] sketchOf(Batch batch) {
    try (var resource = QuantileResource.create(batch.numFeatures())) {
      resource.add(batch);
      return resource.save();
    }
  }

  static double[] boundaries(QuantileResource resource, int feature) {
    try (Bucketizer buckets = resource.bucketizer()) {
      return buckets.feature(feature).boundariesAsDoubles();
    }
  }
}
