package io.gbtkit.spark;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.ml.param.Param;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/** A stage's inputs and its outputs' names, checked against a schema by the active session. */
record Columns(List<Input> inputs, List<String> outputs) {
  static void setDefaults(ColumnParams<?> stage) {
    stage.setDefault(stage.outputCol(), stage.uid() + "__output");
    stage.setDefault(stage.handleInvalid(), "error");
  }

  static Columns of(ColumnParams<?> stage, StructType schema) {
    List<String> inputs = inputNames(stage);
    boolean single = stage.isSet(stage.inputCol());
    Param<?> stray = single ? stage.outputCols() : stage.outputCol();
    require(
        !stage.isSet(stray) && (single || stage.isSet(stage.outputCols())),
        "inputCol goes with outputCol, and inputCols with outputCols");

    List<String> outputs = single ? List.of(stage.getOutputCol()) : List.of(stage.getOutputCols());
    require(!inputs.isEmpty(), "inputCols is empty");
    require(
        inputs.size() == outputs.size(),
        "there are %s inputCols, but %s outputCols",
        inputs.size(),
        outputs.size());
    boolean caseSensitive = SQLConf.get().caseSensitiveAnalysis();
    Set<String> taken = new TreeSet<>(caseSensitive ? null : String.CASE_INSENSITIVE_ORDER);
    taken.addAll(List.of(schema.fieldNames()));
    outputs.forEach(name -> require(taken.add(name), "output column \"%s\" already exists", name));
    return new Columns(inputs.stream().map(name -> Input.of(schema, name)).toList(), outputs);
  }

  static List<String> inputNames(ColumnParams<?> stage) {
    boolean single = stage.isSet(stage.inputCol());
    require(single != stage.isSet(stage.inputCols()), "set exactly one of inputCol and inputCols");
    return single ? List.of(stage.getInputCol()) : List.of(stage.getInputCols());
  }

  /** The name of an input's column in a table, without the backticks that a parameter may have. */
  static String unquoted(String input) {
    var parts = UnresolvedAttribute.parseAttributeName(input);
    require(
        parts.size() == 1,
        "input \"%s\" is a field of a struct: select it as a column, and give toSql the names",
        input);
    return parts.head();
  }

  static void require(boolean condition, String message, Object... arguments) {
    if (!condition) throw new IllegalArgumentException(message.formatted(arguments));
  }
}
