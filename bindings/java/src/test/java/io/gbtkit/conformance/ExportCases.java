package io.gbtkit.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gbtkit.Bucket;
import io.gbtkit.Bucketizer;
import io.gbtkit.FittedRange;
import io.gbtkit.Scalar;
import io.gbtkit.SqlDialect;
import java.util.ArrayList;
import java.util.List;

/** A model as text, its fitted ranges and its representatives. */
final class ExportCases {
  private ExportCases() {}

  static void check(Case test) {
    new TableCases(test).fit(model -> checkModel(test, model));
  }

  private static void checkModel(Case test, Bucketizer model) {
    assertEquals(test.text("json"), model.toJson());
    assertEquals(test.text("lightgbm_bins"), model.toLightGbmBins());
    assertEquals(test.text("catboost_borders"), model.toCatBoostBorders());
    for (Case expected : test.objects("sql")) {
      List<String> expressions = new ArrayList<>();
      expected.attempt(() -> expressions.addAll(sql(expected, model)));
      assertEquals(expected.texts("expressions"), expressions);
    }
    List<Case> features = test.objects("features");
    for (int i = 0; i < features.size(); i++) checkFeature(features.get(i), model, i);
  }

  private static List<String> sql(Case given, Bucketizer model) {
    SqlDialect dialect = SqlDialect.values()[(int) given.integer("dialect") - 1];
    if (!given.has("columns")) return model.toSql(dialect);
    return model.toSql(dialect, given.texts("columns"));
  }

  private static void checkFeature(Case expected, Bucketizer model, int feature) {
    assertEquals(
        scalars(expected, "representatives"),
        model.buckets(feature).stream().map(Bucket::representative).toList());
    if (!expected.has("range")) return;
    FittedRange range = model.fittedRange(feature);
    assertEquals(scalars(expected, "range"), List.of(range.min(), range.max()));
  }

  private static List<Scalar> scalars(Case owner, String key) {
    return owner.items(key).map(Inputs::scalar).toList();
  }
}
