package io.gbtkit;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A window on an array, a buffer or a {@link Variable}: an element type, a shape and strides. It
 * shares that memory and never reaches outside it. The window itself never changes.
 *
 * <p>The {@code of} methods give a vector, and {@link #reshape} gives it a shape:
 *
 * <pre>{@code
 * TensorView image = TensorView.of(pixels).reshape(1080, 1920, 3);
 * image.assign(Slice.ALL, image.slice("..., ::-1"));
 * }</pre>
 */
public final class TensorView {
  /** An array has no address until it is pinned, so calls that only compute are given this one. */
  private static final long NOTIONAL_ADDRESS = 1L << 40;

  // Native code reads these two. In an array, the layout's data is an offset in bytes.
  final Object array;
  private final long[] layout;

  final Memory memory;

  TensorView(Memory memory, long[] layout) {
    this.array = memory.array();
    this.layout = layout;
    this.memory = memory;
  }

  /** {@return a bool vector over the array} */
  public static TensorView of(boolean[] array) {
    return ofArray(array, DType.BOOL, array.length);
  }

  /** {@return an int8 vector over the array} Use {@link #as} for uint8. */
  public static TensorView of(byte[] array) {
    return ofArray(array, DType.INT8, array.length);
  }

  /** {@return an int16 vector over the array} Use {@link #as} for uint16 and 16-bit floats. */
  public static TensorView of(short[] array) {
    return ofArray(array, DType.INT16, array.length);
  }

  /** {@return a uint16 vector over the array} */
  public static TensorView of(char[] array) {
    return ofArray(array, DType.UINT16, array.length);
  }

  /** {@return an int32 vector over the array} */
  public static TensorView of(int[] array) {
    return ofArray(array, DType.INT32, array.length);
  }

  /** {@return an int64 vector over the array} */
  public static TensorView of(long[] array) {
    return ofArray(array, DType.INT64, array.length);
  }

  /** {@return a float32 vector over the array} */
  public static TensorView of(float[] array) {
    return ofArray(array, DType.FLOAT32, array.length);
  }

  /** {@return a float64 vector over the array} */
  public static TensorView of(double[] array) {
    return ofArray(array, DType.FLOAT64, array.length);
  }

  /**
   * {@return a vector over the buffer, from its position to its limit} The buffer is in native byte
   * order, and is direct or has an accessible array. A read-only buffer gives a read-only view.
   */
  public static TensorView of(Buffer buffer) {
    return Memory.view(buffer);
  }

  /**
   * {@return a vector of any type over a buffer's bytes, which make whole elements} See {@link
   * #of(Buffer)}.
   */
  public static TensorView of(ByteBuffer buffer, DType dtype) {
    return Memory.view(buffer, dtype, buffer.order());
  }

  /** {@return a row-major view of a new array of zeros} */
  public static TensorView allocate(DType dtype, long... shape) {
    long[] layout = Layout.contiguous(NOTIONAL_ADDRESS, dtype, shape);
    long count = new TensorView(Memory.borrowed(null), layout).size();
    return ofArray(Memory.newArray(dtype, count), dtype, count).placed(layout);
  }

  static TensorView ofArray(Object array, DType dtype, long length) {
    return vector(Memory.ofArray(array), 0, dtype, length);
  }

  static TensorView vector(Memory memory, long data, DType dtype, long length) {
    return new TensorView(memory, new long[] {data, dtype.number(), 1, length, 1});
  }

  /** {@return the element type} */
  public DType dtype() {
    return DType.of(layout[Layout.DTYPE]);
  }

  /** {@return the number of axes} */
  public int rank() {
    return (int) layout[Layout.RANK];
  }

  /** {@return the extent of each axis} */
  public long[] shape() {
    return Arrays.copyOfRange(layout, Layout.HEAD, Layout.HEAD + rank());
  }

  /** {@return the extent of one axis} */
  public long shape(int axis) {
    return layout[Layout.HEAD + Objects.checkIndex(axis, rank())];
  }

  /** {@return the step along each axis, in elements} */
  public long[] strides() {
    return Arrays.copyOfRange(layout, Layout.HEAD + rank(), layout.length);
  }

  /** {@return the number of elements} */
  public long size() {
    long size = 1;
    for (int axis = 0; axis < rank(); axis++) size *= shape(axis);
    return size;
  }

  /** {@return whether this view is refused as an output} */
  public boolean isReadOnly() {
    return memory.readOnly();
  }

  /** {@return the same window, which is refused as an output} */
  public TensorView asReadOnly() {
    return new TensorView(memory.asReadOnly(), layout);
  }

  /** {@return the same bits as another type of the same size} */
  public TensorView as(DType dtype) {
    if (dtype.size() != dtype().size()) {
      throw new GbtException(
          Status.TYPE_MISMATCH, "cannot view " + dtype() + " as " + dtype + ": their sizes differ");
    }
    return new TensorView(memory, Layout.with(layout, Layout.DTYPE, dtype.number()));
  }

  /**
   * {@return the elements of this contiguous view, in row-major order of {@code shape}} No extents
   * give a scalar. A shape with more or fewer elements is refused: for a part, {@link #slice}
   * first.
   */
  public TensorView reshape(long... shape) {
    TensorView shaped = within(Layout.contiguous(address(), dtype(), shape));
    if (shaped.size() != size()) {
      throw new GbtException(
          Status.SHAPE_MISMATCH,
          "there are %s elements, but %s has %s".formatted(size(), shaped, shaped.size()));
    }
    return shaped;
  }

  /**
   * {@return any layout inside this contiguous view} Element (i, j) is this view's element {@code
   * offset + i * strides[0] + j * strides[1]}. A layout that reaches outside is refused.
   */
  public TensorView strided(long offset, long[] shape, long[] strides) {
    if (offset < 0 || offset > size()) {
      throw new GbtException(
          Status.OUT_OF_RANGE, "offset is " + offset + ", but there are " + size() + " elements");
    }
    long[] inner = Layout.contiguous(address() + offset * dtype().size(), dtype(), shape);
    if (strides.length != shape.length) {
      throw new GbtException(
          Status.SHAPE_MISMATCH,
          "there are " + strides.length + " strides for " + shape.length + " axes");
    }
    System.arraycopy(strides, 0, inner, Layout.HEAD + shape.length, strides.length);
    return within(inner);
  }

  /** {@return {@code this[slice]}, sharing this memory} */
  public TensorView slice(Slice slice) {
    return placed(Native.viewSlice(addressed(), slice.words));
  }

  /** {@return {@code this[text]}, sharing this memory} See {@link Slice#parse}. */
  public TensorView slice(String text) {
    return slice(Slice.parse(text));
  }

  /** Does {@code this[slice] = value}, for a value of the slice's type and shape. */
  public void assign(Slice slice, TensorView value) {
    assign(slice, value, CopyOptions.DEFAULT);
  }

  /** Does {@code this[slice] = value}. A value that overlaps the slice is as if copied first. */
  public void assign(Slice slice, TensorView value, CopyOptions options) {
    write(slice, value, Access.ASSIGN, options);
  }

  /** Does {@code this[slice] += value}, for a value of the slice's type and shape. */
  public void add(Slice slice, TensorView value) {
    add(slice, value, CopyOptions.DEFAULT);
  }

  /** Does {@code this[slice] += value}. Integers wrap, half types round once; bool is refused. */
  public void add(Slice slice, TensorView value, CopyOptions options) {
    write(slice, value, Access.ADD, options);
  }

  /** Does {@code result[...] = this[slice]}, for a result of the slice's type and shape. */
  public void read(Slice slice, TensorView result) {
    read(slice, result, CopyOptions.DEFAULT);
  }

  /** Does {@code result[...] = this[slice]}. */
  public void read(Slice slice, TensorView result, CopyOptions options) {
    try (var _ = result.leaseToWrite("result");
        var _ = memory.lease()) {
      Native.viewCopy(
          result, slice(slice), Access.READ.ordinal(), options.maxThreads(), options.broadcast());
    }
  }

  /**
   * {@return {@code this[indices]} in a new array} The indices are int32 or int64, of any shape,
   * and pick rows: places along the first axis. One that is negative or too large is refused.
   */
  public TensorView gather(TensorView indices) {
    TensorView result = allocateRows(indices);
    gather(indices, result);
    return result;
  }

  /** Does {@code result[i, ...] = this[indices[i], ...]}. */
  public void gather(TensorView indices, TensorView result) {
    gather(indices, result, CopyOptions.DEFAULT);
  }

  /** Does {@code result[i, ...] = this[indices[i], ...]}. */
  public void gather(TensorView indices, TensorView result, CopyOptions options) {
    moveRows(indices, result, Access.READ, options);
  }

  /** Does {@code this[indices[i], ...] = updates[i, ...]}. Of repeated indices, the last wins. */
  public void scatter(TensorView indices, TensorView updates) {
    scatter(indices, updates, CopyOptions.DEFAULT);
  }

  /** Does {@code this[indices[i], ...] = updates[i, ...]}. A bad index leaves all as it was. */
  public void scatter(TensorView indices, TensorView updates, CopyOptions options) {
    moveRows(indices, updates, Access.ASSIGN, options);
  }

  /** Does {@code this[indices[i], ...] += updates[i, ...]}. Repeated indices add up in order. */
  public void scatterAdd(TensorView indices, TensorView updates) {
    scatterAdd(indices, updates, CopyOptions.DEFAULT);
  }

  /** Does {@code this[indices[i], ...] += updates[i, ...]}. A bad index leaves all as it was. */
  public void scatterAdd(TensorView indices, TensorView updates, CopyOptions options) {
    moveRows(indices, updates, Access.ADD, options);
  }

  /** {@return a row-major copy in a new array} */
  public TensorView copy() {
    TensorView copy = allocate(dtype(), shape());
    read(Slice.ALL, copy);
    return copy;
  }

  /** {@return a row-major copy of bool or 8-bit elements} */
  public byte[] toByteArray() {
    return toArray(byte[].class);
  }

  /** {@return a row-major copy of 16-bit elements} */
  public short[] toShortArray() {
    return toArray(short[].class);
  }

  /** {@return a row-major copy of 32-bit integers} */
  public int[] toIntArray() {
    return toArray(int[].class);
  }

  /** {@return a row-major copy of 64-bit integers} */
  public long[] toLongArray() {
    return toArray(long[].class);
  }

  /** {@return a row-major copy of float32 elements, or of the parts of complex64 ones} */
  public float[] toFloatArray() {
    return toArray(float[].class);
  }

  /** {@return a row-major copy of float64 elements, or of the parts of complex128 ones} */
  public double[] toDoubleArray() {
    return toArray(double[].class);
  }

  @Override
  public String toString() {
    return dtype() + Arrays.toString(shape());
  }

  /** A new array with a row of this view for each index. */
  TensorView allocateRows(TensorView indices) {
    LongStream row = LongStream.of(shape()).skip(1);
    return allocate(dtype(), LongStream.concat(LongStream.of(indices.shape()), row).toArray());
  }

  private void write(Slice slice, TensorView value, Access access, CopyOptions options) {
    try (var _ = leaseToWrite("target");
        var _ = value.memory.lease()) {
      Native.viewCopy(
          slice(slice), value, access.ordinal(), options.maxThreads(), options.broadcast());
    }
  }

  private void moveRows(TensorView indices, TensorView list, Access access, CopyOptions options) {
    boolean gathers = access == Access.READ;
    try (var _ = gathers ? memory.lease() : leaseToWrite("target");
        var _ = indices.memory.lease();
        var _ = gathers ? list.leaseToWrite("result") : list.memory.lease()) {
      Native.viewRows(
          this, indices, list, access.ordinal(), options.maxThreads(), options.broadcast());
    }
  }

  private <A> A toArray(Class<A> type) {
    if (!type.isInstance(Memory.newArray(dtype(), 0))) {
      throw new GbtException(
          Status.TYPE_MISMATCH, "a " + type.getSimpleName() + " does not hold " + dtype());
    }
    return type.cast(copy().array);
  }

  private TensorView within(long[] inner) {
    long[] packed = Layout.contiguous(address(), dtype(), shape());
    int strides = Layout.HEAD + rank();
    if (size() > 0
        && IntStream.range(0, rank())
            .anyMatch(
                axis -> shape(axis) > 1 && layout[strides + axis] != packed[strides + axis])) {
      throw new GbtException(
          Status.INVALID_ARGUMENT,
          this + " with strides " + Arrays.toString(strides()) + " is not contiguous");
    }
    Native.viewCheckBounds(inner, address(), size() * dtype().size());
    return placed(inner);
  }

  private long address() {
    return layout[Layout.DATA] + (array != null ? NOTIONAL_ADDRESS : 0);
  }

  /** The layout for a call that only computes. */
  long[] addressed() {
    return Layout.with(layout, Layout.DATA, address());
  }

  /** The view of this memory that such a call answered with. */
  TensorView placed(long[] answer) {
    long data = answer[Layout.DATA] - (array != null ? NOTIONAL_ADDRESS : 0);
    return new TensorView(memory, Layout.with(answer, Layout.DATA, data));
  }

  Memory leaseToWrite(String name) {
    if (isReadOnly()) throw new GbtException(Status.INVALID_ARGUMENT, name + " is read-only");
    return memory.lease();
  }
}
