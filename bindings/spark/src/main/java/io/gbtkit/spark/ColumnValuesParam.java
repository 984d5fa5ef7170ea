package io.gbtkit.spark;

import static io.gbtkit.spark.Columns.require;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gbtkit.Scalar;
import io.gbtkit.Unit;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;

/**
 * A parameter that lists typed values for some columns. Each is saved as a string that loses
 * nothing: {@code "int64 NUMBER -999"}, {@code "text NA"}, or {@code "bytes ff00"} if not UTF-8.
 */
final class ColumnValuesParam extends Param<Map<String, List<Scalar>>> {
  private static final long serialVersionUID = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  ColumnValuesParam(Params owner, String name, String doc) {
    super(owner, name, doc);
  }

  @Override
  public String jsonEncode(Map<String, List<Scalar>> lists) {
    ObjectNode json = JSON.createObjectNode();
    lists.forEach(
        (column, values) ->
            values.stream().map(ColumnValuesParam::encode).forEach(json.putArray(column)::add));
    return json.toString();
  }

  @Override
  public Map<String, List<Scalar>> jsonDecode(String json) {
    Map<String, List<Scalar>> lists = new TreeMap<>();
    try {
      for (var list : JSON.readTree(json).properties()) {
        var values = list.getValue().valueStream().map(value -> decode(value.asText()));
        lists.put(list.getKey(), values.toList());
      }
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("the saved " + name() + " is not JSON", e);
    }
    return Collections.unmodifiableMap(lists);
  }

  private static String encode(Scalar scalar) {
    return switch (scalar) {
      case Scalar.Missing() -> "missing";
      case Scalar.Float32(float value, Unit unit) -> "float32 " + unit + " " + value;
      case Scalar.Float64(double value, Unit unit) -> "float64 " + unit + " " + value;
      case Scalar.Int64(long value, Unit unit) -> "int64 " + unit + " " + value;
      case Scalar.UInt64(long bits, Unit unit) ->
          "uint64 " + unit + " " + Long.toUnsignedString(bits);
      case Scalar.Text text when text.equals(new Scalar.Text(text.toString())) -> "text " + text;
      case Scalar.Text(byte[] bytes) -> "bytes " + HexFormat.of().formatHex(bytes);
    };
  }

  private static Scalar decode(String saved) {
    if (saved.equals("missing")) return Scalar.MISSING;
    if (saved.startsWith("text ")) return new Scalar.Text(saved.substring("text ".length()));
    String[] words = saved.split(" ", -1);
    require(words.length == (words[0].equals("bytes") ? 2 : 3), "\"%s\" is no value", saved);
    return switch (words[0]) {
      case "bytes" -> new Scalar.Text(HexFormat.of().parseHex(words[1]));
      case "float32" -> new Scalar.Float32(Float.parseFloat(words[2]), Unit.valueOf(words[1]));
      case "float64" -> new Scalar.Float64(Double.parseDouble(words[2]), Unit.valueOf(words[1]));
      case "int64" -> new Scalar.Int64(Long.parseLong(words[2]), Unit.valueOf(words[1]));
      case "uint64" -> new Scalar.UInt64(Long.parseUnsignedLong(words[2]), Unit.valueOf(words[1]));
      default -> throw new IllegalArgumentException("\"%s\" is of no known type".formatted(saved));
    };
  }
}
