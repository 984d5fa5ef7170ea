package io.gbtkit;

import static io.gbtkit.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LifetimeTest {
  private static final Batch SMALL = Batch.columns(new float[] {1, 2, 3, 4});

  @Test
  void useAfterCloseIsAnErrorAndClosingTwiceIsNot() {
    var resource = QuantileResource.create(1);
    Bucketizer buckets = resource.fitBucketizer(SMALL, Cuts.balanced(2));
    Transaction transaction = resource.begin();
    Variable variable = Variable.create(DType.FLOAT32, 4);
    TensorView view = variable.view().slice("::2");
    for (int i = 0; i < 2; i++) {
      resource.close();
      variable.close();
      transaction.close();
    }
    assertClosed(() -> resource.add(SMALL));
    assertClosed(resource::isReady);
    assertClosed(transaction::commit);
    assertClosed(() -> variable.read(Slice.ALL));
    assertClosed(view::toFloatArray);
    assertClosed(() -> buckets.bucketize(Batch.columns(view)));
    assertArrayEquals(new int[] {0, 0, 1, 1}, buckets.bucketize(SMALL));
    buckets.close();
    assertClosed(() -> buckets.bucketize(new float[1], new int[1]));
  }

  @Test
  void aBufferFromAClosedArenaIsRefused() {
    for (Arena arena : List.of(Arena.ofConfined(), Arena.ofShared())) {
      ByteBuffer buffer = arena.allocate(16, 4).asByteBuffer().order(ByteOrder.nativeOrder());
      TensorView floats = TensorView.of(buffer.asFloatBuffer());
      TensorView ids = TensorView.of(buffer, DType.INT32).reshape(4, 1);
      Batch batch = Batch.columns(floats);
      try (Bucketizer buckets = Bucketizer.fit(batch, 2);
          Variable variable = Variable.wrap(floats)) {
        arena.close();
        assertClosed(() -> buckets.bucketize(batch));
        assertClosed(() -> buckets.bucketize(SMALL, ids));
        assertClosed(() -> sketchOf(SMALL.withWeights(floats)));
        assertClosed(() -> Bucketizer.of(List.of(floats), BucketizerOptions.DEFAULT));
        assertClosed(() -> variable.read(Slice.ALL));
        assertClosed(() -> TensorView.of(buffer).toByteArray());
      }
    }
  }

  @Test
  void aConfinedBufferIsRefusedOnOtherThreads() {
    try (Arena arena = Arena.ofConfined()) {
      TensorView view = TensorView.of(arena.allocate(1).asByteBuffer());
      CompletableFuture.runAsync(
              () -> assertRefused(Status.FAILED_PRECONDITION, "confined", view::toByteArray))
          .join();
    }
  }

  @Test
  void aRefusedLeaseLetsGoOfWhatItHadTaken() {
    var destroyed = new AtomicInteger();
    var open = new Handle("handle", 1, _ -> destroyed.incrementAndGet());
    var closed = new Handle("handle", 2, _ -> {});
    closed.close();
    assertClosed(new Lease(Stream.of(), Memory.borrowed(open), Memory.borrowed(closed))::take);
    open.close();
    assertEquals(1, destroyed.get());
  }

  @Test
  void aHandleIsDestroyedOnceWhenItsLastCallEnds() {
    var destroyed = new AtomicInteger();
    var handle = new Handle("handle", 1, pointer -> destroyed.incrementAndGet());
    try (var _ = handle.lease()) {
      handle.close();
      handle.close();
      assertClosed(handle::lease);
      assertEquals(0, destroyed.get());
    }
    assertEquals(1, destroyed.get());
  }

  @Test
  void theCleanerDestroysAForgottenHandle() throws InterruptedException {
    var destroyed = new CountDownLatch(1);
    new Handle("handle", 1, pointer -> destroyed.countDown());
    for (int i = 0; i < 600 && !destroyed.await(100, TimeUnit.MILLISECONDS); i++) System.gc();
    assertEquals(0, destroyed.getCount());
  }

  @Test
  void aCallSurvivesCollectionAndCloseAndDoesNotHoldUpBucketize() {
    var resource = QuantileResource.create(1);
    resource.fit(SMALL, Cuts.balanced(2));
    TensorView ids = TensorView.allocate(DType.INT32, 4, 1);
    Runnable meanwhile =
        () -> {
          resource.bucketize(SMALL, ids);
          resource.close();
          System.gc();
        };
    resource.addAll(
        IntStream.range(0, 3)
                .peek(i -> CompletableFuture.runAsync(i == 1 ? meanwhile : System::gc).join())
                .mapToObj(i -> Batch.columns(offHeap(TensorView.of(randomFloats(i, 100_000)))))
            ::iterator);
    assertArrayEquals(new int[] {0, 0, 1, 1}, ids.toIntArray());
    assertClosed(resource::save);
  }

  @Test
  void closeRacesWithCalls() {
    for (int round = 0; round < 100; round++) {
      Bucketizer buckets = Bucketizer.fit(SMALL, 2);
      var started = new CompletableFuture<Void>();
      Runnable serve =
          () -> {
            while (true) {
              assertArrayEquals(new int[] {0, 0, 1, 1}, buckets.bucketize(SMALL));
              started.complete(null);
            }
          };
      List<CompletableFuture<Void>> servers =
          Stream.generate(() -> CompletableFuture.runAsync(() -> assertClosed(serve::run)))
              .limit(2)
              .toList();
      CompletableFuture.anyOf(started, servers.get(0)).join();
      buckets.close();
      servers.forEach(CompletableFuture::join);
    }
  }

  @Test
  void aReadSeesAllOfAnAssignmentInPiecesOrNone() {
    try (Variable variable = Variable.create(DType.INT8, 2L * MOST_PINNED + 1)) {
      Runnable fill =
          () -> {
            for (byte i = 1; i < 30; i++) {
              variable.assign(Slice.ALL, TensorView.of(new byte[] {i}), CopyOptions.BROADCAST);
            }
          };
      var writer = CompletableFuture.runAsync(fill);
      do {
        byte[] ends = variable.read(Slice.parse("::" + 2 * MOST_PINNED)).toByteArray();
        assertEquals(ends[0], ends[1]);
      } while (!writer.isDone());
      writer.join();
    }
  }
}
