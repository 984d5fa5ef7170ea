package io.gbtkit;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One feature's buckets.
 *
 * @param boundaries a read-only copy, in the feature's type: float32, float64, int64 or uint64. It
 *     is empty for a categorical feature, whose last id is "other".
 * @param rule how a value gets its id
 * @param numBuckets values that are not missing get ids from 0 to one less than this
 * @param missingId the id of a missing value
 * @param name the feature's name, if features have names
 */
public record FeatureBuckets(
    TensorView boundaries, Rule rule, int numBuckets, int missingId, Optional<String> name) {
  /** {@return the boundaries as doubles, which rounds integers beyond 2^53} */
  public double[] boundariesAsDoubles() {
    return switch (boundaries.dtype()) {
      case FLOAT32 -> {
        float[] floats = boundaries.toFloatArray();
        yield IntStream.range(0, floats.length).mapToDouble(i -> floats[i]).toArray();
      }
      case INT64 -> Arrays.stream(boundaries.toLongArray()).asDoubleStream().toArray();
      case UINT64 ->
          Arrays.stream(boundaries.toLongArray())
              .mapToDouble(bits -> Double.parseDouble(Long.toUnsignedString(bits)))
              .toArray();
      default -> boundaries.toDoubleArray();
    };
  }

  static FeatureBuckets read(Reply reply) {
    return new FeatureBuckets(
        reply.nextCopy(),
        Rule.values()[reply.nextInt()],
        reply.nextInt(),
        reply.nextInt(),
        reply.nextName());
  }
}
