package io.gbtkit;

import java.util.Iterator;
import java.util.regex.Pattern;

/** Hands native code one batch after another, cut into pieces where they lie in large arrays. */
final class BatchSource implements AutoCloseable {
  private static final Pattern ROW = Pattern.compile("(?<=\\brow )\\d+");

  private final Iterator<? extends Batch> batches;
  private final long pieceRows;
  private final Staging staging;
  private DenseBatch batch;
  private Lease lease;
  private long firstRow;

  BatchSource(Iterator<? extends Batch> batches, long pieceRows, int maxThreads) {
    this.batches = batches;
    this.pieceRows = pieceRows;
    staging = new Staging(maxThreads);
  }

  static boolean isCut(Batch batch, long pieceRows) {
    return batch instanceof DenseBatch dense
        && dense.numRows() > pieceRows
        && dense.isOnHeap()
        && dense.isRegular();
  }

  /** Called by native code, with nothing pinned. Null is the end. */
  Batch next() {
    if (batch != null && firstRow + pieceRows < batch.numRows()) {
      firstRow += pieceRows;
      staging.close();
    } else {
      close();
      batch = null;
      firstRow = 0;
      if (!batches.hasNext()) return null;
      Batch whole = batches.next();
      lease = whole.lease();
      if (!isCut(whole, pieceRows)) return staging.pinnable(whole);
      batch = (DenseBatch) whole;
    }
    return staging.pinnable(batch.piece(firstRow, pieceRows));
  }

  /** The refusal of the current piece, with its rows numbered as in the whole batch. */
  GbtException renumber(GbtException refusal) {
    if (firstRow == 0) return refusal;
    String message =
        ROW.matcher(refusal.getMessage())
            .replaceAll(row -> Long.toString(firstRow + Long.parseLong(row.group())));
    return new GbtException(refusal.code(), message);
  }

  @Override
  public void close() {
    if (lease != null) lease.close();
    lease = null;
    staging.close();
  }
}
