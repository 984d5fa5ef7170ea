// One feature's sketch.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/scratch.h"
#include "core/sketch/block.h"
#include "core/sketch/budget.h"
#include "core/sketch/common_key.h"
#include "core/format/format.h"
#include "core/sketch/summary.h"
#include "core/schema/domain.h"
#include "core/table/weights.h"

namespace gbt {

// What one thread needs to update streams. It allocates only when used.
struct Workspace {
  explicit Workspace(const Budget& stream_budget) : budget(stream_budget) {}

  Budget budget;
  CommonKeyFilter filter;
  BlockCounter counter;
  Scratch keys;
  Scratch weights;
  std::vector<Gaps> full_gaps;
  Scratch merged;
};

// Rows wait until there are enough to pay for a pass over the summary. They are then counted into
// its gaps and entries, which adds no error, and only those in a gap that has no room are sorted.
class Stream {
 public:
  Stream() = default;

  // Adopts a summary made elsewhere, however coarse.
  Stream(Holders holders, Summary summary, int64_t rows, int64_t missing_rows, double rounding,
         Workspace& workspace);

  Holders holders() const { return holders_; }
  Domain domain() const { return holders_.first(); }
  int64_t rows() const { return rows_; }
  int64_t missing_rows() const { return missing_rows_; }

  // The entries and the waiting rows.
  int64_t size() const { return std::ssize(summary_) + std::ssize(waiting_keys_); }

  // Refuses rows that this stream, which is `feature`, cannot take. Nothing below refuses.
  void CheckRoomFor(Holders holders, int64_t rows, int64_t feature) const;

  // Moves to a domain that also holds these types.
  void Widen(Holders holders);

  // Counts rows for the statistics. Call it before Add is given the ranked ones.
  void CountRows(int64_t rows, int64_t missing_rows);

  // Key is that of domain().
  template <class Key>
  void Add(RankedRows<Key> rows, Workspace& workspace);

  // Adds counted rows that share one key. Their positive `weight` may be off by `rounding`.
  void AddTie(int64_t key, double weight, double rounding, Workspace& workspace);

  void Merge(Stream other, Workspace& workspace);

  // Moves the waiting rows into the summary.
  void Settle(Workspace& workspace);

  // These three leave out the waiting rows.
  const Summary& summary() const { return summary_; }
  double RoundingError() const;
  double CertifiedError() const;

  // With the waiting rows.
  double Weight() const;

  void Save(Writer& writer) const;
  static Stream Load(Reader& reader, double& weight);  // Also gives its Weight(), to rounding.

 private:
  template <class Key>
  void Wait(const Key* keys, const double* weights, int64_t count, Workspace& workspace);
  void AbsorbWaiting(Workspace& workspace);
  template <class Key>
  void Absorb(RankedRows<Key> rows, Workspace& workspace);
  void CountIn(Tally tally, double limit, std::vector<Gaps>& full);
  template <class Other>
  void MergeAndPrune(const Other& other, Water water, Workspace& workspace);
  Water Measure(std::span<const double> more_points, Workspace& workspace) const;
  double Limit(Water water, const Budget& budget) const;
  void ChargeRounding(double sums, double total, int64_t entries, const Budget& budget);

  Holders holders_;
  int64_t rows_ = 0;
  int64_t missing_rows_ = 0;
  Debts debts_;
  Summary summary_;
  std::vector<int64_t> waiting_keys_;
  std::vector<double> waiting_weights_;  // Empty while each weighs 1.
};

}  // namespace gbt
