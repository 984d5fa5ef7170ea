// One categorical feature on its way through the passes. The first counts as a sketch does. If that
// dropped values, or its sums may have rounded, the second weighs those that it kept exactly.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/accumulator/accumulator.h"
#include "core/buckets/feature_buckets.h"
#include "core/categories/category_counts.h"
#include "core/exact/cell_counter.h"
#include "core/exact/row_check.h"
#include "core/schema/rules.h"

namespace gbt::exact {

// Its functions are as FeaturePasses's.
class CategoryPasses final : public CategoryAccumulator {
 public:
  explicit CategoryPasses(bool fingerprints);

  std::unique_ptr<Accumulator> Clone() const override {
    return std::make_unique<CategoryPasses>(*this);
  }
  std::unique_ptr<Accumulator> Blank() const override;
  void Prepare(Domain /*domain*/, SumScale scale, Workspace& /*workspace*/) override {
    scale_ = scale;
  }
  void Add(const CategoryRows& rows, Workspace& workspace) override;
  void AddMissing(int64_t rows) override { check_ += {rows, rows, 0}; }
  void CheckMergeable(const Accumulator& accumulator) const override;
  bool ReserveFor(const Accumulator& other) override;
  void Merge(const Accumulator& accumulator, Workspace& workspace) override;
  int64_t size() const override { return counts_.texts().size() + sums_.size(); }
  RowCounts row_counts() const override;
  gbt_feature_stats Stats(Workspace& workspace) const override;
  void Save(Writer& writer, Workspace& workspace) const override;

  // `buckets` is 0 in the first pass.
  static std::unique_ptr<CategoryPasses> Load(Reader& reader, int64_t buckets,
                                              const PassTotals& first, const PassTotals& current);

  std::unique_ptr<CategoryPasses> Next(int64_t buckets, const Rules* rules, const ExactTotal& total,
                                       int64_t index, Workspace& workspace) const;

  int64_t buckets() const { return first_ ? first_->buckets : 0; }
  bool is_final() const { return result_ != nullptr; }
  const FeatureBuckets& result() const { return *result_; }
  void ForgetFingerprints();

 private:
  struct FirstPass {
    RowCheck check;
    int64_t buckets;
    double total_weight;
    int64_t size;
    bool is_exact;
    double floor_share;  // Any category above this share of the weight is a candidate.
  };

  void SetCandidates(std::shared_ptr<const Vocabulary> candidates);
  void Weigh(const TextChunk& chunk, const double* weights, CellBuffers& buffers);
  FirstPass EndOfFirstPass(int64_t buckets) const;

  RowCheck check_;
  CategoryCounts counts_;  // In the first pass.
  std::optional<FirstPass> first_;

  // In the second: each candidate's number is a key, and the next stands for all other values.
  std::shared_ptr<const Vocabulary> candidates_;
  SumScale scale_;
  CellCounter sums_{{}, Domain::kFloat32};  // That domain's keys have 32 bits.

  std::shared_ptr<const FeatureBuckets> result_;
};

}  // namespace gbt::exact
