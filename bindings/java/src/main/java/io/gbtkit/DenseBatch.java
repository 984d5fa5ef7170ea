package io.gbtkit;

import java.util.Arrays;
import java.util.Objects;

/** A matrix, or one vector for each feature. */
sealed class DenseBatch extends Batch permits ColumnBatch {
  /** About the most values that one piece holds. Their copy should stay in the cache. */
  static final int PIECE_VALUES = 1 << 20;

  /** Fewer would not repay what each column of a piece costs to set up. */
  private static final int LEAST_PIECE_ROWS = 2048;

  // Whether native code reads the values in place, with their arrays pinned. It reads this field.
  private final boolean lendsValues;

  DenseBatch(int form, TensorView[] views, BatchOptions options) {
    super(form, null, views, options);
    if (form == MATRIX && views[0].rank() != 2) {
      throw new GbtException(
          Status.SHAPE_MISMATCH, "a matrix has rows and features, but this one is " + views[0]);
    }
    // Weights are always copied, so that no thread can change them once they are checked.
    lendsValues = options.weightColumn() == null && Pinning.suits(views);
  }

  @Override
  public long numRows() {
    return views.length > 0 && views[0].rank() > 0 ? views[0].shape(0) : 0;
  }

  @Override
  public int numFeatures() {
    if (form == MATRIX) return (int) Math.min(views[0].shape(1), Integer.MAX_VALUE);
    return views.length;
  }

  @Override
  DenseBatch with(BatchOptions options) {
    return new DenseBatch(form, views, options);
  }

  @Override
  final long pieceRows(TensorView ids) {
    if (ids.size() <= PIECE_VALUES || !canCut(ids)) return 0;
    return Math.max(PIECE_VALUES / numFeatures(), LEAST_PIECE_ROWS);
  }

  // Times, and shapes that do not agree, go whole so that a refusal comes before any id is written.
  // So do values and ids that are in one array, or both outside the heap.
  boolean canCut(TensorView ids) {
    return options.units().isEmpty()
        && Arrays.equals(ids.shape(), new long[] {numRows(), numFeatures()})
        && Arrays.stream(views)
            .filter(Objects::nonNull)
            .allMatch(v -> v.rank() > 0 && v.shape(0) == numRows() && v.array != ids.array);
  }
}
