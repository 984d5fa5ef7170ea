/**
 * Quantile sketches, bucket boundaries and strided tensors.
 *
 * <p>{@link io.gbtkit.Bucketizer#fit} cuts a table into buckets in one call. A {@link
 * io.gbtkit.QuantileResource} does so for a stream of {@link io.gbtkit.Batch}es, on one machine or
 * many. A {@link io.gbtkit.TensorView} describes your arrays and buffers.
 *
 * <p>A refused call throws {@link io.gbtkit.GbtException} and changes nothing. A null argument
 * throws {@link java.lang.NullPointerException}, unless it is documented as optional.
 *
 * <p>Every object but a {@link io.gbtkit.RowBuffer} may be used from many threads. Those that are
 * {@link java.lang.AutoCloseable} hold native memory. Closing one lets the calls in progress finish
 * and refuses later ones, and closing it again does nothing.
 */
package io.gbtkit;
