package io.gbtkit.spark;

import static io.gbtkit.spark.Support.boundaries;
import static io.gbtkit.spark.Support.column;
import static io.gbtkit.spark.Support.ids;
import static io.gbtkit.spark.Support.over;
import static io.gbtkit.spark.Support.served;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecimalsTest {
  private static Discretizer stage() {
    return over(new Discretizer(), "x").setNumBuckets(1000).setCutMode("observed");
  }

  // Each pair lies as close as the type allows to either side of the middle between two doubles.
  @ParameterizedTest
  @CsvSource({"18, 2", "18, 17", "38, 10", "38, 37", "38, 0"})
  void aDecimalIsTheNearestDouble(int precision, int scale) {
    var random = new Random(5);
    List<BigDecimal> values = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      var unscaled = new BigInteger(precision * 33 / 10, random);
      double real = new BigDecimal(unscaled, scale).doubleValue();
      BigDecimal middle = new BigDecimal(real).add(new BigDecimal(Math.ulp(real) / 2));
      BigDecimal below = middle.setScale(scale, RoundingMode.DOWN);
      values.addAll(List.of(below.subtract(below.ulp()), below, below.add(below.ulp())));
    }
    var data = column("decimal(%s,%s)".formatted(precision, scale), values.toArray());
    DiscretizerModel model = stage().fit(data);
    List<Double> parsed = values.stream().map(value -> Double.valueOf(value.toString())).toList();
    List<Double> edges = parsed.stream().sorted().distinct().toList();
    assertArrayEquals(
        edges.stream().mapToDouble(edge -> edge).toArray(),
        model.buckets().getFirst().boundariesAsDoubles());
    assertEquals(parsed.stream().map(edges::indexOf).toList(), ids(model.transform(data), "x_id"));
  }

  @Test
  void wholeDecimalsOfAnyWidthAreLongsWhereTheyFit() {
    var data = column("decimal(38,0)", decimals("9223372036854775806", "9223372036854775807"));
    DiscretizerModel model = stage().setHandleInvalid("keep").fit(data);
    assertEquals(List.of("int64 [9223372036854775806, 9223372036854775807]"), boundaries(model));
    Object[] values = decimals("-1e30", "9223372036854775806", "9223372036854775807", "1e30", null);
    assertEquals(List.of(0, 0, 1, 1, 2), served(model, "decimal(38,0)", values));
    assertEquals(model.transformSchema(data.schema()), model.transform(data).schema());
  }

  private static Object[] decimals(String... texts) {
    return Stream.of(texts).map(text -> text == null ? null : new BigDecimal(text)).toArray();
  }
}
