package io.gbtkit.conformance;

import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.gbtkit.DType;
import io.gbtkit.GbtException;
import io.gbtkit.TensorView;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** One line of a file of cases. Nested lists are read flat. */
record Case(JsonObject json) {
  static Case parse(String line) {
    return new Case(JsonParser.parseString(line).getAsJsonObject());
  }

  boolean has(String key) {
    return json.has(key) && !json.get(key).isJsonNull();
  }

  boolean flag(String key) {
    return has(key) && get(key).getAsBoolean();
  }

  String text(String key) {
    return get(key).getAsString();
  }

  long integer(String key) {
    return get(key).getAsBigInteger().longValue();
  }

  long[] longs(String key) {
    return leaves(get(key)).mapToLong(item -> item.getAsBigInteger().longValue()).toArray();
  }

  int[] ints(String key) {
    return leaves(get(key)).mapToInt(JsonElement::getAsInt).toArray();
  }

  double[] doubles(String key) {
    return leaves(get(key))
        .map(item -> item.getAsString().replace("nan", "NaN").replace("inf", "Infinity"))
        .mapToDouble(Double::parseDouble)
        .toArray();
  }

  float[] floats(String key) {
    double[] wide = doubles(key);
    float[] narrow = new float[wide.length];
    for (int i = 0; i < wide.length; i++) narrow[i] = (float) wide[i];
    return narrow;
  }

  TensorView vector(String key, String dtype) {
    return switch (dtype) {
      case "f32" -> TensorView.of(floats(key));
      case "f64" -> TensorView.of(doubles(key));
      case "i32" -> TensorView.of(ints(key));
      case "i64" -> TensorView.of(longs(key));
      case "u64" -> TensorView.of(longs(key)).as(DType.UINT64);
      default -> throw new IllegalArgumentException("unknown dtype " + dtype);
    };
  }

  List<Case> objects(String key) {
    return leaves(get(key)).map(item -> new Case(item.getAsJsonObject())).toList();
  }

  /** Runs the operation, which must be refused if the case says so. Returns whether it ran. */
  boolean attempt(Runnable operation) {
    if (flag("error")) {
      assertThrows(GbtException.class, operation::run);
    } else {
      operation.run();
    }
    return !flag("error");
  }

  private JsonElement get(String key) {
    return Objects.requireNonNull(json.get(key), () -> "the case has no " + key);
  }

  private static Stream<JsonElement> leaves(JsonElement item) {
    if (!item.isJsonArray()) return Stream.of(item);
    return item.getAsJsonArray().asList().stream().flatMap(Case::leaves);
  }
}
