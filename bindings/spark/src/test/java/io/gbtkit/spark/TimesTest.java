package io.gbtkit.spark;

import static io.gbtkit.spark.Support.assertRefused;
import static io.gbtkit.spark.Support.attribute;
import static io.gbtkit.spark.Support.column;
import static io.gbtkit.spark.Support.frame;
import static io.gbtkit.spark.Support.over;
import static io.gbtkit.spark.Support.served;
import static io.gbtkit.spark.Support.spark;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gbtkit.Batch;
import io.gbtkit.Bucketizer;
import io.gbtkit.Column;
import io.gbtkit.Cuts;
import io.gbtkit.FeatureSpec;
import io.gbtkit.QuantileOptions;
import io.gbtkit.Unit;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimesTest {
  @ParameterizedTest
  @CsvSource({"ZONED_SECONDS, 1", "ZONED_MILLIS, 1000", "ZONED_NANOS, 1000000000"})
  void aModelInOtherTicksGivesTheLibrarysIds(Unit unit, long perSecond) {
    long[] seconds = {-10, 0, 5, 1_700_000_000};
    long[] ticks = Arrays.stream(seconds).map(second -> second * perSecond).toArray();
    var spec = FeatureSpec.named("x").withMissingValues(Instant.ofEpochSecond(3));
    Object[] instants =
        Stream.of(-10, 0, 3, 5, 1_700_000_000)
            .map(Instant::ofEpochSecond)
            .flatMap(at -> Stream.of(at.minusNanos(1000), at, at.plusNanos(1000)))
            .toArray();
    try (var library =
        Bucketizer.fit(
            Batch.columns(Column.of(ticks).withUnit(unit)),
            Cuts.balanced(4),
            QuantileOptions.DEFAULT.withSpecs(List.of(spec)))) {
      var model = over(DiscretizerModel.fromBytes(library.save()), "x").setHandleInvalid("keep");
      List<Integer> ids = served(model, "timestamp", instants);
      assertEquals(List.of(0, 0, 1, 1, 1, 2, 2, 4, 2, 2, 2, 3, 3, 3, 3), ids);
      assertEquals(Stream.of(instants).map(at -> library.bucketizeRow(at)[0]).toList(), ids);
    }
  }

  @Test
  void aTimePastTheModelsTicksIsRefused() {
    Column nanos = Column.of(new long[] {0, 1}).withUnit(Unit.ZONED_NANOS);
    try (var library = Bucketizer.fit(Batch.columns(nanos), 2)) {
      var model = over(DiscretizerModel.fromBytes(library.save()), "x");
      Instant last = Instant.ofEpochSecond(0, Long.MAX_VALUE / 1000 * 1000);
      assertEquals(List.of(1), served(model, "timestamp", last));
      assertRefused("overflows", () -> served(model, "timestamp", last.plusNanos(1000)));
    }
  }

  @Test
  void labelsSpellTimes() {
    var days = column("date", LocalDate.of(2013, 6, 1), LocalDate.of(2013, 6, 2));
    assertArrayEquals(
        new String[] {"<= 2013-06-01", "> 2013-06-01"},
        attribute(over(new Discretizer(), "x").fit(days).transform(days)).values().get());
  }

  @Test
  void anIntervalOfAnyFieldsIsADuration() {
    var days = spark().sql("select x from values (interval 1 day), (interval 2 days) t(x)");
    DiscretizerModel model = over(new Discretizer(), "x").fit(days);
    try (var library = Bucketizer.load(model.toBytes())) {
      assertEquals(Unit.DURATION_MICROS, library.featureSpec(0).unit());
      assertArrayEquals(new int[] {0}, library.bucketizeRow(Duration.ofHours(24)));
      assertArrayEquals(new int[] {1}, library.bucketizeRow(Duration.ofHours(25)));
    }
  }

  @Test
  void aTimeOfAnotherKindIsRefused() {
    var model = over(new Discretizer(), "x").fit(column("timestamp", Instant.EPOCH));
    for (String type : List.of("bigint", "timestamp_ntz", "date")) {
      assertRefused("\"x\" is " + type + ", which", () -> model.transform(frame("x " + type)));
    }
  }
}
