package io.gbtkit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.HashMap;
import java.util.List;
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
    Path table = folder.resolve("flights.parquet");
    Path saved = folder.resolve("model.bin");
    try (var db = DriverManager.getConnection("jdbc:duckdb:");
        var sql = db.createStatement()) {
      sql.execute("copy (%s) to '%s'".formatted(TABLE, table));
      String printed = runExample(table, saved);
      assertTrue(printed.endsWith("[0, 3, 7, 8, 8, 2]"), printed);

      try (Bucketizer model = Bucketizer.load(Files.readAllBytes(saved));
          ResultSet rows = sql.executeQuery(TABLE)) {
        int[] carriers = {0, 1, 0, 3};
        int i = 0;
        for (; rows.next(); i++) {
          var row = new HashMap<String, Object>();
          for (String name : model.featureNames()) row.put(name, rows.getObject(name));
          int[] expected = {carriers[i % 4], i, i, i, i, i % 2};
          assertArrayEquals(expected, model.bucketizeRow(row), row.toString());
        }
        assertEquals(8, i);
      }
    }
  }

  private static String runExample(Path table, Path saved) throws Exception {
    return ChildJvm.java(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "--class-path=" + System.getProperty("java.class.path"),
            "../../examples/java/Parquet.java",
            table.toString(),
            saved.toString()));
  }
}
