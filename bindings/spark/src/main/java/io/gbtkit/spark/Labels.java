package io.gbtkit.spark;

import io.gbtkit.FeatureBuckets;
import io.gbtkit.TensorView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.sql.types.StructField;
import scala.Option;

/** The metadata that tells later stages how many categories a column has, and what each covers. */
final class Labels {
  private Labels() {}

  static StructField field(String name, FeatureBuckets buckets, boolean keepsMissing) {
    List<String> edges = new ArrayList<>(List.of("-Infinity"));
    boundaries(buckets).limit(buckets.numBuckets() - 1).forEach(edges::add);
    edges.add("Infinity");
    List<String> labels = new ArrayList<>();
    for (int id = 0; id < buckets.numBuckets(); id++) {
      labels.add(edges.get(id) + ", " + edges.get(id + 1));
    }
    if (keepsMissing && buckets.missingId() == labels.size()) labels.add("missing");
    if (labels.size() == 1) labels.add("unused"); // OneHotEncoder refuses a lone category.

    // A fixed missing id can lie past a gap of unused ids, which leaves only a count to state.
    boolean gap = keepsMissing && buckets.missingId() >= labels.size();
    return new NominalAttribute(
            Option.apply(name),
            Option.empty(),
            Option.<Object>apply(true),
            Option.<Object>apply(gap ? Math.addExact(buckets.missingId(), 1) : null),
            Option.apply(gap ? null : labels.toArray(String[]::new)))
        .toStructField();
  }

  private static Stream<String> boundaries(FeatureBuckets buckets) {
    TensorView list = buckets.boundaries();
    return switch (list.dtype()) {
      case INT64 -> Arrays.stream(list.toLongArray()).mapToObj(Long::toString);
      case UINT64 -> Arrays.stream(list.toLongArray()).mapToObj(Long::toUnsignedString);
      case FLOAT32 -> {
        float[] floats = list.toFloatArray();
        yield IntStream.range(0, floats.length).mapToObj(i -> Float.toString(floats[i]));
      }
      default -> Arrays.stream(list.toDoubleArray()).mapToObj(Double::toString);
    };
  }
}
