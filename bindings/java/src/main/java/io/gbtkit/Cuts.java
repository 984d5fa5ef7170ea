package io.gbtkit;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The boundaries that a flush is asked for.
 *
 * @param mode where the boundaries go
 * @param numBuckets the count for every feature, or 0 where each has its own
 * @param numBucketsPerFeature a count for each feature, or none
 * @param resetStreams whether to empty the streams afterwards, as TensorFlow does
 */
public record Cuts(
    Mode mode, int numBuckets, List<Integer> numBucketsPerFeature, boolean resetStreams)
    implements Serializable {
  /** Where boundaries go. */
  public enum Mode {
    /**
     * Strictly increasing boundaries, ending at the maximum. A feature with no more distinct values
     * than buckets gives each its own. Any other gets exactly the buckets asked for, as even as
     * ties allow. A cut between floats lies midway, so that noise in a value's last bits does not
     * change its id.
     */
    BALANCED,
    /**
     * TensorFlow's {@code generate_quantiles}: exactly k values, repeats kept. Value i is the
     * smallest whose cumulative weight exceeds i / (k - 1) of the total; the last is the maximum.
     */
    QUANTILES,
    /** As {@link #BALANCED}, but every boundary is an observed value, as TensorFlow's are. */
    OBSERVED
  }

  /** Copies the counts. */
  public Cuts {
    Objects.requireNonNull(mode, "mode");
    numBucketsPerFeature = List.copyOf(numBucketsPerFeature);
  }

  /** {@return this many {@linkplain Mode#BALANCED balanced} buckets in every feature} */
  public static Cuts balanced(int numBuckets) {
    return new Cuts(Mode.BALANCED, numBuckets, List.of(), false);
  }

  /** {@return this many balanced buckets, cut at {@linkplain Mode#OBSERVED observed} values} */
  public static Cuts observed(int numBuckets) {
    return new Cuts(Mode.OBSERVED, numBuckets, List.of(), false);
  }

  /** {@return this many {@linkplain Mode#QUANTILES quantiles} of every feature} */
  public static Cuts quantiles(int count) {
    return new Cuts(Mode.QUANTILES, count, List.of(), false);
  }

  /** {@return a count of its own for each feature} */
  public static Cuts perFeature(Mode mode, int... numBuckets) {
    return new Cuts(mode, 0, Arrays.stream(numBuckets).boxed().toList(), false);
  }

  /** {@return these cuts, which also empty the streams or do not} */
  public Cuts withResetStreams(boolean resetStreams) {
    return new Cuts(mode, numBuckets, numBucketsPerFeature, resetStreams);
  }

  /** For native code: the count for all, the mode, whether to reset, and the counts for each. */
  long[] words() {
    Stream<Integer> head = Stream.of(numBuckets, mode.ordinal(), resetStreams ? 1 : 0);
    return Stream.concat(head, numBucketsPerFeature.stream()).mapToLong(n -> n).toArray();
  }
}
