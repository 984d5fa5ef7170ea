package io.gbtkit;

import static io.gbtkit.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarCharVector;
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
  void aLargeArrowBatchIsBucketizedInPieces() {
    int rows = Pieces.VALUES / 2 + 1001;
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
        Bucketizer buckets = Bucketizer.fit(Batch.matrix(values, 1000, 2), 255)) {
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
  void anUnsupportedColumnIsNamed() {
    try (var root = VectorSchemaRoot.of(new VarCharVector("city", allocator));
        ArrowBatch batch = ArrowBatch.of(root, allocator)) {
      assertRefused(Status.TYPE_MISMATCH, "city", () -> sketchOf(batch));
    }
  }

  @Test
  void aReaderIsAddedWholeOrNotAtAll() throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var root = VectorSchemaRoot.of(longs("age", 30L, null), doubles("w", 2, 5));
        var writer = new ArrowStreamWriter(root, null, bytes)) {
      writer.writeBatch();
      writer.writeBatch();
      root.setRowCount(0);
      writer.writeBatch();
    }
    try (var resource = QuantileResource.create(1)) {
      ArrowBatch.addAll(resource, reader(bytes.toByteArray(), bytes.size()), allocator, "w");
      FeatureStats stats = resource.stats(0);
      assertEquals(2, stats.missingRows());
      assertEquals(4, stats.totalWeight());
      assertEquals(Optional.of("age"), stats.name());
      ArrowReader cutShort = reader(bytes.toByteArray(), bytes.size() - 20);
      assertRefused(
          Status.SOURCE_FAILED,
          "batch 2",
          () -> ArrowBatch.addAll(resource, cutShort, allocator, "w"));
      assertEquals(4, resource.stats(0).rows());
    }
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
