package io.gbtkit;

import java.util.Arrays;
import java.util.Objects;

/** A matrix, or one vector for each feature. */
final class DenseBatch extends Batch {
  /** About the most values that one piece holds. Their copy should stay in the cache. */
  static final int PIECE_VALUES = 1 << 20;

  /** Fewer would not repay what each column of a piece costs to set up. */
  private static final int LEAST_PIECE_ROWS = 2048;

  DenseBatch(int form, long[] words, TensorView[] views, TensorView weights) {
    super(form, words, views, weights);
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
    if (form == MATRIX) return (int) Math.min(views[0].shape(1), Integer.MAX_VALUE);
    return form == COLUMNS ? views.length : words.length;
  }

  @Override
  DenseBatch weighted(TensorView weights) {
    return new DenseBatch(form, words, views, weights);
  }

  // Shapes that do not agree go whole, so that the library refuses them before any id is written.
  // So do values and ids that are in one array, or both outside the heap.
  @Override
  long pieceRows(TensorView ids) {
    boolean canCut =
        ids.size() > PIECE_VALUES
            && Arrays.equals(ids.shape(), new long[] {numRows(), numFeatures()})
            && Arrays.stream(views)
                .filter(Objects::nonNull)
                .allMatch(v -> v.rank() > 0 && v.shape(0) == numRows() && v.array != ids.array);
    return canCut ? Math.max(PIECE_VALUES / numFeatures(), LEAST_PIECE_ROWS) : 0;
  }
}
