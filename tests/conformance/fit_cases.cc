// The ops that fit by every route: `fit` for one feature, and `table` for named ones.
#include <map>

#include "tests/conformance/inputs.h"
#include "tests/conformance/routes.h"

namespace gbt::test {
namespace {

void CheckResource(const Json& test, const Resource& resource, bool exact) {
  if (test.contains("held")) {
    ExpectEqual<int>("the held type", {SpecOf(resource).dtype}, {DtypeNamed(test.at("held"))});
  }
  if (exact || !test.contains("quantiles")) return;
  const auto fractions = Numbers<double>(test.at("quantiles").at("fractions"));
  std::vector<gbt_value> values(fractions.size());
  Call(gbt_quantile_resource_quantiles, resource, 0, fractions.data(), std::ssize(fractions),
       values.data());
  std::vector<double> reals;
  reals.reserve(values.size());
  for (const gbt_value& value : values) {
    reals.push_back(value.dtype == TENSOR_INT64    ? static_cast<double>(value.as.int64)
                    : value.dtype == TENSOR_UINT64 ? static_cast<double>(value.as.uint64)
                                                   : value.as.real);
  }
  ExpectEqual("quantiles", reals, Numbers<double>(test.at("quantiles").at("values")));
}

void CheckBucketizer(const Json& test, const Bucketizer& bucketizer) {
  if (test.contains("boundaries")) {
    const Json& wanted = test.at("boundaries");
    VisitDtype(wanted.at("dtype"), [&]<class T>(T) {
      ExpectEqual("boundaries", ItemsOf<T>(BucketsOf(bucketizer).boundaries),
                  Numbers<T>(wanted.at("values")));
    });
  }
  for (const Json& column : ListAt(test, "serve")) {
    ExpectEqual<int32_t>("ids", Ids(bucketizer, ReadShard(column)), column.at("ids"));
    if (!column.contains("thresholds")) continue;
    VisitDtype(column.at("dtype"), [&]<class T>(T) {
      ExpectEqual("thresholds", ThresholdsOf<T>(bucketizer), Numbers<T>(column.at("thresholds")));
    });
  }
}

void CheckFeature(const Json& wanted, const Bucketizer& bucketizer, int64_t feature) {
  const gbt_feature_spec spec = SpecOf(bucketizer, feature);
  const std::string of = std::string(spec.name) + "'s ";
  ExpectEqual<int>(of + "kind and unit", {spec.kind, spec.unit},
                   {wanted.value("kind", spec.kind), wanted.value("unit", spec.unit)});
  for (const auto& [field, got] : {std::pair("categories", Vocabulary(bucketizer, feature)),
                                   std::pair("labels", Labels(bucketizer, feature))}) {
    ExpectEqual(of + field, got, wanted.value(field, got));
  }
  if (!wanted.contains("shares")) return;
  ExpectNear(of + "shares", Shares(bucketizer, feature), Numbers<double>(wanted.at("shares")));
}

void CheckServed(const std::string& what, const Json& wanted,
                 const std::function<IdList()>& serve) {
  IdList ids;
  if (Attempt(wanted, [&] { ids = serve(); })) return;
  IdList flat;
  for (const Json& row : wanted.at("ids")) {
    // A number iterates as itself, so this reads one row's ids too.
    for (const Json& id : row) flat.push_back(id);
  }
  ExpectEqual(what, ids, flat);
}

void CheckRow(const Json& row, const Bucketizer& bucketizer) {
  std::vector<gbt_scalar> by_name;
  std::vector<gbt_scalar> by_position(gbt_bucketizer_num_features(bucketizer));
  std::vector<int64_t> features;
  features.reserve(1);  // NULL would mean by position.
  for (const auto& [name, value] : row.at("values").items()) {
    by_name.push_back(ReadScalar(value));
    features.push_back(gbt_bucketizer_find_feature(bucketizer, name.c_str()));
    if (features.back() >= 0) by_position.at(features.back()) = by_name.back();
  }
  CheckServed("ids by name", row, [&] { return RowIds(bucketizer, by_name, features.data()); });
  CheckServed("ids by position", row, [&] { return RowIds(bucketizer, by_position); });
}

void CheckTableModel(const Json& test, const Bucketizer& bucketizer) {
  if (test.contains("features")) {
    ExpectEqual<int64_t>("the count of features", {gbt_bucketizer_num_features(bucketizer)},
                         {std::ssize(test.at("features"))});
  }
  for (int64_t feature = 0; const Json& wanted : ListAt(test, "features")) {
    CheckFeature(wanted, bucketizer, feature++);
  }
  for (const Json& batch : ListAt(test, "serve")) {
    CheckServed("ids", batch, [&] { return Ids(bucketizer, ReadBatch(batch)); });
  }
  for (const Json& row : ListAt(test, "rows")) CheckRow(row, bucketizer);
}

}  // namespace

void RunFit(const Json& test) {
  const std::map<std::string, gbt_cut_mode> modes = {{"balanced", GBT_CUT_BALANCED},
                                                     {"observed", GBT_CUT_BALANCED_OBSERVED},
                                                     {"quantiles", GBT_CUT_QUANTILES}};
  Arena memory;
  const Json spec = test.value("spec", Json::object());
  Fitting fitting = {.specs = {ReadSpec(spec, memory)},
                     .cut = {.mode = modes.at(test.value("mode", "balanced"))}};
  for (const Json& shard : test.at("shards")) fitting.shards.push_back(ReadShard(shard));
  fitting.finish = [&](const Resource& resource, bool exact) {
    CheckResource(test, resource, exact);
    return Snapshot(resource);
  };
  fitting.check = [&](const Bucketizer& bucketizer) { CheckBucketizer(test, bucketizer); };
  FitByEveryRoute(test, fitting);
}

void FitTable(const Json& test, void (*check)(const Json&, const Bucketizer&)) {
  const bool selects = test.contains("select");
  std::vector<const char*> selected;
  for (const Json& name : ListAt(test, "select")) {
    selected.push_back(name.get_ref<const std::string&>().c_str());
  }
  Arena memory;
  Fitting fitting = {.specs = ReadSpecs(test, memory), .allows_one_call = !selects};
  for (const Json& batch : test.at("batches")) fitting.shards.push_back(ReadBatch(batch));
  fitting.finish = [&](const Resource& resource, bool) {
    return selects ? Snapshot(Select(resource, selected)) : Snapshot(resource);
  };
  fitting.check = [&](const Bucketizer& bucketizer) { check(test, bucketizer); };
  FitByEveryRoute(test, fitting);
}

void RunTable(const Json& test) { FitTable(test, CheckTableModel); }

}  // namespace gbt::test
