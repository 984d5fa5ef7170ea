package io.gbtkit;

import static io.gbtkit.Support.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.ObjIntConsumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.*;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Every type of Arrow Java's reaches the library, and gives the ids that Java's own values do. */
class ArrowTypesTest {
  private static final String LONG = "too long to lie inside a view";
  private static final byte[][] WORDS = {"a".getBytes(UTF_8), LONG.getBytes(UTF_8)};
  private static final DictionaryEncoding ENCODING = new DictionaryEncoding(1, false, null);

  @AutoClose private final BufferAllocator allocator = new RootAllocator();

  @Test
  void textAndBytes() {
    check(new VarCharVector("x", allocator), (v, i) -> v.setSafe(i, WORDS[i]), LONG);
    check(new LargeVarCharVector("x", allocator), (v, i) -> v.setSafe(i, WORDS[i]), LONG);
    check(new ViewVarCharVector("x", allocator), (v, i) -> v.setSafe(i, WORDS[i]), LONG);
    check(new VarBinaryVector("x", allocator), (v, i) -> v.setSafe(i, WORDS[i]), LONG);
    check(new LargeVarBinaryVector("x", allocator), (v, i) -> v.setSafe(i, WORDS[i]), LONG);
    check(new ViewVarBinaryVector("x", allocator), (v, i) -> v.setSafe(i, WORDS[i]), LONG);
    byte[][] pairs = {{-1, 0}, {-1, 1}};
    check(new FixedSizeBinaryVector("x", allocator, 2), (v, i) -> v.setSafe(i, pairs[i]), pairs[1]);
  }

  @Test
  void numbers() {
    BigDecimal[] prices = {new BigDecimal("0.07"), new BigDecimal("0.08")};
    check(new DecimalVector("x", allocator, 15, 2), (v, i) -> v.setSafe(i, prices[i]), prices[1]);
    check(new Decimal256Vector("x", allocator, 50, 2), (v, i) -> v.setSafe(i, prices[i]), 0.08);
    check(new BitVector("x", allocator), (v, i) -> v.setSafe(i, i), true);
    Scalar largest = new Scalar.UInt64(-1, null);
    check(new UInt8Vector("x", allocator), (v, i) -> v.setSafe(i, i - 2L), largest);
    check(new Float2Vector("x", allocator), (v, i) -> v.setSafeWithPossibleTruncate(i, i), 1f);
  }

  @Test
  void times() {
    LocalDate day = LocalDate.ofEpochDay(1);
    check(new DateDayVector("x", allocator), (v, i) -> v.setSafe(i, i), day);
    check(new DateMilliVector("x", allocator), (v, i) -> v.setSafe(i, i * 86_400_000L), day);
    check(new TimeSecVector("x", allocator), (v, i) -> v.setSafe(i, i), LocalTime.of(0, 0, 1));
    LocalDateTime local = LocalDateTime.of(1970, 1, 1, 0, 0, 1);
    check(new TimeStampSecVector("x", allocator), (v, i) -> v.setSafe(i, i), local);
    Instant instant = Instant.ofEpochMilli(1);
    check(new TimeStampMilliTZVector("x", allocator, "UTC"), (v, i) -> v.setSafe(i, i), instant);
    FieldType micros = FieldType.nullable(new ArrowType.Duration(TimeUnit.MICROSECOND));
    Duration micro = Duration.ofNanos(1000);
    check(new DurationVector("x", micros, allocator), (v, i) -> v.setSafe(i, i), micro);
  }

  @Test
  void anExtensionIsReadByItsStorage() {
    byte[] one = new byte[16];
    one[15] = 1;
    check(new UuidVector("x", allocator), (v, i) -> v.setSafe(i, new UUID(0, i)), one);
  }

  @Test
  void aDictionaryComesFromItsProviderOrItsReader() throws IOException {
    var type = new FieldType(true, ENCODING.getIndexType(), ENCODING);
    var bytes = new ByteArrayOutputStream();
    try (var words = new VarCharVector("words", allocator);
        var root = rows(new IntVector("x", type, allocator), (v, i) -> v.setSafe(i, 1 - i));
        var resource = QuantileResource.create(1)) {
      assertRefused(Status.TYPE_MISMATCH, "\"x\"", () -> ArrowBatch.of(root, allocator));
      var provider = new MapDictionaryProvider(new Dictionary(words, ENCODING));
      words.setSafe(0, WORDS[1]);
      words.setSafe(1, WORDS[0]);
      words.setValueCount(2);
      try (ArrowBatch batch = ArrowBatch.of(root, allocator, provider)) {
        checkIds(batch, LONG);
      }
      try (var writer = new ArrowStreamWriter(root, provider, bytes)) {
        writer.writeBatch();
        words.reset(); // The second batch has another dictionary.
        words.setSafe(0, WORDS[1]);
        words.setSafe(1, "new".getBytes(UTF_8));
        words.setValueCount(2);
        writer.writeBatch();
      }
      ArrowBatch.addAll(resource, reader(bytes), allocator, null);
      resource.flush(255);
      try (Bucketizer model = resource.bucketizer()) {
        List<String> ids = new ArrayList<>();
        ArrowBatch.forEach(
            reader(bytes), allocator, batch -> ids.add(Arrays.toString(model.bucketize(batch))));
        assertEquals(List.of("[1, 0, 4]", "[2, 0, 4]"), ids);
      }
    }
  }

  @Test
  void aListIsRefusedByNameUnlessNoFeaturePicksIt() {
    ListVector tags = ListVector.empty("tags", allocator);
    tags.addOrGetVector(FieldType.nullable(new ArrowType.Int(32, true)));
    try (var numbers = rows(new IntVector("x", allocator), (v, i) -> v.setSafe(i, i));
        var root = VectorSchemaRoot.of(tags, numbers.getVector(0), new NullVector("nothing"))) {
      root.setRowCount(3);
      var options = QuantileOptions.DEFAULT.withFeatureNames(List.of("x", "absent", "nothing"));
      try (ArrowBatch batch = ArrowBatch.of(root, allocator).withAbsentFeaturesAreMissing(true);
          Bucketizer model = Bucketizer.fit(batch, Cuts.balanced(2), options)) {
        assertArrayEquals(new int[] {0, 1, 1, 1, 1, 1, 2, 1, 1}, model.bucketize(batch));
        assertRefused(Status.TYPE_MISMATCH, "tags", () -> Bucketizer.fit(batch, 2));
      }
    }
  }

  /** Three rows: {@code set} fills two, and the last is null. */
  private static <V extends FieldVector> VectorSchemaRoot rows(V vector, ObjIntConsumer<V> set) {
    vector.allocateNew();
    set.accept(vector, 0);
    set.accept(vector, 1);
    vector.setValueCount(3);
    return VectorSchemaRoot.of(vector);
  }

  /** The values rise, and {@code second} is Java's form of the second. */
  private <V extends FieldVector> void check(V vector, ObjIntConsumer<V> set, Object second) {
    try (VectorSchemaRoot root = rows(vector, set);
        ArrowBatch batch = ArrowBatch.of(root, allocator)) {
      checkIds(batch, second);
    }
  }

  private static void checkIds(ArrowBatch batch, Object second) {
    try (Bucketizer model = Bucketizer.fit(batch, 255)) {
      int missing = second instanceof String || second instanceof byte[] ? 3 : 2;
      assertArrayEquals(new int[] {0, 1, missing}, model.bucketize(batch), model.toString());
      assertArrayEquals(new int[] {1}, model.bucketizeRow(second), model.toString());
    }
  }

  private ArrowStreamReader reader(ByteArrayOutputStream bytes) {
    return new ArrowStreamReader(new ByteArrayInputStream(bytes.toByteArray()), allocator);
  }
}
