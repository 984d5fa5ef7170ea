package io.gbtkit.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gbtkit.Batch;
import io.gbtkit.Bucketizer;
import io.gbtkit.Column;
import io.gbtkit.Cuts;
import io.gbtkit.DType;
import io.gbtkit.FeatureSpec;
import io.gbtkit.GbtException;
import io.gbtkit.QuantileOptions;
import io.gbtkit.QuantileResource;
import io.gbtkit.TensorView;
import io.gbtkit.Unit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One feature is fitted by every route, as a sketch and in exact mode. */
final class FitCases {
  private final Case test;
  private final QuantileOptions options;
  private final Cuts cuts;

  private FitCases(Case test, boolean exact) {
    this.test = test;
    List<FeatureSpec> specs = test.has("spec") ? List.of(spec(test.object("spec"))) : List.of();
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
    check("in order", () -> inPasses(resource -> shards.forEach(resource::add)));
    check("in reverse", () -> inPasses(resource -> shards.reversed().forEach(resource::add)));
    check("merged", () -> inPasses(resource -> mergeClones(resource, shards)));
    check("in a transaction", () -> inPasses(resource -> resource.addAll(shards)));
    if (shards.size() == 1)
      check("in one call", () -> Bucketizer.fit(shards.getFirst(), cuts, options));
  }

  private static void mergeClones(QuantileResource resource, List<Batch> shards) {
    try (QuantileResource start = resource.clone()) {
      for (Batch shard : shards) {
        try (QuantileResource worker = start.clone()) {
          worker.add(shard);
          resource.merge(worker);
        }
      }
    }
  }

  private Bucketizer inPasses(Consumer<QuantileResource> feed) {
    try (var resource = QuantileResource.create(1, options)) {
      do {
        feed.accept(resource);
        resource.flush(cuts);
      } while (resource.needsPass());
      if (test.has("held")) {
        assertEquals(Case.dtype(test.text("held")), resource.featureSpec(0).dtype(), "held");
      }
      if (test.has("quantiles") && !options.exact()) checkQuantiles(resource);
      return resource.bucketizer();
    }
  }

  private void check(String route, Supplier<Bucketizer> fit) {
    try {
      if (test.flag("error")) {
        checkRefusal(assertThrows(GbtException.class, () -> fit.get().close()));
        return;
      }
      try (Bucketizer fitted = fit.get();
          Bucketizer loaded = Bucketizer.load(fitted.save())) {
        checkBuckets(loaded);
      }
    } catch (GbtException | AssertionError e) {
      throw new AssertionError(route + (options.exact() ? ", exactly: " : ": ") + e, e);
    }
  }

  private void checkRefusal(GbtException refusal) {
    if (test.has("message")) {
      assertTrue(refusal.getMessage().contains(test.text("message")), refusal.getMessage());
    }
    if (test.has("row")) assertEquals(test.integer("row"), refusal.row().orElse(-1), "row");
    if (test.has("feature")) {
      assertEquals(test.integer("feature"), refusal.feature().orElse(-1), "feature");
    }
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
      TensorView expected = column(test.object("boundaries")).values();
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

  private static FeatureSpec spec(Case spec) {
    return new FeatureSpec(
        spec.has("name") ? spec.text("name") : null,
        null,
        spec.has("dtype") ? Case.dtype(spec.text("dtype")) : null,
        unit(spec));
  }

  private static Unit unit(Case owner) {
    return owner.has("unit") ? Unit.values()[(int) owner.integer("unit") - 1] : null;
  }

  private static Column column(Case column) {
    return new Column(
        column.vector("values", column.text("dtype")),
        column.has("valid") ? TensorView.of(column.flags("valid")) : null,
        unit(column));
  }

  private static Batch batch(Case shard) {
    Batch batch = Batch.columns(column(shard));
    if (!shard.has("weights")) return batch;
    TensorView weights = TensorView.of(shard.doubles("weights"));
    return batch.withWeights(
        shard.has("weights_shape") ? weights.reshape(shard.longs("weights_shape")) : weights);
  }
}
