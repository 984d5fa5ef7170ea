package io.gbtkit;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Objects;

/**
 * One typed value: in a row, in a feature's rules, or at the end of a bucket. Calls that take one
 * also take any object that {@link #of} converts.
 */
public sealed interface Scalar extends Serializable {
  /** No value. */
  Scalar MISSING = new Missing();

  /** No value. */
  record Missing() implements Scalar {}

  /** A number that compares as a float32 column's does. A unit of null is {@link Unit#NUMBER}. */
  record Float32(float value, Unit unit) implements Scalar {
    /** Fills in the unit. */
    public Float32 {
      unit = Objects.requireNonNullElse(unit, Unit.NUMBER);
    }
  }

  /** A double. A unit of null is {@link Unit#NUMBER}. */
  record Float64(double value, Unit unit) implements Scalar {
    /** Fills in the unit. */
    public Float64 {
      unit = Objects.requireNonNullElse(unit, Unit.NUMBER);
    }
  }

  /** An integer, or a count of ticks. A unit of null is {@link Unit#NUMBER}. */
  record Int64(long value, Unit unit) implements Scalar {
    /** Fills in the unit. */
    public Int64 {
      unit = Objects.requireNonNullElse(unit, Unit.NUMBER);
    }
  }

  /** An integer whose bits are read as unsigned. A unit of null is {@link Unit#NUMBER}. */
  record UInt64(long value, Unit unit) implements Scalar {
    /** Fills in the unit. */
    public UInt64 {
      unit = Objects.requireNonNullElse(unit, Unit.NUMBER);
    }
  }

  /** Bytes, which need not be UTF-8. */
  record Text(byte[] bytes) implements Scalar {
    /** Copies the bytes. */
    public Text {
      bytes = bytes.clone();
    }

    /** Encodes text as UTF-8. Half of a surrogate pair is refused. */
    public Text(CharSequence text) {
      this(Utf8.bytes(text));
    }

    /** {@return a copy of the bytes} */
    @Override
    public byte[] bytes() {
      return bytes.clone();
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Text text && Arrays.equals(bytes, text.bytes);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(bytes);
    }

    /** {@return the bytes decoded as UTF-8, with U+FFFD for any that are not} */
    @Override
    public String toString() {
      return new String(bytes, StandardCharsets.UTF_8);
    }
  }

  /**
   * {@return the scalar for a Java value} That is null, a {@code Scalar}, {@link Number}, {@link
   * Boolean}, {@link CharSequence}, {@code byte[]}, {@link Instant}, {@link ZonedDateTime}, {@link
   * OffsetDateTime}, {@link LocalDateTime}, {@link LocalDate}, {@link LocalTime} or {@link
   * Duration}. Any other is refused.
   *
   * <p>A {@link BigDecimal} is an int64 if it has no places and fits, and otherwise the nearest
   * double. A time is in nanoseconds, or in a coarser tick where they would overflow. It is never
   * rounded.
   */
  static Scalar of(Object value) {
    return switch (value) {
      case null -> MISSING;
      case Scalar scalar -> scalar;
      case Number number -> ofNumber(number);
      case CharSequence text -> new Text(text);
      case byte[] bytes -> new Text(bytes);
      case Boolean flag -> new Int64(flag ? 1 : 0, null);
      case Instant t -> Ticks.count(t, t.getEpochSecond(), t.getNano(), Ticks.ZONED);
      case ZonedDateTime t -> of(t.toInstant());
      case OffsetDateTime t -> of(t.toInstant());
      case LocalDateTime t ->
          Ticks.count(t, t.toEpochSecond(ZoneOffset.UTC), t.getNano(), Ticks.LOCAL);
      case LocalDate date -> new Int64(date.toEpochDay(), Unit.DATE_DAYS);
      case LocalTime time -> new Int64(time.toNanoOfDay(), Unit.TIME_OF_DAY_NANOS);
      case Duration d -> Ticks.count(d, d.getSeconds(), d.getNano(), Ticks.DURATION);
      default ->
          throw new GbtException(
              Status.TYPE_MISMATCH,
              "a %s is not a number, a boolean, text, bytes or a java.time value that has a unit"
                  .formatted(value.getClass().getTypeName()));
    };
  }

  private static Scalar ofNumber(Number number) {
    return switch (number) {
      case Double real -> new Float64(real, null);
      case Float real -> new Float32(real, null);
      case BigDecimal decimal when decimal.scale() > 0 || !fitsInLong(decimal) ->
          new Float64(decimal.doubleValue(), null);
      case BigInteger big when big.bitLength() >= Long.SIZE ->
          big.signum() > 0 && big.bitLength() == Long.SIZE
              ? new UInt64(big.longValue(), null)
              : new Float64(big.doubleValue(), null);
      default ->
          number.longValue() == number.doubleValue()
              ? new Int64(number.longValue(), null)
              : new Float64(number.doubleValue(), null);
    };
  }

  private static boolean fitsInLong(BigDecimal decimal) {
    return decimal.compareTo(BigDecimal.valueOf(Long.MIN_VALUE)) >= 0
        && decimal.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) <= 0;
  }
}
