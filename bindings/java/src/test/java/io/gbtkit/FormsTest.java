package io.gbtkit;

import static io.gbtkit.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FormsTest {
  private final BufferAllocator allocator = new RootAllocator();

  /** Arrow throws here if a buffer was not released. */
  @AfterEach
  void closeAllocator() {
    allocator.close();
  }

  @Test
  void anArrayOfAnotherLengthThanItsShapeIsRefused() {
    assertRefused(Status.SHAPE_MISMATCH, "7 elements", () -> Batch.matrix(new float[7], 3, 2));
    assertRefused(Status.SHAPE_MISMATCH, "8 elements", () -> Batch.matrix(new double[8], 3, 2));
    assertRefused(Status.SHAPE_MISMATCH, "2 elements", () -> Batch.matrix(new double[2], 0, 2));
    assertRefused(Status.OUT_OF_RANGE, "20 bytes", () -> Batch.matrix(new float[5], 3, 2));
    assertRefused(Status.SHAPE_MISMATCH, "2 elements", () -> TensorView.of(new int[2]).reshape());
    assertRefused(Status.SHAPE_MISMATCH, "9 bytes", () -> TensorView.of(direct(9), DType.FLOAT64));
    var spare = SparseMatrix.csr(1, 2, new int[] {0, 1}, new int[] {0, 1}, new float[2]);
    assertRefused(Status.INVALID_ARGUMENT, "offsets", () -> sketchOf(spare));
  }

  @Test
  void weightsHaveAnyOfTensorFlowsShapes() {
    Batch batch = Batch.columns(new float[] {1, 2, 3});
    double[] each = {1, 2, 4};
    assertArrayEquals(
        sketchOf(batch.withWeights(each)),
        sketchOf(batch.withWeights(TensorView.of(each).reshape(3, 1))));
    assertArrayEquals(sketchOf(batch.withWeight(2)), sketchOf(batch.withWeights(new double[] {2})));
  }

  @Test
  void columnsCarryValidityAndUnits() {
    Column days =
        Column.of(TensorView.of(new long[] {19_000, 0, 19_400}))
            .withValid(new boolean[] {true, false, true})
            .withUnit(Unit.DATE_DAYS);
    Column pay = Column.of(TensorView.of(new float[] {52_000, 18_500, 97_000}));
    try (Bucketizer buckets = Bucketizer.fit(Batch.columns(days, pay), 255)) {
      assertArrayEquals(new int[] {0, 1, 2, 0, 1, 2}, buckets.bucketize(Batch.columns(days, pay)));
      assertEquals(Unit.DATE_DAYS, buckets.featureSpec(0).unit());
      Batch millis = Batch.columns(days.withUnit(Unit.ZONED_MILLIS), pay);
      assertRefused(Status.TYPE_MISMATCH, "", () -> buckets.bucketize(millis));
      Batch ragged = Batch.columns(days.withValid(new boolean[4]), pay);
      assertRefused(Status.SHAPE_MISMATCH, "valid", () -> buckets.bucketize(ragged));
    }
  }

  @Test
  void sparseMatricesMatchTheirDenseTable() {
    Batch dense = Batch.matrix(new float[] {5, 0, 0, -1, 7, 2}, 3, 2);
    SparseMatrix csr =
        SparseMatrix.csr(
            3, 2, new int[] {0, 1, 2, 4}, new int[] {0, 1, 1, 0}, new float[] {5, -1, 2, 7});
    SparseMatrix csc =
        SparseMatrix.csc(
            3, 2, new int[] {0, 2, 4}, new int[] {0, 2, 1, 2}, new double[] {5, 7, -1, 2});
    for (Batch batch : List.of(dense, csr, csc)) {
      try (Bucketizer buckets = Bucketizer.fit(batch.withWeights(new float[] {1, 2, 3}), 4)) {
        assertArrayEquals(new int[] {1, 1, 0, 0, 2, 2}, buckets.bucketize(batch));
      }
    }
    try (Bucketizer buckets = Bucketizer.fit(csr, 4)) {
      int[] stored = new int[4];
      int[] absent = new int[2];
      buckets.bucketizeSparse(csr, TensorView.of(stored), TensorView.of(absent));
      assertArrayEquals(new int[] {1, 0, 2, 2}, stored);
      assertArrayEquals(new int[] {0, 1}, absent);
      assertArrayEquals(new int[] {1, 3, 3, 0, 2, 2}, buckets.bucketize(csc.withAbsentAsMissing()));
    }
    var outside = SparseMatrix.csr(1, 2, new int[] {0, 1}, new int[] {2}, new float[1]);
    assertRefused(Status.OUT_OF_RANGE, "column 2", () -> sketchOf(outside));
  }

  @Test
  void arrowColumnsAreMatchedByNameAndNullIsMissing() {
    try (var root =
            VectorSchemaRoot.of(
                longs("age", 30L, null, 50L), doubles("w", 1, 1, 4), doubles("pay", 3, 2, 1));
        var swapped = VectorSchemaRoot.of(doubles("pay", 1, 3), longs("age", null, 50L));
        ArrowBatch batch = ArrowBatch.of(root, allocator).withWeightColumn("w");
        ArrowBatch later = ArrowBatch.of(swapped, allocator);
        Bucketizer buckets = Bucketizer.fit(batch, 2)) {
      assertEquals(Optional.of("pay"), buckets.feature(1).name());
      assertArrayEquals(new int[] {0, 1, 2, 1, 1, 0}, buckets.bucketize(batch));
      assertArrayEquals(new int[] {2, 0, 1, 1}, buckets.bucketize(later));
      Batch weighted = later.withWeight(2);
      later.close();
      assertClosed(() -> buckets.bucketize(weighted));
    }
  }

  @Test
  void aLargeArrowBatchIsBucketizedIntoAnArray() {
    int rows = DenseBatch.PIECE_VALUES / 2 + 1001;
    float[] values = randomFloats(1, 2 * rows);
    var left = new Float4Vector("left", allocator);
    var right = new Float4Vector("right", allocator);
    for (int i = 0; i < values.length; i++) {
      if (values[i] < 0.1) values[i] = Float.NaN;
      else (i % 2 == 0 ? left : right).setSafe(i / 2, values[i]);
    }
    left.setValueCount(rows);
    right.setValueCount(rows);
    try (var root = VectorSchemaRoot.of(left, right);
        Bucketizer buckets = Bucketizer.fit(firstRows(values, 1000, 2), 255)) {
      byte[] expected = new byte[values.length];
      buckets.bucketize(values, expected);
      TensorView ids = TensorView.allocate(DType.UINT8, rows, 2);
      try (ArrowBatch batch = ArrowBatch.of(root, allocator)) {
        buckets.bucketize(batch, ids);
      }
      assertArrayEquals(expected, ids.toByteArray());

      right.setValueCount(rows - 1);
      TensorView untouched = TensorView.allocate(DType.UINT8, rows, 2);
      try (ArrowBatch ragged = ArrowBatch.of(root, allocator)) {
        assertRefused(
            Status.SHAPE_MISMATCH, "needs " + rows, () -> buckets.bucketize(ragged, untouched));
      }
      assertArrayEquals(new byte[values.length], untouched.toByteArray());
    }
  }

  @Test
  void aReaderIsAddedWholeOrNotAtAll() throws IOException {
    byte[] bytes = twoBatchesAndAnEmptyOne();
    try (var resource = QuantileResource.create(1)) {
      ArrowBatch.addAll(resource, reader(bytes, bytes.length), allocator, "w");
      FeatureStats stats = resource.stats(0);
      assertEquals(2, stats.missingRows());
      assertEquals(4, stats.totalWeight());
      assertEquals(Optional.of("age"), stats.name());
      ArrowReader cutShort = reader(bytes, bytes.length - 20);
      assertRefused(
          Status.SOURCE_FAILED,
          "batch 2",
          () -> ArrowBatch.addAll(resource, cutShort, allocator, "w"));
      assertEquals(4, resource.stats(0).rows());
    }
  }

  @Test
  void aReaderDoesNotRunUnderNativeCode() throws IOException {
    var callers = new HashSet<String>();
    var source =
        new ByteArrayInputStream(twoBatchesAndAnEmptyOne()) {
          @Override
          public int read(byte[] into, int offset, int length) {
            StackWalker.getInstance().forEach(frame -> callers.add(frame.getClassName()));
            return super.read(into, offset, length);
          }
        };
    try (var resource = QuantileResource.create(2)) {
      ArrowBatch.addAll(resource, new ArrowStreamReader(source, allocator), allocator, null);
    }
    assertTrue(callers.contains(ArrowBatch.class.getName()));
    assertFalse(callers.contains(Native.class.getName()));
  }

  @Test
  void aStreamIsAddedByItsAddress() throws IOException {
    byte[] bytes = twoBatchesAndAnEmptyOne();
    try (var resource = QuantileResource.create(1);
        var stream = ArrowArrayStream.allocateNew(allocator)) {
      Data.exportArrayStream(allocator, reader(bytes, bytes.length), stream);
      resource.addArrowStream(stream.memoryAddress(), "w");
      stream.release();
      assertEquals(4, resource.stats(0).totalWeight());
    }
  }

  private byte[] twoBatchesAndAnEmptyOne() throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var root = VectorSchemaRoot.of(longs("age", 30L, null), doubles("w", 2, 5));
        var writer = new ArrowStreamWriter(root, null, bytes)) {
      writer.writeBatch();
      writer.writeBatch();
      root.setRowCount(0);
      writer.writeBatch();
    }
    return bytes.toByteArray();
  }

  private ArrowReader reader(byte[] bytes, int length) {
    return new ArrowStreamReader(new ByteArrayInputStream(bytes, 0, length), allocator);
  }

  private FieldVector longs(String name, Long... values) {
    var vector = new BigIntVector(name, allocator);
    for (int i = 0; i < values.length; i++) {
      if (values[i] != null) vector.setSafe(i, values[i]);
    }
    vector.setValueCount(values.length);
    return vector;
  }

  private FieldVector doubles(String name, double... values) {
    var vector = new Float8Vector(name, allocator);
    for (int i = 0; i < values.length; i++) vector.setSafe(i, values[i]);
    vector.setValueCount(values.length);
    return vector;
  }
}
