package io.gbtkit.conformance;

import com.google.gson.JsonElement;
import io.gbtkit.Column;
import io.gbtkit.FeatureKind;
import io.gbtkit.FeatureSpec;
import io.gbtkit.Scalar;
import io.gbtkit.Unit;
import java.util.List;

/** The columns, specs and scalars of a case. */
final class Inputs {
  private Inputs() {}

  static Column column(Case given) {
    String dtype = given.text("dtype");
    Column column =
        dtype.equals("text")
            ? Column.of(given.texts("values").toArray(String[]::new))
            : Column.of(given.vector("values", dtype));
    if (given.has("name")) column = column.withName(given.text("name"));
    if (given.has("valid")) column = column.withValid(given.flags("valid"));
    return column.withUnit(unit(given));
  }

  static FeatureSpec spec(Case spec) {
    return new FeatureSpec(
        spec.has("name") ? spec.text("name") : null,
        kind(spec),
        spec.has("dtype") ? Case.dtype(spec.text("dtype")) : null,
        unit(spec),
        spec.items("forced_cuts").map(Inputs::scalar).toList(),
        spec.items("missing_values").map(Inputs::scalar).toList(),
        spec.has("min_bucket_weight") ? spec.doubles("min_bucket_weight")[0] : 0,
        categories(spec));
  }

  static List<Scalar.Text> categories(Case owner) {
    return owner.texts("categories").stream().map(Scalar.Text::new).toList();
  }

  static FeatureKind kind(Case owner) {
    return owner.has("kind") ? FeatureKind.values()[(int) owner.integer("kind") - 1] : null;
  }

  static Unit unit(Case owner) {
    return owner.has("unit") ? unit((int) owner.integer("unit")) : null;
  }

  static Unit unit(int number) {
    return number == 0 ? null : Unit.values()[number - 1];
  }

  static Scalar scalar(JsonElement json) {
    if (json.isJsonNull()) return Scalar.MISSING;
    if (!json.isJsonObject()) return new Scalar.Text(json.getAsString());
    var number = new Case(json.getAsJsonObject());
    return switch (number.text("dtype")) {
      case "f32" -> new Scalar.Float32(number.floats("value")[0], unit(number));
      case "f64" -> new Scalar.Float64(number.doubles("value")[0], unit(number));
      case "i64" -> new Scalar.Int64(number.integer("value"), unit(number));
      case "u64" -> new Scalar.UInt64(number.integer("value"), unit(number));
      default -> throw new IllegalArgumentException("unknown type of scalar: " + json);
    };
  }
}
