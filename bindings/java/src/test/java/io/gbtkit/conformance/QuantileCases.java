package io.gbtkit.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.gbtkit.Batch;
import io.gbtkit.Bucketizer;
import io.gbtkit.Cuts;
import io.gbtkit.DType;
import io.gbtkit.QuantileOptions;
import io.gbtkit.QuantileResource;
import io.gbtkit.Rule;
import io.gbtkit.Summary;
import io.gbtkit.TensorView;
import java.util.List;
import java.util.Locale;

final class QuantileCases {
  private static final QuantileOptions FINE = QuantileOptions.DEFAULT.withEpsilon(0.0001);

  private QuantileCases() {}

  static void bucketize(Case test) {
    List<TensorView> lists = List.of(TensorView.of(test.floats("boundaries")));
    for (Rule rule : Rule.values()) {
      try (var resource = QuantileResource.create(1)) {
        if (!test.attempt(() -> resource.deserialize(lists, rule))) {
          assertFalse(resource.isReady());
          continue;
        }
        assertBoundaries(test, resource);
        String key = rule.name().toLowerCase(Locale.ROOT);
        assertArrayEquals(test.ints(key), ids(resource, Batch.columns(test.floats("values"))), key);
      }
    }
  }

  static void quantiles(Case test) {
    try (var fromRows = QuantileResource.create(1, FINE);
        var fromSummaries = QuantileResource.create(1, FINE)) {
      Runnable operation =
          () -> {
            for (Case part : test.objects("batches")) feed(part, fromRows, fromSummaries);
            Cuts cuts = Cuts.quantiles((int) test.integer("num_buckets"));
            fromRows.flush(cuts);
            fromSummaries.flush(cuts);
          };
      if (test.attempt(operation)) {
        assertBoundaries(test, fromRows);
        assertBoundaries(test, fromSummaries);
      } else {
        assertFalse(fromRows.isReady());
      }
    }
  }

  static void bins(Case test) {
    Batch batch = batch(test, test.text("dtype"));
    try (var resource = QuantileResource.create(1)) {
      byte[][] before = {resource.save()};
      Runnable operation =
          () -> {
            resource.add(batch);
            before[0] = resource.save();
            resource.flush((int) test.integer("num_buckets"));
          };
      if (test.attempt(operation)) {
        assertArrayEquals(test.ints("ids"), ids(resource, batch), "ids");
      } else {
        assertArrayEquals(before[0], resource.save(), "the state after a refusal");
      }
    }
  }

  private static void feed(Case part, QuantileResource fromRows, QuantileResource fromSummaries) {
    Batch batch = batch(part, "f32");
    fromRows.add(batch);
    float[] expected = part.floats("summary");
    Summary made = Summary.of(batch, FINE).get(0);
    float[] values = made.values().toFloatArray();
    double[] ranks = made.ranks().toDoubleArray();
    float[] actual = new float[4 * values.length];
    for (int i = 0; i < actual.length; i++) {
      actual[i] = i % 4 == 0 ? values[i / 4] : (float) ranks[i / 4 * 3 + i % 4 - 1];
    }
    assertSameNumbers(expected, actual, "summary");
    TensorView matrix = TensorView.of(expected).reshape(values.length, 4);
    fromSummaries.addSummaries(List.of(Summary.ofMatrix(matrix)));
  }

  private static Batch batch(Case test, String dtype) {
    Batch batch = Batch.columns(test.vector("values", dtype));
    return test.has("weights") ? batch.withWeights(test.doubles("weights")) : batch;
  }

  private static int[] ids(QuantileResource resource, Batch batch) {
    TensorView ids = TensorView.allocate(DType.INT32, batch.numRows(), 1);
    resource.bucketize(batch, ids);
    return ids.toIntArray();
  }

  private static void assertBoundaries(Case test, QuantileResource resource) {
    try (Bucketizer buckets = resource.bucketizer()) {
      float[] actual = buckets.feature(0).boundaries().toFloatArray();
      assertSameNumbers(test.floats("boundaries"), actual, "boundaries");
    }
  }

  /** With a tolerance, even of zero, JUnit takes -0 for 0. */
  private static void assertSameNumbers(float[] expected, float[] actual, String what) {
    assertArrayEquals(expected, actual, 0f, what);
  }
}
