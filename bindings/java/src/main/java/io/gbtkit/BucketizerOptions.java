package io.gbtkit;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;

/**
 * How a {@link Bucketizer} is made from plain lists. Start from {@link #DEFAULT}.
 *
 * @param rule how a value gets its id
 * @param missingId the id of a missing value in every feature, or null for that of the rule
 * @param featureNames the names in the specs. They are read only where {@code specs} is null.
 * @param specs a spec for each feature, or none. A type must be the one that holds its boundaries.
 */
public record BucketizerOptions(
    Rule rule, Integer missingId, List<String> featureNames, List<FeatureSpec> specs)
    implements Serializable {
  /** Boundaries are upper edges, and features have no names. */
  public static final BucketizerOptions DEFAULT =
      new BucketizerOptions(Rule.UPPER_EDGE, null, List.of());

  /** Copies the specs. */
  public BucketizerOptions {
    Objects.requireNonNull(rule, "rule");
    specs = specs == null ? FeatureSpec.allNamed(featureNames) : List.copyOf(specs);
    featureNames = FeatureSpec.names(specs);
  }

  /** Makes options whose specs have only names. */
  public BucketizerOptions(Rule rule, Integer missingId, List<String> featureNames) {
    this(rule, missingId, featureNames, null);
  }

  /** {@return these options with this rule} */
  public BucketizerOptions withRule(Rule rule) {
    return new BucketizerOptions(rule, missingId, null, specs);
  }

  /** {@return these options with one id for missing values in every feature} */
  public BucketizerOptions withMissingId(int missingId) {
    return new BucketizerOptions(rule, missingId, null, specs);
  }

  /** {@return these options with a spec for each feature} */
  public BucketizerOptions withSpecs(List<FeatureSpec> specs) {
    return new BucketizerOptions(rule, missingId, null, specs);
  }

  /** {@return these options with specs that have only these names} */
  public BucketizerOptions withFeatureNames(List<String> names) {
    return withSpecs(FeatureSpec.allNamed(names));
  }
}
