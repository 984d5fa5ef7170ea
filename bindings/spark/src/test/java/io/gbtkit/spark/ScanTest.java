package io.gbtkit.spark;

import static io.gbtkit.spark.Support.assertRefused;
import static io.gbtkit.spark.Support.over;
import static io.gbtkit.spark.Support.spark;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.types.DataTypes.BinaryType;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table that is read as vectors gives the model that the same rows give. */
class ScanTest {
  private static final String[] NUMBERS = {
    "d", "flag", "b", "s", "runs", "codes", "few", "steps", "l", "f"
  };

  @TempDir Path folder;

  @AfterEach
  void forgetCaches() {
    spark().catalog().clearCache();
  }

  // The columns suit each of the ways that a cache compresses, and span several of its batches.
  // They are new to Spark at each call, so that no cache stands in for them.
  private static Dataset<Row> numbers() {
    Dataset<Row> table =
        spark()
            .range(0, 35_000, 1, 1)
            .selectExpr(
                "'not read' text",
                "if(id % 7 = 0, null, id % 3 = 0) flag",
                "tinyint(nullif(id % 100, 5)) b",
                "smallint(hash(id) % 30000) s",
                "int(nullif(id div 3000, 4)) runs",
                "hash(id) % 50 codes",
                "nullif(pmod(hash(id), 50), 9) * 1000L few",
                "if(id % 11 = 0, null, id + 9007199254740993) steps",
                "xxhash64(id) l",
                "float(if(id < 17000, null, sin(id))) f",
                "if(id % 13 = 0, double('NaN'), tan(id)) d",
                "int(id % 4) whole_weight",
                "abs(cos(id)) real_weight");
    return spark().createDataFrame(table.javaRDD(), table.schema());
  }

  private Dataset<Row> stored(Dataset<Row> table, String store) {
    if (store.equals("cache")) return table.cache();
    String path = folder.resolve(store).toString();
    // Snappy's Java library does not load where musl is installed beside glibc.
    table.write().format(store).option("compression", "none").save(path);
    return spark().read().format(store).load(path);
  }

  private static JavaRDD<Partition> scan(Dataset<Row> table, String... names) {
    Column[] fields =
        Stream.of(names)
            .map(name -> Input.of(table.schema(), name).values())
            .toArray(Column[]::new);
    return Scan.of(table.select(fields).queryExecution());
  }

  private static void assertReadAs(Class<?> kind, Dataset<Row> table, String... names) {
    assertEquals(Set.of(true), Set.copyOf(scan(table, names).map(kind::isInstance).collect()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"cache", "parquet", "orc"})
  void numbersOfEveryType(String store) {
    Dataset<Row> rows = numbers();
    Dataset<Row> vectors = stored(numbers(), store);
    assertReadAs(Partition.OfRows.class, rows, NUMBERS);
    assertReadAs(VectorPartition.class, vectors, NUMBERS);
    for (String weights : List.of("", "whole_weight", "real_weight")) {
      Discretizer stage = over(new Discretizer(), NUMBERS).setNumBuckets(50).setWeightCol(weights);
      assertArrayEquals(stage.fit(rows).toBytes(), stage.fit(vectors).toBytes(), weights);
    }
  }

  @Test
  void eachExactPassReadsACachedShuffle() {
    Dataset<Row> vectors = numbers().repartition(2).cache();
    assertReadAs(VectorPartition.class, vectors, NUMBERS);
    Discretizer stage = over(new Discretizer(), NUMBERS).setNumBuckets(50).setExact(true);
    assertArrayEquals(stage.fit(numbers()).toBytes(), stage.fit(vectors).toBytes());
  }

  @Test
  void textDecimalsAndTimes() {
    Dataset<Row> rows = new MixedTable(5000, 3).frame(1);
    Dataset<Row> vectors = stored(rows, "parquet");
    assertReadAs(VectorPartition.class, vectors, MixedTable.INPUTS);
    Discretizer stage =
        over(new Discretizer(), MixedTable.INPUTS).setNumBuckets(20).setWeightCol("w");
    assertArrayEquals(stage.fit(rows).toBytes(), stage.fit(vectors).toBytes());
  }

  @Test
  void longTextEndsABatchEarly() {
    Dataset<Row> rows = spark().range(0, 20, 1, 1).select(expr("lpad(id, 1048576, '-') text"));
    Dataset<Row> vectors = stored(rows, "parquet");
    assertReadAs(VectorPartition.class, vectors, "text");
    for (Dataset<Row> table : List.of(rows, vectors)) {
      assertEquals(List.of(16, 4), scan(table, "text").flatMap(ScanTest::rowsInBatches).collect());
    }
  }

  private static Iterator<Integer> rowsInBatches(Partition partition) {
    ColumnBuffer[] buffers = {ColumnBuffer.of(Input.of("text", BinaryType), 100)};
    List<Integer> counts = new ArrayList<>();
    while (partition.hasNext()) counts.add(partition.read(buffers, 100));
    return counts.iterator();
  }

  @ParameterizedTest
  @ValueSource(strings = {"cache", "parquet"})
  void filtersAndExpressionsAreLeftToSpark(String store) {
    Dataset<Row> table = stored(spark().range(0, 10, 1, 1).selectExpr("id x", "'7' text"), store);
    assertReadAs(VectorPartition.class, table, "x");
    assertReadAs(Partition.OfRows.class, table.where("x > 4"), "x");
    assertReadAs(Partition.OfRows.class, table.limit(4), "x");
    assertReadAs(Partition.OfRows.class, table.withColumn("x", expr("x + 1")), "x");
    assertReadAs(Partition.OfRows.class, table.select(col("text").cast("long")), "text");
  }

  @Test
  void aNullWeightAndNoRowsAreRefused() {
    Dataset<Row> table = spark().range(0, 10, 1, 1).selectExpr("id x", "double(nullif(id, 6)) w");
    Discretizer stage = over(new Discretizer(), "x").setWeightCol("w");
    assertRefused("\"w\" holds null or NaN", () -> stage.fit(stored(table, "parquet")));
    assertRefused("has no rows", () -> stage.fit(stored(table.where("hash(x) = 0"), "cache")));
  }
}
