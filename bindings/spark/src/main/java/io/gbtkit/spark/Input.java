package io.gbtkit.spark;

import static io.gbtkit.spark.Columns.require;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.types.DataTypes.BinaryType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.ShortType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import io.gbtkit.FeatureKind;
import io.gbtkit.FeatureSpec;
import io.gbtkit.Unit;
import java.io.Serializable;
import org.apache.spark.ml.util.SchemaUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.expressions.PreciseTimestampConversion;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** A column, and how the library reads it: in which form, and in which unit. */
record Input(String name, DataType type, Form form, Unit unit) implements Serializable {
  /** Integers stay integers, so that the library cuts and compares them so. */
  enum Form {
    SHORT,
    INT,
    LONG,
    /** Whole decimals that may not fit in a long: longs where they do, and otherwise doubles. */
    WIDE_DECIMAL,
    FLOAT,
    DOUBLE,
    TEXT
  }

  /** A long holds every whole number of this many digits. */
  private static final int LONG_DIGITS = 18;

  static Input of(StructType schema, String name) {
    return of(name, SchemaUtils.getSchemaFieldType(schema, name));
  }

  static Input of(String name, DataType type) {
    Form form = formOf(type);
    require(
        form != null,
        "column \"%s\" must hold numbers, booleans, text, bytes, dates, timestamps, times or"
            + " day-time intervals, but is %s",
        name,
        type.catalogString());
    return new Input(name, type, form, unitOf(type));
  }

  private static Form formOf(DataType type) {
    return switch (type) {
      case BooleanType _, ByteType _, ShortType _ -> Form.SHORT;
      case IntegerType _, DateType _ -> Form.INT;
      case LongType _, TimestampType _, TimestampNTZType _, TimeType _, DayTimeIntervalType _ ->
          Form.LONG;
      case DecimalType decimal when decimal.scale() == 0 ->
          decimal.precision() <= LONG_DIGITS ? Form.LONG : Form.WIDE_DECIMAL;
      case FloatType _ -> Form.FLOAT;
      case DoubleType _, DecimalType _ -> Form.DOUBLE;
      case StringType _, BinaryType _ -> Form.TEXT;
      default -> null;
    };
  }

  /** What Spark counts in its own rows, whatever the precision or the fields of the type. */
  private static Unit unitOf(DataType type) {
    return switch (type) {
      case DateType _ -> Unit.DATE_DAYS;
      case TimestampType _ -> Unit.ZONED_MICROS;
      case TimestampNTZType _ -> Unit.LOCAL_MICROS;
      case TimeType _ -> Unit.TIME_OF_DAY_NANOS;
      case DayTimeIntervalType _ -> Unit.DURATION_MICROS;
      default -> Unit.NUMBER;
    };
  }

  /** The same column, read in another form. */
  Input as(Form other) {
    return new Input(name, type, other, unit);
  }

  /** The column as this feature reads it. A wide decimal is a category by its digits. */
  Input readBy(FeatureSpec spec) {
    if (spec.kind() != FeatureKind.CATEGORICAL) return this;
    require(
        unit == Unit.NUMBER && keys() == Keys.WHOLE,
        "column \"%s\" is categorical, so it must hold text, bytes or integers, but is %s",
        name,
        type.catalogString());
    return form == Form.WIDE_DECIMAL ? as(Form.TEXT) : this;
  }

  /** Integers of any width get the ids that longs do. */
  Keys keys() {
    return switch (form) {
      case FLOAT -> Keys.FLOAT;
      case DOUBLE -> Keys.DOUBLE;
      default -> Keys.WHOLE;
    };
  }

  /** The values, in the Spark type of their form. A decimal's cast gives the nearest double. */
  Column values() {
    if (unit != Unit.NUMBER) return ticks(form == Form.INT ? IntegerType : LongType);
    return switch (form) {
      case SHORT -> col(name).cast(ShortType);
      case LONG -> col(name).try_cast(LongType);
      case DOUBLE -> col(name).cast(DoubleType);
      case TEXT ->
          (type instanceof DecimalType ? col(name).cast(StringType) : col(name)).cast(BinaryType);
      case INT, WIDE_DECIMAL, FLOAT -> col(name);
    };
  }

  // Despite its name, this expression only relabels a value, so no zone or calendar can move it.
  private Column ticks(DataType count) {
    var time = ExpressionUtils.expression(col(name));
    return ExpressionUtils.column(new PreciseTimestampConversion(time, type, count));
  }
}
