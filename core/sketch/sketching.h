// The method that reads the rows once, into a Stream or a CategorySketch for each feature.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/accumulator/method.h"
#include "core/sketch/budget.h"
#include "core/sketch/exchange.h"

namespace gbt {

class Sketching final : public Method {
 public:
  explicit Sketching(const Budget& budget) : budget_(budget), budget_until_flush_(budget) {}

  // Rows are taken in pieces of this many, counted from the start of a table.
  static int64_t PieceRows(int64_t features);

  // From and to one summary per feature.
  static Accumulation Import(std::span<const gbt_summary> summaries, const Budget& budget);
  static std::vector<ExportedSummary> Export(std::span<const Feature> features, int max_threads);

  std::unique_ptr<Method> Clone() const override { return std::make_unique<Sketching>(*this); }
  std::unique_ptr<Method> Blank() const override { return Emptied(); }
  std::unique_ptr<Method> ForFit(const CutRequest& request) const override;
  std::unique_ptr<Method> Emptied() const override { return std::make_unique<Sketching>(budget_); }
  std::unique_ptr<NumberAccumulator> ForNumbers(Domain domain) const override;
  std::unique_ptr<CategoryAccumulator> ForCategories() const override;
  Shards ShardsOf(const Table& table, int max_threads) const override;
  void Admit(const Table& table, double weight) override { Admit(table.rows(), weight); }
  void Admit(const Method& other) override;
  std::optional<std::vector<FeatureBuckets>> Flush(std::span<Feature> features,
                                                   const Schema& schema, const CutRequest& request,
                                                   int max_threads) override;
  void Save(Writer& /*writer*/, std::span<const Feature> /*features*/,
            const Schema& /*schema*/) const override {}
  static Accumulation Load(Reader& reader, const Schema& schema, const Budget& budget);

 private:
  static Accumulation Adopt(std::vector<Feature> features, const Schema& schema,
                            const Budget& budget);
  void Admit(int64_t rows, double weight);

  Budget budget_;
  Budget budget_until_flush_;  // Finer, in a fit of many buckets.

  // No stream has more.
  int64_t most_rows_ = 0;
  double most_weight_ = 0;
};

}  // namespace gbt
