package io.gbtkit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetTest {
  // Each column rises or repeats with i, so a row's ids can be told from i.
  private static final String TABLE =
      """
      select ['UA', 'AA', 'UA', null][i % 4 + 1] as carrier,
             i * 4 as dep_delay,
             to_timestamp(1357016400 + i * 3600) as time_hour,
             (i / 10)::decimal(15, 2) as price,
             date '2013-01-01' + i::int as day,
             i % 2 = 1 as late
      from range(8) as t(i)
      """;

  @TempDir Path folder;

  @Test
  void theExampleSavesAModelThatServesJdbcsRows() throws Exception {
    String printed = java(WriteFitAndServe.class.getName(), folder.toString());
    assertTrue(printed.endsWith("[0, 3, 7, 8, 8, 2] and 8 rows agree"), printed);
  }

  private static String java(String... arguments) throws Exception {
    Stream<String> options =
        Stream.of(
            "-XX:TieredStopAtLevel=1",
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "--class-path=" + System.getProperty("java.class.path"));
    return ChildJvm.java(Stream.concat(options, Stream.of(arguments)).toList());
  }

  /** It has a JVM of its own, as DuckDB's library does not pass -Xcheck:jni. */
  static final class WriteFitAndServe {
    public static void main(String[] args) throws Exception {
      Path table = Path.of(args[0], "flights.parquet");
      Path saved = Path.of(args[0], "model.bin");
      try (var db = DriverManager.getConnection("jdbc:duckdb:");
          var sql = db.createStatement()) {
        sql.execute("copy (%s) to '%s'".formatted(TABLE, table));
        IO.print(java("../../examples/java/Parquet.java", table.toString(), saved.toString()));
        try (Bucketizer model = Bucketizer.load(Files.readAllBytes(saved))) {
          IO.print(" and " + checkRows(model, sql.executeQuery(TABLE)) + " rows agree");
        }
      }
    }

    private static int checkRows(Bucketizer model, ResultSet rows) throws SQLException {
      int[] carriers = {0, 1, 0, 3};
      int i = 0;
      for (; rows.next(); i++) {
        var row = new HashMap<String, Object>();
        for (String name : model.featureNames()) row.put(name, rows.getObject(name));
        int[] expected = {carriers[i % 4], i, i, i, i, i % 2};
        assertArrayEquals(expected, model.bucketizeRow(row), row.toString());
      }
      return i;
    }
  }
}
