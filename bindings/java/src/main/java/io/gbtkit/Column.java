package io.gbtkit;

import java.util.Objects;

/**
 * One feature's values, with what a view cannot say. See {@link Batch#columns(Column...)}.
 *
 * @param values a vector
 * @param valid a bool vector that is false in the rows that are missing, or null if none is
 * @param unit what the values count, or null for plain numbers
 */
public record Column(TensorView values, TensorView valid, Unit unit) {
  /** Checks for null. The rest is checked when the column is read. */
  public Column {
    Objects.requireNonNull(values, "values");
  }

  /** {@return a column of plain numbers} */
  public static Column of(TensorView values) {
    return new Column(values, null, null);
  }

  /** {@return this column, which is missing in the rows where {@code valid} is false} */
  public Column withValid(boolean[] valid) {
    return new Column(values, TensorView.of(valid), unit);
  }

  /** {@return this column in this unit} */
  public Column withUnit(Unit unit) {
    return new Column(values, valid, unit);
  }
}
