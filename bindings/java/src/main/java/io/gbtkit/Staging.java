package io.gbtkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Copies outside the heap, for a long call that cannot be made in {@link Pieces}. */
final class Staging implements AutoCloseable {
  private final List<Variable> copies = new ArrayList<>();

  /** The views themselves if they are short enough to pin, and otherwise copies. */
  TensorView[] pinnable(TensorView... views) {
    long pinned = Arrays.stream(views).mapToLong(v -> v.array != null ? v.size() : 0).sum();
    if (pinned <= Pieces.VALUES) return views;
    return Arrays.stream(views).map(v -> v.array != null ? copy(v) : v).toArray(TensorView[]::new);
  }

  TensorView copy(TensorView view) {
    Variable copy = Variable.create(view.dtype(), view.shape());
    copies.add(copy);
    Copy.read(view, copy.view(), CopyOptions.DEFAULT);
    return copy.view();
  }

  @Override
  public void close() {
    copies.forEach(Variable::close);
  }
}
