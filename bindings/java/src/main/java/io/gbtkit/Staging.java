package io.gbtkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Copies outside the heap, valid until closed, for a long call that cannot be made in pieces. */
final class Staging implements AutoCloseable {
  private static final int ALIGNMENT = 16;

  private final List<Long> blocks = new ArrayList<>();
  private final List<Runnable> writes = new ArrayList<>();
  private final CopyOptions options;

  Staging(int maxThreads) {
    options = CopyOptions.DEFAULT.withMaxThreads(maxThreads);
  }

  /** The views themselves if they are short enough to pin, and otherwise copies. */
  TensorView[] pinnable(TensorView... views) {
    return Arrays.stream(views).mapToLong(TensorView::size).sum() <= Pieces.VALUES
        ? views
        : offHeap(views);
  }

  /** Likewise for a batch that cannot be cut any further. */
  Batch pinnable(Batch batch) {
    int most = batch instanceof DenseBatch ? Pieces.WIDE_VALUES : Pieces.VALUES;
    if (!batch.isOnHeap() || batch.work() <= most) return batch;
    TensorView weights = batch.weights == null ? null : offHeap(batch.weights)[0];
    return batch.over(offHeap(batch.views), weights);
  }

  /** A place for a long call to write what {@link #commit} then moves to {@code view}. */
  TensorView output(TensorView view) {
    if (view.array == null) return view;
    view.checkDistinctElements();
    TensorView place = at(allocate(bytes(view)), view);
    writes.add(() -> Copy.read(place, view, options));
    return place;
  }

  void commit() {
    writes.forEach(Runnable::run);
  }

  TensorView copy(TensorView view) {
    return copy(view, allocate(bytes(view)));
  }

  @Override
  public void close() {
    blocks.forEach(Native::free);
    blocks.clear();
  }

  /** The copies share one block, so that thousands of columns get huge pages too. */
  private TensorView[] offHeap(TensorView... views) {
    double total =
        Arrays.stream(views).filter(v -> v.array != null).mapToDouble(Staging::bytes).sum();
    long next = allocate(total);
    TensorView[] copies = views.clone();
    for (int i = 0; i < views.length; i++) {
      if (views[i].array == null) continue;
      copies[i] = copy(views[i], next);
      next += (long) bytes(views[i]);
    }
    return copies;
  }

  private TensorView copy(TensorView view, long address) {
    TensorView copy = at(address, view);
    Copy.read(view, copy, options);
    return copy;
  }

  private long allocate(double bytes) {
    long address = Native.allocate((long) bytes);
    blocks.add(address);
    return address;
  }

  /** Rounded up to align any type. As a double, a size that no memory holds cannot wrap around. */
  private static double bytes(TensorView view) {
    return Math.ceil((double) view.size() * view.dtype().size() / ALIGNMENT) * ALIGNMENT;
  }

  private static TensorView at(long address, TensorView like) {
    long[] layout = Layout.contiguous(address, like.dtype(), like.shape());
    return new TensorView(Memory.borrowed(null), layout);
  }
}
