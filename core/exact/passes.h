// Exact mode: every feature's pass, and the threads that work on them. docs/exact.md explains it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/function_ref.h"
#include "core/buckets/boundaries.h"
#include "core/cuts/cuts.h"
#include "core/exact/feature.h"
#include "core/table/table.h"

namespace gbt::exact {

// A plain value with no lock. A call that throws Error has changed nothing; after any other
// exception the features may be half updated.
class Passes {
 public:
  explicit Passes(int64_t features) : features_(features) {}

  // The state after every pass over one table.
  static Passes Fit(const Table& table, const CutRequest& request, int max_threads);

  int64_t features() const { return std::ssize(features_); }

  // Whether the boundaries are still to be found.
  bool needs_pass() const { return !resting_; }

  void Add(const Table& table, int max_threads) { Add(table, /*fingerprints=*/true, max_threads); }
  void Merge(Passes other, int max_threads);

  // Makes feature i of what was feature order[i].
  void Reorder(std::span<const int64_t> order);

  // The state once this pass has ended.
  Passes Flushed(const CutRequest& request, int max_threads) const;

  // For a flushed state that needs no pass.
  std::vector<Boundaries> Lists() const;

  // With no rows, but needing no pass until some are added, so that the caller's loop ends.
  Passes Emptied() const;

  // These are of the first pass, as far as it has got.
  int64_t rows() const { return (ended_ > 0 ? first_ : current_).rows; }
  const Feature& feature(int64_t index) const { return features_[index]; }
  Profile Describe(int64_t feature) const;

  void Save(Writer& writer) const;
  static Passes Load(Reader& reader, int64_t features);

 private:
  struct Totals {
    int64_t rows = 0;
    TotalWeight weight;

    // Refuses an overflow.
    Totals operator+(const Totals& other) const;
    bool operator==(const Totals&) const = default;
  };

  bool is_finished() const { return resting_ && ended_ > 0; }
  void Add(const Table& table, bool fingerprints, int max_threads);
  void CheckUnfinished() const;
  void CheckRequest(const CutRequest& request) const;
  void CheckTotals() const;
  void ForEachFeature(int64_t rows, int max_threads,
                      FunctionRef<void(int64_t, Workspace&)> body) const;

  std::vector<Feature> features_;
  int64_t ended_ = 0;  // The passes before this one.
  bool resting_ = false;
  Totals current_;

  // From the first pass, once it has ended.
  Totals first_;
  gbt_cut_mode mode_ = GBT_CUT_BALANCED;
  std::vector<int64_t> buckets_;
};

}  // namespace gbt::exact
