package io.gbtkit;

import java.util.Arrays;

/** A matrix, or one vector for each feature. */
final class DenseBatch extends Batch {
  DenseBatch(int form, TensorView[] views, TensorView weights) {
    super(form, views, weights);
    if (form == MATRIX && views[0].rank() != 2) {
      throw new GbtException(
          Status.SHAPE_MISMATCH, "a matrix has rows and features, but this one is " + views[0]);
    }
  }

  @Override
  public long numRows() {
    return views.length > 0 && views[0].rank() > 0 ? views[0].shape(0) : 0;
  }

  @Override
  public int numFeatures() {
    return form == MATRIX ? (int) Math.min(views[0].shape(1), Integer.MAX_VALUE) : views.length;
  }

  @Override
  DenseBatch over(TensorView[] views, TensorView weights) {
    return new DenseBatch(form, views, weights);
  }

  /** Whether all parts have the same rows, so that {@link #piece} can cut them. */
  boolean isRegular() {
    return (weights == null || weights.rank() == 0 || isColumn(weights))
        && (form == MATRIX || Arrays.stream(views).allMatch(this::isColumn));
  }

  /** Up to {@code count} rows, from {@code first}. */
  DenseBatch piece(long first, long count) {
    return over(
        Arrays.stream(views).map(view -> view.narrow(0, first, count)).toArray(TensorView[]::new),
        weights == null || weights.rank() == 0 ? weights : weights.narrow(0, first, count));
  }

  private boolean isColumn(TensorView view) {
    return view.rank() == 1 && view.shape(0) == numRows();
  }
}
