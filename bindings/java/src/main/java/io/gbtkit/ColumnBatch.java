package io.gbtkit;

import java.util.List;
import java.util.stream.Stream;

/** A batch of {@link Column}s. Its views are the values, offsets and validity of each in turn. */
final class ColumnBatch extends DenseBatch {
  private final List<Column> columns;
  private final byte[] namesAndUnits; // Native code reads this.

  ColumnBatch(List<Column> columns, BatchOptions options) {
    super(DESCRIBED_COLUMNS, views(columns), options);
    this.columns = columns;
    var request = new Request();
    for (Column column : columns) {
      request.putName(column.name(), "a column's name").putLong(Native.number(column.unit()));
    }
    namesAndUnits = request.toArray();
  }

  private static TensorView[] views(List<Column> columns) {
    return columns.stream()
        .flatMap(column -> Stream.of(column.values(), column.offsets(), column.valid()))
        .toArray(TensorView[]::new);
  }

  @Override
  public long numRows() {
    TensorView offsets = columns.isEmpty() ? null : columns.getFirst().offsets();
    return offsets == null ? super.numRows() : Math.max(offsets.size() - 1, 0);
  }

  @Override
  public int numFeatures() {
    return columns.size() - (options.weightColumn() != null ? 1 : 0);
  }

  @Override
  ColumnBatch with(BatchOptions options) {
    return new ColumnBatch(columns, options);
  }

  // Text is not cut by rows. A time may be refused in any row, which must precede any id.
  @Override
  boolean canCut(TensorView ids) {
    return columns.stream().allMatch(column -> column.offsets() == null && column.unit() == null)
        && super.canCut(ids);
  }
}
