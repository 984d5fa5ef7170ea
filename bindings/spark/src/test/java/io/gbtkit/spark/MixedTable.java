package io.gbtkit.spark;

import io.gbtkit.Batch;
import io.gbtkit.Column;
import io.gbtkit.Unit;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Seeded rows of every kind of column, for Spark and for the Java binding. */
final class MixedTable {
  static final String[] INPUTS = {
    "city", "blob", "zip", "delay", "price", "serial", "day", "at", "local", "wait", "clock"
  };
  private static final String SCHEMA =
      "city string, blob binary, zip long, delay double, price decimal(12,2), serial decimal(38,0),"
          + " day date, at timestamp, local timestamp_ntz, wait interval day to second,"
          + " clock time(6), w decimal(4,1)";

  final List<Row> rows;

  MixedTable(int count, long seed) {
    var random = new Random(seed);
    rows = Stream.generate(() -> randomRow(random)).limit(count).toList();
  }

  Dataset<Row> frame(int partitions) {
    return Support.frame(Support.spark(), SCHEMA, rows, partitions);
  }

  /** The same rows, converted without Spark. */
  Batch batch() {
    var epoch = LocalDateTime.of(1970, 1, 1, 0, 0);
    return Batch.columns(
            Column.of(rows.stream().map(row -> row.getString(0)).toArray(String[]::new)),
            Column.of(rows.stream().map(row -> row.<byte[]>getAs(1)).toArray(byte[][]::new)),
            wholes(2, Unit.NUMBER, (Long zip) -> zip),
            reals(3),
            reals(4),
            wholes(5, Unit.NUMBER, BigDecimal::longValueExact),
            days(6),
            wholes(7, Unit.ZONED_MICROS, (Instant at) -> micros(Instant.EPOCH.until(at))),
            wholes(8, Unit.LOCAL_MICROS, (LocalDateTime at) -> epoch.until(at, ChronoUnit.MICROS)),
            wholes(9, Unit.DURATION_MICROS, MixedTable::micros),
            wholes(10, Unit.TIME_OF_DAY_NANOS, LocalTime::toNanoOfDay))
        .withWeights(doubles(11));
  }

  private static long micros(Duration duration) {
    return duration.getSeconds() * 1_000_000 + duration.getNano() / 1000;
  }

  private <T> Column wholes(int field, Unit unit, Function<T, Long> count) {
    long[] values =
        rows.stream().mapToLong(r -> r.isNullAt(field) ? 0 : count.apply(r.getAs(field))).toArray();
    return Column.of(values).withUnit(unit).withValid(valid(field));
  }

  private Column days(int field) {
    int[] values =
        rows.stream()
            .mapToInt(row -> row.isNullAt(field) ? 0 : (int) row.getLocalDate(field).toEpochDay())
            .toArray();
    return Column.of(values).withUnit(Unit.DATE_DAYS).withValid(valid(field));
  }

  private Column reals(int field) {
    return Column.of(doubles(field));
  }

  private double[] doubles(int field) {
    return rows.stream()
        .map(row -> row.isNullAt(field) ? "NaN" : row.get(field).toString())
        .mapToDouble(Double::parseDouble)
        .toArray();
  }

  private boolean[] valid(int field) {
    var valid = new boolean[rows.size()];
    IntStream.range(0, valid.length).forEach(i -> valid[i] = !rows.get(i).isNullAt(field));
    return valid;
  }

  // Times reach back before the Gregorian calendar, where Spark's old classes would shift them.
  private static Row randomRow(Random random) {
    Instant at = Instant.EPOCH.plus(random.nextLong(-1L << 54, 1L << 52), ChronoUnit.MICROS);
    Object[] values = {
      List.of("", "NA", "ü", "Ü", "b", "c" + random.nextInt(60)).get(random.nextInt(6)),
      new byte[] {(byte) random.nextInt(0xF0, 0x100), 0, (byte) random.nextInt(3)},
      (1L << 53) + (long) (3 / (random.nextDouble() + 0.01)),
      random.nextInt(8) == 0 ? -999 : 30 * random.nextGaussian(),
      BigDecimal.valueOf(random.nextInt(-5000, 1_000_000), 2),
      BigDecimal.valueOf((1L << 60) + random.nextInt(500)),
      LocalDate.ofInstant(at, ZoneOffset.UTC),
      at,
      LocalDateTime.ofInstant(at, ZoneOffset.ofHours(3)),
      Duration.of(random.nextLong(-1L << 40, 1L << 40), ChronoUnit.MICROS),
      LocalTime.ofNanoOfDay(1000 * random.nextLong(86_400_000_000L)),
      BigDecimal.valueOf(random.nextInt(30), 1)
    };
    for (int i = 0; i < INPUTS.length; i++) {
      if (random.nextInt(12) == 0) values[i] = null;
    }
    return Support.row(values);
  }
}
