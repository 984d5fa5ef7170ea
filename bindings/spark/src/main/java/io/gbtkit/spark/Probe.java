package io.gbtkit.spark;

import io.gbtkit.Bucketizer;
import io.gbtkit.DType;
import io.gbtkit.FeatureBuckets;
import io.gbtkit.FeatureSpec;
import io.gbtkit.RowBuffer;
import io.gbtkit.Scalar;
import io.gbtkit.TensorView;
import java.util.List;

/** Asks the library about one feature, on the driver, while its bucketizer is open. */
final class Probe {
  /** In place of an id, for a value that counts as missing. */
  static final int MISSING = -1;

  final FeatureSpec spec;
  final FeatureBuckets buckets;

  private final Bucketizer bucketizer;
  private final int feature;
  private final RowBuffer row;
  private final int[] ids;

  Probe(Bucketizer bucketizer, int feature) {
    this.bucketizer = bucketizer;
    this.feature = feature;
    spec = bucketizer.featureSpec(feature);
    buckets = bucketizer.feature(feature);
    row = spec.name() == null ? bucketizer.newRow() : bucketizer.newRow(List.of(spec.name()));
    ids = new int[bucketizer.numFeatures()];
  }

  /** The value's id, or {@link #MISSING} if that is the id of no bucket. */
  int idOf(Scalar value) {
    row.set(spec.name() == null ? feature : 0, value).bucketize(ids);
    return ids[feature] >= 0 && ids[feature] < buckets.numBuckets() ? ids[feature] : MISSING;
  }

  TensorView thresholds(DType dtype) {
    return bucketizer.thresholds(feature, dtype);
  }
}
