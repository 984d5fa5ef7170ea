package io.gbtkit.spark;

import static io.gbtkit.spark.Columns.require;

import io.gbtkit.Scalar;
import io.gbtkit.Unit;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.stream.Stream;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * One column's bucket ids, as a function that Spark can prune, fuse and stream like any other.
 *
 * <p>Spark evaluates it a value at a time, which is too often to call native code. So the driver
 * asks the library for a table of the ids of the column's type, and tasks look values up in that.
 *
 * @param <T> what Spark passes for {@link Input#values}
 */
abstract sealed class IdFunction<T> implements UDF1<T, Double> {
  private static final long serialVersionUID = 2;

  final String column;

  /** Null where a missing value is an error. */
  private final Double missingId;

  private IdFunction(String column, Double missingId) {
    this.column = column;
    this.missingId = missingId;
  }

  static IdFunction<?> of(Input input, Probe probe, Double missingId) {
    return input.form() == Input.Form.TEXT
        ? new OfText(input, probe, missingId)
        : new OfNumber(input, probe, missingId);
  }

  final Double missing(Object value) {
    if (missingId != null) return missingId;
    throw new IllegalArgumentException(
        "column \"%s\" holds %s: set handleInvalid to \"keep\" or \"skip\" to allow missing values"
            .formatted(column, value));
  }

  static final class OfNumber extends IdFunction<Number> {
    private static final long serialVersionUID = 1;

    private final Keys keys;
    private final Unit unit;
    private final Steps steps;

    OfNumber(Input input, Probe probe, Double missingId) {
      super(input.name(), missingId);
      keys = input.keys();
      unit = input.unit();
      steps = Steps.of(probe, keys, unit);
    }

    @Override
    public Double call(Number value) {
      if (value == null || Double.isNaN(value.doubleValue())) return missing(value);
      int id = steps.idOf(keys.of(value));
      if (id >= 0) return (double) id;
      require(
          id == Probe.MISSING,
          "column \"%s\" holds %s in %s, which overflows the unit of its feature",
          column,
          value,
          unit);
      return missing(value);
    }
  }

  static final class OfText extends IdFunction<byte[]> {
    private static final long serialVersionUID = 1;

    /** Its keys compare as bytes, whether or not those are UTF-8. */
    private final HashMap<UTF8String, Integer> ids = new HashMap<>();

    private final Integer otherId;

    OfText(Input input, Probe probe, Double missingId) {
      super(input.name(), missingId);
      otherId = probe.buckets.numBuckets() - 1;
      Stream.concat(probe.spec.categories().stream(), probe.spec.missingValues().stream())
          .map(OfText::textNear)
          .forEach(text -> ids.put(UTF8String.fromBytes(text.bytes()), probe.idOf(text)));
    }

    /** A number may stand for its digits. Whether it does is for the library to say. */
    private static Scalar.Text textNear(Scalar value) {
      return switch (value) {
        case Scalar.Text text -> text;
        case Scalar.Int64(long whole, _) -> new Scalar.Text(Long.toString(whole));
        case Scalar.UInt64(long bits, _) -> new Scalar.Text(Long.toUnsignedString(bits));
        case Scalar.Float32(float real, _) -> textNear(new Scalar.Float64(real, null));
        case Scalar.Float64(double real, _) when Double.isFinite(real) ->
            new Scalar.Text(new BigDecimal(real).toPlainString());
        default -> new Scalar.Text("");
      };
    }

    @Override
    public Double call(byte[] value) {
      if (value == null) return missing(null);
      UTF8String text = UTF8String.fromBytes(value);
      int id = ids.getOrDefault(text, otherId);
      return id >= 0 ? Double.valueOf(id) : missing("\"" + text + "\"");
    }
  }
}
