package io.gbtkit;

import java.util.Optional;

/**
 * How far one feature has moved from its baseline.
 *
 * @param name the feature's name, if features have names
 * @param kind whether it has numbers or categories
 * @param ks the Kolmogorov-Smirnov distance between the weighted values, from 0 to 1; for
 *     categories, the total variation distance. It is NaN if either side has no ranked rows.
 * @param ksError the true distance is within this of {@code ks}. It is NaN where that is.
 * @param psi the population stability index, over the baseline's balanced buckets and three more:
 *     below its range, above it, and missing. A share below 0.0001 counts as 0.0001.
 * @param missingShare of the rows. It is NaN where there are none, and so is the PSI.
 * @param baselineMissingShare the same for the baseline
 */
public record Drift(
    Optional<String> name,
    FeatureKind kind,
    double ks,
    double ksError,
    double psi,
    double missingShare,
    double baselineMissingShare) {
  /** The words that native code writes for each. */
  static final int WORDS = 7;

  static Drift read(Reply reply) {
    return new Drift(
        reply.nextName(),
        reply.nextConstant(FeatureKind.values()),
        reply.nextDouble(),
        reply.nextDouble(),
        reply.nextDouble(),
        reply.nextDouble(),
        reply.nextDouble());
  }
}
