package io.gbtkit.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gbtkit.Batch;
import io.gbtkit.Bucketizer;
import io.gbtkit.Cuts;
import io.gbtkit.DType;
import io.gbtkit.FeatureSpec;
import io.gbtkit.QuantileOptions;
import io.gbtkit.QuantileResource;
import io.gbtkit.TensorView;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** One feature is fitted by every route, as a sketch and in exact mode. */
final class FitCases {
  private final Case test;
  private final QuantileOptions options;
  private final Cuts cuts;

  private FitCases(Case test, boolean exact) {
    this.test = test;
    List<FeatureSpec> specs = test.optionalObjects("spec").stream().map(Inputs::spec).toList();
    options = QuantileOptions.DEFAULT.withExact(exact).withSpecs(specs);
    String mode = test.has("mode") ? test.text("mode").toUpperCase(Locale.ROOT) : "BALANCED";
    cuts = new Cuts(Cuts.Mode.valueOf(mode), (int) test.integer("num_buckets"), List.of(), false);
  }

  static void fit(Case test) {
    new FitCases(test, false).byEveryRoute();
    new FitCases(test, true).byEveryRoute();
  }

  private void byEveryRoute() {
    List<Batch> shards = test.objects("shards").stream().map(FitCases::batch).toList();
    new Routes(test, shards, options, cuts, this::finish, this::checkBuckets).checkAll();
  }

  private Bucketizer finish(QuantileResource resource) {
    if (test.has("held")) {
      assertEquals(Case.dtype(test.text("held")), resource.featureSpec(0).dtype(), "held");
    }
    if (test.has("quantiles") && !options.exact()) checkQuantiles(resource);
    return resource.bucketizer();
  }

  private void checkQuantiles(QuantileResource resource) {
    Case expected = test.object("quantiles");
    List<Number> actual = resource.quantiles(0, expected.doubles("fractions"));
    DType held = resource.featureSpec(0).dtype();
    if (held == DType.FLOAT32) {
      assertEquals(Arrays.toString(expected.floats("values")), actual.toString(), "quantiles");
    } else if (held == DType.FLOAT64) {
      assertEquals(Arrays.toString(expected.doubles("values")), actual.toString(), "quantiles");
    } else {
      long[] integers = actual.stream().mapToLong(Number::longValue).toArray();
      assertArrayEquals(expected.longs("values"), integers, "quantiles");
    }
  }

  private void checkBuckets(Bucketizer buckets) {
    if (test.has("boundaries")) {
      TensorView expected = Inputs.column(test.object("boundaries")).values();
      assertSameVector(expected, buckets.feature(0).boundaries(), "boundaries");
    }
    if (!test.has("serve")) return;
    for (Case served : test.objects("serve")) {
      assertArrayEquals(served.ints("ids"), buckets.bucketize(batch(served)), "ids");
      if (served.has("thresholds")) {
        TensorView expected = served.vector("thresholds", served.text("dtype"));
        assertSameVector(expected, buckets.thresholds(0, expected.dtype()), "thresholds");
      }
    }
  }

  /** With a tolerance, even of zero, JUnit takes -0 for 0. */
  private static void assertSameVector(TensorView expected, TensorView actual, String what) {
    assertEquals(expected.dtype(), actual.dtype(), what);
    switch (expected.dtype()) {
      case FLOAT32 -> assertArrayEquals(expected.toFloatArray(), actual.toFloatArray(), 0, what);
      case FLOAT64 -> assertArrayEquals(expected.toDoubleArray(), actual.toDoubleArray(), 0, what);
      case INT64, UINT64 -> assertArrayEquals(expected.toLongArray(), actual.toLongArray(), what);
      case INT32, UINT32 -> assertArrayEquals(expected.toIntArray(), actual.toIntArray(), what);
      case INT16, UINT16 -> assertArrayEquals(expected.toShortArray(), actual.toShortArray(), what);
      default -> assertArrayEquals(expected.toByteArray(), actual.toByteArray(), what);
    }
  }

  private static Batch batch(Case shard) {
    Batch batch = Batch.columns(Inputs.column(shard));
    if (!shard.has("weights")) return batch;
    TensorView weights = TensorView.of(shard.doubles("weights"));
    return batch.withWeights(
        shard.has("weights_shape") ? weights.reshape(shard.longs("weights_shape")) : weights);
  }
}
