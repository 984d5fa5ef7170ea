package io.gbtkit;

/** A database whose SQL {@link Bucketizer#toSql} writes. */
public enum SqlDialect {
  DUCKDB,
  POSTGRESQL,
  SPARK
}
