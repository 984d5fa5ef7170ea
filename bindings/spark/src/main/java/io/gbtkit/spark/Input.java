package io.gbtkit.spark;

import static io.gbtkit.spark.Columns.require;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.types.DataTypes.ByteType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.FloatType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.ShortType;

import io.gbtkit.DType;
import java.math.BigDecimal;
import org.apache.spark.ml.util.SchemaUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;

/** A numeric column, and the primitives that its values become without loss. */
record Input(String name, DataType type) {
  // A long holds every whole number of 18 digits, and a double tells apart all decimals of 15.
  private static final int LONG_DIGITS = 18;
  private static final int DOUBLE_DIGITS = 15;

  static Input of(StructType schema, String name) {
    DataType type = SchemaUtils.getSchemaFieldType(schema, name);
    require(
        type instanceof NumericType,
        "column \"%s\" must be numeric, but is %s",
        name,
        type.catalogString());
    return new Input(name, type);
  }

  /** The type to fit in. Integers stay integers, so that the library cuts and compares them so. */
  DType fitType() {
    if (type.equals(ByteType) || type.equals(ShortType)) return DType.INT16;
    return type.equals(IntegerType) ? DType.INT32 : transformType();
  }

  /** The type to bucketize in. Integers of any width get the ids that longs do. */
  DType transformType() {
    if (type.equals(FloatType)) return DType.FLOAT32;
    boolean integral =
        type instanceof DecimalType decimal
            ? decimal.scale() == 0 && decimal.precision() <= LONG_DIGITS
            : !type.equals(DoubleType);
    return integral ? DType.INT64 : DType.FLOAT64;
  }

  Column as(DType primitive) {
    return switch (primitive) {
      case INT16 -> col(name).cast(ShortType);
      case INT32 -> col(name).cast(IntegerType);
      case INT64 -> col(name).cast(LongType);
      case FLOAT32 -> col(name).cast(FloatType);
      default ->
          type instanceof DecimalType decimal && decimal.precision() > DOUBLE_DIGITS
              ? udf(losslessDouble(name), DoubleType).apply(col(name))
              : col(name).cast(DoubleType);
    };
  }

  private static UDF1<BigDecimal, Double> losslessDouble(String name) {
    return value -> {
      if (value == null) return null;
      require(
          value.stripTrailingZeros().precision() <= DOUBLE_DIGITS,
          "column \"%s\" holds %s, which has over %s significant digits: cast it to double or long",
          name,
          value,
          DOUBLE_DIGITS);
      return value.doubleValue();
    };
  }
}
