package io.gbtkit;

import static io.gbtkit.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class TensorTest {
  private static final ByteOrder FOREIGN =
      ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN
          ? ByteOrder.LITTLE_ENDIAN
          : ByteOrder.BIG_ENDIAN;

  @Test
  void aViewSharesItsArray() {
    byte[] pixels = {1, 2, 3, 4, 5, 6};
    TensorView image = TensorView.of(pixels).reshape(1, 2, 3);
    image.assign(Slice.ALL, image.slice("..., ::-1"));
    assertArrayEquals(new byte[] {3, 2, 1, 6, 5, 4}, pixels);
  }

  @Test
  void theThreeWaysToWriteASliceAgree() {
    Slice text = Slice.parse("1:, ..., ::-1");
    Slice built = Slice.builder().from(1).ellipsis().all().step(-1).build();
    Slice masks =
        Slice.of(new long[] {1, 0, 0}, new long[3], new long[] {1, 1, -1})
            .beginMask(0b100)
            .endMask(0b101)
            .ellipsisMask(0b010);
    assertEquals(text, built);
    assertEquals(text, masks);
    Slice rest = Slice.builder().index(-1).newAxis().range(1, 6).step(2).to(2).build();
    assertArrayEquals(new long[] {1, 3, 2}, rest.resultShape(4, 7, 5));
  }

  @Test
  void badSlicesAreRefused() {
    assertRefused(Status.INVALID_ARGUMENT, "NUL", () -> Slice.parse("1\0, junk"));
    assertRefused(Status.INVALID_ARGUMENT, "step", () -> Slice.builder().index(0).step(2));
    assertRefused(
        Status.SHAPE_MISMATCH, "1, 2", () -> Slice.of(new long[1], new long[2], new long[1]));
    Slice tooLong = Slice.of(new long[65], new long[65], new long[65]);
    assertRefused(Status.LIMIT_EXCEEDED, "65", () -> tooLong.resultShape(1));
  }

  @Test
  void aViewCannotReachOutsideItsMemory() {
    TensorView six = TensorView.of(new float[6]);
    long[] shape = {2, 3};
    assertRefused(Status.OUT_OF_RANGE, "24 bytes", () -> six.reshape(7));
    assertRefused(Status.OUT_OF_RANGE, "20 bytes", () -> six.slice("1:").reshape(shape));
    assertRefused(Status.OUT_OF_RANGE, "24 bytes", () -> six.strided(1, shape, new long[] {3, 1}));
    assertRefused(Status.OUT_OF_RANGE, "24 bytes", () -> six.strided(2, shape, new long[] {-3, 1}));
    assertRefused(Status.OUT_OF_RANGE, "offset", () -> six.strided(1L << 62, shape, new long[2]));
    assertRefused(Status.OUT_OF_RANGE, "0 bytes", () -> TensorView.of(new int[0]).reshape());
    assertRefused(Status.LIMIT_EXCEEDED, "overflows", () -> six.reshape(1L << 32, 1L << 32));
    assertRefused(Status.INVALID_ARGUMENT, "negative", () -> six.reshape(-1));
    assertRefused(Status.LIMIT_EXCEEDED, "rank 17", () -> six.reshape(new long[17]));
    assertRefused(Status.INVALID_ARGUMENT, "contiguous", () -> six.slice("::-1").reshape(6));
    assertRefused(Status.TYPE_MISMATCH, "sizes", () -> six.as(DType.FLOAT64));
    assertRefused(Status.TYPE_MISMATCH, "int[]", six::toIntArray);
    assertRefused(
        Status.LIMIT_EXCEEDED, "Java array", () -> TensorView.allocate(DType.INT8, 1L << 31));
    assertArrayEquals(new long[] {-3, 1}, six.strided(3, shape, new long[] {-3, 1}).strides());
  }

  @Test
  void aNullShapeThrows() {
    TensorView one = TensorView.of(new float[1]);
    long[] shape = null;
    assertThrows(NullPointerException.class, () -> one.reshape(shape));
    assertThrows(NullPointerException.class, () -> one.strided(0, shape, new long[0]));
    assertThrows(NullPointerException.class, () -> TensorView.allocate(DType.INT8, shape));
    assertThrows(NullPointerException.class, () -> Variable.create(DType.INT8, shape));
    assertThrows(NullPointerException.class, () -> Slice.ALL.resultShape(shape));
  }

  @Test
  void aBufferIsReadFromItsPositionToItsLimit() {
    float[] values = {0, 1, 2, 3, 4};
    for (FloatBuffer buffer :
        new FloatBuffer[] {FloatBuffer.wrap(values), direct(20).asFloatBuffer().put(values)}) {
      FloatBuffer window = buffer.position(1).slice().position(1).limit(3);
      assertArrayEquals(new float[] {2, 3}, TensorView.of(window).toFloatArray());
    }
    ByteBuffer bytes =
        ByteBuffer.allocate(8).order(ByteOrder.nativeOrder()).putInt(4, 7).position(4);
    assertArrayEquals(new int[] {7}, TensorView.of(bytes, DType.INT32).toIntArray());
  }

  @Test
  void aBufferThatWouldBeMisreadIsRefused() {
    ByteBuffer foreign = direct(8).order(FOREIGN);
    assertRefused(Status.INVALID_ARGUMENT, "ENDIAN", () -> TensorView.of(foreign.asFloatBuffer()));
    assertRefused(Status.INVALID_ARGUMENT, "ENDIAN", () -> TensorView.of(foreign, DType.INT16));
    assertEquals(8, TensorView.of(foreign, DType.UINT8).size());
    FloatBuffer hidden = FloatBuffer.allocate(2).asReadOnlyBuffer();
    assertRefused(Status.INVALID_ARGUMENT, "hides its array", () -> TensorView.of(hidden));
    TensorView odd = TensorView.of(direct(9).position(1), DType.FLOAT32);
    assertRefused(Status.INVALID_ARGUMENT, "misaligned", odd::toFloatArray);
  }

  @Test
  void aReadOnlyBufferIsReadButNeverWritten() {
    TensorView view = TensorView.of(direct(4).asIntBuffer().put(0, 5).asReadOnlyBuffer());
    TensorView other = TensorView.of(new int[1]);
    assertArrayEquals(new int[] {5}, view.toIntArray());
    assertRefused(
        Status.INVALID_ARGUMENT, "read-only", () -> view.slice(":").assign(Slice.ALL, other));
    assertRefused(
        Status.INVALID_ARGUMENT, "read-only", () -> other.read(Slice.ALL, view.reshape(1)));
    assertRefused(Status.INVALID_ARGUMENT, "read-only", () -> Variable.wrap(view.as(DType.UINT32)));
  }

  @Test
  void everyTypeHasTheLibrarysNameAndSize() {
    for (DType dtype : DType.values()) {
      try (Variable variable = Variable.create(dtype, 3)) {
        assertEquals(dtype, variable.read(Slice.ALL).dtype());
        String name = dtype.name().toLowerCase(Locale.ROOT);
        TensorView other = TensorView.allocate(dtype == DType.BOOL ? DType.INT8 : DType.BOOL, 3);
        assertRefused(
            Status.TYPE_MISMATCH, "slice is " + name, () -> variable.assign(Slice.ALL, other));
        assertRefused(
            Status.OUT_OF_RANGE, "0 to " + 4 * dtype.size(), () -> variable.view().reshape(4));
      }
    }
  }

  @Test
  void dlpackSharesAVariableBeyondItsClose() {
    long managed;
    long unversioned;
    try (Variable variable = Variable.create(DType.INT32, 2, 2)) {
      managed = DLPack.export(variable);
      unversioned = DLPack.exportUnversioned(variable);
      variable.assign(Slice.parse("1"), TensorView.of(new int[] {3, 4}));
    }
    assertArrayEquals(new int[] {0, 0, 3, 4}, DLPack.view(managed).toIntArray());
    assertFalse(DLPack.view(managed).isReadOnly());
    // The struct starts with a version, a context, a deleter and flags.
    TensorView head = TensorView.vector(Memory.borrowed(null), managed, DType.INT64, 4);
    head.assign(Slice.parse("3:"), TensorView.of(new long[] {1}));
    assertTrue(DLPack.view(managed).isReadOnly());
    head.assign(Slice.parse(":1"), TensorView.of(new long[] {2}));
    assertRefused(Status.UNSUPPORTED_VERSION, "major", () -> DLPack.view(managed));
    DLPack.delete(managed);
    assertArrayEquals(
        new int[] {0, 4}, DLPack.viewUnversioned(unversioned).slice(":, 1").toIntArray());
    DLPack.deleteUnversioned(unversioned);

    assertRefused(Status.INVALID_ARGUMENT, "NULL", () -> DLPack.view(0));
    try (Variable wrapping = Variable.wrap(TensorView.of(new int[1]))) {
      assertRefused(Status.FAILED_PRECONDITION, "does not own", () -> DLPack.export(wrapping));
    }
  }
}
