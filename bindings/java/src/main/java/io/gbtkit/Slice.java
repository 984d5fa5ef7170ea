package io.gbtkit;

import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * A NumPy index. These three are the same, and it is checked when it is applied to a shape:
 *
 * <pre>{@code
 * Slice.parse("1:, ..., ::-1")
 * Slice.builder().from(1).ellipsis().all().step(-1).build()
 * Slice.of(new long[] {1, 0, 0}, new long[3], new long[] {1, 1, -1})
 *     .beginMask(0b100).endMask(0b101).ellipsisMask(0b010)
 * }</pre>
 */
public final class Slice {
  /** The whole tensor. */
  public static final Slice ALL = builder().build();

  private static final int BEGIN_MASK = 1;
  private static final int END_MASK = 2;
  private static final int ELLIPSIS_MASK = 3;
  private static final int NEW_AXIS_MASK = 4;
  private static final int SHRINK_AXIS_MASK = 5;
  private static final int HEAD = 6;

  final long[] words;

  private Slice(long[] words) {
    this.words = words;
  }

  /** {@return what NumPy takes between brackets, such as {@code "1:, ..., None, ::-1"}} */
  public static Slice parse(String text) {
    return new Slice(Native.sliceParse(Utf8.encode(text, "the slice text")));
  }

  /** {@return TensorFlow's encoding with no masks: {@code begin[i]:end[i]:strides[i]}} */
  public static Slice of(long[] begin, long[] end, long[] strides) {
    int count = begin.length;
    if (end.length != count || strides.length != count) {
      throw new GbtException(
          Status.SHAPE_MISMATCH,
          "begin, end and strides have %s, %s and %s entries"
              .formatted(count, end.length, strides.length));
    }
    long[] words = new long[HEAD + 3 * count];
    words[0] = count;
    System.arraycopy(begin, 0, words, HEAD, count);
    System.arraycopy(end, 0, words, HEAD + count, count);
    System.arraycopy(strides, 0, words, HEAD + 2 * count, count);
    return new Slice(words);
  }

  /** {@return a builder that takes one entry after another} */
  public static Builder builder() {
    return new Builder();
  }

  /** {@return this slice, where entry i has no lower bound if bit i is set} */
  public Slice beginMask(long mask) {
    return new Slice(Layout.with(words, BEGIN_MASK, mask));
  }

  /** {@return this slice, where entry i has no upper bound if bit i is set} */
  public Slice endMask(long mask) {
    return new Slice(Layout.with(words, END_MASK, mask));
  }

  /** {@return this slice, where entry i is {@code ...} if bit i is set} */
  public Slice ellipsisMask(long mask) {
    return new Slice(Layout.with(words, ELLIPSIS_MASK, mask));
  }

  /** {@return this slice, where entry i is {@code None} if bit i is set} */
  public Slice newAxisMask(long mask) {
    return new Slice(Layout.with(words, NEW_AXIS_MASK, mask));
  }

  /** {@return this slice, where entry i is the index {@code begin[i]} if bit i is set} */
  public Slice shrinkAxisMask(long mask) {
    return new Slice(Layout.with(words, SHRINK_AXIS_MASK, mask));
  }

  /** {@return the shape of this slice of a tensor of {@code shape}} */
  public long[] resultShape(long... shape) {
    return Native.sliceShape(words, shape.length, shape);
  }

  /** {@return whether the other is a slice with the same entries and masks} */
  @Override
  public boolean equals(Object other) {
    return other instanceof Slice slice && Arrays.equals(words, slice.words);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(words);
  }

  @Override
  public String toString() {
    return ("Slice[begin=%s, end=%s, strides=%s, beginMask=%s, endMask=%s, ellipsisMask=%s,"
            + " newAxisMask=%s, shrinkAxisMask=%s]")
        .formatted(
            entries(0),
            entries(1),
            entries(2),
            words[BEGIN_MASK],
            words[END_MASK],
            words[ELLIPSIS_MASK],
            words[NEW_AXIS_MASK],
            words[SHRINK_AXIS_MASK]);
  }

  private String entries(int list) {
    int count = (int) words[0];
    return Arrays.toString(
        LongStream.of(words).skip(HEAD + (long) list * count).limit(count).toArray());
  }

  /** Takes a slice's entries from left to right. It is for one thread. */
  public static final class Builder {
    private final long[] masks = new long[HEAD];
    private long[] begin = {};
    private long[] end = {};
    private long[] strides = {};
    private boolean endsInRange;

    private Builder() {}

    /** {@return this, with the entry {@code index}, which removes its axis} */
    public Builder index(long index) {
      return add(index, 0, false, SHRINK_AXIS_MASK);
    }

    /** {@return this, with the entry {@code begin:end}} */
    public Builder range(long begin, long end) {
      return add(begin, end, true);
    }

    /** {@return this, with the entry {@code begin:}} */
    public Builder from(long begin) {
      return add(begin, 0, true, END_MASK);
    }

    /** {@return this, with the entry {@code :end}} */
    public Builder to(long end) {
      return add(0, end, true, BEGIN_MASK);
    }

    /** {@return this, with the entry {@code :}} */
    public Builder all() {
      return add(0, 0, true, BEGIN_MASK, END_MASK);
    }

    /** {@return this, with {@code :step} after the range that was added last} */
    public Builder step(long step) {
      if (!endsInRange) {
        throw new GbtException(Status.INVALID_ARGUMENT, "a step follows range, from, to or all");
      }
      strides[strides.length - 1] = step;
      return this;
    }

    /** {@return this, with the entry {@code None}, which adds an axis of extent 1} */
    public Builder newAxis() {
      return add(0, 0, false, NEW_AXIS_MASK);
    }

    /** {@return this, with the entry {@code ...}} */
    public Builder ellipsis() {
      return add(0, 0, false, ELLIPSIS_MASK);
    }

    /** {@return the slice} */
    public Slice build() {
      Slice slice = of(begin, end, strides);
      System.arraycopy(masks, BEGIN_MASK, slice.words, BEGIN_MASK, HEAD - BEGIN_MASK);
      return slice;
    }

    private Builder add(long first, long last, boolean isRange, int... marked) {
      for (int mask : marked) masks[mask] |= 1L << begin.length;
      begin = append(begin, first);
      end = append(end, last);
      strides = append(strides, 1);
      endsInRange = isRange;
      return this;
    }

    private static long[] append(long[] list, long item) {
      long[] longer = Arrays.copyOf(list, list.length + 1);
      longer[list.length] = item;
      return longer;
    }
  }
}
