// The ways to fit a case's shards, which must all give its answers.
#pragma once

#include <functional>
#include <ranges>

#include "tests/conformance/case.h"
#include "tests/support/table.h"

namespace gbt::test {

using Shards = std::vector<Table>;

inline void Change(const Resource& resource, const std::function<void()>& step) {
  AllOrNothing([&] { return Save(resource); }, step);
}

inline void AddInOrder(const Resource& resource, const Shards& shards) {
  for (const Table& shard : shards) Change(resource, [&] { Add(resource, shard); });
}

inline void AddInReverse(const Resource& resource, const Shards& shards) {
  for (const Table& shard : shards | std::views::reverse) {
    Change(resource, [&] { Add(resource, shard); });
  }
}

inline void MergeClones(const Resource& resource, const Shards& shards) {
  const Resource start = Clone(resource);
  for (const Table& shard : shards) {
    const Resource worker = Clone(start);
    Add(worker, shard);
    Change(resource, [&] { Call(gbt_quantile_resource_merge, resource, worker); });
  }
}

inline void AddInTransaction(const Resource& resource, const Shards& shards) {
  Change(resource, [&] {
    const Transaction transaction = Begin(resource);
    for (const Table& shard : shards) Call(gbt_transaction_add, transaction, &shard);
    Call(gbt_transaction_commit, transaction);
  });
}

// Runs `step`, which is refused as `wanted` says if that has `error`. Returns the refusal, or null.
inline std::exception_ptr Attempt(const Json& wanted, const std::function<void()>& step) {
  const bool must_refuse = wanted.value("error", false);
  try {
    step();
  } catch (const Refusal& refusal) {
    if (!must_refuse) throw;
    if (!std::string(refusal.what()).contains(wanted.value("message", ""))) {
      throw std::logic_error(std::string("the message is wrong: ") + refusal.what());
    }
    ExpectEqual<int64_t>(
        "the row and feature", {refusal.row, refusal.feature},
        {wanted.value("row", refusal.row), wanted.value("feature", refusal.feature)});
    return std::current_exception();
  }
  if (must_refuse) throw std::logic_error("a step was not refused");
  return nullptr;
}

struct Fitting {
  Shards shards;
  std::vector<gbt_feature_spec> specs;
  gbt_flush_options cut{};
  bool allows_one_call = true;
  std::function<Bucketizer(const Resource& fitted, bool exact)> finish;
  std::function<void(const Bucketizer&)> check;
};

inline void FitByEveryRoute(const Json& test, const Fitting& fitting) {
  const int64_t buckets = test.at("num_buckets");
  std::exception_ptr refused;
  const auto attempt = [&](const std::function<Bucketizer()>& fit) {
    Bucketizer fitted;
    refused = Attempt(test, [&] { fitted = fit(); });
    if (!refused) fitting.check(LoadBucketizer(Save(fitted)));
  };
  for (const bool exact : {false, true}) {
    const gbt_quantile_options options = {
        .exact = exact, .specs = fitting.specs.data(), .num_specs = std::ssize(fitting.specs)};
    for (const auto route : {AddInOrder, AddInReverse, MergeClones, AddInTransaction}) {
      attempt([&] {
        const Resource resource = Create(options.num_specs, options);
        do {
          route(resource, fitting.shards);
          Flush(resource, buckets, fitting.cut);
        } while (gbt_quantile_resource_needs_pass(resource));
        return fitting.finish(resource, exact);
      });
    }
    if (fitting.shards.size() == 1 && fitting.allows_one_call) {
      attempt([&] { return Fit(fitting.shards[0], buckets, options, fitting.cut); });
    }
  }
  if (refused) std::rethrow_exception(refused);
}

}  // namespace gbt::test
