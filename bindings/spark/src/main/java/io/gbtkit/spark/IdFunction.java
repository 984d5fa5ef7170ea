package io.gbtkit.spark;

import io.gbtkit.Bucketizer;
import io.gbtkit.DType;
import io.gbtkit.TensorView;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.spark.sql.api.java.UDF1;

/**
 * One column's bucket ids, as a function that Spark can prune, fuse and stream like any other.
 *
 * <p>Spark evaluates it a value at a time, which is too often to call native code. So the driver
 * asks the library for the thresholds of the column's type, and tasks count those up to a value.
 */
final class IdFunction implements UDF1<Number, Double> {
  private static final long serialVersionUID = 1;

  private final String column;
  private final boolean integral;
  private final Double missingId;

  /** Longs, or the keys of reals. */
  private final long[] thresholds;

  IdFunction(Input input, Bucketizer bucketizer, int feature, boolean allowsMissing) {
    column = input.name();
    integral = input.transformType() == DType.INT64;
    missingId = allowsMissing ? Double.valueOf(bucketizer.feature(feature).missingId()) : null;
    TensorView list = bucketizer.thresholds(feature, input.transformType());
    thresholds = integral ? list.toLongArray() : keysOf(list);
  }

  @Override
  public Double call(Number value) {
    if (value == null) return missing("null");
    if (integral) return (double) idOf(value.longValue());
    double real = value.doubleValue();
    if (Double.isNaN(real)) return missing("NaN");
    return (double) idOf(keyOf(real));
  }

  private Double missing(String value) {
    if (missingId != null) return missingId;
    throw new IllegalArgumentException(
        "column \"%s\" holds %s: set handleInvalid to \"keep\" or \"skip\" to allow missing values"
            .formatted(column, value));
  }

  // Unlike Arrays.binarySearch, this has no early exit, so it compiles to conditional moves.
  private int idOf(long key) {
    if (thresholds.length == 0) return 0;
    int id = 0;
    for (int left = thresholds.length; left > 1; left -= left / 2) {
      int probe = id + left / 2;
      id = thresholds[probe - 1] <= key ? probe : id;
    }
    return thresholds[id] <= key ? id + 1 : id;
  }

  // A threshold at zero gets the key of -0.0, so that both zeros reach it.
  private static long[] keysOf(TensorView reals) {
    return doubles(reals).mapToLong(real -> keyOf(real == 0 ? -0.0 : real)).toArray();
  }

  private static DoubleStream doubles(TensorView reals) {
    if (reals.dtype() == DType.FLOAT64) return Arrays.stream(reals.toDoubleArray());
    float[] floats = reals.toFloatArray();
    return IntStream.range(0, floats.length).mapToDouble(i -> floats[i]);
  }

  /** A long that orders as the double does. */
  private static long keyOf(double real) {
    long bits = Double.doubleToRawLongBits(real);
    return bits ^ ((bits >> 63) & Long.MAX_VALUE);
  }
}
