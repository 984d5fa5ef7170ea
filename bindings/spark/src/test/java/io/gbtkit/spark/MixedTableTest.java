package io.gbtkit.spark;

import static io.gbtkit.spark.MixedTable.INPUTS;
import static io.gbtkit.spark.Support.over;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gbtkit.Bucketizer;
import io.gbtkit.Cuts;
import io.gbtkit.FeatureKind;
import io.gbtkit.FeatureSpec;
import io.gbtkit.QuantileOptions;
import io.gbtkit.QuantileResource;
import io.gbtkit.Unit;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spark beside the Java binding, on the same rows of every type, with every rule. */
class MixedTableTest {
  private static final int BUCKETS = 12;

  // A sketch depends on how it was merged, so it gets one partition.
  @ParameterizedTest
  @CsvSource({"false, 1", "true, 5"})
  void theModelAndItsIdsAreThoseOfTheJavaBinding(boolean exact, int partitions) {
    var training = new MixedTable(3000, 1);
    DiscretizerModel model =
        over(new Discretizer(), INPUTS)
            .setNumBuckets(BUCKETS)
            .setWeightCol("w")
            .setCategoricalCols(new String[] {"zip"})
            .setMissingValues("city", "NA")
            .setMissingValues("delay", -999)
            .setForcedCuts("delay", 0, 15.5)
            .setForcedCuts("at", Instant.EPOCH)
            .setMinBucketWeight(100)
            .setHandleInvalid("keep")
            .setExact(exact)
            .fit(training.frame(partitions));

    try (Bucketizer expected = fitInJava(training, exact)) {
      assertEquals(expected.describe(0), model.describe(0));
      assertEquals(expected.toString(), model.toString());
      assertArrayEquals(expected.save(), model.toBytes());
      assertEquals(expected.toJson(), model.toJson());
      assertEquals(expected.toLightGbmBins(), model.toLightGbmBins());
      assertEquals(expected.toCatBoostBorders(), model.toCatBoostBorders());
      for (MixedTable table : List.of(training, new MixedTable(500, 2))) {
        List<Row> rows = model.transform(table.frame(2)).collectAsList();
        int[] ids = rows.stream().flatMapToInt(MixedTableTest::ids).toArray();
        assertArrayEquals(expected.bucketize(table.batch()), ids);
        for (Row row : rows) {
          Object[] values = Stream.of(INPUTS).map(row::getAs).toArray();
          assertArrayEquals(expected.bucketizeRow(values), ids(row).toArray(), row::toString);
        }
      }
    }
  }

  private static IntStream ids(Row row) {
    return Stream.of(INPUTS).mapToInt(name -> row.<Double>getAs(name + "_id").intValue());
  }

  private static Bucketizer fitInJava(MixedTable table, boolean exact) {
    List<FeatureSpec> specs = Stream.of(INPUTS).map(MixedTableTest::spec).toList();
    var options = QuantileOptions.DEFAULT.withExact(exact).withSpecs(specs);
    try (var resource = QuantileResource.create(specs.size(), options)) {
      do {
        resource.add(table.batch());
        resource.flush(Cuts.balanced(BUCKETS));
      } while (resource.needsPass());
      return resource.bucketizer();
    }
  }

  private static FeatureSpec spec(String name) {
    FeatureSpec spec = FeatureSpec.named(name).withMinBucketWeight(100);
    return switch (name) {
      case "city" -> spec.withMissingValues("NA");
      case "zip" -> spec.withKind(FeatureKind.CATEGORICAL);
      case "delay" -> spec.withMissingValues(-999).withForcedCuts(0, 15.5);
      case "at" -> spec.withForcedCuts(Instant.EPOCH).withUnit(Unit.ZONED_MICROS);
      default -> spec;
    };
  }
}
