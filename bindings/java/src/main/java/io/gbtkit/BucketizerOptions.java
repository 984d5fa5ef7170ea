package io.gbtkit;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;

/**
 * How a {@link Bucketizer} is made from plain lists. Start from {@link #DEFAULT}.
 *
 * @param rule how a value gets its id
 * @param missingId the id of a missing value in every feature, or null for that of the rule
 * @param featureNames a distinct name for each feature, to match Arrow columns by, or none
 */
public record BucketizerOptions(Rule rule, Integer missingId, List<String> featureNames)
    implements Serializable {
  /** Boundaries are upper edges, and features have no names. */
  public static final BucketizerOptions DEFAULT =
      new BucketizerOptions(Rule.UPPER_EDGE, null, List.of());

  /** Copies the names. */
  public BucketizerOptions {
    Objects.requireNonNull(rule, "rule");
    featureNames = List.copyOf(featureNames);
  }

  /** {@return these options with this rule} */
  public BucketizerOptions withRule(Rule rule) {
    return new BucketizerOptions(rule, missingId, featureNames);
  }

  /** {@return these options with one id for missing values in every feature} */
  public BucketizerOptions withMissingId(int missingId) {
    return new BucketizerOptions(rule, missingId, featureNames);
  }

  /** {@return these options with a name for each feature} */
  public BucketizerOptions withFeatureNames(List<String> featureNames) {
    return new BucketizerOptions(rule, missingId, featureNames);
  }
}
