// The quantile resource: a driver and its latest bucketizer, made safe to share between threads.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/fair_mutex.h"
#include "core/base/function_ref.h"
#include "core/buckets/bucketizer.h"
#include "core/resource/driver.h"
#include "core/sketch/exchange.h"
#include "gbtkit/drift.h"
#include "gbtkit/quantile.h"

namespace gbt {

class Resource {
 public:
  // What a resource is created with and never changes.
  struct Settings {
    int64_t features;
    Budget budget;
    std::optional<int32_t> missing_id;
    bool exact;

    std::unique_ptr<Method> NewMethod() const;
  };

  Resource(const Settings& settings, Driver driver,
           std::shared_ptr<const Bucketizer> bucketizer = nullptr);

  std::shared_ptr<Resource> Clone() const;
  void Reset();

  // Both refuse a feature that is repeated, or that the resource lacks.
  std::shared_ptr<Resource> Select(std::span<const int64_t> features) const;
  std::shared_ptr<Resource> Select(std::span<const std::string_view> names) const;

  const Settings& settings() const { return settings_; }
  int max_threads() const { return max_threads_; }
  void set_max_threads(int max_threads) { max_threads_ = max_threads; }

  // Refuses any other count of `what` than one per feature.
  void CheckFeatures(int64_t count, const char* what) const;

  void Add(const gbt_batch& batch);

  // There is one per feature.
  void AddSummaries(std::span<const gbt_summary> summaries);
  void Merge(const Resource& other);

  // A driver that takes rows apart from the resource, and merging those rows in.
  Driver Blank() const;
  void Merge(const Driver& other, const char* source);

  void Flush(const CutRequest& request, bool reset_streams);
  bool NeedsPass() const;
  std::shared_ptr<const Bucketizer> Fit(const gbt_batch& batch, const CutRequest& request,
                                        bool reset_streams);
  void Deserialize(std::span<const tensor_view> lists, gbt_rule rule);

  // Passes the summaries to `take`, and empties the streams unless that throws.
  void FlushSummaries(FunctionRef<void(std::vector<ExportedSummary>&&)> take);

  // Neither of these waits for the streams. The second refuses if the first is false.
  bool IsReady() const;
  std::shared_ptr<const Bucketizer> CurrentBucketizer() const;

  int64_t Find(std::string_view name) const;
  gbt_feature_spec Spec(int64_t feature) const;
  gbt_feature_stats Stats(int64_t feature) const;
  void Quantiles(int64_t feature, std::span<const double> fractions, gbt_value* values) const;
  void Ranks(int64_t feature, const tensor_view& values, double* ranks) const;

  // As the calls of gbtkit/drift.h.
  gbt_weights_apart BucketWeights(const Bucketizer& bucketizer, int64_t feature,
                                  std::span<double> weights) const;
  void Compare(const Resource& baseline, int64_t buckets, std::span<gbt_drift> drifts) const;

  [[nodiscard]] gbt_buffer Save() const;
  static std::shared_ptr<Resource> Load(std::span<const uint8_t> bytes);

 private:
  // Locks the driver, and refuses if it is broken.
  [[nodiscard]] std::unique_lock<FairMutex> Lock() const;

  // Runs a change to the locked driver. If it fails part way, the driver is marked broken.
  void Change(FunctionRef<void()> change);

  std::shared_ptr<const Bucketizer> NewBucketizer(std::vector<FeatureBuckets> buckets,
                                                  gbt_rule rule, const Schema& schema) const;

  // The bucketizer to have once the features have the names of `schema`. Boundaries from before
  // they had names must not go on taking columns by position.
  std::shared_ptr<const Bucketizer> NamedBucketizer(const Schema& schema) const;
  void Install(std::shared_ptr<const Bucketizer> bucketizer) noexcept;

  // Refuses `what` in exact mode.
  void CheckSketching(const char* what) const;

  // Refuses `what` if any feature is categorical. The driver is locked.
  void CheckAllNumeric(const char* what) const;

  // A copy of one sketch, with no rows waiting.
  Feature Settled(int64_t feature, const char* what) const;

  const Settings settings_;
  std::atomic<int> max_threads_ = 0;

  mutable FairMutex driver_mutex_;
  Driver driver_;
  std::atomic<bool> broken_ = false;

  // Replacing it takes both locks, so either is enough to read it.
  mutable std::mutex bucketizer_mutex_;
  std::shared_ptr<const Bucketizer> bucketizer_;
};

}  // namespace gbt
