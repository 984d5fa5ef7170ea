package io.gbtkit;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * What a feature is called, what its values are, and how it is cut. A field that is null is left to
 * the data, or has not yet been decided by it. Rules that contradict each other are refused when
 * the spec is used.
 *
 * @param name what named columns are matched by. Every feature has a distinct one, or none has.
 * @param kind how its values are put into buckets
 * @param dtype the type that holds its numbers: float32, float64, int64 or uint64. If you give one,
 *     the feature keeps it, and refuses a value that it cannot hold exactly.
 * @param unit what its numbers count. If you give one, the feature keeps it, and refuses a time
 *     between its ticks. Otherwise it is the finest that the feature has seen.
 * @param forcedCuts numbers at which a bucket must end. They count among the buckets asked for.
 * @param missingValues values that count as missing, in fitting and in serving
 * @param minBucketWeight the least weight of a bucket, or 0. A lighter category goes to "other".
 * @param categories the vocabulary, in the order of its ids, or none to take the heaviest
 */
public record FeatureSpec(
    String name,
    FeatureKind kind,
    DType dtype,
    Unit unit,
    List<Scalar> forcedCuts,
    List<Scalar> missingValues,
    double minBucketWeight,
    List<Scalar.Text> categories)
    implements Serializable {
  /** Everything is left to the data. */
  public static final FeatureSpec DEFAULT = new FeatureSpec(null, null, null, null);

  /** Copies the lists. */
  public FeatureSpec {
    forcedCuts = List.copyOf(forcedCuts);
    missingValues = List.copyOf(missingValues);
    categories = List.copyOf(categories);
  }

  /** Makes a spec that has no rules. */
  public FeatureSpec(String name, FeatureKind kind, DType dtype, Unit unit) {
    this(name, kind, dtype, unit, List.of(), List.of(), 0, List.of());
  }

  /** {@return a spec that has only a name} */
  public static FeatureSpec named(String name) {
    return new FeatureSpec(Objects.requireNonNull(name, "name"), null, null, null);
  }

  /** {@return this spec with this kind} */
  public FeatureSpec withKind(FeatureKind kind) {
    return withValues(kind, dtype, unit);
  }

  /** {@return this spec with this type} */
  public FeatureSpec withDType(DType dtype) {
    return withValues(kind, dtype, unit);
  }

  /** {@return this spec with this unit} */
  public FeatureSpec withUnit(Unit unit) {
    return withValues(kind, dtype, unit);
  }

  /** {@return this spec with these forced cuts, as {@link Scalar#of} takes them} */
  public FeatureSpec withForcedCuts(Object... cuts) {
    return withRules(scalars(cuts), missingValues, minBucketWeight, categories);
  }

  /** {@return this spec with these missing values, as {@link Scalar#of} takes them} */
  public FeatureSpec withMissingValues(Object... values) {
    return withRules(forcedCuts, scalars(values), minBucketWeight, categories);
  }

  /** {@return this spec with this least weight of a bucket} */
  public FeatureSpec withMinBucketWeight(double weight) {
    return withRules(forcedCuts, missingValues, weight, categories);
  }

  /** {@return this spec with this vocabulary, which makes the feature categorical} */
  public FeatureSpec withCategories(String... categories) {
    return withCategories(Arrays.stream(categories).map(Scalar.Text::new).toList());
  }

  /** {@return this spec with this vocabulary, which makes the feature categorical} */
  public FeatureSpec withCategories(List<Scalar.Text> categories) {
    return withRules(forcedCuts, missingValues, minBucketWeight, categories);
  }

  private FeatureSpec withValues(FeatureKind kind, DType dtype, Unit unit) {
    return new FeatureSpec(
        name, kind, dtype, unit, forcedCuts, missingValues, minBucketWeight, categories);
  }

  private FeatureSpec withRules(
      List<Scalar> cuts, List<Scalar> missing, double weight, List<Scalar.Text> vocabulary) {
    return new FeatureSpec(name, kind, dtype, unit, cuts, missing, weight, vocabulary);
  }

  private static List<Scalar> scalars(Object[] values) {
    return Arrays.stream(values).map(Scalar::of).toList();
  }

  static List<FeatureSpec> allNamed(List<String> names) {
    return names.stream().map(FeatureSpec::named).toList();
  }

  static List<String> names(List<FeatureSpec> specs) {
    return specs.stream().map(FeatureSpec::name).filter(Objects::nonNull).toList();
  }

  /** Their count, and then the fields of each. */
  static byte[] encode(List<FeatureSpec> specs) {
    var request = new Request().putLong(specs.size());
    for (FeatureSpec spec : specs) {
      request
          .putName(spec.name, "a feature's name")
          .putLong(Native.number(spec.kind))
          .putLong(Native.number(spec.dtype))
          .putLong(Native.number(spec.unit))
          .putScalars(spec.forcedCuts)
          .putScalars(spec.missingValues)
          .putDouble(spec.minBucketWeight)
          .putScalars(spec.categories);
    }
    return request.toArray();
  }

  static FeatureSpec read(Reply reply) {
    return new FeatureSpec(
        reply.nextName().orElse(null),
        reply.nextConstant(FeatureKind.values()),
        reply.nextConstant(DType.values()),
        reply.nextConstant(Unit.values()),
        reply.nextList(Reply.SCALAR_WORDS, Reply::nextScalar),
        reply.nextList(Reply.SCALAR_WORDS, Reply::nextScalar),
        reply.nextDouble(),
        reply.nextList(Reply.TEXT_WORDS, Reply::nextText));
  }
}
