package io.gbtkit;

import static io.gbtkit.Unit.*;

import java.util.List;

/** Turns the seconds and nanoseconds of a {@code java.time} value into one count of ticks. */
final class Ticks {
  // Each list runs from the finest tick, and each tick is a thousand of the one before.
  static final List<Unit> ZONED = List.of(ZONED_NANOS, ZONED_MICROS, ZONED_MILLIS, ZONED_SECONDS);
  static final List<Unit> LOCAL = List.of(LOCAL_NANOS, LOCAL_MICROS, LOCAL_MILLIS, LOCAL_SECONDS);
  static final List<Unit> DURATION =
      List.of(DURATION_NANOS, DURATION_MICROS, DURATION_MILLIS, DURATION_SECONDS);

  private Ticks() {}

  /** Uses the finest of the units whose count fits in a long. {@code time} is for the message. */
  static Scalar count(Object time, long seconds, int nanos, List<Unit> units) {
    long perSecond = 1_000_000_000;
    long fraction = nanos;
    for (Unit unit : units) {
      long count = seconds * perSecond + fraction;
      // A count that has wrapped around no longer divides back into its seconds.
      if (Math.floorDiv(count, perSecond) == seconds) return new Scalar.Int64(count, unit);
      if (fraction % 1000 != 0) break;
      perSecond /= 1000;
      fraction /= 1000;
    }
    throw new GbtException(
        Status.LIMIT_EXCEEDED, time + " overflows 64 bits in every unit that holds it exactly");
  }
}
