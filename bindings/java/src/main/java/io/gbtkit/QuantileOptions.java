package io.gbtkit;

import java.io.Serializable;
import java.util.List;

/**
 * How a {@link QuantileResource} is made. Start from {@link #DEFAULT}.
 *
 * @param epsilon the rank error to stay within, from 1e-7 to below 1, or 0 for 0.0005
 * @param maxBuckets in place of {@code epsilon}, the most buckets wanted, or 0
 * @param maxThreads the most threads to use, or 0 for the cores that the process may use
 * @param exact whether boundaries depend on the rows alone: see {@link QuantileResource#needsPass}
 * @param missingId the id of a missing value in every feature, or null for that of the {@link Rule}
 * @param featureNames a distinct name for each feature, or none to take an Arrow batch's
 */
public record QuantileOptions(
    double epsilon,
    int maxBuckets,
    int maxThreads,
    boolean exact,
    Integer missingId,
    List<String> featureNames)
    implements Serializable {
  /** A sketch with a rank error of 0.0005. */
  public static final QuantileOptions DEFAULT =
      new QuantileOptions(0, 0, 0, false, null, List.of());

  /** Copies the names. */
  public QuantileOptions {
    featureNames = List.copyOf(featureNames);
  }

  /** {@return these options with this rank error} */
  public QuantileOptions withEpsilon(double epsilon) {
    return new QuantileOptions(epsilon, maxBuckets, maxThreads, exact, missingId, featureNames);
  }

  /** {@return these options with a rank error of an eighth of a bucket, or 0.0005 if finer} */
  public QuantileOptions withMaxBuckets(int maxBuckets) {
    return new QuantileOptions(epsilon, maxBuckets, maxThreads, exact, missingId, featureNames);
  }

  /** {@return these options with a limit on threads} */
  public QuantileOptions withMaxThreads(int maxThreads) {
    return new QuantileOptions(epsilon, maxBuckets, maxThreads, exact, missingId, featureNames);
  }

  /** {@return these options with exact mode on or off} */
  public QuantileOptions withExact(boolean exact) {
    return new QuantileOptions(epsilon, maxBuckets, maxThreads, exact, missingId, featureNames);
  }

  /** {@return these options with one id for missing values in every feature} */
  public QuantileOptions withMissingId(int missingId) {
    return new QuantileOptions(epsilon, maxBuckets, maxThreads, exact, missingId, featureNames);
  }

  /** {@return these options with a name for each feature} */
  public QuantileOptions withFeatureNames(List<String> featureNames) {
    return new QuantileOptions(epsilon, maxBuckets, maxThreads, exact, missingId, featureNames);
  }
}
