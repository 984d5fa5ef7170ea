package io.gbtkit;

import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One feature's sketch as plain arrays, for pipelines built as TensorFlow's.
 *
 * @param values [n], strictly increasing
 * @param ranks [n, 3], float64 or float32: each value's weight, min rank and max rank
 * @param rows the rows summarized, or 0 to count each value as one
 * @param missingRows the rows whose value is missing
 * @param rounding how far rounding may have moved a rank
 */
public record Summary(
    TensorView values, TensorView ranks, long rows, long missingRows, double rounding) {
  /** Checks for null. The rest is checked when the summary is added. */
  public Summary {
    Objects.requireNonNull(values, "values");
    Objects.requireNonNull(ranks, "ranks");
  }

  /** {@return a view of TensorFlow's form: [n, 4], of value, weight, min rank and max rank} */
  public static Summary ofMatrix(TensorView matrix) {
    var reply = new Reply(Native.summaryViewMatrix(matrix.addressed()));
    return read(reply, () -> matrix.placed(reply.nextLayout()));
  }

  /** {@return a summary of each feature of one batch} */
  public static List<Summary> of(Batch batch, QuantileOptions options) {
    try (var _ = batch.lease()) {
      return takeAll(
          Native.summariesMake(batch, options.words(), FeatureSpec.encode(options.specs())));
    }
  }

  /** Copies the summaries out of a {@code gbt_summaries}, and destroys it. */
  static List<Summary> takeAll(long summaries) {
    try {
      return IntStream.range(0, Native.summariesCount(summaries))
          .mapToObj(feature -> new Reply(Native.summariesGet(summaries, feature)))
          .map(reply -> read(reply, reply::nextCopy))
          .toList();
    } finally {
      Native.summariesDestroy(summaries);
    }
  }

  private static Summary read(Reply reply, Supplier<TensorView> nextView) {
    return new Summary(
        nextView.get(), nextView.get(), reply.nextLong(), reply.nextLong(), reply.nextDouble());
  }
}
