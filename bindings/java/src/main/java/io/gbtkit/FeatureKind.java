package io.gbtkit;

/** How a feature's values are put into buckets. */
public enum FeatureKind {
  /** Its values have an order, and each bucket is a range of them. */
  NUMERIC
}
