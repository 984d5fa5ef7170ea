package io.gbtkit;

import static io.gbtkit.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call on large arrays does what one call on the same data outside the heap does. */
class PiecesTest {
  private static final int FEATURES = 12;
  private static final int ROWS = MOST_PINNED / FEATURES + 70_001;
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
    try (var resource = QuantileResource.create(64)) {
      int piece = (int) resource.pieceRows();
      TensorView table = TensorView.of(randomFloats(3, (piece + 999) * 64)).reshape(piece + 999, 64);
      resource.add(Batch.matrix(table.slice(":" + piece)));
      resource.add(Batch.matrix(table.slice(piece + ":")));
      assertArrayEquals(sketchOf(Batch.matrix(table)), resource.save());
    }
  }

  @Test
  void addGivesTheSameBytesOnAResourceThatHasRows() {
    try (var copied = QuantileResource.create(FEATURES)) {
      copied.add(firstRows(VALUES, 10_000, FEATURES));
      try (var inPlace = copied.clone()) {
        copied.add(Batch.matrix(TABLE));
        inPlace.add(Batch.matrix(WHOLE));
        assertArrayEquals(inPlace.save(), copied.save());
      }
    }
  }

  @Test
  void aCopyThatNoMemoryHoldsIsRefused() {
    TensorView vast = TABLE.strided(0, new long[] {1L << 59}, new long[1]);
    Batch weighted = Batch.columns(vast).withWeights(vast);
    assertRefused(Status.OUT_OF_MEMORY, "outside the heap", () -> sketchOf(weighted));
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
  void aRefusalInALateRowChangesNothingAndNamesTheTablesRow() {
    float[] weights = new float[ROWS];
    weights[ROWS - 1] = -1;
    Batch bad = Batch.matrix(TABLE).withWeights(weights);
    try (var resource = QuantileResource.create(FEATURES)) {
      resource.add(firstRows(VALUES, 1, FEATURES));
      byte[] before = resource.save();
      String row = "row " + (ROWS - 1) + " ";
      var refusal = assertRefused(Status.INVALID_ARGUMENT, row, () -> resource.add(bad));
      assertEquals(OptionalLong.of(ROWS - 1), refusal.row());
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
      resource.fit(firstRows(VALUES, 1000, FEATURES), Cuts.balanced(255));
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
          () -> resource.bucketize(batch, out.reshape(ROWS, FEATURES).slice("1:")));
      // No piece of this overlaps itself, but the whole does.
      TensorView folded = out.strided(0, TABLE.shape(), new long[] {1, ROWS - 1});
      assertRefused(
          Status.INVALID_ARGUMENT, "share memory", () -> resource.bucketize(batch, folded));
    }
  }

  @Test
  void columnsAreBucketizedInPiecesUnlessOneIsRagged() {
    int rows = DenseBatch.PIECE_VALUES + 7;
    boolean[] valid = new boolean[rows];
    for (int i = 0; i < rows; i++) valid[i] = i % 3 != 0;
    Column left = Column.of(TensorView.of(VALUES).slice(":" + rows)).withValid(valid);
    Column right = Column.of(TensorView.of(VALUES).slice(-rows + ":").slice("::-1"));
    Batch inPlace =
        Batch.columns(
            new Column(offHeap(left.values()), offHeap(left.valid()), null),
            Column.of(offHeap(right.values())));
    try (Bucketizer buckets = Bucketizer.fit(firstRows(VALUES, 1000, 2), 255)) {
      TensorView expected = offHeap(TensorView.allocate(DType.UINT8, rows, 2));
      buckets.bucketize(inPlace, expected);
      TensorView ids =
          TensorView.allocate(DType.UINT8, 2, rows)
              .strided(0, expected.shape(), new long[] {1, rows});
      Batch ragged = Batch.columns(left.withValid(Arrays.copyOf(valid, rows - 1)), right);
      assertRefused(Status.SHAPE_MISMATCH, "" + (rows - 1), () -> buckets.bucketize(ragged, ids));
      assertArrayEquals(new byte[2 * rows], ids.toByteArray());
      buckets.bucketize(Batch.columns(left, right), ids);
      assertArrayEquals(expected.toByteArray(), ids.toByteArray());
    }
  }

  @Test
  void idsMayTakeThePlaceOfTheValuesInAnArray() {
    int rows = 2 * DenseBatch.PIECE_VALUES;
    TensorView both = TensorView.of(IntStream.range(0, rows).toArray()).reshape(rows, 1);
    var middle = List.of(TensorView.of(new int[] {rows / 2, rows}));
    try (Bucketizer buckets = Bucketizer.of(middle, BucketizerOptions.DEFAULT)) {
      int[] expected = buckets.bucketize(Batch.matrix(both));
      buckets.bucketize(Batch.matrix(both), both.slice("::-1"));
      assertArrayEquals(expected, both.slice("::-1").toIntArray());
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
    TensorView folded = vector.strided(0, TABLE.shape(), new long[] {1, ROWS - 1});
    assertRefused(Status.INVALID_ARGUMENT, "share memory", () -> folded.assign(Slice.ALL, TABLE));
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
    try (Bucketizer buckets = Bucketizer.fit(firstRows(VALUES, 1000, FEATURES), 16)) {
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
