package io.gbtkit;

import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.ToLongFunction;

/** Packs an array of texts outside the heap. The collector frees that memory with the column. */
final class TextColumns {
  interface Writer<T> {
    void write(T text, MemorySegment bytes, long at);
  }

  private TextColumns() {}

  static <T> Column pack(T[] texts, ToLongFunction<T> sizeOf, Writer<T> writer) {
    Arena arena = Arena.ofAuto();
    MemorySegment offsets = arena.allocate(JAVA_LONG, texts.length + 1L);
    MemorySegment valid = arena.allocate(JAVA_BOOLEAN, texts.length);
    long size = 0;
    boolean hasNull = false;
    for (int row = 0; row < texts.length; row++) {
      hasNull |= texts[row] == null;
      try {
        if (texts[row] != null) size += sizeOf.applyAsLong(texts[row]);
      } catch (GbtException e) {
        throw e.inRow(row);
      }
      valid.setAtIndex(JAVA_BOOLEAN, row, texts[row] != null);
      offsets.setAtIndex(JAVA_LONG, row + 1L, size);
    }
    MemorySegment bytes = arena.allocate(size + 1); // A writer may end each text with a NUL.
    for (int row = 0; row < texts.length; row++) {
      if (texts[row] != null) writer.write(texts[row], bytes, offsets.getAtIndex(JAVA_LONG, row));
    }
    return new Column(
        null,
        view(bytes.asSlice(0, size), DType.UINT8),
        view(offsets, DType.INT64),
        hasNull ? view(valid, DType.BOOL) : null,
        null);
  }

  static void copy(byte[] text, MemorySegment bytes, long at) {
    MemorySegment.copy(text, 0, bytes, JAVA_BYTE, at, text.length);
  }

  private static TensorView view(MemorySegment segment, DType dtype) {
    var memory = new Memory(null, segment, null, true);
    return TensorView.vector(memory, segment.address(), dtype, segment.byteSize() / dtype.size());
  }
}
