package io.gbtkit;

import java.util.function.BiConsumer;

/** Copies between views, in pieces where one is in a large array. The caller leases both. */
final class Copy {
  private final BiConsumer<TensorView, TensorView> call;
  private final CopyOptions options;

  private Copy(CopyOptions options, BiConsumer<TensorView, TensorView> call) {
    this.call = call;
    this.options = options;
  }

  static void assign(TensorView target, TensorView value, CopyOptions options) {
    new Copy(
            options,
            (to, from) -> Native.viewAssign(to, from, options.maxThreads(), options.broadcast()))
        .run(target, value);
  }

  static void read(TensorView source, TensorView result, CopyOptions options) {
    new Copy(
            options,
            (to, from) -> Native.viewRead(from, to, options.maxThreads(), options.broadcast()))
        .run(result, source);
  }

  private void run(TensorView to, TensorView from) {
    if (to.size() <= Pieces.VALUES || (to.array == null && from.array == null) || !fit(to, from)) {
      call.accept(to, from);
      return;
    }
    to.checkDistinctElements();
    try (var staging = new Staging(options.maxThreads())) {
      cut(to, Pieces.mayMeet(to, from) ? staging.copy(from) : from);
    }
  }

  /** Whether the axes line up, counted from the last, so that both sides can be cut alike. */
  private boolean fit(TensorView to, TensorView from) {
    boolean broadcast = options.broadcast();
    if (!broadcast && from.rank() != to.rank()) return false;
    for (int axis = 0; axis < from.rank(); axis++) {
      int match = axis + to.rank() - from.rank();
      boolean same = match >= 0 && to.shape(match) == from.shape(axis);
      if (!same && !(broadcast && from.shape(axis) == 1)) return false;
    }
    return true;
  }

  private void cut(TensorView to, TensorView from) {
    if (to.size() <= Pieces.VALUES) {
      call.accept(to, from);
      return;
    }
    int axis = 0;
    while (to.shape(axis) == 1) axis++;
    int match = axis + from.rank() - to.rank();
    boolean stretched = match < 0 || from.shape(match) == 1;
    long step = Pieces.rows(to.size() / to.shape(axis), 1);
    for (long first = 0; first < to.shape(axis); first += step) {
      cut(to.narrow(axis, first, step), stretched ? from : from.narrow(match, first, step));
    }
  }
}
