package io.gbtkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Copies outside the heap, for a long call that cannot be made in {@link Pieces}. */
final class Staging implements AutoCloseable {
  private final List<Variable> copies = new ArrayList<>();
  private final List<Runnable> writes = new ArrayList<>();

  /** The views themselves if they are short enough to pin, and otherwise copies. */
  TensorView[] pinnable(TensorView... views) {
    return Arrays.stream(views).mapToLong(TensorView::size).sum() <= Pieces.VALUES
        ? views
        : offHeap(views);
  }

  /** Likewise for a sparse or an Arrow batch. A dense one is cut into pieces instead. */
  Batch pinnable(Batch batch) {
    if (batch instanceof DenseBatch || !batch.isOnHeap() || batch.work() <= Pieces.VALUES) {
      return batch;
    }
    TensorView weights = batch.weights == null ? null : offHeap(batch.weights)[0];
    return batch.over(offHeap(batch.views), weights);
  }

  TensorView copy(TensorView view) {
    TensorView copy = blank(view);
    Copy.read(view, copy, CopyOptions.DEFAULT);
    return copy;
  }

  /** A place for a long call to write what {@link #commit} then moves to {@code view}. */
  TensorView output(TensorView view) {
    if (view.array == null) return view;
    view.checkDistinctElements();
    TensorView place = blank(view);
    writes.add(() -> Copy.read(place, view, CopyOptions.DEFAULT));
    return place;
  }

  void commit() {
    writes.forEach(Runnable::run);
  }

  @Override
  public void close() {
    copies.forEach(Variable::close);
    copies.clear();
  }

  private TensorView[] offHeap(TensorView... views) {
    return Arrays.stream(views).map(v -> v.array != null ? copy(v) : v).toArray(TensorView[]::new);
  }

  private TensorView blank(TensorView like) {
    Variable variable = Variable.create(like.dtype(), like.shape());
    copies.add(variable);
    return variable.view();
  }
}
