/**
 * Spark ML stages over gbtkit. {@link io.gbtkit.spark.Discretizer} stands in for {@code
 * QuantileDiscretizer}, and {@link io.gbtkit.spark.DiscretizerModel} for {@code Bucketizer}.
 */
package io.gbtkit.spark;
