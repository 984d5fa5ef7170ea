package io.gbtkit.spark;

import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.types.DataTypes.DoubleType;

import io.gbtkit.GbtException;
import io.gbtkit.Scalar;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.StructField;

/** A column of ids: what it is made from, by which feature, and its name and metadata. */
record Output(Input input, Probe probe, StructField field) {
  /** Refuses a column that the library would refuse for this feature. */
  Output {
    input = input.readBy(probe.spec);
    try {
      boolean isText = input.form() == Input.Form.TEXT;
      probe.idOf(isText ? new Scalar.Text("") : input.keys().valueOf(0, input.unit()));
    } catch (GbtException e) {
      throw new IllegalArgumentException(
          "column \"%s\" is %s, which the model refuses: %s"
              .formatted(input.name(), input.type().catalogString(), e.getMessage()),
          e);
    }
  }

  Column column(boolean allowsMissing) {
    Double missingId = allowsMissing ? Double.valueOf(probe.buckets.missingId()) : null;
    return ids(missingId).as(field.name(), field.metadata());
  }

  Column isMissing() {
    return ids(Double.NaN).isNaN();
  }

  /** A missing value gets {@code missingId}, or is an error if that is null. */
  private Column ids(Double missingId) {
    if (input.form() != Input.Form.WIDE_DECIMAL) return ids(input, missingId);
    Input whole = input.as(Input.Form.LONG);
    return when(whole.values().isNotNull(), ids(whole, missingId))
        .otherwise(ids(input.as(Input.Form.DOUBLE), missingId));
  }

  private Column ids(Input read, Double missingId) {
    return udf(IdFunction.of(read, probe, missingId), DoubleType)
        .withName("bucketize")
        .asNonNullable()
        .apply(read.values());
  }
}
