// One numeric feature on its way through the passes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/accumulator/accumulator.h"
#include "core/buckets/feature_buckets.h"
#include "core/exact/cell_counter.h"
#include "core/exact/plan.h"
#include "core/exact/row_check.h"

namespace gbt::exact {

class FeaturePasses final : public NumberAccumulator {
 public:
  // Without `fingerprints`, it trusts every pass to have the same values.
  FeaturePasses(Domain domain, bool fingerprints);

  std::unique_ptr<Accumulator> Clone() const override {
    return std::make_unique<FeaturePasses>(*this);
  }
  std::unique_ptr<Accumulator> Blank() const override;
  void Prepare(Domain domain, SumScale scale, Workspace& workspace) override;
  void Add(const Run& run, RankedRows<int32_t> ranked, Workspace& workspace) override;
  void Add(const Run& run, RankedRows<int64_t> ranked, Workspace& workspace) override;
  void AddAbsent(const Run& run, int64_t key, std::span<const double> terms,
                 Workspace& workspace) override;
  void Multiply(int64_t factor, Workspace& workspace) override;
  bool wants_rows() const override { return !is_ahead_; }
  bool wants_joined(int64_t rows, bool has_weights) const override;
  void CheckMergeable(const Accumulator& accumulator) const override;
  bool ReserveFor(const Accumulator& other) override;
  void Merge(const Accumulator& accumulator, Workspace& workspace) override;
  int64_t size() const override { return counter_.size(); }
  std::vector<int64_t> Keys(Workspace& workspace) const override;

  // These are of the first pass, as far as it has got.
  RowCounts row_counts() const override;
  gbt_feature_stats Stats(Workspace& workspace) const override;

  void Save(Writer& writer, Workspace& workspace) const override;

  // `request` is null in the first pass, and otherwise `first` has that pass's totals.
  static std::unique_ptr<FeaturePasses> Load(Reader& reader, Domain domain,
                                             const FeatureRequest* request, const PassTotals& first,
                                             const PassTotals& current);

  // The feature at the start of the next pass. Refuses rows that differ from the first pass's.
  // `index` is this feature's, for messages.
  std::unique_ptr<FeaturePasses> Next(const FeatureRequest& request, int64_t index,
                                      Workspace& workspace) const;

  // Says that every pass has the same `rows` rows, and ends with this request. It then ends a pass
  // as soon as it has them all, which frees its cells for the next features. If they come in one
  // run, it makes all of its passes over that at once.
  void ExpectFit(FeatureRequest request, int64_t rows) {
    fit_ = std::make_shared<const Fit>(std::move(request), rows);
  }

  // What the first flush asked for, or 0 before it.
  int64_t buckets() const { return first_ ? first_->buckets : 0; }

  // Null while it needs another pass.
  const Plan* final_plan() const { return plan_ && plan_->is_final() ? plan_.get() : nullptr; }

  bool is_final() const { return final_plan() != nullptr; }

  // Of the ranked rows, once the first pass has ended.
  std::optional<KeyRange> key_range() const {
    if (!first_ || first_->profile.cells == 0) return std::nullopt;
    return KeyRange{first_->profile.min_key, first_->profile.max_key};
  }

  // Once the last pass has ended, there is nothing to compare them with.
  void ForgetFingerprints();

 private:
  // What the first pass tells of the ranked rows.
  struct Profile {
    double total_weight = 0;
    int64_t min_key = 0;  // Both are meaningless where total_weight is zero.
    int64_t max_key = 0;
    int64_t cells = 0;
    bool is_exact = true;  // Whether the cells were taken at a shift of zero.
  };

  struct FirstPass {
    RowCheck check;
    Profile profile;
    int64_t buckets;
  };

  struct Fit {
    FeatureRequest request;
    int64_t rows;
  };

  template <class Key>
  void AddRanked(const Run& run, RankedRows<Key> ranked, Workspace& workspace);
  template <class Key>
  void Count(RankedRows<Key> rows, CellBuffers& buffers);
  CountedCells Counted(Workspace& workspace) const;
  static Profile ProfileOf(const CountedCells& counted);

  Domain domain_;  // Of the keys that it is given. After the first pass, it may count in float32.
  SumScale scale_;
  RowCheck check_;
  CellCounter counter_;
  std::shared_ptr<const Fit> fit_;
  bool is_ahead_ = false;  // It has ended this pass of a fit, or its last, before the flush.
  std::optional<FirstPass> first_;
  std::shared_ptr<const Plan> plan_;  // Null while the whole range of keys is to be counted.
};

}  // namespace gbt::exact
