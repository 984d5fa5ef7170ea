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
  Batch reweighted(TensorView weights) {
    return new DenseBatch(form, views, weights);
  }

  @Override
  boolean isRegular() {
    return super.isRegular() && (form == MATRIX || Arrays.stream(views).allMatch(this::isColumn));
  }

  @Override
  Batch piece(long first, long count) {
    TensorView[] parts =
        Arrays.stream(views).map(view -> view.narrow(0, first, count)).toArray(TensorView[]::new);
    return new DenseBatch(form, parts, pieceOfWeights(first, count));
  }
}
