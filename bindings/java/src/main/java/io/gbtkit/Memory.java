package io.gbtkit;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * What a view's elements lie in.
 *
 * @param array the primitive array, or null for memory outside the heap
 * @param segment that of a direct buffer or of text, which it keeps from being collected, or null
 * @param owner the handle that frees the memory, or null
 */
record Memory(Object array, MemorySegment segment, Handle owner, boolean readOnly)
    implements AutoCloseable {
  static Memory ofArray(Object array) {
    return new Memory(array, null, null, false);
  }

  static Memory borrowed(Handle owner) {
    return new Memory(null, null, owner, false);
  }

  /** The memory from an address onwards. Nothing can check it. */
  @SuppressWarnings("restricted")
  static MemorySegment at(long address) {
    return MemorySegment.ofAddress(address).reinterpret(Long.MAX_VALUE);
  }

  /** Views the elements from a buffer's position to its limit. */
  static TensorView view(Buffer buffer, DType dtype, ByteOrder order) {
    if (dtype.size() > 1 && order != ByteOrder.nativeOrder()) {
      throw new GbtException(
          Status.INVALID_ARGUMENT,
          "the buffer is " + order + ": fill it in the order ByteOrder.nativeOrder()");
    }
    if (!buffer.isDirect() && !buffer.hasArray()) {
      throw new GbtException(
          Status.INVALID_ARGUMENT,
          "the buffer is on the heap but hides its array, as a read-only or converted one does:"
              + " pass the array, or a direct buffer");
    }
    MemorySegment segment = MemorySegment.ofBuffer(buffer);
    long bytes = segment.byteSize();
    if (bytes % dtype.size() != 0) {
      throw new GbtException(
          Status.SHAPE_MISMATCH, "the buffer's " + bytes + " bytes end in part of a " + dtype);
    }
    Memory memory =
        buffer.isDirect()
            ? new Memory(null, segment, null, buffer.isReadOnly())
            : ofArray(buffer.array());
    return TensorView.vector(memory, segment.address(), dtype, bytes / dtype.size());
  }

  static TensorView view(Buffer buffer) {
    return switch (buffer) {
      case FloatBuffer b -> view(b, DType.FLOAT32, b.order());
      case DoubleBuffer b -> view(b, DType.FLOAT64, b.order());
      case LongBuffer b -> view(b, DType.INT64, b.order());
      case IntBuffer b -> view(b, DType.INT32, b.order());
      case ShortBuffer b -> view(b, DType.INT16, b.order());
      case CharBuffer b -> view(b, DType.UINT16, b.order());
      case ByteBuffer b -> view(b, DType.INT8, b.order());
    };
  }

  /** A new array for this many elements, of the Java type that holds {@code dtype}. */
  static Object newArray(DType dtype, long count) {
    boolean complex = dtype == DType.COMPLEX64 || dtype == DType.COMPLEX128;
    int length = arrayLength(complex ? 2 * count : count);
    return switch (dtype) {
      case BOOL, INT8, UINT8 -> new byte[length];
      case INT16, UINT16, FLOAT16, BFLOAT16 -> new short[length];
      case INT32, UINT32 -> new int[length];
      case INT64, UINT64 -> new long[length];
      case FLOAT32, COMPLEX64 -> new float[length];
      case FLOAT64, COMPLEX128 -> new double[length];
    };
  }

  static int arrayLength(long count) {
    if (count > Integer.MAX_VALUE) {
      throw new GbtException(
          Status.LIMIT_EXCEEDED, count + " elements are more than a Java array holds");
    }
    return (int) count;
  }

  Memory asReadOnly() {
    return new Memory(array, segment, owner, true);
  }

  /** Starts a call, which {@link #close} ends. Memory that is freed is refused. */
  Memory lease() {
    if (segment != null
        && !(segment.scope().isAlive() && segment.isAccessibleBy(Thread.currentThread()))) {
      throw new GbtException(
          Status.FAILED_PRECONDITION,
          "the buffer's arena is closed, or is confined to another thread");
    }
    if (owner != null) owner.lease();
    return this;
  }

  @Override
  public void close() {
    if (owner != null) owner.use.close();
  }
}
