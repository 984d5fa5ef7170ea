package io.gbtkit;

import java.util.OptionalInt;
import java.util.OptionalLong;

/** A refused call, which has changed nothing. The message names the cause. */
public final class GbtException extends RuntimeException {
  private static final long serialVersionUID = 2;

  private final Status code;
  private final long row;
  private final int feature;

  GbtException(Status code, String message) {
    this(code, message, -1, -1);
  }

  /** Called by native code, with the fields of a {@code gbt_error}. */
  GbtException(int code, long message, long row, int feature) {
    this(Status.of(code), Utf8.at(message), row, feature);
  }

  private GbtException(Status code, String message, long row, int feature) {
    super(message);
    this.code = code;
    this.row = row;
    this.feature = feature;
  }

  /** This refusal of a value, with the row that holds it. */
  GbtException inRow(long row) {
    return new GbtException(code, "row " + row + ": " + getMessage(), row, feature);
  }

  /** This refusal of a value, with the feature that it is for. */
  GbtException inFeature(int feature, String label) {
    return new GbtException(code, "feature " + label + ": " + getMessage(), row, feature);
  }

  /** {@return the kind of failure} */
  public Status code() {
    return code;
  }

  /** {@return the row of the batch that is at fault, if one is} */
  public OptionalLong row() {
    return row >= 0 ? OptionalLong.of(row) : OptionalLong.empty();
  }

  /** {@return the feature that is at fault, if one is} */
  public OptionalInt feature() {
    return Reply.index(feature);
  }
}
