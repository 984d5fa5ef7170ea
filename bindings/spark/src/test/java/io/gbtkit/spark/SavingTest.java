package io.gbtkit.spark;

import static io.gbtkit.spark.Support.assertRefused;
import static io.gbtkit.spark.Support.frame;
import static io.gbtkit.spark.Support.ids;
import static io.gbtkit.spark.Support.row;
import static io.gbtkit.spark.Support.spark;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gbtkit.GbtException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SavingTest {
  @TempDir Path folder;

  @Test
  void savesInsideAPipelineAndItsModel() throws IOException {
    Dataset<Row> people =
        frame(
            "age int, income double, weight float",
            row(22, 18_500.0, 1f),
            row(31, 52_000.0, 1f),
            row(45, null, 1f),
            row(58, 97_000.0, 3f));

    Discretizer discretizer =
        new Discretizer()
            .setInputCols(new String[] {"age", "income"})
            .setOutputCols(new String[] {"age_id", "income_id"})
            .setNumBucketsArray(new int[] {2, 255})
            .setWeightCol("weight")
            .setHandleInvalid("keep")
            .setExact(true);
    DiscretizerModel model = discretizer.fit(people);
    Dataset<Row> bucketed = model.transform(people);

    List<Row> expected = bucketed.collectAsList();
    assertEquals(List.of(0, 0, 0, 1), ids(expected, "age_id"));
    assertEquals(List.of(0, 1, 3, 2), ids(expected, "income_id"));
    assertSame(discretizer, model.copy(ParamMap.empty()).parent());

    String unfitted = folder.resolve("pipeline").toString();
    new Pipeline().setStages(new PipelineStage[] {discretizer}).save(unfitted);
    Pipeline pipeline = Pipeline.load(unfitted);
    assertEquals(discretizer.uid(), pipeline.getStages()[0].uid());

    String fitted = folder.resolve("model").toString();
    pipeline.fit(people).save(fitted);
    PipelineModel loaded = PipelineModel.load(fitted);
    assertArrayEquals(model.toBytes(), ((DiscretizerModel) loaded.stages()[0]).toBytes());
    assertEquals(bucketed.schema(), loaded.transform(people).schema());
    assertEquals(expected, loaded.transform(people).collectAsList());
    assertRefused("already exists", () -> model.save(fitted));
  }

  @Test
  void damagedBytesAreRefused() {
    assertThrows(GbtException.class, () -> DiscretizerModel.fromBytes(new byte[64]));
  }

  @Test
  void theSavedFileGivesTheSameIdsInC() throws IOException, InterruptedException {
    String serve = System.getProperty("gbtkit.serve");
    assumeTrue(serve != null, "-Dgbtkit.serve must name a build of examples/spark/serve.c");
    Dataset<Row> data =
        new MixedTable(200, 3).frame(2).select("city", "zip", "delay", "price", "day", "at");
    // A process gets its arguments in the locale's encoding, which may be ASCII.
    data = data.where("city is null or ascii(city) < 128");
    DiscretizerModel model =
        Support.over(new Discretizer(), data.columns())
            .setNumBuckets(20)
            .setCategoricalCols(new String[] {"zip"})
            .setMissingValues("delay", -999)
            .setHandleInvalid("keep")
            .fit(data);
    model.write().overwrite().save(folder.toString());

    List<String> command = new ArrayList<>(List.of(serve, folder + "/bucketizer.gbt"));
    List<String> expected = new ArrayList<>();
    for (Row row : model.transform(data).collectAsList()) {
      for (String column : model.getInputCols()) {
        command.add(argument(row.getAs(column)));
        expected.add(column + " " + row.<Double>getAs(column + "_id").intValue());
      }
    }
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    assertEquals(expected, process.inputReader().lines().toList());
    assertEquals(0, process.waitFor());
  }

  private static String argument(Object value) {
    return switch (value) {
      case LocalDate day -> Long.toString(day.toEpochDay());
      case Instant at -> Long.toString(ChronoUnit.MICROS.between(Instant.EPOCH, at));
      case null, default -> String.valueOf(value);
    };
  }
}
