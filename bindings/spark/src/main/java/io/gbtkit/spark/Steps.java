package io.gbtkit.spark;

import io.gbtkit.FeatureKind;
import io.gbtkit.GbtException;
import io.gbtkit.Scalar;
import io.gbtkit.Status;
import io.gbtkit.Unit;
import java.io.Serializable;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The library's id for every number of one type and unit, as runs of {@link Keys} that share one.
 *
 * @param starts the first key of each run. The first run reaches down to the lowest key.
 * @param ids the id of each run, or {@link Probe#MISSING} or {@link #OVERFLOW}
 */
record Steps(long[] starts, int[] ids) implements Serializable {
  /** In place of an id, for a time that the feature's unit cannot hold. */
  static final int OVERFLOW = -2;

  static Steps of(Probe probe, Keys keys, Unit unit) {
    boolean isCategorical = probe.spec.kind() == FeatureKind.CATEGORICAL;
    long[] thresholds = isCategorical ? new long[0] : keys.of(probe.thresholds(keys.dtype));
    if (isCategorical || probe.spec.unit() != unit || !probe.spec.missingValues().isEmpty()) {
      return new Search(probe, keys, unit).run(thresholds);
    }
    return new Steps(
        LongStream.concat(LongStream.of(Long.MIN_VALUE), Arrays.stream(thresholds)).toArray(),
        IntStream.rangeClosed(0, thresholds.length).toArray());
  }

  // Unlike Arrays.binarySearch, this has no early exit, so it compiles to conditional moves.
  int idOf(long key) {
    int run = 0;
    for (int left = starts.length; left > 1; left -= left / 2) {
      int probe = run + left / 2;
      run = starts[probe] <= key ? probe : run;
    }
    return ids[run];
  }

  /**
   * Finds the runs where thresholds alone do not give them. The feature's thresholds, missing
   * values and categories only say where to look: every id and every start is the library's answer.
   */
  private record Search(Probe probe, Keys keys, Unit unit) {
    /** Two missing values may have others between them, so such a span is halved this often. */
    private static final int SPLITS_OF_MISSING = 3;

    Steps run(long[] thresholds) {
      long[] landmarks = landmarks(thresholds);
      int[] ids = Arrays.stream(landmarks).mapToInt(this::idOf).toArray();
      SortedMap<Long, Integer> runs = new TreeMap<>();
      runs.put(Long.MIN_VALUE, ids[0]);
      for (int i = 1; i < landmarks.length; i++) {
        bisect(landmarks[i - 1], ids[i - 1], landmarks[i], ids[i], 0, runs);
      }
      return new Steps(
          runs.keySet().stream().mapToLong(start -> start).toArray(),
          runs.values().stream().mapToInt(id -> id).toArray());
    }

    private long[] landmarks(long[] thresholds) {
      long min = keys.of(Double.NEGATIVE_INFINITY);
      long max = keys.of(Double.POSITIVE_INFINITY);
      LongStream near =
          Stream.of(
                  Arrays.stream(thresholds).mapToObj(key -> keys.valueOf(key, probe.spec.unit())),
                  probe.spec.missingValues().stream(),
                  probe.spec.categories().stream())
              .flatMap(values -> values)
              .mapToLong(value -> keys.of(numberNear(value)))
              .flatMap(key -> LongStream.of(key - 1, key, key + 1));
      return LongStream.concat(LongStream.of(min, 0, max), near)
          .filter(key -> min <= key && key <= max)
          .sorted()
          .distinct()
          .toArray();
    }

    private void bisect(
        long low, int lowId, long high, int highId, int depth, SortedMap<Long, Integer> runs) {
      if (lowId == highId && (lowId != Probe.MISSING || depth >= SPLITS_OF_MISSING)) return;
      long middle = low + ((high - low) >>> 1);
      if (middle == low) {
        if (lowId != highId) runs.put(high, highId);
        return;
      }
      int middleId = idOf(middle);
      bisect(low, lowId, middle, middleId, depth + 1, runs);
      bisect(middle, middleId, high, highId, depth + 1, runs);
    }

    private int idOf(long key) {
      try {
        return probe.idOf(keys.valueOf(key, unit));
      } catch (GbtException e) {
        if (e.code() == Status.LIMIT_EXCEEDED) return OVERFLOW;
        throw e;
      }
    }

    private Number numberNear(Scalar value) {
      return switch (value) {
        case Scalar.Int64(long whole, Unit own) -> inInputTicks(whole, own);
        case Scalar.UInt64(long bits, _) when bits < 0 -> 0x1p64 + bits;
        case Scalar.UInt64(long whole, Unit own) -> inInputTicks(whole, own);
        case Scalar.Float32(float real, Unit own) -> inInputTicks(real, own);
        case Scalar.Float64(double real, Unit own) -> inInputTicks(real, own);
        case Scalar.Text text -> wholeOrZero(text.toString());
        case Scalar.Missing() -> 0;
      };
    }

    private Number inInputTicks(Number count, Unit own) {
      if (own == unit) return count;
      return tick(unit).convert(count.longValue(), tick(own));
    }

    // The name of a unit of time ends in its tick.
    private static TimeUnit tick(Unit unit) {
      return TimeUnit.of(ChronoUnit.valueOf(unit.name().replaceFirst(".*_", "")));
    }

    private static long wholeOrZero(String text) {
      try {
        return Long.parseLong(text);
      } catch (NumberFormatException _) {
        return 0;
      }
    }
  }
}
