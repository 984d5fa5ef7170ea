package io.gbtkit.spark;

import io.gbtkit.DType;
import io.gbtkit.Scalar;
import io.gbtkit.TensorView;
import io.gbtkit.Unit;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Numbers of one type as longs that order as they do, and that lie 1 apart for neighbours. */
enum Keys {
  WHOLE(DType.INT64),
  FLOAT(DType.FLOAT32),
  DOUBLE(DType.FLOAT64);

  final DType dtype;

  Keys(DType dtype) {
    this.dtype = dtype;
  }

  /** The key of the number once it is cast to this type. Adding zero turns -0.0 into 0.0. */
  long of(Number number) {
    if (this == WHOLE) return number.longValue();
    if (this == FLOAT) return flip(Float.floatToRawIntBits(number.floatValue() + 0f));
    return flip(Double.doubleToRawLongBits(number.doubleValue() + 0.0));
  }

  /** The keys of a vector of this type. */
  long[] of(TensorView vector) {
    return switch (this) {
      case WHOLE -> vector.toLongArray();
      case FLOAT -> {
        float[] floats = vector.toFloatArray();
        yield IntStream.range(0, floats.length).mapToLong(i -> of(floats[i])).toArray();
      }
      case DOUBLE -> Arrays.stream(vector.toDoubleArray()).mapToLong(this::of).toArray();
    };
  }

  Scalar valueOf(long key, Unit unit) {
    return switch (this) {
      case WHOLE -> new Scalar.Int64(key, unit);
      case FLOAT -> new Scalar.Float32(Float.intBitsToFloat(flip((int) key)), unit);
      case DOUBLE -> new Scalar.Float64(Double.longBitsToDouble(flip(key)), unit);
    };
  }

  // The bits of negative reals order backwards.
  private static int flip(int bits) {
    return bits ^ ((bits >> 31) & Integer.MAX_VALUE);
  }

  private static long flip(long bits) {
    return bits ^ ((bits >> 63) & Long.MAX_VALUE);
  }
}
