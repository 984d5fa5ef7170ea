#include "core/resource/resource.h"

#include <utility>

#include "core/base/float_mode.h"

namespace gbt {
namespace {

[[noreturn]] void RefuseBroken() {
  Fail(GBT_OUT_OF_MEMORY,
       "this resource ran out of memory in the middle of an update, and can only be destroyed");
}

}  // namespace

Resource::Resource(const Settings& settings, FeatureNames names)
    : settings_(settings), state_{EmptyStreams(), std::move(names)} {}

void Resource::Add(const gbt_batch& batch) {
  Change([&] {
    AddTo(state_, batch);
    NameBucketizer(state_.names);
  });
}

void Resource::AddAll(FunctionRef<const gbt_batch*()> next) {
  const auto lock = Lock();
  State draft = state_;
  while (const gbt_batch* batch = next()) {
    const DefaultFloatMode float_mode;
    AddTo(draft, *batch);
  }
  const DefaultFloatMode float_mode;
  NameBucketizer(draft.names);
  state_ = std::move(draft);
}

void Resource::AddSummaries(std::span<const gbt_summary> summaries) {
  CheckSketching("summaries");
  Change([&] {
    std::get<Sketches>(state_.streams).AddSummaries(summaries, max_threads_);
    state_.names = state_.names.Closed();
  });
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
  State theirs = other.Snapshot();
  Change([&] {
    constexpr const char* kSource = "the other resource";
    const auto order = state_.names.Match(theirs.names, settings_.features, kSource);
    FeatureNames names = state_.names.Joined(theirs.names, order, kSource);
    const auto merge = [&]<class Kind>(Kind& streams) {
      streams.Reorder(order);
      std::get<Kind>(state_.streams).Merge(std::move(streams), max_threads_);
    };
    std::visit(merge, theirs.streams);
    state_.names = std::move(names);
    NameBucketizer(state_.names);
  });
}

void Resource::Flush(const CutRequest& request, bool reset_streams) {
  request.Check();
  Change([&] { CutAndInstall(state_, request, reset_streams); });
}

bool Resource::NeedsPass() const {
  if (!settings_.exact) return false;
  const std::scoped_lock lock(state_mutex_);
  return std::get<exact::Passes>(state_.streams).needs_pass();
}

void Resource::Fit(const gbt_batch& table, const CutRequest& request, bool reset_streams) {
  request.Check();
  const auto lock = Lock();
  State draft{EmptyStreams(), state_.names};
  if (settings_.exact) {
    const Table rows(table, draft.names);
    rows.CheckFeatures(settings_.features);
    draft = {exact::Passes::Fit(rows, request, max_threads_), rows.Complete(draft.names)};
  } else {
    AddTo(draft, table);
  }
  CutAndInstall(draft, request, reset_streams);
  state_ = std::move(draft);
}

void Resource::Deserialize(std::span<const tensor_view> lists, gbt_rule rule) {
  CheckFeatures(std::ssize(lists), "lists of boundaries");
  const auto lock = Lock();
  Install(CopyBoundaries(lists), rule, state_.names);
}

void Resource::FlushSummaries(FunctionRef<void(std::vector<ExportedSummary>)> take) {
  CheckSketching("summaries");
  const auto lock = Lock();
  Streams empty = EmptyStreams();
  take(std::get<Sketches>(state_.streams).Export(max_threads_));
  state_.streams = std::move(empty);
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

std::unique_lock<std::mutex> Resource::Lock() const {
  std::unique_lock lock(state_mutex_);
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

void Resource::AddTo(State& state, const gbt_batch& batch) const {
  const Table table(batch, state.names);
  FeatureNames names = table.Complete(state.names);
  std::visit([&](auto& streams) { streams.Add(table, max_threads_); }, state.streams);
  state.names = std::move(names);
}

void Resource::CutAndInstall(State& state, const CutRequest& request, bool reset_streams) {
  if (auto* passes = std::get_if<exact::Passes>(&state.streams)) {
    exact::Passes next = passes->Flushed(request, max_threads_);
    if (!next.needs_pass()) {
      std::vector<Boundaries> lists = next.Lists();
      if (reset_streams) next = next.Emptied();
      Install(std::move(lists), GBT_UPPER_EDGE, state.names);
    }
    *passes = std::move(next);
    return;
  }
  std::vector<Boundaries> lists = std::get<Sketches>(state.streams).Cut(request, max_threads_);
  if (reset_streams) state.streams = EmptyStreams();
  Install(std::move(lists), GBT_UPPER_EDGE, state.names);
}

void Resource::Install(std::vector<Boundaries> lists, gbt_rule rule, const FeatureNames& names) {
  Install(Bucketizer(std::move(lists), rule, settings_.missing_id, names));
}

void Resource::NameBucketizer(const FeatureNames& names) {
  if (bucketizer_ != nullptr && bucketizer_->names().empty() && !names.empty()) {
    Install(bucketizer_->WithNamesOf(names));
  }
}

void Resource::Install(Bucketizer made) {
  auto bucketizer = std::make_shared<const Bucketizer>(std::move(made));
  const std::scoped_lock lock(bucketizer_mutex_);
  bucketizer_.swap(bucketizer);
}

void Resource::CheckFeatures(int64_t features, const char* what) const {
  if (features != settings_.features) {
    Fail(GBT_SHAPE_MISMATCH, "there are ", features, " ", what, ", but this resource has ",
         settings_.features, " features");
  }
}

void Resource::CheckSketching(const char* what) const {
  if (settings_.exact) {
    Fail(GBT_FAILED_PRECONDITION, what, " are for sketches only, and options.exact is set");
  }
}

Resource::Streams Resource::EmptyStreams() const {
  if (settings_.exact) return exact::Passes(settings_.features);
  return Sketches(settings_.features, settings_.budget);
}

Resource::State Resource::Snapshot() const {
  const auto lock = Lock();
  return state_;
}

}  // namespace gbt
