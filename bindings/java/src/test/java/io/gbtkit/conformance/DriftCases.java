package io.gbtkit.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gbtkit.Batch;
import io.gbtkit.BucketWeights;
import io.gbtkit.Bucketizer;
import io.gbtkit.Drift;
import io.gbtkit.FeatureSpec;
import io.gbtkit.QuantileOptions;
import io.gbtkit.QuantileResource;
import java.util.ArrayList;
import java.util.List;

/** One sketch against another, and against that other's buckets. */
final class DriftCases {
  private DriftCases() {}

  static void check(Case test) {
    try (QuantileResource today = sketch(test.object("today"));
        QuantileResource baseline = sketch(test.object("baseline"))) {
      int buckets = test.has("psi_buckets") ? (int) test.integer("psi_buckets") : 0;
      List<Drift> drifts = new ArrayList<>();
      if (!test.attempt(() -> drifts.addAll(today.compare(baseline, buckets)))) return;
      List<Case> expected = test.objects("drifts");
      assertEquals(expected.size(), drifts.size(), "drifts");
      for (int i = 0; i < drifts.size(); i++) checkDrift(expected.get(i), drifts.get(i));

      baseline.flush((int) test.integer("num_buckets"));
      try (Bucketizer model = baseline.bucketizer()) {
        List<Case> weights = test.objects("bucket_weights");
        for (int i = 0; i < weights.size(); i++) checkWeights(weights.get(i), today, model, i);
      }
    }
  }

  private static QuantileResource sketch(Case side) {
    List<Batch> batches = side.objects("batches").stream().map(TableCases::batch).toList();
    List<FeatureSpec> specs = side.optionalObjects("specs").stream().map(Inputs::spec).toList();
    var resource =
        QuantileResource.create(
            specs.isEmpty() ? batches.getFirst().numFeatures() : specs.size(),
            QuantileOptions.DEFAULT.withExact(side.flag("exact")).withSpecs(specs));
    batches.forEach(resource::add);
    return resource;
  }

  private static void checkDrift(Case expected, Drift drift) {
    assertEquals(expected.text("name"), drift.name().orElseThrow());
    assertEquals(Inputs.kind(expected), drift.kind());
    assertNear(expected, "ks", drift.ks());
    assertNear(expected, "ks_error", drift.ksError());
    assertNear(expected, "psi", drift.psi());
    assertNear(expected, "missing_share", drift.missingShare());
    assertNear(expected, "baseline_missing_share", drift.baselineMissingShare());
  }

  private static void checkWeights(
      Case expected, QuantileResource today, Bucketizer model, int feature) {
    if (!expected.attempt(() -> today.bucketWeights(model, feature))) return;
    BucketWeights found = today.bucketWeights(model, feature);
    assertNear(expected, "weights", found.weights());
    assertNear(expected, "below", found.below());
    assertNear(expected, "above", found.above());
    assertNear(expected, "unseen", found.unseen());
    assertNear(expected, "total", found.total());
    assertNear(expected, "weight_error", found.error());
    assertNear(expected, "missing_rows", found.missingRows());
    assertNear(expected, "rows", found.rows());
  }

  private static void assertNear(Case expected, String key, double... actual) {
    assertArrayEquals(expected.doubles(key), actual, 1e-9, key);
  }
}
