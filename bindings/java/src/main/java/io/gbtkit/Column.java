package io.gbtkit;

import java.util.Objects;

/**
 * One column of numbers or of text, with what a view cannot say. See {@link
 * Batch#columns(Column...)}.
 *
 * @param name what features pick it by, or null. Every column of a batch has one, or none has.
 * @param values a vector of numbers, or the contiguous uint8 bytes of all the texts
 * @param offsets null for numbers. For text, a contiguous int32 or int64 vector, one longer than
 *     the rows: row i is the bytes from {@code offsets[i]} up to {@code offsets[i + 1]}.
 * @param valid a bool vector that is false in the rows that are missing, or null if none is
 * @param unit what the numbers count, or null for plain ones
 */
public record Column(
    String name, TensorView values, TensorView offsets, TensorView valid, Unit unit) {
  /** Checks for null. The rest is checked when the column is read. */
  public Column {
    Objects.requireNonNull(values, "values");
  }

  /** Makes a column of numbers that has no name. */
  public Column(TensorView values, TensorView valid, Unit unit) {
    this(null, values, null, valid, unit);
  }

  /** {@return a column of plain numbers} */
  public static Column of(TensorView values) {
    return new Column(values, null, null);
  }

  /** {@return a column of plain numbers, over the array} */
  public static Column of(float[] values) {
    return of(TensorView.of(values));
  }

  /** {@return a column of plain numbers, over the array} */
  public static Column of(double[] values) {
    return of(TensorView.of(values));
  }

  /** {@return a column of plain numbers, over the array} */
  public static Column of(int[] values) {
    return of(TensorView.of(values));
  }

  /** {@return a column of plain numbers, over the array} */
  public static Column of(long[] values) {
    return of(TensorView.of(values));
  }

  /**
   * {@return a column of text, in which null is missing} It holds a UTF-8 copy outside the heap,
   * which every call reads in place. Half of a surrogate pair is refused.
   */
  public static Column of(String[] texts) {
    return TextColumns.pack(texts, Utf8::size, (text, bytes, at) -> bytes.setString(at, text));
  }

  /** {@return a column of byte strings, in which null is missing} It holds a copy of them. */
  public static Column of(byte[][] texts) {
    return TextColumns.pack(texts, text -> text.length, TextColumns::copy);
  }

  /** {@return a column over text that is laid out as Arrow's is} It copies nothing. */
  public static Column packedText(TensorView bytes, TensorView offsets) {
    TensorView unsigned = bytes.dtype() == DType.INT8 ? bytes.as(DType.UINT8) : bytes;
    return new Column(null, unsigned, Objects.requireNonNull(offsets, "offsets"), null, null);
  }

  /** {@return this column with this name} */
  public Column withName(String name) {
    return new Column(Objects.requireNonNull(name, "name"), values, offsets, valid, unit);
  }

  /**
   * {@return this column, which is missing in the rows where {@code valid} is false} Rows that were
   * missing stay so, and the array is then read now and not in each call.
   */
  public Column withValid(boolean[] valid) {
    boolean[] both = valid;
    if (this.valid != null && this.valid.size() == valid.length) {
      byte[] before = this.valid.toByteArray();
      both = new boolean[valid.length];
      for (int row = 0; row < both.length; row++) both[row] = valid[row] && before[row] != 0;
    }
    return new Column(name, values, offsets, TensorView.of(both), unit);
  }

  /** {@return this column in this unit} */
  public Column withUnit(Unit unit) {
    return new Column(name, values, offsets, valid, unit);
  }
}
