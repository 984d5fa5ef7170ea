// Exact mode: the method that reads the rows until every feature's cells are fine enough to cut.
// docs/exact.md explains it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "core/accumulator/method.h"
#include "core/exact/category_passes.h"
#include "core/exact/feature_passes.h"

namespace gbt::exact {

class Passes final : public Method {
 public:
  std::unique_ptr<Method> Clone() const override { return std::make_unique<Passes>(*this); }
  std::unique_ptr<Method> Blank() const override;
  std::unique_ptr<Method> ForFit(const CutRequest& request) const override;

  // It needs no pass until rows are added, so that the caller's loop ends.
  std::unique_ptr<Method> Emptied() const override;

  std::unique_ptr<NumberAccumulator> ForNumbers(Domain domain) const override {
    return std::make_unique<FeaturePasses>(domain, fingerprints_);
  }
  std::unique_ptr<CategoryAccumulator> ForCategories() const override {
    return std::make_unique<CategoryPasses>(fingerprints_);
  }
  bool needs_pass() const override { return !resting_; }
  bool repeats_rows() const override { return ended_ > 0; }
  SumScale scale() const override { return current_.weight.scale(); }
  Shards ShardsOf(const Table& table, int max_threads) const override;
  void Admit(const Table& table, double weight) override;
  void Admit(const Method& method) override;
  void ExpectRows(std::span<Feature> features, const Schema& schema) const override;
  std::optional<std::vector<FeatureBuckets>> Flush(std::span<Feature> features,
                                                   const Schema& schema, const CutRequest& request,
                                                   int max_threads) override;
  void Save(Writer& writer, std::span<const Feature> features, const Schema& schema) const override;
  static Accumulation Load(Reader& reader, const Schema& schema);

 private:
  // Calls visit(accumulator) with that of feature i, as its own class.
  template <class Visit>
  static auto VisitFeature(std::span<const Feature> features, const Schema& schema, int64_t i,
                           const Visit& visit) {
    return schema.is_categorical(i) ? visit(features[i].As<CategoryPasses>())
                                    : visit(features[i].As<FeaturePasses>());
  }
  static int64_t BucketsAsked(std::span<const Feature> features, const Schema& schema, int64_t i) {
    return VisitFeature(features, schema, i, [](const auto& feature) { return feature.buckets(); });
  }
  static bool AreFinal(std::span<const Feature> features, const Schema& schema);

  bool is_finished() const { return resting_ && ended_ > 0; }
  FeatureRequest RequestFor(const Schema& schema, int64_t feature, const HeldType& type,
                            gbt_cut_mode mode, int64_t buckets) const;
  void Count(const PassTotals& more);
  void EndPass(std::span<Feature> features, const Schema& schema, const CutRequest& request,
               int max_threads);
  void CheckUnfinished() const;
  void CheckRequest(std::span<const Feature> features, const Schema& schema,
                    const CutRequest& request) const;
  void CheckTotals() const;

  std::optional<CutRequest> fit_;  // During a fit, whose request it borrows.
  bool fingerprints_ = true;
  bool lacks_least_keys_ = false;  // Format 1's cells do, and so cannot be cut midway.
  int64_t ended_ = 0;              // The passes before this one.
  bool resting_ = false;
  PassTotals current_;

  // From the first pass, once it has ended.
  PassTotals first_;
  gbt_cut_mode mode_ = GBT_CUT_BALANCED;
};

}  // namespace gbt::exact
