package io.gbtkit.spark;

import io.gbtkit.Scalar;
import java.util.List;
import java.util.Map;
import org.apache.spark.ml.param.DoubleArrayParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.param.StringArrayParam;

/**
 * The rules for each column's buckets. They are set on the estimator, and its model keeps them as a
 * record of the fit. Columns are named as they are in {@code inputCols}.
 */
public interface RuleParams extends Params {
  /** {@return the parameter for the integer columns whose values are categories} */
  default StringArrayParam categoricalCols() {
    return new StringArrayParam(
        this, "categoricalCols", "the integer columns whose values are categories");
  }

  /** {@return the parameter for the vocabularies that are given in place of the heaviest values} */
  default Param<Map<String, List<Scalar>>> categories() {
    return new ColumnValuesParam(
        this, "categories", "for some columns, the vocabulary in the order of its ids");
  }

  /** {@return the parameter for the values at which a bucket must end} */
  default Param<Map<String, List<Scalar>>> forcedCuts() {
    return new ColumnValuesParam(
        this, "forcedCuts", "for some columns, the values at which a bucket must end");
  }

  /** {@return the parameter for the values that count as missing, as null and NaN do} */
  default Param<Map<String, List<Scalar>>> missingValues() {
    return new ColumnValuesParam(
        this, "missingValues", "for some columns, the values that count as missing");
  }

  /** {@return the parameter for the least weight of a bucket} A given vocabulary is exempt. */
  default DoubleParam minBucketWeight() {
    return new DoubleParam(
        this, "minBucketWeight", "the least weight of a bucket (>= 0)", ParamValidators.gtEq(0));
  }

  /** {@return the parameter for a least weight for each of {@code inputCols}} */
  default DoubleArrayParam minBucketWeightArray() {
    return new DoubleArrayParam(
        this, "minBucketWeightArray", "a least weight of a bucket for each of inputCols");
  }

  default String[] getCategoricalCols() {
    return getOrDefault(categoricalCols()).clone();
  }

  default Map<String, List<Scalar>> getCategories() {
    return getOrDefault(categories());
  }

  default Map<String, List<Scalar>> getForcedCuts() {
    return getOrDefault(forcedCuts());
  }

  default Map<String, List<Scalar>> getMissingValues() {
    return getOrDefault(missingValues());
  }

  default double getMinBucketWeight() {
    return (double) getOrDefault(minBucketWeight());
  }

  default double[] getMinBucketWeightArray() {
    return getOrDefault(minBucketWeightArray()).clone();
  }
}
