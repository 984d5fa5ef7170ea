import io.gbtkit.ArrowBatch;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** A copy of a column-major matrix as an Arrow record batch, with a null for each NaN. */
final class ArrowColumns implements AutoCloseable {
  private final BufferAllocator allocator = new RootAllocator();
  private final ArrowBatch batch;

  ArrowColumns(float[] values, int features) {
    int rows = values.length / features;
    List<FieldVector> columns = new ArrayList<>();
    for (int feature = 0; feature < features; feature++) {
      var column = new Float4Vector(Integer.toString(feature), allocator);
      column.allocateNew(rows);
      for (int row = 0; row < rows; row++) {
        float value = values[feature * rows + row];
        if (!Float.isNaN(value)) column.set(row, value);
      }
      column.setValueCount(rows);
      columns.add(column);
    }
    try (var root = new VectorSchemaRoot(columns)) {
      batch = ArrowBatch.of(root, allocator);
    }
  }

  ArrowBatch batch() {
    return batch;
  }

  @Override
  public void close() {
    batch.close();
    allocator.close();
  }
}
