// One feature's sketch.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/accumulator/accumulator.h"
#include "core/sketch/block.h"
#include "core/sketch/budget.h"
#include "core/sketch/row_buffer.h"
#include "core/sketch/summary.h"

namespace gbt {

// Rows wait until there are enough to pay for a pass over the summary. They are then counted into
// its gaps and entries, which adds no error, and only those in a gap that has no room are sorted.
class Stream final : public NumberAccumulator {
 public:
  Stream(const Budget& budget, Domain domain) : budget_(budget), domain_(domain) {}

  // Adopts a summary made elsewhere, however coarse.
  Stream(const Budget& budget, Domain domain, Summary summary, int64_t rows, int64_t missing_rows,
         double rounding);

  std::unique_ptr<Accumulator> Clone() const override { return std::make_unique<Stream>(*this); }
  std::unique_ptr<Accumulator> Blank() const override {
    return std::make_unique<Stream>(budget_, domain_);
  }
  void Prepare(Domain domain, SumScale scale, Workspace& workspace) override;
  bool wants_joined(int64_t rows, bool has_weights) const override;
  void Add(const Run& run, RankedRows<int32_t> ranked, Workspace& workspace) override;
  void Add(const Run& run, RankedRows<int64_t> ranked, Workspace& workspace) override;
  void AddAbsent(const Run& run, int64_t key, std::span<const double> terms,
                 Workspace& workspace) override;
  void Multiply(int64_t factor, Workspace& workspace) override;
  void ExpectMergeInto(const Accumulator& target) override;
  bool ReserveFor(const Accumulator& accumulator) override;
  void Merge(const Accumulator& accumulator, Workspace& workspace) override;
  int64_t size() const override { return std::ssize(summary_) + waiting_.size(); }
  std::vector<int64_t> Keys(Workspace& workspace) const override;
  RowCounts row_counts() const override { return {rows_, missing_rows_}; }
  gbt_feature_stats Stats(Workspace& workspace) const override;
  void Save(Writer& writer, Workspace& workspace) const override;
  static std::unique_ptr<Stream> Load(Reader& reader, const Budget& budget, Domain domain);

  Domain domain() const { return domain_; }
  double Weight() const;

  // It is no finer than the present one.
  void set_budget(const Budget& budget) { budget_ = budget; }

  // Moves the waiting rows into the summary, here or in a copy.
  void Settle(Workspace& workspace);
  Stream Settled(Workspace& workspace) const;

  // These two leave out the waiting rows.
  const Summary& summary() const { return summary_; }
  double RoundingError() const;

 private:
  struct Buffers;

  void CountRows(int64_t rows, int64_t missing_rows);
  template <class Key>
  void AddRun(const Run& run, RankedRows<Key> rows, Workspace& workspace);

  // Adds counted rows that share one key. Their positive `weight` may be off by `rounding`.
  void AddTie(int64_t key, double weight, double rounding, Buffers& buffers);

  void AbsorbWaiting(Buffers& buffers);
  template <class Key>
  void Wait(RankedRows<Key> rows, Buffers& buffers);
  template <class Key>
  void AddBlock(RankedRows<Key> rows, Buffers& buffers);
  template <class Key>
  void JoinAndAbsorb(RankedRows<Key> rows, Buffers& buffers);
  template <class Key>
  void AbsorbJoined(RankedRows<Key> joined, int64_t rows, bool are_counts, Buffers& buffers);
  template <class Key>
  RankedRows<Key> CountOnGrid(RankedRows<Key> rows, Buffers& buffers);

  // With `are_counts`, the rows' weights are whole and add up exactly.
  template <class Key>
  void Absorb(RankedRows<Key> rows, bool are_counts, Buffers& buffers);
  template <class Key>
  RankedRows<Key> CountWhatFits(RankedRows<Key> rows, bool are_counts, Buffers& buffers);
  void Keep(std::span<const Entry> entries);
  template <class Other>
  void MergeAndPrune(const Other& other, FairShare fair, Buffers& buffers,
                     double fill = kUsualFill);
  FairShare Measure(std::span<const double> more_points, Scratch& memory) const;
  double Limit(FairShare fair) const;
  void ChargeRounding(double sums, double total, int64_t entries);

  Budget budget_;
  Domain domain_;
  bool defers_ = false;  // Whether up to a whole run of rows may wait.
  int64_t rows_ = 0;
  int64_t missing_rows_ = 0;
  CarriedError carried_;
  Summary summary_;
  RowBuffer waiting_;
};

}  // namespace gbt
