// The one driver: it takes a table of any form to each feature's accumulator, whatever the method.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/accumulator/method.h"
#include "core/schema/schema.h"

namespace gbt {

// A plain value with no lock. A call that throws Error has changed nothing. After running out of
// memory, Add and Flush may leave it half updated.
class Driver {
 public:
  Driver(Schema schema, Accumulation accumulation);

  // With no rows. There is a type for each feature.
  Driver(Schema schema, std::span<const HeldType> types, std::unique_ptr<Method> method);

  Driver Clone() const;

  // One that has no rows, and that this one can merge once it has some.
  Driver Blank() const;

  // With the same specs, no rows, and this method.
  Driver Restarted(std::unique_ptr<Method> method) const;

  const Schema& schema() const { return schema_; }
  const Method& method() const { return *method_; }
  std::span<const Feature> features() const { return features_; }

  // Refuses an index out of range.
  const Feature& feature(int64_t index) const;

  // Just these features, which are distinct.
  Driver Selected(std::span<const int64_t> features) const;

  // It borrows the batch and this driver.
  Table Read(const gbt_batch& batch) const {
    return {batch, schema_, method_->repeats_rows() ? Purpose::kLaterPass : Purpose::kFirstPass};
  }

  // The table was read with this schema.
  void Add(const Table& table, int max_threads);

  // `other` has as many features and the same class of method. `source` names it in messages.
  void Merge(const Driver& other, const char* source, int max_threads);

  std::optional<std::vector<FeatureBuckets>> Flush(const CutRequest& request, int max_threads);

 private:
  // Whether any feature must change its kind or its unit to have this schema, and a copy that has.
  bool MustAdaptTo(const Schema& schema) const;
  Driver AdaptedTo(Schema schema) const;

  void MergeAdapted(const Driver& other, std::span<const int64_t> order, Schema schema,
                    int max_threads);

  Schema schema_;
  std::unique_ptr<Method> method_;
  std::vector<Feature> features_;
};

}  // namespace gbt
