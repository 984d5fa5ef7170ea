// The quantile resource: sketches, or exact mode's passes, and their latest bucketizer. It is safe
// to share between threads.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "core/base/function_ref.h"
#include "core/buckets/bucketizer.h"
#include "core/exact/passes.h"
#include "core/sketch/sketches.h"
#include "core/schema/names.h"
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
  };

  Resource(const Settings& settings, FeatureNames names);

  const Settings& settings() const { return settings_; }
  int max_threads() const { return max_threads_; }
  void set_max_threads(int max_threads) { max_threads_ = max_threads; }

  // Refuses any other count of `what` than one per feature.
  void CheckFeatures(int64_t features, const char* what) const;

  void Add(const gbt_batch& batch);

  // Adds batches until next() gives null: all of them, or none if anything throws. As next() is the
  // caller's code, this leaves the floating-point mode to it, and sets its own between the calls.
  void AddAll(FunctionRef<const gbt_batch*()> next);

  // There is one per feature.
  void AddSummaries(std::span<const gbt_summary> summaries);
  void Merge(const Resource& other);

  void Flush(const CutRequest& request, bool reset_streams);
  bool NeedsPass() const;
  void Fit(const gbt_batch& table, const CutRequest& request, bool reset_streams);
  void Deserialize(std::span<const tensor_view> lists, gbt_rule rule);

  // Passes the summaries to `take`, and empties the streams unless that throws.
  void FlushSummaries(FunctionRef<void(std::vector<ExportedSummary>)> take);

  // Neither of these waits for the streams. The second refuses if the first is false.
  bool IsReady() const;
  std::shared_ptr<const Bucketizer> CurrentBucketizer() const;

  gbt_feature_stats Stats(int64_t feature) const;
  void Quantiles(int64_t feature, std::span<const double> fractions, gbt_value* values) const;
  void Ranks(int64_t feature, const tensor_view& values, double* ranks) const;

  [[nodiscard]] gbt_buffer Save() const;
  static std::unique_ptr<Resource> Load(std::span<const uint8_t> bytes);

 private:
  using Streams = std::variant<Sketches, exact::Passes>;

  struct State {
    Streams streams;
    FeatureNames names;
  };

  // Locks the state, and refuses if it is broken.
  [[nodiscard]] std::unique_lock<std::mutex> Lock() const;

  // Runs a change to the locked state. If it fails part way, the state is marked broken.
  void Change(FunctionRef<void()> change);

  void AddTo(State& state, const gbt_batch& batch) const;
  void CutAndInstall(State& state, const CutRequest& request, bool reset_streams);
  void Install(std::vector<Boundaries> lists, gbt_rule rule, const FeatureNames& names);
  void Install(Bucketizer made);

  // Boundaries from before the features had names must not go on taking columns by position.
  void NameBucketizer(const FeatureNames& names);

  // Refuses `what` in exact mode.
  void CheckSketching(const char* what) const;

  Streams EmptyStreams() const;
  State Snapshot() const;
  Stream Settled(int64_t feature, const char* what) const;

  const Settings settings_;
  std::atomic<int> max_threads_ = 0;

  mutable std::mutex state_mutex_;
  State state_;
  std::atomic<bool> broken_ = false;

  // Replacing it takes both locks, so either is enough to read it.
  mutable std::mutex bucketizer_mutex_;
  std::shared_ptr<const Bucketizer> bucketizer_;
};

}  // namespace gbt
