package io.gbtkit.spark;

import io.gbtkit.Batch;
import io.gbtkit.Bucketizer;
import io.gbtkit.BucketizerOptions;
import io.gbtkit.FeatureBuckets;
import io.gbtkit.TensorView;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.api.java.UDF1;

/**
 * One column's bucket ids, as a function that Spark can prune, fuse and stream like any other.
 *
 * <p>Spark evaluates it a value at a time, which is too often to call native code. But ids never
 * fall as values rise, so the driver asks the library at which value each id starts, and tasks only
 * look that up. The rules for comparing types thus stay in the library.
 */
final class IdFunction implements UDF1<Number, Double> {
  private static final long serialVersionUID = 1;

  private final String column;
  private final Input.Primitive type;
  private final Double missingId;

  /** For each id from 1, the least key that has it or a higher one. */
  private final long[] starts;

  IdFunction(Input input, FeatureBuckets buckets, boolean allowsMissing) {
    column = input.name();
    type = input.compared();
    missingId = allowsMissing ? Double.valueOf(buckets.missingId()) : null;
    var options = BucketizerOptions.DEFAULT.withRule(buckets.rule());
    try (Bucketizer library = Bucketizer.of(List.of(buckets.boundaries()), options)) {
      starts = findStarts(library);
    }
  }

  @Override
  public Double call(Number value) {
    if (value == null) return missing("null");
    if (type == Input.Primitive.LONG) return (double) idOf(value.longValue());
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
    if (starts.length == 0) return 0;
    int id = 0;
    for (int left = starts.length; left > 1; left -= left / 2) {
      int probe = id + left / 2;
      id = starts[probe - 1] <= key ? probe : id;
    }
    return starts[id] <= key ? id + 1 : id;
  }

  /** Bisects the keys for all ids at once. */
  private long[] findStarts(Bucketizer library) {
    boolean integral = type == Input.Primitive.LONG;
    long least = integral ? Long.MIN_VALUE : keyOf(Double.NEGATIVE_INFINITY);
    long greatest = integral ? Long.MAX_VALUE : keyOf(Double.POSITIVE_INFINITY);
    int count = ids(library, new long[] {greatest})[0];
    long[] low = new long[count];
    long[] high = new long[count];
    long[] middle = new long[count];
    Arrays.fill(low, least);
    Arrays.fill(high, greatest);
    while (!Arrays.equals(low, high)) {
      Arrays.setAll(middle, i -> low[i] + ((high[i] - low[i]) >>> 1));
      int[] ids = ids(library, middle);
      for (int i = 0; i < count; i++) {
        if (ids[i] > i) high[i] = middle[i];
        else low[i] = middle[i] + 1;
      }
    }
    return high;
  }

  private int[] ids(Bucketizer library, long[] keys) {
    TensorView values =
        switch (type) {
          case LONG -> TensorView.of(keys);
          case DOUBLE -> TensorView.of(Arrays.stream(keys).mapToDouble(IdFunction::real).toArray());
          case FLOAT -> {
            float[] floats = new float[keys.length];
            for (int i = 0; i < keys.length; i++) floats[i] = (float) real(keys[i]);
            yield TensorView.of(floats);
          }
        };
    return library.bucketize(Batch.columns(values));
  }

  private static long keyOf(double real) {
    return flipNegative(Double.doubleToRawLongBits(real));
  }

  private static double real(long key) {
    return Double.longBitsToDouble(flipNegative(key));
  }

  /** Makes the bits of doubles order as their values do. It is its own inverse. */
  private static long flipNegative(long bits) {
    return bits ^ ((bits >> 63) & Long.MAX_VALUE);
  }
}
