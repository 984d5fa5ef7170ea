// One feature on its way through the passes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/exact/plan.h"
#include "core/exact/tally.h"

namespace gbt::exact {

// What two passes over the same rows agree on.
struct Census {
  int64_t missing_rows = 0;
  uint64_t fingerprint = 0;
};

// What the first pass tells of the ranked rows.
struct Profile {
  double total_weight = 0;
  int64_t min_key = 0;  // Both are meaningless where total_weight is zero.
  int64_t max_key = 0;
  int64_t cells = 0;
  bool is_exact = true;  // Whether the cells were taken at a shift of zero.
};

// The part of a state that its features share.
struct Context {
  int64_t rows;
  const TotalWeight& total;
  int64_t first_rows;  // These two are of the first pass, once it has ended.
  const TotalWeight& first_total;
  std::optional<Goal> goal;
};

class Feature {
 public:
  Holders holders() const { return holders_; }
  Domain domain() const { return holders_.first(); }

  // Refuses types that Widen cannot take. `index` is this feature's, for messages.
  void CheckRoomFor(Holders added, int64_t index) const;
  void Widen(Holders added, Scale scale, Workspace& workspace);

  // Every row is witnessed, and those that are ranked are added too.
  void Witness(Census rows);

  // In all of these, the scale holds every row of this pass.
  template <class Key>
  void Add(RankedRows<Key> rows, Scale scale, Workspace& workspace);

  // The same without the rows of this pass.
  Feature Blank() const;

  // Whether the earlier passes of both saw the same rows.
  bool HasPlanOf(const Feature& other) const;
  void Merge(Feature other, Scale scale, Workspace& workspace);

  // The feature at the start of the next pass. Refuses rows that differ from the first pass's.
  Feature Next(Goal goal, Scale scale, int64_t index, Workspace& workspace) const;

  // Once the last pass has ended, there is nothing to compare it with.
  void ForgetFingerprint() {
    if (first_) first_->census.fingerprint = 0;
  }

  // Null while it needs another pass.
  const Plan* final_plan() const { return plan_ && plan_->is_final() ? plan_.get() : nullptr; }

  // These are of the first pass, as far as it has got.
  int64_t missing_rows() const { return (first_ ? first_->census : census_).missing_rows; }
  Profile Describe(Scale scale, Workspace& workspace) const;

  void Save(Writer& writer, Scale scale, Workspace& workspace) const;
  static Feature Load(Reader& reader, const Context& context);

 private:
  struct FirstPass {
    Census census;
    Profile profile;
  };

  Profile ProfileOf(const Counts& counts) const;

  Holders holders_;
  Census census_;
  int64_t min_key_ = INT64_MAX;  // Kept in the first pass only.
  Tally tally_;
  std::optional<FirstPass> first_;
  std::shared_ptr<const Plan> plan_;  // Null while the whole range of keys is to be counted.
};

}  // namespace gbt::exact
