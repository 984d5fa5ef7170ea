package io.gbtkit;

import static io.gbtkit.Support.assertClosed;
import static io.gbtkit.Support.assertRefused;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The conformance cases hold the texts themselves. */
class ExportTest {
  private static final Column AGE = Column.of(new long[] {30, 40, 50, 60}).withName("age");
  private static final Column CITY = Column.of(new String[] {"b", "b", "b", "a"}).withName("city");

  @Test
  void eachExpressionReadsItsColumn() {
    try (Bucketizer model = Bucketizer.fit(Batch.columns(AGE, CITY), 2)) {
      List<String> ids = model.toSql(SqlDialect.DUCKDB, List.of("years", "home town"));
      String query = "SELECT " + String.join(", ", ids) + " FROM people";
      assertTrue(query.matches(".*\"years\".*\"home town\".*"), query);
      assertTrue(model.toSql(SqlDialect.SPARK).get(1).contains("`city`"));
    }
  }

  @Test
  void columnsAreChecked() {
    Bucketizer model = Bucketizer.fit(Batch.columns(AGE), 2);
    SqlDialect spark = SqlDialect.SPARK;
    assertRefused(Status.SHAPE_MISMATCH, "2 columns", () -> model.toSql(spark, List.of("a", "b")));
    assertRefused(Status.INVALID_ARGUMENT, "NUL", () -> model.toSql(spark, List.of("a\0")));
    assertRefused(Status.INVALID_ARGUMENT, "empty", () -> model.toSql(spark, List.of("")));
    model.close();
    assertClosed(model::toJson);
    assertClosed(() -> model.toSql(spark));
  }
}
