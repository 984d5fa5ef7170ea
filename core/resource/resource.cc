#include "core/resource/resource.h"

#include <utility>

#include "core/base/quote.h"
#include "core/exact/passes.h"
#include "core/sketch/sketching.h"

namespace gbt {
namespace {

[[noreturn]] void RefuseBroken() {
  Fail(GBT_OUT_OF_MEMORY,
       "this resource ran out of memory in the middle of an update, and can only be destroyed");
}

}  // namespace

std::unique_ptr<Method> Resource::Settings::NewMethod() const {
  if (exact) return std::make_unique<exact::Passes>();
  return std::make_unique<Sketching>(budget);
}

Resource::Resource(const Settings& settings, Driver driver,
                   std::shared_ptr<const Bucketizer> bucketizer)
    : settings_(settings), driver_(std::move(driver)), bucketizer_(std::move(bucketizer)) {}

std::shared_ptr<Resource> Resource::Clone() const {
  const auto lock = Lock();
  auto clone = std::make_shared<Resource>(settings_, driver_.Clone(), bucketizer_);
  clone->set_max_threads(max_threads_);
  return clone;
}

std::shared_ptr<Resource> Resource::Select(std::span<const int64_t> features) const {
  CheckFeatureCount(std::ssize(features));
  const auto lock = Lock();
  std::vector<bool> is_taken(settings_.features);
  for (const int64_t feature : features) {
    CheckFeatureIndex(feature, settings_.features);
    if (is_taken[feature])
      Fail(GBT_INVALID_ARGUMENT, Culprit{.feature = feature}, driver_.schema().Title(feature),
           " is selected twice");
    is_taken[feature] = true;
  }
  Settings settings = settings_;
  settings.features = std::ssize(features);
  auto selected = std::make_shared<Resource>(
      settings, driver_.Selected(features),
      bucketizer_ ? std::make_shared<const Bucketizer>(bucketizer_->Selected(features)) : nullptr);
  selected->set_max_threads(max_threads_);
  return selected;
}

std::shared_ptr<Resource> Resource::Select(std::span<const std::string_view> names) const {
  // A feature's name never changes, so these stay right after the lock is let go.
  std::vector<int64_t> features;
  for (const std::string_view name : names) {
    if (features.emplace_back(Find(name)) < 0)
      Fail(GBT_SHAPE_MISMATCH, "the resource has no feature ", Quoted(name));
  }
  return Select(features);
}

void Resource::Reset() {
  const auto lock = Lock();
  driver_ = driver_.Restarted(settings_.NewMethod());
}

void Resource::Add(const gbt_batch& batch) {
  Change([&] {
    driver_.Add(driver_.Read(batch), max_threads_);
    Install(NamedBucketizer(driver_.schema()));
  });
}

void Resource::AddSummaries(std::span<const gbt_summary> summaries) {
  CheckSketching("summaries");
  Accumulation imported = Sketching::Import(summaries, settings_.budget);
  const auto lock = Lock();
  CheckAllNumeric("summaries");
  // Summaries have no unit, so they are in the feature's if it has one.
  driver_.Merge({driver_.schema().WithNumbers(), std::move(imported)}, "the summaries",
                max_threads_);
}

void Resource::Merge(const Resource& other) {
  CheckFeatures(other.settings_.features, "features in the other resource");
  if (other.settings_.exact != settings_.exact) {
    Fail(GBT_INVALID_ARGUMENT, "only one of the two resources has options.exact");
  }
  if (other.settings_.budget.epsilon() != settings_.budget.epsilon()) {
    Fail(GBT_INVALID_ARGUMENT, "the other resource has epsilon ", other.settings_.budget.epsilon(),
         ", but this one has ", settings_.budget.epsilon());
  }
  // With a copy, the two are never locked together, and may be the same.
  Merge(other.Clone()->driver_, "the other resource");
}

Driver Resource::Blank() const {
  const auto lock = Lock();
  return driver_.Blank();
}

void Resource::Merge(const Driver& other, const char* source) {
  const auto lock = Lock();
  std::shared_ptr<const Bucketizer> named = NamedBucketizer(other.schema());
  driver_.Merge(other, source, max_threads_);
  Install(std::move(named));
}

void Resource::Flush(const CutRequest& request, bool reset_streams) {
  request.Check();
  Change([&] {
    auto buckets = driver_.Flush(request, max_threads_);
    if (!buckets) return;
    Install(NewBucketizer(std::move(*buckets), GBT_UPPER_EDGE, driver_.schema()));
    if (reset_streams) driver_ = driver_.Restarted(driver_.method().Emptied());
  });
}

bool Resource::NeedsPass() const {
  if (!settings_.exact) return false;  // Without waiting for an add.
  const std::scoped_lock lock(driver_mutex_);
  return driver_.method().needs_pass();
}

std::shared_ptr<const Bucketizer> Resource::Fit(const gbt_batch& batch, const CutRequest& request,
                                                bool reset_streams) {
  request.Check();
  const auto lock = Lock();
  const Table table(batch, driver_.schema(), Purpose::kFirstPass);
  Driver draft = driver_.Restarted(driver_.method().ForFit(request));
  std::optional<std::vector<FeatureBuckets>> buckets;
  while (!buckets) {
    draft.Add(table, max_threads_);
    buckets = draft.Flush(request, max_threads_);
  }
  auto bucketizer = NewBucketizer(std::move(*buckets), GBT_UPPER_EDGE, draft.schema());
  driver_ = reset_streams ? draft.Restarted(draft.method().Emptied()) : std::move(draft);
  Install(bucketizer);
  return bucketizer;
}

void Resource::Deserialize(std::span<const tensor_view> lists, gbt_rule rule) {
  CheckFeatures(std::ssize(lists), "lists of boundaries");
  const auto lock = Lock();
  Install(NewBucketizer(CopyBuckets(lists, driver_.schema()), rule, driver_.schema()));
}

void Resource::FlushSummaries(FunctionRef<void(std::vector<ExportedSummary>&&)> take) {
  CheckSketching("summaries");
  const auto lock = Lock();
  CheckAllNumeric("summaries");
  Driver emptied = driver_.Restarted(driver_.method().Emptied());
  take(Sketching::Export(driver_.features(), max_threads_));
  driver_ = std::move(emptied);
}

bool Resource::IsReady() const {
  const std::scoped_lock lock(bucketizer_mutex_);
  return bucketizer_ != nullptr && !broken_;
}

std::shared_ptr<const Bucketizer> Resource::CurrentBucketizer() const {
  if (broken_) RefuseBroken();
  const std::scoped_lock lock(bucketizer_mutex_);
  if (bucketizer_ == nullptr) {
    Fail(GBT_FAILED_PRECONDITION, "the resource has no boundaries yet: flush or deserialize first");
  }
  return bucketizer_;
}

std::unique_lock<FairMutex> Resource::Lock() const {
  std::unique_lock lock(driver_mutex_);
  if (broken_) RefuseBroken();
  return lock;
}

void Resource::Change(FunctionRef<void()> change) {
  const auto lock = Lock();
  try {
    change();
  } catch (const Error&) {
    throw;
  } catch (...) {
    broken_ = true;
    throw;
  }
}

std::shared_ptr<const Bucketizer> Resource::NewBucketizer(std::vector<FeatureBuckets> buckets,
                                                          gbt_rule rule,
                                                          const Schema& schema) const {
  return std::make_shared<const Bucketizer>(std::move(buckets), rule, settings_.missing_id, schema);
}

std::shared_ptr<const Bucketizer> Resource::NamedBucketizer(const Schema& schema) const {
  if (bucketizer_ == nullptr || bucketizer_->schema().is_named() || !schema.is_named()) {
    return bucketizer_;
  }
  return std::make_shared<const Bucketizer>(bucketizer_->WithNamesOf(schema));
}

void Resource::Install(std::shared_ptr<const Bucketizer> bucketizer) noexcept {
  if (bucketizer == bucketizer_) return;
  const std::scoped_lock lock(bucketizer_mutex_);
  bucketizer_.swap(bucketizer);
}

void Resource::CheckFeatures(int64_t count, const char* what) const {
  if (count != settings_.features) {
    Fail(GBT_SHAPE_MISMATCH, "there are ", count, " ", what, ", but this resource has ",
         settings_.features, " features");
  }
}

void Resource::CheckAllNumeric(const char* what) const {
  for (int64_t i = 0; i < settings_.features; ++i) driver_.schema().CheckNumeric(i, what);
}

void Resource::CheckSketching(const char* what) const {
  if (settings_.exact) {
    Fail(GBT_FAILED_PRECONDITION, what, " are for sketches only, and options.exact is set");
  }
}

}  // namespace gbt
