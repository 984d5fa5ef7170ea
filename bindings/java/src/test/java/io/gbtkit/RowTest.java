package io.gbtkit;

import static io.gbtkit.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Each feature has ids 0 and 1. A missing number is 2. A city is 2 if other, 3 if missing. */
class RowTest {
  @AutoClose
  private final Bucketizer model =
      Bucketizer.fit(
          Batch.columns(
              Column.of(new String[] {"Oslo", "Zürich", "Oslo"}).withName("city"),
              Column.of(new double[] {9.5, 20, 20}).withName("price"),
              Column.of(new long[] {100, 200, 200}).withName("at").withUnit(Unit.ZONED_SECONDS)),
          255);

  @Test
  void aRowGoesByPositionOrByName() {
    int[] byPosition = model.bucketizeRow("Zürich", new BigDecimal("9.50"), null);
    int[] byName = model.bucketizeRow(Map.of("city", "Lima", "at", Instant.ofEpochSecond(200)));
    assertArrayEquals(new int[] {1, 0, 2}, byPosition);
    assertArrayEquals(new int[] {2, 2, 1}, byName);
    assertEquals(List.of("city", "price", "at"), model.featureNames());
  }

  @Test
  void otherKeysAreNeverLookedAt() {
    var row = new HashMap<String, Object>(Map.of("price", 20, "tags", List.of(), "\0", 1));
    row.put("city", null);
    row.put(null, 1);
    assertArrayEquals(new int[] {3, 1, 2}, model.bucketizeRow(row));
  }

  @Test
  void aRefusalNamesTheFeature() {
    for (Object at : List.of(200, "200", LocalDateTime.of(2013, 1, 1, 0, 0), List.of())) {
      GbtException refusal =
          assertRefused(Status.TYPE_MISMATCH, "\"at\"", () -> model.bucketizeRow(Map.of("at", at)));
      assertEquals(OptionalInt.of(2), refusal.feature());
    }
    assertRefused(Status.SHAPE_MISMATCH, "3", () -> model.bucketizeRow("Oslo", 1));
    assertRefused(Status.SHAPE_MISMATCH, "3", () -> model.newRow().bucketize(new int[2]));
  }

  @Test
  void featuresWithoutNamesTakeNoMap() {
    try (Bucketizer plain = Bucketizer.fit(Batch.columns(new float[] {1, 2}), 2)) {
      assertArrayEquals(new int[] {1}, plain.bucketizeRow(2));
      assertRefused(Status.TYPE_MISMATCH, "feature 0", () -> plain.bucketizeRow(List.of(2)));
      assertRefused(Status.FAILED_PRECONDITION, "no names", () -> plain.bucketizeRow(Map.of()));
      assertRefused(Status.FAILED_PRECONDITION, "no names", () -> plain.newRow(List.of("x")));
    }
  }

  @Test
  void aReusedRowResolvesItsNamesOnce() {
    RowBuffer row = model.newRow(List.of("at", "user", "city"));
    int[] ids = new int[model.numFeatures()];
    row.set(0, 200_000, Unit.ZONED_MILLIS).set(1, 42).set(2, "Oslo").bucketize(ids);
    assertArrayEquals(new int[] {0, 2, 1}, ids);
    row.set(0, Instant.EPOCH).bucketize(ids);
    assertArrayEquals(new int[] {0, 2, 0}, ids);
    row.clear().bucketize(ids);
    assertArrayEquals(new int[] {3, 2, 2}, ids);
    model.close();
    assertClosed(() -> row.bucketize(ids));
  }

  @Test
  void aFieldKeepsACopyAndSurvivesARefusal() {
    var text = new StringBuilder("Zürich");
    RowBuffer row = model.newRow().set(0, "x".repeat(10_000)).set(0, text);
    text.setLength(0);
    assertRefused(Status.INVALID_ARGUMENT, "surrogate", () -> row.set(0, "\ud800"));
    int[] ids = {7, 7, 7};
    assertRefused(Status.TYPE_MISMATCH, "price", () -> row.set(1, "free").bucketize(ids));
    assertArrayEquals(new int[] {7, 7, 7}, ids);
    row.set(1, (String) null).bucketize(ids);
    assertArrayEquals(new int[] {1, 2, 2}, ids);
  }

  @Test
  void aReusedRowAllocatesNothing() {
    RowBuffer row = model.newRow(List.of("price", "city", "at"));
    byte[] oslo = {'O', 's', 'l', 'o'};
    int[] first = new int[3];
    int[] second = new int[3];
    assertAllocatesNothing(
        () -> {
          row.clear().set(0, 9.5f).set(1, oslo).bucketize(first);
          row.set(0, 20.0).set(1, "Zürich").set(2, 200, Unit.ZONED_SECONDS).bucketize(second);
        });
    assertArrayEquals(new int[] {0, 0, 2}, first);
    assertArrayEquals(new int[] {1, 1, 1}, second);
  }
}
