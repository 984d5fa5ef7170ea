package io.gbtkit;

import static io.gbtkit.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Additions, gathers and scatters. The conformance cases cover their types and shapes. */
class UpdateTest {
  private static final TensorView ONE = TensorView.of(new int[] {1}).reshape();

  @Test
  void additionsFromManyThreadsLoseNothing() {
    int[] counts = new int[3];
    TensorView rows = TensorView.of(new long[] {2, 0, 2});
    try (Variable variable = Variable.wrap(TensorView.of(counts))) {
      IntStream.range(0, 10_000)
          .parallel()
          .forEach(
              _ -> {
                variable.add(Slice.ALL, ONE, CopyOptions.BROADCAST);
                variable.scatterAdd(rows, ONE, CopyOptions.BROADCAST);
              });
      assertArrayEquals(new int[] {30_000, 20_000, 30_000}, variable.gather(rows).toIntArray());
    }
    assertArrayEquals(new int[] {20_000, 10_000, 30_000}, counts);
  }

  @Test
  void oneArrayMayBeEveryArgument() {
    int[] items = {1, 2, 0};
    TensorView view = TensorView.of(items);
    view.gather(view, view);
    assertArrayEquals(new int[] {2, 0, 1}, items);
    view.scatterAdd(view, view);
    assertArrayEquals(new int[] {2, 1, 3}, items);
    view.add(Slice.parse("1:"), view.slice(":-1"));
    assertArrayEquals(new int[] {2, 3, 4}, items);
  }

  @Test
  void readOnlyViewsAreNotWritten() {
    TensorView view = TensorView.of(new int[1]);
    TensorView fixed = view.asReadOnly();
    assertRefused(Status.INVALID_ARGUMENT, "read-only", () -> fixed.add(Slice.ALL, view));
    assertRefused(Status.INVALID_ARGUMENT, "read-only", () -> fixed.scatter(view, view));
    assertRefused(Status.INVALID_ARGUMENT, "read-only", () -> view.gather(view, fixed));
    assertArrayEquals(new int[1], fixed.gather(fixed).toIntArray());
  }

  @Test
  void aLargeAdditionIsMadeInPieces() {
    int[] items = IntStream.range(0, MOST_PINNED + 9).toArray();
    TensorView view = TensorView.of(items);
    view.add(Slice.parse("1:"), view.slice(":-1"));
    view.add(Slice.ALL, ONE, CopyOptions.BROADCAST);
    assertArrayEquals(
        IntStream.range(0, items.length).map(i -> Math.max(2 * i, 1)).toArray(), items);
  }

  @Test
  void manyRowsAreMovedInPiecesAndInOrder() {
    int width = 64;
    int[] rows = new SplittableRandom(1).ints(MOST_PINNED / width + 8, 0, 5).toArray();
    float[] updates = randomFloats(2, rows.length * width);
    float[] expected = new float[5 * width];
    for (int i = 0; i < updates.length; i++) {
      expected[rows[i / width] * width + i % width] += updates[i];
    }
    float[] sums = new float[expected.length];
    TensorView table = TensorView.of(sums).reshape(5, width);
    TensorView indices = TensorView.of(rows).reshape(1, 2, rows.length / 2);
    TensorView list = TensorView.of(updates).reshape(1, 2, rows.length / 2, width);
    table.scatterAdd(indices, list);
    assertArrayEquals(expected, sums);

    table.gather(indices, list);
    float[] gathered = new float[updates.length];
    for (int i = 0; i < gathered.length; i++) {
      gathered[i] = expected[rows[i / width] * width + i % width];
    }
    assertArrayEquals(gathered, updates);

    table.scatter(indices, TensorView.of(new float[] {7}), CopyOptions.BROADCAST);
    Arrays.fill(expected, 7);
    assertArrayEquals(expected, sums);

    rows[rows.length - 1] = 5;
    String last = "indices[0, 1, " + (rows.length / 2 - 1) + "] is 5";
    assertRefused(Status.OUT_OF_RANGE, last, () -> table.scatter(indices, list));
    assertArrayEquals(expected, sums);
  }
}
