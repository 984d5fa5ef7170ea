// One categorical feature's counts, from a single pass.
#pragma once

#include <cstdint>
#include <memory>

#include "core/accumulator/accumulator.h"
#include "core/categories/category_counts.h"

namespace gbt {

class CategorySketch final : public CategoryAccumulator {
 public:
  explicit CategorySketch(int32_t kept) : counts_(kept) {}

  std::unique_ptr<Accumulator> Clone() const override {
    return std::make_unique<CategorySketch>(*this);
  }
  std::unique_ptr<Accumulator> Blank() const override {
    return std::make_unique<CategorySketch>(counts_.kept());
  }
  void Prepare(Domain /*domain*/, SumScale /*scale*/, Workspace& /*workspace*/) override {}
  void Add(const CategoryRows& rows, Workspace& workspace) override;
  void AddMissing(int64_t rows) override { rows_ = {rows_.rows + rows, rows_.missing + rows}; }
  bool ReserveFor(const Accumulator& other) override;
  void Merge(const Accumulator& accumulator, Workspace& workspace) override;
  int64_t size() const override { return counts_.texts().size(); }
  RowCounts row_counts() const override { return rows_; }
  gbt_feature_stats Stats(Workspace& workspace) const override;
  void Save(Writer& writer, Workspace& workspace) const override;
  static std::unique_ptr<CategorySketch> Load(Reader& reader, int32_t kept);

  CategoryCounts& counts() { return counts_; }

  // Bounds how far rounding has moved a sum of its weights, as a share of the total.
  double RoundingShare() const;

 private:
  void AddByEntry(const CategoryRows& rows, Workspace& workspace);

  RowCounts rows_;
  bool has_weights_ = false;
  CategoryCounts counts_;
};

}  // namespace gbt
