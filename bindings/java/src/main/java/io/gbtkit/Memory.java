package io.gbtkit;

import java.nio.Buffer;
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
 * @param buffer the direct buffer, kept so that it is not collected, or null
 * @param owner the handle that frees the memory, or null
 */
record Memory(Object array, Buffer buffer, Handle owner, boolean readOnly) {
  static Memory ofArray(Object array) {
    return new Memory(array, null, null, false);
  }

  static Memory borrowed(Handle owner) {
    return new Memory(null, null, owner, false);
  }

  /** Views the elements from a buffer's position to its limit. */
  static TensorView view(Buffer buffer, DType stored, DType dtype, ByteOrder order) {
    if (dtype.size() > 1 && order != ByteOrder.nativeOrder()) {
      throw new GbtException(
          Status.INVALID_ARGUMENT,
          "the buffer is " + order + ": fill it in the order ByteOrder.nativeOrder()");
    }
    long start = (long) buffer.position() * stored.size();
    long count = (long) buffer.remaining() * stored.size() / dtype.size();
    if (buffer.isDirect()) {
      var memory = new Memory(null, buffer, null, buffer.isReadOnly());
      return TensorView.vector(memory, Native.bufferAddress(buffer) + start, dtype, count);
    }
    if (!buffer.hasArray()) {
      throw new GbtException(
          Status.INVALID_ARGUMENT,
          "the buffer is on the heap but hides its array, as a read-only or converted one does:"
              + " pass the array, or a direct buffer");
    }
    long offset = (long) buffer.arrayOffset() * stored.size() + start;
    return TensorView.vector(ofArray(buffer.array()), offset, dtype, count);
  }

  static TensorView view(Buffer buffer) {
    if (buffer instanceof FloatBuffer b) return view(b, DType.FLOAT32, b.order());
    if (buffer instanceof DoubleBuffer b) return view(b, DType.FLOAT64, b.order());
    if (buffer instanceof LongBuffer b) return view(b, DType.INT64, b.order());
    if (buffer instanceof IntBuffer b) return view(b, DType.INT32, b.order());
    if (buffer instanceof ShortBuffer b) return view(b, DType.INT16, b.order());
    if (buffer instanceof CharBuffer b) return view(b, DType.UINT16, b.order());
    return view(buffer, DType.INT8, ByteOrder.nativeOrder());
  }

  private static TensorView view(Buffer buffer, DType dtype, ByteOrder order) {
    return view(buffer, dtype, dtype, order);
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
    return new Memory(array, buffer, owner, true);
  }
}
