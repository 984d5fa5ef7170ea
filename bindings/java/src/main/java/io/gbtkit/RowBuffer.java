package io.gbtkit;

import java.util.Arrays;

/**
 * One row for a bucketizer, to be filled and served again and again. Once it has held its longest
 * texts, only {@link #set(int, Object)} allocates. See {@link Bucketizer#newRow}.
 *
 * <p>A field starts as missing, and keeps a copy of its value until it is set again or the row is
 * cleared. Give each thread a row of its own.
 */
public final class RowBuffer {
  private final Bucketizer bucketizer;
  private final long[] features; // The feature of each field, or null if they go by position.
  private final Request[] fields; // Each holds one scalar.
  private final Request joined = new Request();

  // Text is written here first, so that one which is refused leaves its field as it was.
  private final Request spare = new Request();

  RowBuffer(Bucketizer bucketizer, long[] features, int numFields) {
    this.bucketizer = bucketizer;
    this.features = features;
    fields = new Request[numFields];
    Arrays.setAll(fields, _ -> new Request());
    clear();
  }

  /** {@return this row, with every field missing} */
  public RowBuffer clear() {
    for (int field = 0; field < fields.length; field++) setMissing(field);
    return this;
  }

  /** {@return this row, with a field missing} */
  public RowBuffer setMissing(int field) {
    fields[field].clear().putScalar(Scalar.MISSING);
    return this;
  }

  /** {@return this row, with a float32 in a field} */
  public RowBuffer set(int field, float value) {
    fields[field].clear().putReal(Request.FLOAT32, null, value);
    return this;
  }

  /** {@return this row, with a float64 in a field} */
  public RowBuffer set(int field, double value) {
    fields[field].clear().putReal(Request.FLOAT64, null, value);
    return this;
  }

  /** {@return this row, with an integer in a field} */
  public RowBuffer set(int field, long value) {
    return set(field, value, null);
  }

  /** {@return this row, with a count of {@code unit} in a field} */
  public RowBuffer set(int field, long value, Unit unit) {
    fields[field].clear().putScalar(Request.INT64, unit, value);
    return this;
  }

  /** {@return this row, with text in a field} Null is missing. */
  public RowBuffer set(int field, CharSequence text) {
    if (text == null) return setMissing(field);
    spare.clear().putText(text);
    fields[field].clear().putBytes(spare.array(), spare.size());
    return this;
  }

  /** {@return this row, with bytes in a field} Null is missing. */
  public RowBuffer set(int field, byte[] text) {
    if (text == null) return setMissing(field);
    fields[field].clear().putText(text);
    return this;
  }

  /** {@return this row, with any value that {@link Scalar#of} takes in a field} */
  public RowBuffer set(int field, Object value) {
    Scalar scalar = Scalar.of(value);
    fields[field].clear().putScalar(scalar);
    return this;
  }

  /** Writes an id for each of the bucketizer's features, in their order. */
  public void bucketize(int[] ids) {
    joined.clear().putLong(fields.length);
    for (Request field : fields) joined.putBytes(field.array(), field.size());
    bucketizer.serve(joined, features, ids);
  }
}
