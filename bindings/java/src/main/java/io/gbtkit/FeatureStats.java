package io.gbtkit;

import java.util.Optional;

/**
 * What a resource knows of one feature. A value has the feature's type: {@link Float}, {@link
 * Double}, {@link Long}, or {@link java.math.BigInteger} for uint64.
 *
 * @param rows every row added, with the missing and the weightless
 * @param missingRows the rows whose value is missing
 * @param totalWeight the weight of the ranked rows
 * @param min the least value, or zero where {@code totalWeight} is, and for categories
 * @param max the greatest value, or zero where {@code totalWeight} is, and for categories
 * @param certifiedError the proven bound on the error of a rank or of a category's weight, as a
 *     share of {@code totalWeight}
 * @param summarySize the distinct values that the sketch keeps
 * @param isExact whether those are all that it has seen
 * @param name the feature's name, if features have names
 */
public record FeatureStats(
    long rows,
    long missingRows,
    double totalWeight,
    Number min,
    Number max,
    double certifiedError,
    long summarySize,
    boolean isExact,
    Optional<String> name) {
  static FeatureStats read(Reply reply) {
    return new FeatureStats(
        reply.nextLong(),
        reply.nextLong(),
        reply.nextDouble(),
        reply.nextValue(),
        reply.nextValue(),
        reply.nextDouble(),
        reply.nextLong(),
        reply.nextLong() != 0,
        reply.nextName());
  }
}
