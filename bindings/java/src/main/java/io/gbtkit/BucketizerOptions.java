package io.gbtkit;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;

/**
 * How a {@link Bucketizer} is made from plain lists. Start from {@link #DEFAULT}.
 *
 * @param rule how a value gets its id
 * @param missingId the id of a missing value in every feature, or null for that of the rule
 * @param specs a spec for each feature, or none. A type must be the one that holds its boundaries.
 */
public record BucketizerOptions(Rule rule, Integer missingId, List<FeatureSpec> specs)
    implements Serializable {
  /** Boundaries are upper edges, and features have no names. */
  public static final BucketizerOptions DEFAULT =
      new BucketizerOptions(Rule.UPPER_EDGE, null, List.of());

  /** Copies the specs. */
  public BucketizerOptions {
    Objects.requireNonNull(rule, "rule");
    specs = List.copyOf(specs);
  }

  /** {@return these options with this rule} */
  public BucketizerOptions withRule(Rule rule) {
    return new BucketizerOptions(rule, missingId, specs);
  }

  /** {@return these options with one id for missing values in every feature} */
  public BucketizerOptions withMissingId(int missingId) {
    return new BucketizerOptions(rule, missingId, specs);
  }

  /** {@return these options with a spec for each feature} */
  public BucketizerOptions withSpecs(List<FeatureSpec> specs) {
    return new BucketizerOptions(rule, missingId, specs);
  }

  /** {@return these options with specs that have only these names} */
  public BucketizerOptions withFeatureNames(List<String> names) {
    return withSpecs(names.stream().map(FeatureSpec::named).toList());
  }

  /** {@return the names in the specs} */
  public List<String> featureNames() {
    return FeatureSpec.names(specs);
  }
}
