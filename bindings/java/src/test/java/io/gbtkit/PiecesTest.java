package io.gbtkit;

import static io.gbtkit.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call on large arrays does what one call on the same data outside the heap does. */
class PiecesTest {
  private static final int FEATURES = 12;
  private static final int ROWS = Pieces.VALUES / FEATURES + 70_001;
  private static final float[] VALUES = randomFloats(1, ROWS * FEATURES);
  private static final TensorView TABLE = TensorView.of(VALUES).reshape(ROWS, FEATURES);
  private static final TensorView WHOLE = offHeap(TABLE);

  @Test
  void addGivesTheSameBytes() {
    TensorView weights = TensorView.of(randomFloats(2, ROWS));
    byte[] expected = sketchOf(Batch.matrix(WHOLE).withWeights(offHeap(weights)));
    assertArrayEquals(expected, sketchOf(Batch.matrix(TABLE).withWeights(weights)));
    var columns = IntStream.range(0, FEATURES).mapToObj(i -> TABLE.slice(":, " + i)).toList();
    assertArrayEquals(expected, sketchOf(Batch.columns(columns).withWeights(weights)));
    assertArrayEquals(
        sketchOf(Batch.matrix(WHOLE.reshape(VALUES.length, 1))), sketchOf(Batch.columns(VALUES)));
  }

  @Test
  void cuttingAtPieceRowsChangesNoByte() {
    try (var resource = QuantileResource.create(FEATURES)) {
      resource.add(Batch.matrix(WHOLE.slice(":" + resource.pieceRows())));
      resource.add(Batch.matrix(WHOLE.slice(resource.pieceRows() + ":")));
      assertArrayEquals(sketchOf(Batch.matrix(WHOLE)), resource.save());
    }
  }

  @Test
  void theWidePiecesOfATableAreCopiedAndGiveTheSameBytes() {
    long[] shape = {70_000, Pieces.WIDE_VALUES / 65_536 + 1};
    long[] strides = {1, 7};
    Batch wide = Batch.matrix(TABLE.strided(0, shape, strides));
    try (var source = new BatchSource(List.of(wide).iterator(), 65_536, 0)) {
      assertFalse(source.next().isOnHeap());
      assertTrue(source.next().isOnHeap());
    }
    assertArrayEquals(sketchOf(Batch.matrix(WHOLE.strided(0, shape, strides))), sketchOf(wide));
  }

  @Test
  void copiesOfMixedTypesAreAlignedAndApart() {
    TensorView[] views = {
      TensorView.of(new byte[] {1, 2, 3}), WHOLE, TensorView.of(new long[] {4}), TABLE.slice("::-1")
    };
    try (var staging = new Staging(0)) {
      TensorView[] copies = staging.pinnable(views);
      assertArrayEquals(new byte[] {1, 2, 3}, copies[0].toByteArray());
      assertSame(WHOLE, copies[1]);
      assertArrayEquals(new long[] {4}, copies[2].toLongArray());
      assertArrayEquals(VALUES, copies[3].slice("::-1").toFloatArray());
      // The sum of these sizes is 2^64 bytes.
      TensorView vast = TABLE.strided(0, new long[] {1L << 59}, new long[1]);
      var eight = Collections.nCopies(8, vast).toArray(TensorView[]::new);
      assertRefused(Status.OUT_OF_MEMORY, "outside the heap", () -> staging.pinnable(eight));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void fitGivesTheSameBytes(boolean exact) {
    var options = QuantileOptions.DEFAULT.withMissingId(200).withExact(exact);
    try (var pieces = QuantileResource.create(FEATURES, options);
        var whole = QuantileResource.create(FEATURES, options)) {
      for (var resource : List.of(pieces, whole)) {
        resource.add(Batch.matrix(new double[FEATURES], 1, FEATURES));
        resource.fit(Batch.matrix(resource == whole ? WHOLE : TABLE), Cuts.balanced(100));
      }
      assertArrayEquals(whole.save(), pieces.save());
    }
  }

  @Test
  void aRefusalInALaterPieceChangesNothingAndNamesTheTablesRow() {
    float[] weights = new float[ROWS];
    weights[ROWS - 1] = -1;
    Batch bad = Batch.matrix(TABLE).withWeights(weights);
    try (var resource = QuantileResource.create(FEATURES)) {
      resource.add(Batch.matrix(VALUES, 1, FEATURES));
      byte[] before = resource.save();
      String row = "row " + (ROWS - 1) + " ";
      assertRefused(Status.INVALID_ARGUMENT, row, () -> resource.add(bad));
      assertRefused(Status.INVALID_ARGUMENT, row, () -> resource.fit(bad, Cuts.balanced(2)));
      assertRefused(
          Status.SHAPE_MISMATCH,
          ROWS + " rows",
          () -> resource.add(bad.withWeights(new float[ROWS + 1])));
      assertArrayEquals(before, resource.save());
    }
  }

  @Test
  void bucketizeGivesTheSameIds() {
    try (var resource = QuantileResource.create(FEATURES)) {
      resource.fit(Batch.matrix(VALUES, 1000, FEATURES), Cuts.balanced(255));
      TensorView expected =
          TensorView.of(direct(VALUES.length), DType.UINT8).reshape(ROWS, FEATURES);
      resource.bucketize(Batch.matrix(WHOLE), expected);
      byte[] ids = new byte[VALUES.length];
      try (Bucketizer buckets = resource.bucketizer()) {
        buckets.bucketize(VALUES, ids);
      }
      assertArrayEquals(expected.toByteArray(), ids);

      TensorView out = TensorView.of(ids).as(DType.UINT8);
      Batch batch = Batch.matrix(TABLE);
      assertRefused(
          Status.SHAPE_MISMATCH,
          "[" + (ROWS - 1),
          () -> resource.bucketize(batch, out.reshape(ROWS - 1, FEATURES)));
      // No piece of this overlaps itself, but the whole does.
      TensorView folded = out.strided(0, TABLE.shape(), new long[] {1, ROWS - 1});
      assertRefused(
          Status.INVALID_ARGUMENT, "share memory", () -> resource.bucketize(batch, folded));
    }
  }

  @Test
  void copiesMayOverlapAndBroadcast() {
    float[] values = VALUES.clone();
    TensorView vector = TensorView.of(values);
    vector.assign(Slice.parse("1:"), vector.slice(":-1"));
    assertTrue(Arrays.equals(values, 1, values.length, VALUES, 0, values.length - 1));

    TensorView table = vector.reshape(1, ROWS, FEATURES);
    table.assign(Slice.ALL, TABLE.slice(":, :1"), CopyOptions.BROADCAST);
    assertTrue(
        IntStream.range(0, values.length).allMatch(i -> values[i] == VALUES[i - i % FEATURES]));
    table.assign(Slice.ALL, TABLE.slice("0"), CopyOptions.BROADCAST);
    assertTrue(IntStream.range(0, values.length).allMatch(i -> values[i] == VALUES[i % FEATURES]));
    assertRefused(
        Status.SHAPE_MISMATCH,
        "[" + (ROWS - 1),
        () -> table.assign(Slice.parse("0"), TABLE.slice("1:")));
  }

  @Test
  void ranksCoverEveryValue() {
    try (var resource = QuantileResource.create(1)) {
      resource.add(Batch.columns(new float[] {0.5f}));
      double[] expected = new double[300_000];
      Arrays.setAll(expected, i -> VALUES[i] >= 0.5f ? 1 : 0);
      assertArrayEquals(expected, resource.ranks(0, TensorView.of(VALUES).slice(":300000")));
    }
  }

  @Test
  void aLargeSparseMatrixGivesTheSameBytesAndIds() {
    int[] offsets = IntStream.rangeClosed(0, ROWS).map(row -> row * FEATURES).toArray();
    int[] indices = IntStream.range(0, VALUES.length).map(i -> i % FEATURES).toArray();
    SparseMatrix matrix = SparseMatrix.csr(ROWS, FEATURES, offsets, indices, VALUES);
    SparseMatrix outside =
        SparseMatrix.csr(
            ROWS,
            FEATURES,
            offHeap(TensorView.of(offsets)),
            offHeap(TensorView.of(indices)),
            WHOLE.reshape(VALUES.length));
    assertArrayEquals(sketchOf(outside), sketchOf(matrix));
    try (Bucketizer buckets = Bucketizer.fit(Batch.matrix(VALUES, 1000, FEATURES), 16)) {
      byte[] expected = new byte[VALUES.length];
      buckets.bucketize(VALUES, expected);
      TensorView stored = TensorView.allocate(DType.UINT8, VALUES.length);
      buckets.bucketizeSparse(matrix, stored, TensorView.allocate(DType.UINT8, FEATURES));
      assertArrayEquals(expected, stored.toByteArray());
      TensorView dense = TensorView.allocate(DType.UINT8, ROWS, FEATURES);
      buckets.bucketize(matrix, dense);
      assertArrayEquals(expected, dense.toByteArray());
    }
  }
}
