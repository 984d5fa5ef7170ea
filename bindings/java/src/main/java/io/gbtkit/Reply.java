package io.gbtkit;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;

/** Reads the fields of a struct, in the order in which native code wrote them. */
final class Reply {
  private final long[] words;
  private int next;

  Reply(long[] words) {
    this.words = words;
  }

  /** An index for which C gives -1 where there is none. */
  static OptionalInt index(int index) {
    return index >= 0 ? OptionalInt.of(index) : OptionalInt.empty();
  }

  long nextLong() {
    return words[next++];
  }

  int nextInt() {
    return (int) nextLong();
  }

  double nextDouble() {
    return Double.longBitsToDouble(nextLong());
  }

  /** The reverse of {@link Native#number}. */
  <E> E nextConstant(E[] constants) {
    int number = nextInt();
    return number == 0 ? null : constants[number - 1];
  }

  Number nextValue() {
    return switch (DType.of(nextLong())) {
      case FLOAT32 -> Float.valueOf((float) nextDouble());
      case FLOAT64 -> Double.valueOf(nextDouble());
      case INT64 -> Long.valueOf(nextLong());
      default -> new BigInteger(Long.toUnsignedString(nextLong()));
    };
  }

  Optional<String> nextName() {
    long address = nextLong();
    return address == 0 ? Optional.empty() : Optional.of(Utf8.at(address));
  }

  long[] nextLayout() {
    int start = next;
    next += Layout.HEAD + 2 * (int) words[start + Layout.RANK];
    return Arrays.copyOfRange(words, start, next);
  }

  /** A read-only copy of memory that belongs to the handle which replied. */
  TensorView nextCopy() {
    return new TensorView(Memory.borrowed(null), nextLayout()).copy().asReadOnly();
  }
}
