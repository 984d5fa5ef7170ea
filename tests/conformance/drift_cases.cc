// The op `drift`: one sketch against another, and against that other's buckets.
#include <map>

#include "tests/conformance/inputs.h"
#include "tests/conformance/routes.h"

namespace gbt::test {
namespace {

Resource Sketch(const Json& side) {
  Arena memory;
  const std::vector<gbt_feature_spec> specs = ReadSpecs(side, memory);
  const int64_t features = std::ssize(specs);
  Resource resource =
      Create(features,
             {.exact = side.value("exact", false), .specs = specs.data(), .num_specs = features});
  for (const Json& batch : side.at("batches")) Add(resource, ReadBatch(batch));
  return resource;
}

void ExpectFields(const Json& wanted, const std::map<std::string, double>& got) {
  for (const auto& [field, number] : got) {
    ExpectNear(field, {number}, Numbers<double>(Json::array({wanted.at(field)})));
  }
}

void CheckDrift(const Json& wanted, const gbt_drift& drift) {
  ExpectEqual<std::string>("the name", {drift.name}, {wanted.at("name")});
  ExpectFields(wanted, {{"kind", drift.kind},
                        {"ks", drift.ks},
                        {"ks_error", drift.ks_error},
                        {"psi", drift.psi},
                        {"missing_share", drift.missing_share},
                        {"baseline_missing_share", drift.baseline_missing_share}});
}

void CheckWeights(const Json& wanted, const Resource& today, const Bucketizer& bucketizer,
                  int64_t feature) {
  std::vector<double> weights(BucketsOf(bucketizer, feature).num_buckets);
  gbt_weights_apart apart{};
  const auto weigh = [&] {
    Call(gbt_quantile_resource_bucket_weights, today, bucketizer, feature, weights.data(),
         std::ssize(weights), &apart);
  };
  if (Attempt(wanted, weigh)) return;
  ExpectNear("weights", weights, Numbers<double>(wanted.at("weights")));
  ExpectFields(wanted, {{"below", apart.below},
                        {"above", apart.above},
                        {"unseen", apart.unseen},
                        {"total", apart.total},
                        {"weight_error", apart.error},
                        {"missing_rows", apart.missing_rows},
                        {"rows", apart.rows}});
}

}  // namespace

void RunDrift(const Json& test) {
  const Resource today = Sketch(test.at("today"));
  const Resource baseline = Sketch(test.at("baseline"));
  const gbt_compare_options options = {.num_buckets = test.value("psi_buckets", 0)};
  std::vector<gbt_drift> drifts(gbt_quantile_resource_num_features(today));
  const auto compare = [&] {
    Call(gbt_quantile_resource_compare, today, baseline, &options, drifts.data(),
         std::ssize(drifts));
  };
  if (const std::exception_ptr refusal = Attempt(test, compare)) std::rethrow_exception(refusal);
  ExpectEqual<size_t>("the count of drifts", {drifts.size()}, {test.at("drifts").size()});
  for (size_t i = 0; i < drifts.size(); ++i) CheckDrift(test.at("drifts").at(i), drifts[i]);

  Flush(baseline, test.at("num_buckets"));
  const Bucketizer bucketizer = Snapshot(baseline);
  for (int64_t feature = 0; const Json& wanted : test.at("bucket_weights")) {
    CheckWeights(wanted, today, bucketizer, feature++);
  }
}

}  // namespace gbt::test
