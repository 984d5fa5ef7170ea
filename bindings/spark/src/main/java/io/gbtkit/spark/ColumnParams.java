package io.gbtkit.spark;

import java.util.List;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.param.StringArrayParam;

/**
 * The parameters that the estimator and its model share. Set {@code inputCol} and {@code
 * outputCol}, or {@code inputCols} and {@code outputCols}.
 *
 * @param <T> the stage, which setters return
 */
public interface ColumnParams<T extends ColumnParams<T>> extends Params {
  // Spark tells parameters apart by owner and name, so each can be made when it is asked for.

  /** {@return the parameter for the one column to read} */
  default Param<String> inputCol() {
    return new Param<>(this, "inputCol", "the column to read");
  }

  /** {@return the parameter for the one column of ids to add} */
  default Param<String> outputCol() {
    return new Param<>(this, "outputCol", "the column of bucket ids to add");
  }

  /** {@return the parameter for the columns to read} */
  default StringArrayParam inputCols() {
    return new StringArrayParam(this, "inputCols", "the columns to read");
  }

  /** {@return the parameter for the columns of ids to add} */
  default StringArrayParam outputCols() {
    return new StringArrayParam(this, "outputCols", "a column of bucket ids for each input");
  }

  /** {@return the parameter for what transform does with missing values} The default is "error". */
  default Param<String> handleInvalid() {
    return new Param<>(
        this,
        "handleInvalid",
        "what transform does with a missing value: error, skip the row, or keep it with its id",
        ParamValidators.inArray(List.of("error", "skip", "keep")));
  }

  default String getInputCol() {
    return getOrDefault(inputCol());
  }

  default T setInputCol(String name) {
    return with(inputCol(), name);
  }

  default String getOutputCol() {
    return getOrDefault(outputCol());
  }

  default T setOutputCol(String name) {
    return with(outputCol(), name);
  }

  default String[] getInputCols() {
    return getOrDefault(inputCols()).clone();
  }

  default T setInputCols(String[] names) {
    return with(inputCols(), names.clone());
  }

  default String[] getOutputCols() {
    return getOrDefault(outputCols()).clone();
  }

  default T setOutputCols(String[] names) {
    return with(outputCols(), names.clone());
  }

  default String getHandleInvalid() {
    return getOrDefault(handleInvalid());
  }

  default T setHandleInvalid(String action) {
    return with(handleInvalid(), action);
  }

  @SuppressWarnings("unchecked")
  private <V> T with(Param<V> param, V value) {
    return (T) set(param, value);
  }
}
