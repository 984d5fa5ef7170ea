package io.gbtkit;

/**
 * What a feature's numbers count. A zoned time counts from one instant, whatever its zone; a local
 * one is a reading of some clock. Units that differ only in their tick convert exactly, and any
 * other unit than a feature's own is refused.
 */
public enum Unit {
  NUMBER,
  DATE_DAYS,
  DATE_MILLIS,
  LOCAL_SECONDS,
  LOCAL_MILLIS,
  LOCAL_MICROS,
  LOCAL_NANOS,
  ZONED_SECONDS,
  ZONED_MILLIS,
  ZONED_MICROS,
  ZONED_NANOS,
  DURATION_SECONDS,
  DURATION_MILLIS,
  DURATION_MICROS,
  DURATION_NANOS,
  TIME_OF_DAY_SECONDS,
  TIME_OF_DAY_MILLIS,
  TIME_OF_DAY_MICROS,
  TIME_OF_DAY_NANOS
}
