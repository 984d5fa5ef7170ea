package io.gbtkit;

import static io.gbtkit.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QuantileTest {
  private static final Batch SMALL = Batch.columns(new float[] {1, 2, 3, 4});

  @Test
  void everyOverloadGivesTheIdsOfALinearSearch() {
    int rows = 500;
    float[] floats = randomFloats(1, rows * 3);
    double[] doubles = new double[floats.length];
    Arrays.setAll(doubles, i -> floats[i]);
    try (Bucketizer buckets = Bucketizer.fit(Batch.matrix(floats, rows, 3), 200)) {
      int[] expected = new int[floats.length];
      for (int feature = 0; feature < 3; feature++) {
        float[] edges = buckets.feature(feature).boundaries().toFloatArray();
        assertEquals(200, edges.length);
        for (int i = feature; i < floats.length; i += 3) {
          while (edges[expected[i]] < floats[i]) expected[i]++;
        }
      }
      assertArrayEquals(expected, buckets.bucketize(Batch.matrix(doubles, rows, 3)));
      byte[][] bytes = new byte[2][floats.length];
      short[][] shorts = new short[2][floats.length];
      int[][] ints = new int[2][floats.length];
      buckets.bucketize(floats, bytes[0]);
      buckets.bucketize(floats, shorts[0]);
      buckets.bucketize(floats, ints[0]);
      buckets.bucketize(doubles, bytes[1]);
      buckets.bucketize(doubles, shorts[1]);
      buckets.bucketize(doubles, ints[1]);
      for (int i = 0; i < 2 * floats.length; i++) {
        assertEquals(expected[i / 2], Byte.toUnsignedInt(bytes[i % 2][i / 2]));
        assertEquals(expected[i / 2], shorts[i % 2][i / 2]);
        assertEquals(expected[i / 2], ints[i % 2][i / 2]);
      }
      assertRefused(
          Status.SHAPE_MISMATCH, "2 ids", () -> buckets.bucketize(new float[3], new int[2]));
      assertRefused(
          Status.SHAPE_MISMATCH, "4 values", () -> buckets.bucketize(new float[4], new int[4]));
    }
  }

  @Test
  void oneRowAllocatesNothing() {
    float[] row = randomFloats(2, 32);
    byte[] ids = new byte[32];
    Batch batch = Batch.matrix(row, 1, 32);
    TensorView out = TensorView.of(ids).as(DType.UINT8).reshape(1, 32);
    try (var resource = QuantileResource.create(32);
        Bucketizer buckets = resource.fitBucketizer(batch, Cuts.balanced(4))) {
      assertAllocatesNothing(
          () -> {
            buckets.bucketize(row, ids);
            buckets.bucketize(batch, out);
            resource.bucketize(batch, out);
          });
    }
  }

  @Test
  void queriesKeepEachFeaturesType() {
    long big = (1L << 60) + 1;
    Batch batch =
        Batch.columns(
                TensorView.of(new float[] {0.5f, Float.NaN}),
                TensorView.of(new double[] {0.1, 0.2}),
                TensorView.of(new long[] {big, big + 1}),
                TensorView.of(new long[] {1, -1}).as(DType.UINT64))
            .withWeight(2);
    try (var resource = QuantileResource.create(4)) {
      resource.add(batch);
      FeatureStats stats = resource.stats(0);
      double error = stats.certifiedError();
      assertEquals(0, error, 1e-12);
      assertEquals(new FeatureStats(2, 1, 2, 0.5f, 0.5f, error, 1, true, Optional.empty()), stats);
      assertEquals(List.of(0.1, 0.2), resource.quantiles(1, 0, 1));
      assertEquals(List.of(big + 1), resource.quantiles(2, 0.5));
      assertEquals(new BigInteger("18446744073709551615"), resource.stats(3).max());
      assertArrayEquals(new double[] {0, 2, Double.NaN}, resource.ranks(1, 0, 0.15, Double.NaN));
      assertArrayEquals(new double[] {2}, resource.ranks(2, TensorView.of(new long[] {big})));
      assertRefused(Status.OUT_OF_RANGE, "feature is 4", () -> resource.ranks(4));
      assertRefused(Status.INVALID_ARGUMENT, "fractions[0]", () -> resource.quantiles(0, 2));
      resource.flush(2);
      assertArrayEquals(new double[] {1, 0x1p64}, boundaries(resource, 3));
    }
  }

  @Test
  void optionsReachTheLibrary() {
    var options = QuantileOptions.DEFAULT.withMaxBuckets(1000).withMissingId(9);
    try (var resource = QuantileResource.create(2, options)) {
      assertEquals(1.0 / 8000, resource.epsilon());
      assertRefused(Status.FAILED_PRECONDITION, "flush or deserialize", resource::bucketizer);
      resource.add(Batch.columns(new double[] {1, 2, 3}, new double[] {4, 5, 6}));
      assertRefused(
          Status.SHAPE_MISMATCH,
          "count",
          () -> resource.flush(Cuts.perFeature(Cuts.Mode.BALANCED, 1)));
      resource.flush(Cuts.perFeature(Cuts.Mode.QUANTILES, 2, 3).withResetStreams(true));
      assertArrayEquals(new double[] {1, 3}, boundaries(resource, 0));
      assertArrayEquals(new double[] {4, 5, 6}, boundaries(resource, 1));
      assertEquals(0, resource.stats(0).rows());
      try (Bucketizer buckets = resource.bucketizer()) {
        assertEquals(9, buckets.feature(1).missingId());
      }
      assertRefused(Status.INVALID_ARGUMENT, "max_threads", () -> resource.setMaxThreads(-1));
    }
    var lower = BucketizerOptions.DEFAULT.withRule(Rule.LOWER_EDGE).withMissingId(7);
    try (var buckets = Bucketizer.of(List.of(TensorView.of(new int[] {1, 2})), lower)) {
      assertArrayEquals(
          new int[] {1, 2, 7}, buckets.bucketize(Batch.columns(new float[] {1, 2, Float.NaN})));
      assertEquals(Rule.LOWER_EDGE, buckets.feature(0).rule());
      assertEquals(3, buckets.feature(0).numBuckets());
    }
    assertRefused(Status.INVALID_ARGUMENT, "-3", () -> Bucketizer.fit(SMALL, -3));
  }

  @Test
  void namesCrossAsStandardUtf8() {
    String name = "\u00e9\ud83c\udf32";
    var named = QuantileOptions.DEFAULT.withFeatureNames(List.of(name));
    try (var resource = QuantileResource.create(1, named)) {
      assertEquals(Optional.of(name), resource.stats(0).name());
      assertTrue(HexFormat.of().formatHex(resource.save()).contains("c3a9f09f8cb2"));
    }
    assertRefused(Status.SHAPE_MISMATCH, "specs", () -> QuantileResource.create(2, named));
    var twice = named.withFeatureNames(List.of(name, name));
    assertTrue(
        assertThrows(GbtException.class, () -> QuantileResource.create(2, twice))
            .getMessage()
            .contains(name));
    var half = named.withFeatureNames(List.of("\ud83c"));
    assertRefused(Status.INVALID_ARGUMENT, "surrogate", () -> QuantileResource.create(1, half));
  }

  @Test
  void exactModeGivesAFullSortsQuantilesOverAnyShards() {
    float[] values = randomFloats(3, 50_001);
    float[] sorted = values.clone();
    Arrays.sort(sorted);
    double[] expected = {sorted[0], sorted[12_500], sorted[25_000], sorted[37_500], sorted[50_000]};
    var exact = QuantileOptions.DEFAULT.withExact(true);
    try (Bucketizer buckets = Bucketizer.fit(Batch.columns(values), Cuts.quantiles(5), exact)) {
      assertArrayEquals(expected, buckets.feature(0).boundariesAsDoubles());
    }
    try (var driver = QuantileResource.create(1, exact)) {
      do {
        assertFalse(driver.isReady());
        byte[] start = driver.save();
        for (String shard : List.of("2::3", "::3", "1::3")) {
          try (var worker = QuantileResource.load(start)) {
            worker.add(Batch.columns(TensorView.of(values).slice(shard)));
            driver.merge(worker);
          }
        }
        driver.flush(Cuts.quantiles(5));
      } while (driver.needsPass());
      assertArrayEquals(expected, boundaries(driver, 0));
    }
  }

  @Test
  void addAllTakesEveryBatchOrNone() {
    try (var resource = QuantileResource.create(1)) {
      float[] shared = new float[1];
      Batch batch = Batch.columns(shared);
      resource.addAll(Stream.of(1f, 2f).peek(x -> shared[0] = x).map(x -> batch)::iterator);
      assertEquals(List.of(1f, 2f), resource.quantiles(0, 0, 1));

      byte[] before = resource.save();
      assertRefused(
          Status.INVALID_ARGUMENT,
          "weight",
          () -> resource.addAll(List.of(SMALL, SMALL.withWeight(-1))));
      assertThrows(
          ArithmeticException.class,
          () -> resource.addAll(Stream.of(1, 0).map(x -> SMALL.withWeight(1 / x))::iterator));
      assertThrows(NullPointerException.class, () -> resource.addAll(Arrays.asList(SMALL, null)));
      assertArrayEquals(before, resource.save());
    }
  }

  @Test
  void aTransactionCountsOnlyOnceItIsCommitted() {
    try (var resource = QuantileResource.create(1)) {
      try (Transaction dropped = resource.begin()) {
        dropped.add(SMALL);
      }
      try (Transaction transaction = resource.begin()) {
        transaction.add(SMALL);
        assertEquals(0, resource.stats(0).rows());
        transaction.commit();
        assertRefused(Status.FAILED_PRECONDITION, "commit", () -> transaction.add(SMALL));
        assertRefused(Status.FAILED_PRECONDITION, "commit", transaction::commit);
      }
      List<Batch> batches = List.of(SMALL, SMALL);
      try (Transaction transaction = resource.begin()) {
        for (Batch batch : batches) transaction.add(batch);
        transaction.commit();
      }
      assertEquals(12, resource.stats(0).rows());
    }
  }

  @Test
  void aCloneIsIndependentAndAResetKeepsTheBoundaries() {
    try (var resource = QuantileResource.create(1)) {
      Bucketizer fitted = resource.fitBucketizer(SMALL, Cuts.balanced(2));
      try (QuantileResource clone = resource.clone();
          Bucketizer buckets = fitted.clone()) {
        fitted.close();
        assertArrayEquals(resource.save(), clone.save());
        resource.reset();
        assertEquals(0, resource.stats(0).rows());
        assertEquals(4, clone.stats(0).rows());
        assertArrayEquals(new double[] {2.5, 4}, boundaries(resource, 0));
        assertArrayEquals(new int[] {0, 0, 1, 1}, buckets.bucketize(SMALL));
      }
    }
  }

  @Test
  void specsAreGivenReadAndFoundByName() {
    FeatureSpec age = FeatureSpec.named("age").withDType(DType.FLOAT64);
    FeatureSpec day = FeatureSpec.named("day").withUnit(Unit.ZONED_NANOS);
    var options = QuantileOptions.DEFAULT.withSpecs(List.of(age, day));
    assertEquals(List.of("age", "day"), options.featureNames());
    Column one = Column.of(TensorView.of(new long[] {1}));
    Batch table = Batch.columns(one, one.withUnit(Unit.ZONED_NANOS));
    try (var resource = QuantileResource.create(2, options)) {
      assertNull(resource.featureSpec(1).dtype());
      try (Bucketizer buckets = resource.fitBucketizer(table, Cuts.balanced(2))) {
        var decided = new FeatureSpec("day", FeatureKind.NUMERIC, DType.INT64, Unit.ZONED_NANOS);
        assertEquals(decided, resource.featureSpec(1));
        assertEquals(decided, buckets.featureSpec(1));
        assertEquals(DType.FLOAT64, buckets.featureSpec(0).dtype());
        assertEquals(OptionalInt.of(1), resource.findFeature("day"));
        assertEquals(OptionalInt.of(0), buckets.findFeature("age"));
        assertEquals(OptionalInt.empty(), resource.findFeature("pay"));
        assertEquals(OptionalInt.empty(), buckets.findFeature("pay"));
        assertRefused(Status.OUT_OF_RANGE, "2", () -> resource.featureSpec(2));
      }
    }
    var unnamed = List.of(FeatureSpec.DEFAULT, FeatureSpec.DEFAULT.withUnit(Unit.DATE_DAYS));
    var lists = List.of(one.values(), one.values());
    try (var buckets = Bucketizer.of(lists, BucketizerOptions.DEFAULT.withSpecs(unnamed))) {
      assertEquals(
          new FeatureSpec(null, FeatureKind.NUMERIC, DType.INT64, Unit.DATE_DAYS),
          buckets.featureSpec(1));
    }
  }

  @Test
  void thresholdsAreRestatedForEachType() {
    Batch table = Batch.columns(new double[] {1, 2, 1001});
    try (Bucketizer buckets = Bucketizer.fit(table, Cuts.observed(3), QuantileOptions.DEFAULT)) {
      assertArrayEquals(new double[] {1, 2, 1001}, buckets.feature(0).boundariesAsDoubles());
      assertArrayEquals(
          new double[] {Math.nextUp(1.0), Math.nextUp(2.0)},
          buckets.thresholds(0, DType.FLOAT64).toDoubleArray());
    }
    try (Bucketizer buckets = Bucketizer.fit(table, 3)) {
      assertArrayEquals(new int[] {2, 502}, buckets.thresholds(0, DType.INT32).toIntArray());
      assertArrayEquals(new byte[] {2}, buckets.thresholds(0, DType.INT8).toByteArray());
    }
  }

  @Test
  void aRefusalGivesItsRowAndFeature() {
    try (var resource = QuantileResource.create(2)) {
      int[] repeated = {1, 1};
      Batch batch = SparseMatrix.csr(3, 2, new int[] {0, 0, 0, 2}, repeated, new float[2]);
      GbtException refusal = assertThrows(GbtException.class, () -> resource.add(batch));
      assertEquals(OptionalLong.of(2), refusal.row());
      assertEquals(OptionalInt.of(1), refusal.feature());
      refusal = assertThrows(GbtException.class, () -> resource.setMaxThreads(-1));
      assertEquals(OptionalLong.empty(), refusal.row());
      assertEquals(OptionalInt.empty(), refusal.feature());
    }
  }

  @Test
  void thousandsOfColumnsFitOneCall() {
    var columns = Stream.generate(() -> TensorView.of(new float[] {1, 2})).limit(3000).toList();
    try (Bucketizer buckets = Bucketizer.fit(Batch.columns(columns), 2)) {
      assertEquals(3000, Arrays.stream(buckets.bucketize(Batch.columns(columns))).sum());
    }
    assertRefused(
        Status.INVALID_ARGUMENT,
        "features is 0",
        () -> sketchOf(Batch.columns(Collections.emptyList())));
  }

  @Test
  void idsMayNotOverlapTheValuesInABuffer() {
    TensorView both = offHeap(TensorView.of(new int[] {1, 2, 3}).reshape(3, 1));
    try (Bucketizer buckets = Bucketizer.fit(SMALL, 4)) {
      assertRefused(
          Status.INVALID_ARGUMENT,
          "overlaps",
          () -> buckets.bucketize(Batch.matrix(both.slice(":2")), both.slice("1:")));
      buckets.bucketize(Batch.matrix(both.slice("2:")), both.slice(":1"));
      assertArrayEquals(new int[] {2, 2, 3}, both.toIntArray());
    }
  }

  @Test
  void summariesCarryTheirCounts() {
    Batch batch = Batch.columns(new double[] {1, 1, Double.NaN, 2});
    try (var resource = QuantileResource.create(1)) {
      resource.addSummaries(Summary.of(batch, QuantileOptions.DEFAULT));
      resource.merge(resource);
      Summary summary = resource.flushSummaries().get(0);
      assertArrayEquals(new double[] {4, 0, 4, 2, 4, 6}, summary.ranks().toDoubleArray());
      assertEquals(8, summary.rows());
      assertEquals(2, summary.missingRows());
      assertEquals(0, resource.stats(0).rows());
    }
  }

  @Test
  void serializationGoesThroughTheSavedBytes() throws Exception {
    var options = QuantileOptions.DEFAULT.withFeatureNames(List.of("x"));
    try (var resource = QuantileResource.create(1, options)) {
      try (Bucketizer buckets = resource.fitBucketizer(SMALL, Cuts.balanced(2));
          var resourceCopy = (QuantileResource) roundTrip(resource);
          var bucketsCopy = (Bucketizer) roundTrip(buckets)) {
        assertArrayEquals(resource.save(), resourceCopy.save());
        assertArrayEquals(new int[] {0, 0, 1, 1}, bucketsCopy.bucketize(SMALL));
      }
      assertRefused(Status.CORRUPT_DATA, "", () -> Bucketizer.load(resource.save()));
      assertRefused(Status.CORRUPT_DATA, "", () -> QuantileResource.load(new byte[0]));
    }
    FeatureSpec rules = FeatureSpec.DEFAULT.withMissingValues("NA", -999).withCategories("a");
    assertEquals(options, roundTrip(options));
    assertEquals(rules, roundTrip(rules));
  }

  private static Object roundTrip(Object object) throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    }
    return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }
}
