// The op `export`: a model as text, its fitted ranges and its representatives.
#include "tests/conformance/inputs.h"
#include "tests/conformance/routes.h"
#include "tests/support/written.h"

namespace gbt::test {
namespace {

// All that a scalar holds, in a form that compares and prints.
Json Contents(const gbt_scalar& scalar) {
  if (scalar.type == GBT_MISSING) return nullptr;
  if (scalar.type == GBT_TEXT) return StringOf(scalar.as.text);
  const gbt_unit unit = scalar.unit != 0 ? scalar.unit : GBT_UNIT_NUMBER;
  return {{"type", scalar.type}, {"unit", unit}, {"bits", scalar.as.uint64}};
}

void ExpectScalars(const Json& wanted, const char* field, const std::vector<gbt_scalar>& got) {
  std::vector<Json> ours(got.size());
  std::ranges::transform(got, ours.begin(), Contents);
  std::vector<Json> theirs;
  for (const Json& scalar : wanted.at(field)) theirs.push_back(Contents(ReadScalar(scalar)));
  ExpectEqual(field, ours, theirs);
}

void CheckFeature(const Json& wanted, const Bucketizer& bucketizer, int64_t feature) {
  std::vector<gbt_scalar> scalars(BucketsOf(bucketizer, feature).num_buckets);
  for (int32_t id = 0; gbt_scalar& scalar : scalars) {
    scalar = BucketOf(bucketizer, feature, id++).representative;
  }
  ExpectScalars(wanted, "representatives", scalars);
  if (!wanted.contains("range")) return;
  std::vector<gbt_scalar> ends(2);
  Call(gbt_bucketizer_fitted_range, bucketizer, feature, &ends.front(), &ends.back());
  ExpectScalars(wanted, "range", ends);
}

void CheckSql(const Json& wanted, const Bucketizer& bucketizer) {
  const gbt_sql_dialect dialect = wanted.at("dialect");
  const Strings columns = wanted.value("columns", Strings());
  Strings expressions;
  const auto write = [&] {
    for (int64_t i = 0; i < gbt_bucketizer_num_features(bucketizer); ++i) {
      const char* const column = columns.empty() ? nullptr : columns.at(i).c_str();
      expressions.push_back(Written(gbt_bucketizer_to_sql, bucketizer, i, dialect, column));
    }
  };
  if (Attempt(wanted, write)) return;
  ExpectEqual<std::string>("expressions", expressions, wanted.at("expressions"));
}

void CheckExports(const Json& test, const Bucketizer& bucketizer) {
  for (const auto& [field, write] :
       {std::pair("json", &gbt_bucketizer_to_json),
        std::pair("lightgbm_bins", &gbt_bucketizer_to_lightgbm_bins),
        std::pair("catboost_borders", &gbt_bucketizer_to_catboost_borders)}) {
    ExpectEqual<std::string>(field, {Written(write, bucketizer)}, {test.at(field)});
  }
  for (const Json& wanted : test.at("sql")) CheckSql(wanted, bucketizer);
  for (int64_t feature = 0; const Json& wanted : test.at("features")) {
    CheckFeature(wanted, bucketizer, feature++);
  }
}

}  // namespace

void RunExport(const Json& test) { FitTable(test, CheckExports); }

}  // namespace gbt::test
