#include "core/quantile/resource.h"

#include <cmath>
#include <utility>

#include "core/base/float_mode.h"
#include "core/quantile/queries.h"

namespace gbt {
namespace {

[[noreturn]] void RefuseBroken() {
  Fail(GBT_OUT_OF_MEMORY,
       "this resource ran out of memory in the middle of an update, and can only be destroyed");
}

gbt_value ValueFor(int64_t key, Domain domain) {
  gbt_value value{.dtype = DtypeOf(domain), .as = {}};
  simd::VisitDomain(domain, [&]<class T>(T) {
    if constexpr (std::is_floating_point_v<T>) value.as.real = simd::ValueOf<T>(key);
    if constexpr (std::is_same_v<T, int64_t>) value.as.int64 = simd::ValueOf<T>(key);
    if constexpr (std::is_same_v<T, uint64_t>) value.as.uint64 = simd::ValueOf<T>(key);
  });
  return value;
}

// Both leave out the name.
gbt_feature_stats StatsOf(const Sketches& sketches, int64_t feature) {
  const Stream stream = sketches.Settled(feature);
  const Summary& summary = stream.summary();
  const gbt_value none{.dtype = DtypeOf(stream.domain()), .as = {}};
  return {
      .rows = stream.rows(),
      .missing_rows = stream.missing_rows(),
      .total_weight = TotalWeight(summary),
      .min = summary.empty() ? none : ValueFor(summary.front().key, stream.domain()),
      .max = summary.empty() ? none : ValueFor(summary.back().key, stream.domain()),
      .certified_error = stream.CertifiedError(),
      .summary_size = std::ssize(summary),
      .is_exact = WorstUncertainty(summary) == 0,
      .name = nullptr,
      .reserved = {},
  };
}

gbt_feature_stats StatsOf(const exact::Passes& passes, int64_t feature) {
  CheckFeatureIndex(feature, passes.features());
  const exact::Profile profile = passes.Describe(feature);
  const Domain domain = passes.feature(feature).domain();
  const gbt_value none{.dtype = DtypeOf(domain), .as = {}};
  return {
      .rows = passes.rows(),
      .missing_rows = passes.feature(feature).missing_rows(),
      .total_weight = profile.total_weight,
      .min = profile.cells == 0 ? none : ValueFor(profile.min_key, domain),
      .max = profile.cells == 0 ? none : ValueFor(profile.max_key, domain),
      .certified_error = 0,
      .summary_size = profile.cells,
      .is_exact = profile.is_exact,
      .name = nullptr,
      .reserved = {},
  };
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

gbt_feature_stats Resource::Stats(int64_t feature) const {
  const auto lock = Lock();
  gbt_feature_stats stats =
      std::visit([&](const auto& streams) { return StatsOf(streams, feature); }, state_.streams);
  stats.name = state_.names[feature];
  return stats;
}

void Resource::Quantiles(int64_t feature, std::span<const double> fractions,
                         gbt_value* values) const {
  for (size_t i = 0; i < fractions.size(); ++i) {
    if (std::isnan(fractions[i]) || fractions[i] < 0 || fractions[i] > 1) {
      Fail(GBT_INVALID_ARGUMENT, "fractions[", i, "] is ", fractions[i], ", outside 0 to 1");
    }
  }
  const Stream stream = Settled(feature, "quantile queries");
  if (stream.summary().empty()) {
    Fail(GBT_FAILED_PRECONDITION, "feature ", feature, " has no ranked rows, and so no quantiles");
  }
  const RankIndex index(stream.summary());
  for (const double fraction : fractions) {
    *values++ = ValueFor(index.Quantile(fraction, 1), stream.domain());
  }
}

void Resource::Ranks(int64_t feature, const tensor_view& values, double* ranks) const {
  const Stream stream = Settled(feature, "rank queries");
  const RankIndex index(stream.summary());
  const Comparison comparison(values.dtype, stream.domain());
  for (int64_t i = 0; i < values.shape[0]; ++i) {
    const auto key = ReadKey(values.data, values.dtype, i * values.strides[0], comparison.domain());
    ranks[i] = key ? index.Rank(*key, comparison) : NAN;
  }
}

gbt_buffer Resource::Save() const {
  Writer writer(SavedKind::kResource);
  writer.Varint(settings_.features);
  writer.Fixed(settings_.budget.epsilon());
  writer.MissingId(settings_.missing_id);
  writer.Flag(settings_.exact);
  const auto lock = Lock();
  writer.Names(state_.names, settings_.features);
  std::visit([&](const auto& streams) { streams.Save(writer); }, state_.streams);
  writer.Flag(bucketizer_ != nullptr);
  if (bucketizer_ != nullptr) bucketizer_->Save(writer);
  return std::move(writer).Finish();
}

std::unique_ptr<Resource> Resource::Load(std::span<const uint8_t> bytes) {
  return LoadAll(bytes, SavedKind::kResource, [](Reader& reader) {
    const Settings settings{reader.Count(8), Budget(reader.Fixed<double>()), reader.MissingId(),
                            reader.Flag()};
    CheckFeatureCount(settings.features);
    auto resource = std::make_unique<Resource>(settings, reader.Names(settings.features));
    if (settings.exact) {
      resource->state_.streams = exact::Passes::Load(reader, settings.features);
    } else {
      resource->state_.streams = Sketches::Load(reader, settings.features, settings.budget);
    }
    if (reader.Flag()) {
      resource->bucketizer_ = std::make_shared<const Bucketizer>(Bucketizer::Load(reader));
      resource->CheckFeatures(resource->bucketizer_->features(), "lists of boundaries");
    }
    return resource;
  });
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

Stream Resource::Settled(int64_t feature, const char* what) const {
  CheckSketching(what);
  const auto lock = Lock();
  return std::get<Sketches>(state_.streams).Settled(feature);
}

}  // namespace gbt
