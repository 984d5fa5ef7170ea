package io.gbtkit;

import java.util.function.LongConsumer;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowArrayStream;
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

  static void stream(ArrowReader reader, BufferAllocator allocator, LongConsumer consume) {
    try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
      Data.exportArrayStream(allocator, reader, stream);
      try {
        consume.accept(stream.memoryAddress());
      } finally {
        stream.release();
      }
    }
  }
}
