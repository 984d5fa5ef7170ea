package io.gbtkit;

import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;

/**
 * What a feature is called, and what its values are. A field that is null is left to the data, or
 * has not yet been decided by it.
 *
 * @param name what Arrow columns are matched by. Every feature has a distinct one, or none has.
 * @param kind how its values are put into buckets
 * @param dtype the type that holds its values: float32, float64, int64 or uint64. If you give one,
 *     the feature keeps it, and refuses a value that it cannot hold exactly.
 * @param unit what its values count
 */
public record FeatureSpec(String name, FeatureKind kind, DType dtype, Unit unit)
    implements Serializable {
  /** Everything is left to the data. */
  public static final FeatureSpec DEFAULT = new FeatureSpec(null, null, null, null);

  /** {@return a spec that has only a name} */
  public static FeatureSpec named(String name) {
    return new FeatureSpec(Objects.requireNonNull(name, "name"), null, null, null);
  }

  /** {@return this spec with this type} */
  public FeatureSpec withDType(DType dtype) {
    return new FeatureSpec(name, kind, dtype, unit);
  }

  /** {@return this spec with this unit} */
  public FeatureSpec withUnit(Unit unit) {
    return new FeatureSpec(name, kind, dtype, unit);
  }

  static List<FeatureSpec> allNamed(List<String> names) {
    return names.stream().map(FeatureSpec::named).toList();
  }

  static List<String> names(List<FeatureSpec> specs) {
    return specs.stream().map(FeatureSpec::name).filter(Objects::nonNull).toList();
  }

  /** For each spec, four bytes: its kind, type, unit and whether it has a name. Then the name. */
  static byte[] encode(List<FeatureSpec> specs) {
    var bytes = new ByteArrayOutputStream();
    for (FeatureSpec spec : specs) {
      bytes.write(Native.number(spec.kind));
      bytes.write(Native.number(spec.dtype));
      bytes.write(Native.number(spec.unit));
      bytes.write(spec.name != null ? 1 : 0);
      if (spec.name != null) bytes.writeBytes(Utf8.encode(spec.name, "a feature's name"));
    }
    return bytes.toByteArray();
  }

  static FeatureSpec read(Reply reply) {
    return new FeatureSpec(
        reply.nextName().orElse(null),
        reply.nextConstant(FeatureKind.values()),
        reply.nextConstant(DType.values()),
        reply.nextConstant(Unit.values()));
  }
}
