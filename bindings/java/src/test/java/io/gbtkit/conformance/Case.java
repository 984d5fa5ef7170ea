package io.gbtkit.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.gbtkit.DType;
import io.gbtkit.GbtException;
import io.gbtkit.TensorView;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
    DType type = dtype(dtype);
    if (type == DType.FLOAT32) return TensorView.of(floats(key));
    if (type == DType.FLOAT64) return TensorView.of(doubles(key));
    long[] integers = longs(key);
    var bytes = ByteBuffer.allocate(integers.length * type.size()).order(ByteOrder.nativeOrder());
    for (long integer : integers) {
      switch (type.size()) {
        case 1 -> bytes.put((byte) integer);
        case 2 -> bytes.putShort((short) integer);
        case 4 -> bytes.putInt((int) integer);
        default -> bytes.putLong(integer);
      }
    }
    return TensorView.of(bytes.flip(), type);
  }

  static DType dtype(String name) {
    return DType.valueOf(name.replace("f", "FLOAT").replace("i", "INT").replace("u", "UINT"));
  }

  boolean[] flags(String key) {
    List<JsonElement> items = leaves(get(key)).toList();
    boolean[] flags = new boolean[items.size()];
    for (int i = 0; i < flags.length; i++) flags[i] = items.get(i).getAsBoolean();
    return flags;
  }

  Case object(String key) {
    return new Case(get(key).getAsJsonObject());
  }

  List<Case> objects(String key) {
    return leaves(get(key)).map(item -> new Case(item.getAsJsonObject())).toList();
  }

  List<Case> optionalObjects(String key) {
    return has(key) ? objects(key) : List.of();
  }

  /** None if the key is absent. */
  Stream<JsonElement> items(String key) {
    return has(key) ? leaves(get(key)) : Stream.empty();
  }

  List<String> texts(String key) {
    return items(key).map(item -> item.isJsonNull() ? null : item.getAsString()).toList();
  }

  /** Runs the operation, which must be refused if the case says so. Returns whether it ran. */
  boolean attempt(Runnable operation) {
    if (flag("error")) {
      checkRefusal(assertThrows(GbtException.class, operation::run));
    } else {
      operation.run();
    }
    return !flag("error");
  }

  private void checkRefusal(GbtException refusal) {
    String message = refusal.getMessage();
    if (has("message")) assertTrue(message.contains(text("message")), message);
    if (has("row")) assertEquals(integer("row"), refusal.row().orElse(-1), "row");
    if (has("feature")) assertEquals(integer("feature"), refusal.feature().orElse(-1), "feature");
  }

  private JsonElement get(String key) {
    return Objects.requireNonNull(json.get(key), () -> "the case has no " + key);
  }

  private static Stream<JsonElement> leaves(JsonElement item) {
    if (!item.isJsonArray()) return Stream.of(item);
    return item.getAsJsonArray().asList().stream().flatMap(Case::leaves);
  }
}
