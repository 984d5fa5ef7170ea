#include "tests/conformance/case.h"
#include "tests/support/resource.h"

namespace gbt::test {
namespace {

template <class Step>
void Change(const Resource& resource, const Step& step) {
  AllOrNothing([&] { return Save(resource); }, step);
}

template <class T>
void RunBinsOf(const Json& test) {
  const auto values = Numbers<T>(test.at("values"));
  const auto weights = Numbers<double>(test.value("weights", Json::array()));
  const tensor_view column = VectorOf(values);
  const tensor_view weight_view = VectorOf(weights);
  const gbt_batch batch = BatchOf(column, test.contains("weights") ? &weight_view : nullptr);
  const Resource resource = Create();
  Change(resource, [&] { Add(resource, batch); });
  Change(resource, [&] { Flush(resource, test.at("num_buckets")); });
  const std::vector<int32_t> ids = Ids(resource, column);
  if (test.value("error", false)) return;
  ExpectEqual<int32_t>("ids", ids, test.at("ids"));
}

}  // namespace

void RunBucketize(const Json& test) {
  const auto boundaries = Numbers<float>(test.at("boundaries"));
  const auto values = Numbers<float>(test.at("values"));
  const tensor_view list = VectorOf(boundaries);
  const Resource resource = Create();
  for (const auto& [name, rule] :
       {std::pair{"upper_edge", GBT_UPPER_EDGE}, {"lower_edge", GBT_LOWER_EDGE}}) {
    Change(resource,
           [&, rule = rule] { Call(gbt_quantile_resource_deserialize, resource, &list, 1, rule); });
    if (test.value("error", false)) return;
    ExpectEqual("boundaries", Boundaries<float>(resource), boundaries);
    ExpectEqual<int32_t>(name, Ids(resource, VectorOf(values)), test.at(name));
  }
}

void RunQuantiles(const Json& test) {
  const gbt_quantile_options options = {.epsilon = 0.0001};
  const Resource from_rows = Create(1, options);
  const Resource from_ours = Create(1, options);
  const Resource from_theirs = Create(1, options);
  for (const Json& item : test.at("batches")) {
    const auto values = Numbers<float>(item.at("values"));
    const auto weights = Numbers<double>(item.at("weights"));
    const tensor_view column = VectorOf(values);
    const tensor_view weight_view = VectorOf(weights);
    const gbt_batch batch = BatchOf(column, &weight_view);
    Change(from_rows, [&] { Add(from_rows, batch); });
    if (!item.contains("summary") && test.value("error", false)) continue;

    std::vector<float> theirs;
    for (const Json& entry : item.at("summary")) {
      std::ranges::copy(Numbers<float>(entry), std::back_inserter(theirs));
    }
    Change(from_theirs, [&] { AddSummaries(from_theirs, std::array{SummaryOf(theirs)}); });
    const Summaries ours = Summarize(batch, options);
    ExpectEqual("the flattened summary", TensorFlowForm(ViewOf(ours).front()), theirs);
    AddSummaries(from_ours, ViewOf(ours));
  }
  const auto check = [&](const char* what, const Resource& resource) {
    Change(resource, [&] { Flush(resource, test.at("num_buckets"), {.mode = GBT_CUT_QUANTILES}); });
    if (test.value("error", false)) return;
    ExpectEqual(what, Boundaries<float>(resource), Numbers<float>(test.at("boundaries")));
  };
  check("boundaries from the rows", from_rows);
  check("boundaries from our summaries", from_ours);
  check("boundaries from the case's summaries", from_theirs);
}

void RunBins(const Json& test) {
  VisitDtype(test.at("dtype"), [&]<class T>(T) { RunBinsOf<T>(test); });
}

}  // namespace gbt::test
