package io.gbtkit;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;

/** Every call into Arrow Java, so that no other class needs it in order to load. */
final class ArrowExports {
  private ArrowExports() {}

  static ArrowBatch batch(
      VectorSchemaRoot root, BufferAllocator allocator, DictionaryProvider dictionaries) {
    checkDictionaries(root.getSchema().getFields(), dictionaries);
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
      Data.exportVectorSchemaRoot(allocator, root, dictionaries, array, schema);
    } catch (RuntimeException e) {
      release.run();
      throw e;
    }
    return ArrowBatch.at(schema.memoryAddress(), array.memoryAddress(), release);
  }

  // Arrow's own failure does not name the column.
  private static void checkDictionaries(List<Field> fields, DictionaryProvider dictionaries) {
    for (Field field : fields) {
      DictionaryEncoding encoding = field.getDictionary();
      if (encoding != null
          && (dictionaries == null || dictionaries.lookup(encoding.getId()) == null)) {
        throw new GbtException(
            Status.TYPE_MISMATCH,
            "column \"%s\" is dictionary-encoded: pass the DictionaryProvider that has its values"
                .formatted(field.getName()));
      }
      checkDictionaries(field.getChildren(), dictionaries);
    }
  }

  // Exported as a stream, the reader would run under native code, and pin a virtual thread.
  static void forEach(
      ArrowReader reader, BufferAllocator allocator, Consumer<? super ArrowBatch> action) {
    long done = 0;
    try (reader) {
      for (; reader.loadNextBatch(); done++) {
        try (ArrowBatch batch = batch(reader.getVectorSchemaRoot(), allocator, reader)) {
          action.accept(batch);
        }
      }
    } catch (IOException e) {
      var failure = new GbtException(Status.SOURCE_FAILED, "at batch " + done + ": " + e);
      throw (GbtException) failure.initCause(e);
    }
  }
}
