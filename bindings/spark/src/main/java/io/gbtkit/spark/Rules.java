package io.gbtkit.spark;

import static io.gbtkit.spark.Columns.require;

import io.gbtkit.FeatureKind;
import io.gbtkit.FeatureSpec;
import io.gbtkit.Scalar;
import io.gbtkit.Unit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.ml.param.Param;

/** Turns a stage's {@link RuleParams} into the library's specs, which the library then checks. */
final class Rules {
  private Rules() {}

  static void setDefaults(RuleParams stage) {
    stage.setDefault(stage.categoricalCols(), new String[0]);
    stage.setDefault(stage.minBucketWeight(), 0.0);
    lists(stage).forEach(param -> stage.setDefault(param, Map.of()));
  }

  static List<FeatureSpec> specs(RuleParams stage, List<Input> inputs) {
    requireInputs(stage.categoricalCols(), List.of(stage.getCategoricalCols()), inputs);
    lists(stage).forEach(param -> requireInputs(param, stage.getOrDefault(param).keySet(), inputs));
    double[] weights = minBucketWeights(stage, inputs);
    return IntStream.range(0, inputs.size())
        .mapToObj(i -> spec(stage, inputs.get(i)).withMinBucketWeight(weights[i]))
        .toList();
  }

  private static List<Param<Map<String, List<Scalar>>>> lists(RuleParams stage) {
    return List.of(stage.categories(), stage.forcedCuts(), stage.missingValues());
  }

  private static void requireInputs(Param<?> param, Collection<String> names, List<Input> inputs) {
    for (String name : names) {
      require(
          inputs.stream().anyMatch(input -> input.name().equals(name)),
          "%s names \"%s\", which is not an input column",
          param.name(),
          name);
    }
  }

  private static FeatureSpec spec(RuleParams stage, Input input) {
    String name = input.name();
    List<Scalar> categories = stage.getCategories().getOrDefault(name, List.of());
    FeatureSpec spec =
        FeatureSpec.named(name)
            .withCategories(categories.stream().map(value -> category(name, value)).toList())
            .withForcedCuts(stage.getForcedCuts().getOrDefault(name, List.of()).toArray())
            .withMissingValues(stage.getMissingValues().getOrDefault(name, List.of()).toArray());
    require(
        input.form() != Input.Form.TEXT || spec.forcedCuts().isEmpty(),
        "column \"%s\" holds categories, which take no forced cuts",
        name);
    // Otherwise a rule in nanoseconds would choose that tick, which spans only 584 years.
    boolean hasValues = !spec.forcedCuts().isEmpty() || !spec.missingValues().isEmpty();
    if (hasValues && input.unit() != Unit.NUMBER) spec = spec.withUnit(input.unit());
    if (categories.isEmpty() && !List.of(stage.getCategoricalCols()).contains(name)) return spec;
    return spec.withKind(FeatureKind.CATEGORICAL);
  }

  private static Scalar.Text category(String column, Scalar value) {
    return switch (value) {
      case Scalar.Text text -> text;
      case Scalar.Int64(long whole, Unit unit) when unit == Unit.NUMBER ->
          new Scalar.Text(Long.toString(whole));
      default ->
          throw new IllegalArgumentException(
              "a category of \"%s\" must be text, bytes or an integer, but is %s"
                  .formatted(column, value));
    };
  }

  // The one weight is for the columns whose buckets are left to the fit.
  private static double[] minBucketWeights(RuleParams stage, List<Input> inputs) {
    if (!stage.isSet(stage.minBucketWeightArray())) {
      return inputs.stream()
          .map(input -> stage.getCategories().containsKey(input.name()))
          .mapToDouble(isGiven -> isGiven ? 0 : stage.getMinBucketWeight())
          .toArray();
    }
    require(
        !stage.isSet(stage.minBucketWeight()),
        "set only one of minBucketWeight and minBucketWeightArray");
    double[] weights = stage.getMinBucketWeightArray();
    require(
        weights.length == inputs.size(),
        "there are %s input columns, but %s weights in minBucketWeightArray",
        inputs.size(),
        weights.length);
    return weights;
  }
}
