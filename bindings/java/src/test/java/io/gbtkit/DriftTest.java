package io.gbtkit;

import static io.gbtkit.Support.assertClosed;
import static io.gbtkit.Support.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class DriftTest {
  private static QuantileResource sketch(double... values) {
    var resource = QuantileResource.create(1);
    resource.add(Batch.columns(Column.of(values)));
    return resource;
  }

  @Test
  void valuesPastTheRangeAreDrift() {
    try (var baseline = sketch(1, 2, 3, 4);
        var today = sketch(3, 4, 5, 6, Double.NaN)) {
      baseline.flush(2);
      try (Bucketizer model = baseline.bucketizer()) {
        Drift drift = today.compare(baseline).getFirst();
        BucketWeights found = today.bucketWeights(model, 0);

        assertEquals(Optional.empty(), drift.name());
        assertEquals(0.5, drift.ks());
        assertEquals(0.2, drift.missingShare());
        assertArrayEquals(new double[] {0, 2}, found.weights());
        assertEquals(2, found.above());
        assertRefused(Status.OUT_OF_RANGE, "1", () -> today.bucketWeights(model, 1));
      }
    }
  }

  @Test
  void theBaselineMayBeTheSameButNotClosed() {
    QuantileResource closed = sketch(1);
    closed.close();
    try (var today = sketch(1, 2)) {
      assertEquals(0, today.compare(today, 3).getFirst().psi());
      assertClosed(() -> today.compare(closed));
    }
  }
}
