package io.gbtkit.spark;

import io.gbtkit.Bucket;
import io.gbtkit.Bucketizer;
import io.gbtkit.FeatureKind;
import io.gbtkit.FeatureSpec;
import io.gbtkit.Scalar;
import io.gbtkit.Unit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.sql.types.StructField;
import scala.Option;

/** The metadata that tells later stages how many categories a column has, and what each covers. */
final class Labels {
  private Labels() {}

  static StructField field(String name, Bucketizer bucketizer, int feature, boolean keepsMissing) {
    FeatureSpec spec = bucketizer.featureSpec(feature);
    Function<Bucket, String> label = spec.unit() == Unit.NUMBER ? Labels::edges : Bucket::label;
    List<String> labels = distinct(bucketizer.buckets(feature).stream().map(label).toList());
    int missingId = bucketizer.feature(feature).missingId();
    if (keepsMissing && missingId == labels.size()) labels.add("missing");
    if (labels.size() == 1) labels.add("unused"); // OneHotEncoder refuses a lone category.

    // A fixed missing id can lie past a gap of unused ids, which leaves only a count to state.
    boolean gap = keepsMissing && missingId >= labels.size();
    boolean isOrdinal = spec.kind() != FeatureKind.CATEGORICAL;
    return new NominalAttribute(
            Option.apply(name),
            Option.empty(),
            Option.<Object>apply(isOrdinal),
            Option.<Object>apply(gap ? Math.addExact(missingId, 1) : null),
            Option.apply(gap ? null : labels.toArray(String[]::new)))
        .toStructField();
  }

  /** Plain numbers are labelled as Spark's own Bucketizer labels them. */
  private static String edges(Bucket bucket) {
    return edge(bucket.lower(), "-Infinity") + ", " + edge(bucket.upper(), "Infinity");
  }

  private static String edge(Scalar edge, String none) {
    return switch (edge) {
      case Scalar.Float32(float real, _) -> Float.toString(real);
      case Scalar.Float64(double real, _) -> Double.toString(real);
      case Scalar.Int64(long whole, _) -> Long.toString(whole);
      case Scalar.UInt64(long bits, _) -> Long.toUnsignedString(bits);
      default -> none;
    };
  }

  // Labels repeat where long categories were shortened, or where given boundaries repeat.
  private static List<String> distinct(List<String> given) {
    Set<String> seen = new HashSet<>();
    List<String> labels = new ArrayList<>();
    for (String label : given) labels.add(seen.add(label) ? label : label + " #" + labels.size());
    return labels;
  }
}
