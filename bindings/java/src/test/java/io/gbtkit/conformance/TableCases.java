package io.gbtkit.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gbtkit.Batch;
import io.gbtkit.Bucket;
import io.gbtkit.Bucketizer;
import io.gbtkit.Column;
import io.gbtkit.Cuts;
import io.gbtkit.FeatureSpec;
import io.gbtkit.QuantileOptions;
import io.gbtkit.QuantileResource;
import io.gbtkit.RowBuffer;
import io.gbtkit.Scalar;
import io.gbtkit.Unit;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A table of named columns is fitted by every route, as a sketch and in exact mode. */
record TableCases(Case test) {
  void check() {
    fit(this::checkModel);
  }

  void fit(Consumer<Bucketizer> check) {
    List<Batch> batches = test.objects("batches").stream().map(TableCases::batch).toList();
    List<FeatureSpec> specs = test.optionalObjects("specs").stream().map(Inputs::spec).toList();
    Cuts cuts = Cuts.balanced((int) test.integer("num_buckets"));
    for (boolean exact : List.of(false, true)) {
      QuantileOptions options = QuantileOptions.DEFAULT.withExact(exact).withSpecs(specs);
      new Routes(test, batches, options, cuts, this::finish, check).checkAll();
    }
  }

  private Bucketizer finish(QuantileResource resource) {
    if (!test.has("select")) return resource.bucketizer();
    try (QuantileResource selected = resource.select(test.texts("select"))) {
      return selected.bucketizer();
    }
  }

  private void checkModel(Bucketizer model) {
    if (test.has("features")) {
      List<Case> features = test.objects("features");
      assertEquals(features.size(), model.numFeatures(), "features");
      for (int i = 0; i < features.size(); i++) checkFeature(features.get(i), model, i);
    }
    for (Case served : test.optionalObjects("serve")) {
      checkIds(served, "a batch", () -> model.bucketize(batch(served)));
    }
    for (Case row : test.optionalObjects("rows")) checkRow(row, model);
  }

  private static void checkFeature(Case expected, Bucketizer model, int feature) {
    FeatureSpec spec = model.featureSpec(feature);
    if (expected.has("kind")) assertEquals(Inputs.kind(expected), spec.kind());
    if (expected.has("unit")) assertEquals(Inputs.unit(expected), spec.unit());
    if (expected.has("categories")) assertEquals(Inputs.categories(expected), spec.categories());
    List<Bucket> buckets = model.buckets(feature);
    if (expected.has("labels")) {
      assertEquals(expected.texts("labels"), buckets.stream().map(Bucket::label).toList());
    }
    if (expected.has("shares")) {
      double[] shares = buckets.stream().mapToDouble(Bucket::share).toArray();
      assertArrayEquals(expected.doubles("shares"), shares, 1e-9, "shares");
    }
  }

  private static void checkRow(Case row, Bucketizer model) {
    Map<String, Scalar> values = new LinkedHashMap<>();
    row.object("values").json().asMap().forEach((name, v) -> values.put(name, Inputs.scalar(v)));
    Object[] inOrder = model.featureNames().stream().map(values::get).toArray();
    checkIds(row, "by name", () -> model.bucketizeRow(values));
    checkIds(row, "by position", () -> model.bucketizeRow(inOrder));
    checkIds(row, "in a reusable row", () -> throughBuffer(values, model));
  }

  private static int[] throughBuffer(Map<String, Scalar> values, Bucketizer model) {
    List<String> names = List.copyOf(values.keySet());
    RowBuffer row = model.newRow(names);
    for (int field = 0; field < names.size(); field++) row.set(field, values.get(names.get(field)));
    int[] ids = new int[model.numFeatures()];
    row.bucketize(ids);
    return ids;
  }

  private static void checkIds(Case expected, String way, Supplier<int[]> serve) {
    if (expected.flag("error")) {
      expected.attempt(serve::get);
    } else {
      assertArrayEquals(expected.ints("ids"), serve.get(), way);
    }
  }

  static Batch batch(Case given) {
    Batch batch =
        Batch.columns(given.objects("columns").stream().map(Inputs::column).toArray(Column[]::new));
    if (given.has("weight_column")) batch = batch.withWeightColumn(given.text("weight_column"));
    if (given.has("units")) {
      var units = Arrays.stream(given.ints("units")).mapToObj(Inputs::unit);
      batch = batch.withUnits(units.toArray(Unit[]::new));
    }
    return batch.withAbsentFeaturesAreMissing(given.flag("absent_features_are_missing"));
  }
}
