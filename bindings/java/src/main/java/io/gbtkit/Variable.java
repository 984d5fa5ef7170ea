package io.gbtkit;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** A tensor whose reads and writes are atomic to one another. */
public final class Variable implements AutoCloseable {
  private final Handle handle;
  private final TensorView view;

  // C's lock cannot serve: it guards a fixed address, which an array lacks, and a thread would wait
  // for it with an array pinned.
  private final ReadWriteLock lock = new ReentrantReadWriteLock(true);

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
    try (var _ = view.leaseToWrite("view")) {
      long pointer = Native.variableWrap(view.addressed());
      return new Variable(new Handle("variable", pointer, Native::variableDestroy), view);
    }
  }

  /**
   * {@return the variable's type, shape and memory} Access through the view is not atomic to calls
   * on the variable, and is refused once the memory has been freed.
   */
  public TensorView view() {
    return handle.call(_ -> view);
  }

  /** Does {@code this[slice] = value}, for a value of the slice's type and shape. */
  public void assign(Slice slice, TensorView value) {
    assign(slice, value, CopyOptions.DEFAULT);
  }

  /** Does {@code this[slice] = value}: TensorFlow's {@code ResourceStridedSliceAssign}. */
  public void assign(Slice slice, TensorView value, CopyOptions options) {
    inTurn(lock.writeLock(), () -> view.assign(slice, value, options));
  }

  /** Does {@code this[slice] += value}, for a value of the slice's type and shape. */
  public void add(Slice slice, TensorView value) {
    add(slice, value, CopyOptions.DEFAULT);
  }

  /** Does {@code this[slice] += value}. Additions from many threads lose nothing. */
  public void add(Slice slice, TensorView value, CopyOptions options) {
    inTurn(lock.writeLock(), () -> view.add(slice, value, options));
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
    inTurn(lockToReadInto(result), () -> view.read(slice, result, options));
  }

  /** {@return {@code this[indices]} in a new array} See {@link TensorView#gather(TensorView)}. */
  public TensorView gather(TensorView indices) {
    TensorView result = view.allocateRows(indices);
    gather(indices, result);
    return result;
  }

  /** Does {@code result[i, ...] = this[indices[i], ...]}. */
  public void gather(TensorView indices, TensorView result) {
    gather(indices, result, CopyOptions.DEFAULT);
  }

  /** The same with options: TensorFlow's {@code ResourceGather}. */
  public void gather(TensorView indices, TensorView result, CopyOptions options) {
    inTurn(lockToReadInto(result), () -> view.gather(indices, result, options));
  }

  /** Does {@code this[indices[i], ...] = updates[i, ...]}. Of repeated indices, the last wins. */
  public void scatter(TensorView indices, TensorView updates) {
    scatter(indices, updates, CopyOptions.DEFAULT);
  }

  /** The same with options: TensorFlow's {@code ResourceScatterUpdate}. */
  public void scatter(TensorView indices, TensorView updates, CopyOptions options) {
    inTurn(lock.writeLock(), () -> view.scatter(indices, updates, options));
  }

  /** Does {@code this[indices[i], ...] += updates[i, ...]}. Repeated indices add up in order. */
  public void scatterAdd(TensorView indices, TensorView updates) {
    scatterAdd(indices, updates, CopyOptions.DEFAULT);
  }

  /** The same with options: TensorFlow's {@code ResourceScatterAdd}. */
  public void scatterAdd(TensorView indices, TensorView updates, CopyOptions options) {
    inTurn(lock.writeLock(), () -> view.scatterAdd(indices, updates, options));
  }

  /** Frees the variable, once the calls in progress have finished. */
  @Override
  public void close() {
    handle.close();
  }

  long export(boolean versioned) {
    return handle.call(self -> Native.dlpackExport(self, versioned));
  }

  /** A read into what may be the variable's own memory is also a write. */
  private Lock lockToReadInto(TensorView result) {
    return result.array == view.array ? lock.writeLock() : lock.readLock();
  }

  private void inTurn(Lock side, Runnable copy) {
    side.lock();
    try (var _ = handle.lease()) {
      copy.run();
    } finally {
      side.unlock();
    }
  }
}
