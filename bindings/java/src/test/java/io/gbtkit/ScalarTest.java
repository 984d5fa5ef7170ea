package io.gbtkit;

import static io.gbtkit.Support.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gbtkit.Scalar.Float32;
import io.gbtkit.Scalar.Float64;
import io.gbtkit.Scalar.Int64;
import io.gbtkit.Scalar.Text;
import io.gbtkit.Scalar.UInt64;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScalarTest {
  private static final long ODD = (1L << 53) + 1; // No double holds it.

  @Test
  void numbersKeepTheirType() {
    assertEquals(Scalar.MISSING, Scalar.of(null));
    assertEquals(new Float32(0.7f, Unit.NUMBER), Scalar.of(0.7f));
    assertEquals(new Float64(2, null), Scalar.of(2.0));
    assertEquals(new Float64(0.5, null), Scalar.of(new DoubleAccumulator(Double::sum, 0.5)));
    assertEquals(new Int64(-3, null), Scalar.of((byte) -3));
    assertEquals(new Int64(1, null), Scalar.of(true));
    assertEquals(new Int64(ODD, null), Scalar.of(new AtomicLong(ODD)));
    assertEquals(new Int64(Long.MAX_VALUE, null), Scalar.of(Long.MAX_VALUE));
  }

  @Test
  void bigNumbersAreIntegersWhereTheyFit() {
    BigInteger limit = BigInteger.TWO.pow(63);
    assertEquals(new Int64(Long.MIN_VALUE, null), Scalar.of(limit.negate()));
    assertEquals(new UInt64(Long.MIN_VALUE, null), Scalar.of(limit));
    assertEquals(new Float64(0x1p64, null), Scalar.of(limit.add(limit)));
    assertEquals(new Float64(-0x1p63, null), Scalar.of(limit.add(BigInteger.ONE).negate()));
    assertEquals(new Int64(ODD, null), Scalar.of(new BigDecimal(ODD)));
    assertEquals(new Int64(1200, null), Scalar.of(new BigDecimal("12e2")));
    assertEquals(new Float64(0x1p63, null), Scalar.of(new BigDecimal(limit)));
    assertEquals(new Float64(17, null), Scalar.of(new BigDecimal("17.00")));
    assertEquals(new Float64(0.07, null), Scalar.of(new BigDecimal("0.07")));
  }

  @Test
  void timesCountNanoseconds() {
    var hour = new Int64(3_600_000_000_001L, Unit.ZONED_NANOS);
    assertEquals(hour, Scalar.of(Instant.parse("1970-01-01T01:00:00.000000001Z")));
    assertEquals(hour, Scalar.of(OffsetDateTime.parse("1970-01-01T03:00:00.000000001+02:00")));
    assertEquals(hour, Scalar.of(ZonedDateTime.parse("1970-01-01T00:00:00.000000001-01:00")));
    assertEquals(
        new Int64(-500_000_000, Unit.LOCAL_NANOS),
        Scalar.of(LocalDateTime.parse("1969-12-31T23:59:59.5")));
    assertEquals(new Int64(-1, Unit.DATE_DAYS), Scalar.of(LocalDate.of(1969, 12, 31)));
    assertEquals(new Int64(60_000_000_000L, Unit.TIME_OF_DAY_NANOS), Scalar.of(LocalTime.of(0, 1)));
    for (long nanos : new long[] {Long.MIN_VALUE, -1, Long.MAX_VALUE}) {
      assertEquals(new Int64(nanos, Unit.DURATION_NANOS), Scalar.of(Duration.ofNanos(nanos)));
    }
  }

  @Test
  void aFarTimeTakesACoarserTickButIsNeverRounded() {
    assertEquals(
        new Int64(253_402_300_799_999_999L, Unit.ZONED_MICROS),
        Scalar.of(Instant.parse("9999-12-31T23:59:59.999999Z")));
    assertEquals(
        new Int64(Long.MIN_VALUE, Unit.DURATION_MILLIS),
        Scalar.of(Duration.ofMillis(Long.MIN_VALUE)));
    assertEquals(
        new Int64(Instant.MIN.getEpochSecond(), Unit.ZONED_SECONDS), Scalar.of(Instant.MIN));
    Duration justOver = Duration.ofNanos(Long.MAX_VALUE).plusNanos(1);
    assertRefused(Status.LIMIT_EXCEEDED, justOver.toString(), () -> Scalar.of(justOver));
  }

  @Test
  void everyCodePointIsEncodedAsJavaWould() {
    var text = new StringBuilder();
    IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
        .filter(code -> Character.getType(code) != Character.SURROGATE)
        .forEach(text::appendCodePoint);
    assertArrayEquals(text.toString().getBytes(UTF_8), new Text(text).bytes());
    assertEquals(Scalar.of("ü"), Scalar.of(new byte[] {(byte) 0xc3, (byte) 0xbc}));
  }

  @Test
  void whatHasNoExactScalarIsRefused() {
    assertRefused(Status.INVALID_ARGUMENT, "surrogate", () -> Scalar.of("a\ud800"));
    assertRefused(Status.INVALID_ARGUMENT, "surrogate", () -> Scalar.of("\udc00a"));
    assertRefused(Status.TYPE_MISMATCH, "java.time.Period", () -> Scalar.of(Period.ofMonths(1)));
    assertRefused(Status.TYPE_MISMATCH, "double[]", () -> Scalar.of(new double[1]));
  }
}
