// The op `fit`: one feature's shards, fitted by every route.
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <ranges>

#include "tests/conformance/case.h"
#include "tests/support/resource.h"

namespace gbt::test {
namespace {

tensor_dtype DtypeNamed(const std::string& name) {
  return VisitDtype(name, []<class T>(T) { return kDtype<T>; });
}

std::vector<uint8_t> FlagsOf(const std::vector<bool>& flags) {
  return {flags.begin(), flags.end()};
}

// A case's column as a batch, with the memory that it points to.
class Shard {
 public:
  explicit Shard(const Json& column)
      : valid_(FlagsOf(column.value("valid", std::vector<bool>()))),
        weights_(Numbers<double>(column.value("weights", Json::array()))) {
    VisitDtype(column.at("dtype"), [&]<class T>(T) {
      const auto values = std::make_shared<std::vector<T>>(Numbers<T>(column.at("values")));
      column_.values = VectorOf(*values);
      values_ = values;
    });
    column_.unit = column.value("unit", 0);
    if (!valid_.empty()) {
      column_.valid = tensor_view_vector(valid_.data(), TENSOR_BOOL, std::ssize(valid_));
    }
    if (weights_.empty()) return;
    const auto shape = column.value("weights_shape", std::vector<int64_t>{std::ssize(weights_)});
    Call(tensor_view_contiguous, weights_.data(), TENSOR_FLOAT64,
         static_cast<int32_t>(shape.size()), shape.data(), &weight_view_);
    batch.weights = &weight_view_;
  }
  Shard(const Shard&) = delete;
  Shard& operator=(const Shard&) = delete;

  int64_t rows() const { return column_.values.shape[0]; }

  gbt_batch batch = {.num_columns = 1, .described_columns = &column_};

 private:
  std::shared_ptr<void> values_;
  std::vector<uint8_t> valid_;
  std::vector<double> weights_;
  gbt_column column_{};
  tensor_view weight_view_{};
};

using Shards = std::deque<Shard>;
using Route = void (*)(const Resource&, const Shards&);

void Change(const Resource& resource, const std::function<void()>& step) {
  AllOrNothing([&] { return Save(resource); }, step);
}

void AddInOrder(const Resource& resource, const Shards& shards) {
  for (const Shard& shard : shards) Change(resource, [&] { Add(resource, shard.batch); });
}

void AddInReverse(const Resource& resource, const Shards& shards) {
  for (const Shard& shard : shards | std::views::reverse) {
    Change(resource, [&] { Add(resource, shard.batch); });
  }
}

void MergeClones(const Resource& resource, const Shards& shards) {
  const Resource start = Clone(resource);
  for (const Shard& shard : shards) {
    const Resource worker = Clone(start);
    Add(worker, shard.batch);
    Change(resource, [&] { Call(gbt_quantile_resource_merge, resource, worker); });
  }
}

void AddInTransaction(const Resource& resource, const Shards& shards) {
  Change(resource, [&] {
    const Transaction transaction = Begin(resource);
    for (const Shard& shard : shards) Call(gbt_transaction_add, transaction, &shard.batch);
    Call(gbt_transaction_commit, transaction);
  });
}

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
  for (const gbt_value& value : values) {
    reals.push_back(value.dtype == TENSOR_INT64    ? static_cast<double>(value.as.int64)
                    : value.dtype == TENSOR_UINT64 ? static_cast<double>(value.as.uint64)
                                                   : value.as.real);
  }
  ExpectEqual("quantiles", reals, Numbers<double>(test.at("quantiles").at("values")));
}

void CheckBucketizer(const Json& test, const Bucketizer& fitted) {
  const Bucketizer bucketizer = LoadBucketizer(Save(fitted));
  if (test.contains("boundaries")) {
    const Json& wanted = test.at("boundaries");
    VisitDtype(wanted.at("dtype"), [&]<class T>(T) {
      ExpectEqual("boundaries", ItemsOf<T>(BucketsOf(bucketizer).boundaries),
                  Numbers<T>(wanted.at("values")));
    });
  }
  for (const Json& column : test.value("serve", Json::array())) {
    const Shard served(column);
    std::vector<int32_t> ids(served.rows());
    const tensor_view output = MatrixOf(ids, 1);
    Call(gbt_bucketizer_bucketize, bucketizer, &served.batch, &output, nullptr);
    ExpectEqual<int32_t>("ids", ids, column.at("ids"));
    if (!column.contains("thresholds")) continue;
    VisitDtype(column.at("dtype"), [&]<class T>(T) {
      ExpectEqual("thresholds", ThresholdsOf<T>(bucketizer), Numbers<T>(column.at("thresholds")));
    });
  }
}

void CheckRefusal(const Json& test, const Refusal& refusal) {
  if (!std::string(refusal.what()).contains(test.value("message", ""))) {
    throw std::logic_error(std::string("the message is wrong: ") + refusal.what());
  }
  ExpectEqual<int64_t>("the row and feature", {refusal.row, refusal.feature},
                       {test.value("row", refusal.row), test.value("feature", refusal.feature)});
}

}  // namespace

void RunFit(const Json& test) {
  Shards shards;
  for (const Json& shard : test.at("shards")) shards.emplace_back(shard);
  const Json stated = test.value("spec", Json::object());
  const std::string name = stated.value("name", "");
  const gbt_feature_spec spec = {
      .name = stated.contains("name") ? name.c_str() : nullptr,
      .dtype = stated.contains("dtype") ? DtypeNamed(stated.at("dtype")) : 0,
      .unit = stated.value("unit", 0)};
  const std::map<std::string, gbt_cut_mode> modes = {{"balanced", GBT_CUT_BALANCED},
                                                     {"observed", GBT_CUT_BALANCED_OBSERVED},
                                                     {"quantiles", GBT_CUT_QUANTILES}};
  const gbt_flush_options cut = {.mode = modes.at(test.value("mode", "balanced"))};
  const int64_t buckets = test.at("num_buckets");

  std::exception_ptr refused;
  const auto attempt = [&](const std::function<Bucketizer()>& fit) {
    Bucketizer fitted;
    try {
      fitted = fit();
    } catch (const Refusal& refusal) {
      if (!test.value("error", false)) throw;
      refused = std::current_exception();
      return CheckRefusal(test, refusal);
    }
    if (test.value("error", false)) throw std::logic_error("a route was not refused");
    CheckBucketizer(test, fitted);
  };
  for (const bool exact : {false, true}) {
    const gbt_quantile_options options = {.exact = exact, .specs = &spec, .num_specs = 1};
    for (const Route route : {AddInOrder, AddInReverse, MergeClones, AddInTransaction}) {
      attempt([&] {
        const Resource resource = Create(1, options);
        do {
          route(resource, shards);
          Flush(resource, buckets, cut);
        } while (gbt_quantile_resource_needs_pass(resource));
        CheckResource(test, resource, exact);
        return Snapshot(resource);
      });
    }
    if (shards.size() == 1) attempt([&] { return Fit(shards[0].batch, buckets, options, cut); });
  }
  if (refused) std::rethrow_exception(refused);
}

}  // namespace gbt::test
