package io.gbtkit;

/**
 * What a feature's values count. A zoned time counts from one instant, whatever its zone; a local
 * one is a reading of some clock. A feature takes values in its own unit only.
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
  ZONED_NANOS
}
