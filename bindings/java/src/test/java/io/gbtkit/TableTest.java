package io.gbtkit;

import static io.gbtkit.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Text, named columns, rules, and what a model says of itself. */
class TableTest {
  private static final Column AGE = Column.of(new long[] {30, 40, 50, 60}).withName("age");
  private static final Column CITY = Column.of(new String[] {"b", "a", "b", null}).withName("city");

  @Test
  void stringsAreCategories() {
    Column city = Column.of(new String[] {"b", "ü", "b", null, "", "b", "ü"}).withName("city");
    try (Bucketizer model = Bucketizer.fit(Batch.columns(city), 255)) {
      assertArrayEquals(new int[] {0, 1, 0, 4, 2, 0, 1}, model.bucketize(Batch.columns(city)));
      assertArrayEquals(new int[] {3}, model.bucketizeRow("unseen"));
    }
  }

  @Test
  void aColumnOfStringsMayBeEmptyOrMaskedButNotMalformed() {
    try (Bucketizer model = Bucketizer.fit(Batch.columns(CITY), 255)) {
      assertEquals(FeatureKind.CATEGORICAL, model.featureSpec(0).kind());
      assertEquals("[b, a]", model.featureSpec(0).categories().toString());
      assertEquals(0, model.feature(0).boundariesAsDoubles().length);
      assertEquals(0, model.bucketize(Batch.columns(Column.of(new String[0]))).length);

      Column masked = CITY.withValid(new boolean[] {false, true, true, true});
      assertArrayEquals(new int[] {3, 1, 0, 3}, model.bucketize(Batch.columns(masked)));
    }
    GbtException refusal =
        assertRefused(
            Status.INVALID_ARGUMENT, "row 1", () -> Column.of(new String[] {"😀", "\ud83d"}));
    assertEquals(OptionalLong.of(1), refusal.row());
  }

  @Test
  void bytesNeedNotBeUtf8() {
    byte[][] texts = {{-1, 0}, {-2}, {-1, 0}};
    TensorView bytes = TensorView.of(new byte[] {-1, 0, -2, -1, 0});
    Batch packed = Batch.columns(Column.packedText(bytes, TensorView.of(new int[] {0, 2, 3, 5})));
    assertArrayEquals(sketchOf(Batch.columns(Column.of(texts))), sketchOf(packed));
    try (Bucketizer model = Bucketizer.fit(packed, 255)) {
      assertArrayEquals(new int[] {0, 1, 0}, model.bucketize(packed));
      assertArrayEquals(new int[] {1}, model.bucketizeRow((Object) texts[1]));
      assertArrayEquals(texts[0], model.featureSpec(0).categories().getFirst().bytes());
    }
    Batch falling = Batch.columns(Column.packedText(bytes, TensorView.of(new long[] {0, 3, 2})));
    GbtException refusal = assertThrows(GbtException.class, () -> sketchOf(falling));
    assertEquals(OptionalLong.of(1), refusal.row());
  }

  @Test
  void aLargeBatchOfTextIsBucketized() {
    String[] texts = new String[DenseBatch.PIECE_VALUES + 3];
    Arrays.setAll(texts, row -> row % 3 == 0 ? "b" : "a");
    Batch batch = Batch.columns(Column.of(texts));
    try (Bucketizer model = Bucketizer.fit(Batch.columns(CITY), 255)) {
      int[] expected = IntStream.range(0, texts.length).map(row -> row % 3 == 0 ? 0 : 1).toArray();
      assertArrayEquals(expected, model.bucketize(batch));
    }
  }

  @Test
  void aLateRowThatIsRefusedLeavesEveryIdAlone() {
    double[] codes = new double[DenseBatch.PIECE_VALUES + 3];
    codes[codes.length - 1] = 0.5;
    var spec = FeatureSpec.DEFAULT.withCategories("7");
    var options = QuantileOptions.DEFAULT.withSpecs(List.of(spec));
    Batch oneRow = Batch.columns(new float[1]);
    try (Bucketizer model = Bucketizer.fit(oneRow, Cuts.balanced(2), options)) {
      byte[] ids = new byte[codes.length];
      var refusal = assertRefused(Status.TYPE_MISMATCH, "0.5", () -> model.bucketize(codes, ids));
      assertEquals(OptionalLong.of(codes.length - 1), refusal.row());
      assertArrayEquals(new byte[codes.length], ids);
    }
  }

  @Test
  void namedFeaturesPickTheirColumns() {
    Column weights = Column.of(new long[] {1, 9, 1, 1}).withName("w");
    Batch table = Batch.columns(AGE, weights, CITY).withWeightColumn("w");
    assertEquals(2, table.numFeatures());
    try (Bucketizer model = Bucketizer.fit(table, 255)) {
      int[] ids = model.bucketize(Batch.columns(CITY, weights, AGE));
      assertArrayEquals(new int[] {0, 1, 1, 0, 2, 1, 3, 3}, ids);
      Batch partial = Batch.columns(CITY);
      assertRefused(Status.SHAPE_MISMATCH, "age", () -> model.bucketize(partial));
      ids = model.bucketize(partial.withAbsentFeaturesAreMissing(true));
      assertArrayEquals(new int[] {4, 1, 4, 0, 4, 1, 4, 3}, ids);
    }
  }

  @Test
  void aBatchStatesItsUnits() {
    Batch bare = Batch.columns(new double[] {1, 2}, new double[] {1, 2});
    Batch timed = Batch.columns(AGE, AGE.withName("took")).withUnits(null, Unit.DURATION_SECONDS);
    try (Bucketizer model = Bucketizer.fit(timed.withWeight(2), 255)) {
      assertEquals(Unit.NUMBER, model.featureSpec(0).unit());
      assertEquals(Unit.DURATION_SECONDS, model.featureSpec(1).unit());
      assertRefused(Status.TYPE_MISMATCH, "took", () -> model.bucketize(bare));
      Batch millis = Batch.matrix(TensorView.of(new long[] {30, 50_000}).reshape(1, 2));
      assertArrayEquals(
          new int[] {0, 2}, model.bucketize(millis.withUnits(null, Unit.DURATION_MILLIS)));
    }
  }

  @Test
  void rulesReachTheLibraryAndAreReadBack() {
    LocalDate launch = LocalDate.of(2024, 3, 1);
    List<FeatureSpec> specs =
        List.of(
            FeatureSpec.named("balance").withForcedCuts(0).withMissingValues(-999),
            FeatureSpec.named("day").withForcedCuts(launch).withMinBucketWeight(2),
            FeatureSpec.named("zip").withKind(FeatureKind.CATEGORICAL),
            FeatureSpec.named("size").withCategories("S", "M", "L").withMissingValues("NA"));
    QuantileOptions options = QuantileOptions.DEFAULT.withSpecs(specs);
    Batch table =
        Batch.columns(
            Column.of(new double[] {-2, 1, 2, 3, 4, -999}),
            Column.of(new long[] {1, 2, 3, 4, 30_000, 30_001}).withUnit(Unit.DATE_DAYS),
            Column.of(new int[] {7, 7, 7, 5, 5, 3}),
            Column.of(new String[] {"L", "L", "L", "XL", "NA", "S"}));
    try (Bucketizer model = Bucketizer.fit(table, Cuts.balanced(2), options)) {
      assertArrayEquals(new int[] {0, 0, 0, 0}, model.bucketizeRow(0, launch, 7, "S"));
      assertArrayEquals(new int[] {1, 1, 1, 3}, model.bucketizeRow(0.5, launch.plusDays(1), 5, ""));
      assertArrayEquals(new int[] {2, 2, 2, 4}, model.bucketizeRow(-999, null, null, "NA"));
    }
    try (var resource = QuantileResource.create(4, options)) {
      assertEquals(List.of(Scalar.of(-999)), resource.featureSpec(0).missingValues());
      assertEquals(List.of(Scalar.of(launch)), resource.featureSpec(1).forcedCuts());
      assertEquals(2, resource.featureSpec(1).minBucketWeight());
      assertEquals(specs.get(3).categories(), resource.featureSpec(3).categories());
    }
    var contradictory = options.withSpecs(List.of(specs.get(3).withForcedCuts(1)));
    assertRefused(
        Status.INVALID_ARGUMENT, "forced_cuts", () -> QuantileResource.create(1, contradictory));
  }

  @Test
  void aBucketizerIsMadeFromAVocabulary() {
    var specs = List.of(FeatureSpec.named("age"), FeatureSpec.named("city").withCategories("a"));
    List<TensorView> lists = Arrays.asList(TensorView.of(new long[] {45, 99}), null);
    try (Bucketizer model = Bucketizer.of(lists, BucketizerOptions.DEFAULT.withSpecs(specs))) {
      int[] ids = model.bucketize(Batch.columns(CITY, AGE));
      assertArrayEquals(new int[] {0, 1, 0, 0, 1, 1, 1, 2}, ids);
      assertEquals(Double.NaN, model.bucket(1, 0).share());
    }
  }

  @Test
  void aResourceIsNarrowedByNamesOrIndices() {
    try (var resource = QuantileResource.create(3)) {
      resource.add(Batch.columns(AGE, AGE.withName("new"), CITY));
      try (QuantileResource byName = resource.select(List.of("city", "age"));
          QuantileResource byIndex = resource.select(2, 0)) {
        assertArrayEquals(sketchOf(Batch.columns(CITY, AGE)), byName.save());
        assertArrayEquals(byName.save(), byIndex.save());
        assertEquals(1, byName.stats(0).missingRows());
        assertEquals(0L, byName.stats(0).max());
      }
      var unknown = assertThrows(GbtException.class, () -> resource.select(List.of("pay")));
      assertTrue(unknown.getMessage().contains("pay"), unknown.getMessage());
      assertRefused(Status.OUT_OF_RANGE, "3", () -> resource.select(3));
    }
  }

  @Test
  void aModelDescribesItself() {
    Scalar none = Scalar.MISSING;
    try (Bucketizer model = Bucketizer.fit(Batch.columns(AGE, CITY), 2)) {
      assertEquals(
          List.of(
              new Bucket(none, Scalar.of(40), none, Scalar.of(35), 0.5, "<= 40"),
              new Bucket(Scalar.of(40), none, none, Scalar.of(50), 0.5, "> 40")),
          model.buckets(0));
      Scalar b = Scalar.of("b");
      assertEquals(new Bucket(none, none, b, b, 2.0 / 3, "\"b\""), model.bucket(1, 0));
      assertEquals("other", model.bucket(1, 1).label());
      assertEquals(0.25, model.missingShare(1));
      assertRefused(Status.OUT_OF_RANGE, "2", () -> model.bucket(0, 2));
    }
  }

  @Test
  void aBucketizerPrintsSixteenBucketsOfEachFeature() {
    Column numbers = Column.of(IntStream.range(0, 40).toArray()).withName("größe");
    Bucketizer model = Bucketizer.fit(Batch.columns(numbers), 255);
    assertEquals(model.describe(16), model.toString());
    assertTrue(model.toString().contains("größe"), model.toString());
    assertTrue(model.describe(0).lines().count() > model.toString().lines().count());
    model.close();
    assertEquals("the bucketizer is closed", model.toString());
  }
}
