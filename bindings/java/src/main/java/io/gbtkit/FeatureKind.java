package io.gbtkit;

/** How a feature's values are put into buckets. */
public enum FeatureKind {
  /** Its values have an order, and each bucket is a range of them. */
  NUMERIC,
  /**
   * Its values compare as bytes. With k buckets, the k - 1 heaviest get ids from 0, by falling
   * weight and then by bytes. The next id is "other", for rare and unseen values. Text is
   * categorical by default, and a spec can make integers so.
   */
  CATEGORICAL
}
