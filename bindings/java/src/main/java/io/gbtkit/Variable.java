package io.gbtkit;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** A tensor whose reads and assignments are atomic to one another. */
public final class Variable implements AutoCloseable {
  private final Handle handle;
  private final TensorView view;

  // The lock is taken here and not in C, as it spans every piece of a copy, and as a thread must
  // not wait for it with an array pinned.
  private final ReadWriteLock lock = new ReentrantReadWriteLock();

  private Variable(Handle handle, TensorView view) {
    this.handle = handle;
    this.view = view;
  }

  /** {@return a row-major variable of zeros, in native memory of its own} */
  public static Variable create(DType dtype, long... shape) {
    long pointer = Native.variableCreate(dtype.number(), shape.length, shape);
    var handle = new Handle("variable", pointer, Native::variableDestroy);
    return new Variable(
        handle, new TensorView(Memory.borrowed(handle), Native.variableView(pointer)));
  }

  /** {@return a variable over the memory of a view} Closing it leaves that memory as it is. */
  public static Variable wrap(TensorView view) {
    try (Lease memory = view.leaseToWrite("view")) {
      long pointer = Native.variableWrap(view.addressed());
      return new Variable(new Handle("variable", pointer, Native::variableDestroy), view);
    }
  }

  /**
   * {@return the variable's type, shape and memory} Access through the view is not atomic to calls
   * on the variable, and is refused once the memory has been freed.
   */
  public TensorView view() {
    try (Lease self = handle.lease()) {
      return view;
    }
  }

  /** Does {@code this[slice] = value}, for a value of the slice's type and shape. */
  public void assign(Slice slice, TensorView value) {
    assign(slice, value, CopyOptions.DEFAULT);
  }

  /** Does {@code this[slice] = value}: TensorFlow's {@code ResourceStridedSliceAssign}. */
  public void assign(Slice slice, TensorView value, CopyOptions options) {
    try (Lease self = handle.lease();
        Lease to = view.lease();
        Lease from = value.lease();
        Lease turn = take(lock.writeLock())) {
      Copy.assign(view.slice(slice), value, options);
    }
  }

  /** {@return a row-major copy of {@code this[slice]} in a new array} */
  public TensorView read(Slice slice) {
    TensorView result = TensorView.allocate(view.dtype(), slice.resultShape(view.shape()));
    read(slice, result);
    return result;
  }

  /** Does {@code result[...] = this[slice]}, for a result of the slice's type and shape. */
  public void read(Slice slice, TensorView result) {
    read(slice, result, CopyOptions.DEFAULT);
  }

  /** Does {@code result[...] = this[slice]}: TensorFlow's {@code StridedSlice}. */
  public void read(Slice slice, TensorView result, CopyOptions options) {
    try (Lease self = handle.lease();
        Lease from = view.lease();
        Lease to = result.leaseToWrite("result");
        Lease turn = take(Pieces.mayMeet(view, result) ? lock.writeLock() : lock.readLock())) {
      Copy.read(view.slice(slice), result, options);
    }
  }

  /** Frees the variable, once the calls in progress have finished. */
  @Override
  public void close() {
    handle.close();
  }

  long export(boolean versioned) {
    try (var self = handle.lease()) {
      return Native.dlpackExport(self.pointer, versioned);
    }
  }

  private static Lease take(Lock lock) {
    Lease turn = lock::unlock;
    lock.lock();
    return turn;
  }
}
