package io.gbtkit;

import java.io.IOException;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;

/** Every call into Arrow Java, so that no other class needs it in order to load. */
final class ArrowExports {
  private ArrowExports() {}

  static ArrowBatch batch(VectorSchemaRoot root, BufferAllocator allocator) {
    for (Field field : root.getSchema().getFields()) {
      // The library would refuse it, but Arrow cannot export it without its dictionary.
      if (field.getDictionary() != null) {
        throw new GbtException(
            Status.TYPE_MISMATCH, "column \"" + field.getName() + "\" is dictionary-encoded");
      }
    }
    ArrowSchema schema = ArrowSchema.allocateNew(allocator);
    ArrowArray array = ArrowArray.allocateNew(allocator);
    Runnable release =
        () -> {
          try (schema;
              array) {
            array.release();
            schema.release();
          }
        };
    try {
      Data.exportVectorSchemaRoot(allocator, root, null, array, schema);
    } catch (RuntimeException e) {
      release.run();
      throw e;
    }
    return ArrowBatch.at(schema.memoryAddress(), array.memoryAddress(), release);
  }

  // Exported as a stream, the reader would run under native code, and pin a virtual thread.
  static void addAll(
      QuantileResource resource, ArrowReader reader, BufferAllocator allocator, String weights) {
    long added = 0;
    try (Transaction transaction = resource.begin()) {
      try (reader) {
        for (; reader.loadNextBatch(); added++) {
          try (ArrowBatch batch = batch(reader.getVectorSchemaRoot(), allocator)) {
            transaction.add(weights == null ? batch : batch.withWeightColumn(weights));
          }
        }
      }
      transaction.commit();
    } catch (IOException e) {
      var failure = new GbtException(Status.SOURCE_FAILED, "at batch " + added + ": " + e);
      throw (GbtException) failure.initCause(e);
    }
  }
}
