// What the driver asks of whatever takes one feature's rows.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/accumulator/workspace.h"
#include "core/base/exact_sum.h"
#include "core/format/format.h"
#include "core/schema/domain.h"
#include "core/table/runs.h"
#include "gbtkit/quantile.h"

namespace gbt {

struct RowCounts {
  int64_t rows = 0;  // With the missing and the weightless.
  int64_t missing = 0;
};

// No function but CheckMergeable refuses. After running out of memory, one that is not const may
// leave it half updated. Where a function takes another accumulator, that is of the same class.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  virtual std::unique_ptr<Accumulator> Clone() const = 0;

  // One that has no rows, and that this one can merge once it has some.
  virtual std::unique_ptr<Accumulator> Blank() const = 0;

  // Says that keys to come are those of `domain`, which holds every value so far, and that `scale`
  // holds any sum of weights. A new or blank accumulator has the default scale. With the same
  // domain, this cannot fail.
  virtual void Prepare(Domain domain, SumScale scale, Workspace& workspace) = 0;

  // Tells a new accumulator that `target` will merge it, which may let it put work off until then.
  virtual void ExpectMergeInto(const Accumulator& /*target*/) {}

  // False if it would ignore any rows, which then need not be read.
  virtual bool wants_rows() const { return true; }

  virtual void CheckMergeable(const Accumulator& /*other*/) const {}

  // If `other` is only a few rows that can wait here, makes room for them and returns true. Merging
  // it is then quick, and cannot fail.
  virtual bool ReserveFor(const Accumulator& other) = 0;

  // `other` has the same domain.
  virtual void Merge(const Accumulator& other, Workspace& workspace) = 0;

  // Roughly how many items a merge or a flush will go through.
  virtual int64_t size() const = 0;

  // The keys of the values that it keeps, while its domain may still change.
  virtual std::vector<int64_t> Keys(Workspace& /*workspace*/) const { return {}; }

  virtual RowCounts row_counts() const = 0;

  // All but the name.
  virtual gbt_feature_stats Stats(Workspace& workspace) const = 0;

  virtual void Save(Writer& writer, Workspace& workspace) const = 0;

 protected:
  Accumulator() = default;
  Accumulator(const Accumulator&) = default;
  Accumulator& operator=(const Accumulator&) = default;
};

class NumberAccumulator : public Accumulator {
 public:
  // As in RunSink.
  virtual bool wants_joined(int64_t rows, bool has_weights) const = 0;
  virtual void Add(const Run& run, RankedRows<int32_t> ranked, Workspace& workspace) = 0;
  virtual void Add(const Run& run, RankedRows<int64_t> ranked, Workspace& workspace) = 0;
  virtual void AddAbsent(const Run& run, int64_t key, std::span<const double> terms,
                         Workspace& workspace) = 0;

  // Multiplies every value. Its domain is int64, which holds the products.
  virtual void Multiply(int64_t factor, Workspace& workspace) = 0;
};

class CategoryAccumulator : public Accumulator {
 public:
  virtual void Add(const CategoryRows& rows, Workspace& workspace) = 0;
  virtual void AddMissing(int64_t rows) = 0;
};

}  // namespace gbt
