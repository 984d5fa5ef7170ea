package io.gbtkit;

import java.io.Serializable;
import java.util.List;

/**
 * How a {@link QuantileResource} is made. Start from {@link #DEFAULT}.
 *
 * @param epsilon the rank error to stay within, from 1e-7 to below 1, or 0 for the default
 * @param maxBuckets the most buckets wanted, for which {@code epsilon} is made fine enough, or 0
 * @param maxThreads the most threads to use, or 0 for the cores that the process may use
 * @param exact whether boundaries depend on the rows alone: see {@link QuantileResource#needsPass}
 * @param missingId the id of a missing value in every feature, or null for that of the {@link Rule}
 * @param featureNames the names in the specs. They are read only where {@code specs} is null.
 * @param specs a spec for each feature, or none to leave all to the data and take its names
 */
public record QuantileOptions(
    double epsilon,
    int maxBuckets,
    int maxThreads,
    boolean exact,
    Integer missingId,
    List<String> featureNames,
    List<FeatureSpec> specs)
    implements Serializable {
  /** A sketch with the library's default rank error. */
  public static final QuantileOptions DEFAULT =
      new QuantileOptions(0, 0, 0, false, null, List.of());

  /** Copies the specs. */
  public QuantileOptions {
    specs = specs == null ? FeatureSpec.allNamed(featureNames) : List.copyOf(specs);
    featureNames = FeatureSpec.names(specs);
  }

  /** Makes options whose specs have only names. */
  public QuantileOptions(
      double epsilon,
      int maxBuckets,
      int maxThreads,
      boolean exact,
      Integer missingId,
      List<String> featureNames) {
    this(epsilon, maxBuckets, maxThreads, exact, missingId, featureNames, null);
  }

  /** {@return these options with this rank error} */
  public QuantileOptions withEpsilon(double epsilon) {
    return new QuantileOptions(epsilon, maxBuckets, maxThreads, exact, missingId, null, specs);
  }

  /** {@return these options, with a rank error that is fine enough for so many buckets} */
  public QuantileOptions withMaxBuckets(int maxBuckets) {
    return new QuantileOptions(epsilon, maxBuckets, maxThreads, exact, missingId, null, specs);
  }

  /** {@return these options with a limit on threads} */
  public QuantileOptions withMaxThreads(int maxThreads) {
    return new QuantileOptions(epsilon, maxBuckets, maxThreads, exact, missingId, null, specs);
  }

  /** {@return these options with exact mode on or off} */
  public QuantileOptions withExact(boolean exact) {
    return new QuantileOptions(epsilon, maxBuckets, maxThreads, exact, missingId, null, specs);
  }

  /** {@return these options with one id for missing values in every feature} */
  public QuantileOptions withMissingId(int missingId) {
    return new QuantileOptions(epsilon, maxBuckets, maxThreads, exact, missingId, null, specs);
  }

  /** {@return these options with a spec for each feature} */
  public QuantileOptions withSpecs(List<FeatureSpec> specs) {
    return new QuantileOptions(epsilon, maxBuckets, maxThreads, exact, missingId, null, specs);
  }

  /** {@return these options with specs that have only these names} */
  public QuantileOptions withFeatureNames(List<String> names) {
    return withSpecs(FeatureSpec.allNamed(names));
  }

  /** All but the specs, for native code. */
  long[] words() {
    long bits = Double.doubleToRawLongBits(epsilon);
    boolean hasId = missingId != null;
    return new long[] {
      bits, maxBuckets, maxThreads, exact ? 1 : 0, hasId ? 1 : 0, hasId ? missingId : 0
    };
  }
}
