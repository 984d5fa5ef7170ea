package io.gbtkit.spark;

import static io.gbtkit.spark.Support.ids;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The first example of the docs. */
class ExampleTest {
  @Test
  void fitsATableWithTextAndGaps() {
    var spark = Support.spark();

    var table =
        spark.sql("VALUES ('SFO', -4), ('JFK', null), ('SFO', 25), (null, 90) t(origin, delay)");
    var discretizer =
        new Discretizer()
            .setInputCols(new String[] {"origin", "delay"})
            .setOutputCols(new String[] {"origin_id", "delay_id"})
            .setNumBuckets(255)
            .setHandleInvalid("keep");
    var withIds = discretizer.fit(table).transform(table);

    assertEquals(List.of(0, 1, 0, 3), ids(withIds, "origin_id"));
    assertEquals(List.of(0, 3, 1, 2), ids(withIds, "delay_id"));
  }
}
