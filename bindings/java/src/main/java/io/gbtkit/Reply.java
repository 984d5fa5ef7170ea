package io.gbtkit;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Reads the fields of a struct, in the order in which native code wrote them. */
final class Reply {
  // The sizes of a gbt_text and a gbt_scalar.
  static final int TEXT_WORDS = 2;
  static final int SCALAR_WORDS = 3;

  private static final DType[] DTYPES = DType.values();
  private static final Unit[] UNITS = Unit.values();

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
    return constant(constants, nextInt());
  }

  private static <E> E constant(E[] constants, int number) {
    return number == 0 ? null : constants[number - 1];
  }

  Number nextValue() {
    return switch (nextConstant(DTYPES)) {
      case FLOAT32 -> Float.valueOf((float) nextDouble());
      case FLOAT64 -> Double.valueOf(nextDouble());
      case INT64 -> Long.valueOf(nextLong());
      case null -> Long.valueOf(nextLong()); // The zero of a categorical feature has no type.
      default -> new BigInteger(Long.toUnsignedString(nextLong()));
    };
  }

  Optional<String> nextName() {
    long address = nextLong();
    return address == 0 ? Optional.empty() : Optional.of(Utf8.at(address));
  }

  /** The remaining words, as a C string. */
  String rest() {
    return MemorySegment.ofArray(words).getString((long) next * Long.BYTES);
  }

  Scalar.Text nextText() {
    return new Scalar.Text(
        Memory.at(nextLong()).asSlice(0, nextLong()).toArray(ValueLayout.JAVA_BYTE));
  }

  Scalar nextScalar() {
    int end = next + SCALAR_WORDS;
    long typeAndUnit = nextLong();
    Unit unit = constant(UNITS, (int) (typeAndUnit >> Integer.SIZE));
    Scalar scalar =
        switch ((int) typeAndUnit) {
          case Request.FLOAT32 -> new Scalar.Float32((float) nextDouble(), unit);
          case Request.FLOAT64 -> new Scalar.Float64(nextDouble(), unit);
          case Request.INT64 -> new Scalar.Int64(nextLong(), unit);
          case Request.UINT64 -> new Scalar.UInt64(nextLong(), unit);
          case Request.TEXT -> nextText();
          default -> Scalar.MISSING;
        };
    next = end;
    return scalar;
  }

  /** An address and a count of structs, which belong to the handle that replied. */
  <T> List<T> nextList(long wordsEach, Function<Reply, T> read) {
    MemorySegment structs = Memory.at(nextLong());
    int count = nextInt();
    long size = count * wordsEach * Long.BYTES;
    var items = new Reply(structs.asSlice(0, size).toArray(ValueLayout.JAVA_LONG));
    return IntStream.range(0, count).mapToObj(_ -> read.apply(items)).toList();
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
