#include "core/exact/feature_passes.h"

#include <algorithm>
#include <utility>

#include "core/simd/fingerprint.h"

namespace gbt::exact {
namespace {

// The cells of two domains or units do not nest, so only distinct values carry over. Of coarser
// cells, just the weight and the ends do, and the next pass counts the whole range again.
template <class Change>
CountedCells WithKeysChanged(CountedCells counted, const Change& change) {
  counted.cells.ChangeKeys(change);
  counted.shift = counted.shift > 0 ? kMaxShift : 0;
  counted.cells.Coarsen(counted.shift);
  return counted;
}

CountedCells Converted(CountedCells counted, Domain from, Domain to) {
  return WithKeysChanged(std::move(counted),
                         [=](int64_t key) { return PlaceIn(to, from, key).key; });
}

template <class Key>
RankedRows<int32_t> RoundedToFloat32(RankedRows<Key> rows, Domain domain, Scratch& memory) {
  auto* keys = memory.Reserve<int32_t>(rows.size);
  simd::VisitDomain(domain, [&]<class T>(T) {
    std::ranges::transform(rows.key_span(), keys, [](Key key) {
      return simd::KeyOf(static_cast<float>(simd::ValueOf<T>(key)));
    });
  });
  return {keys, rows.weights, rows.size};
}

}  // namespace

FeaturePasses::FeaturePasses(Domain domain, bool fingerprints)
    : domain_(domain), counter_({}, domain) {
  if (fingerprints) check_.fingerprint = 0;
}

std::unique_ptr<Accumulator> FeaturePasses::Blank() const {
  auto blank = std::make_unique<FeaturePasses>(domain_, check_.fingerprint.has_value());
  blank->counter_ = CellCounter(counter_.limit(), counter_.domain());
  blank->is_ahead_ = is_ahead_;
  blank->first_ = first_;
  blank->plan_ = plan_;
  return blank;
}

void FeaturePasses::Prepare(Domain domain, SumScale scale, Workspace& workspace) {
  scale_ = scale;
  if (domain == domain_) return;
  counter_ = {CellLimit(), domain, Converted(Counted(workspace), domain_, domain)};
  domain_ = domain;
}

void FeaturePasses::Add(const Run& run, RankedRows<int32_t> ranked, Workspace& workspace) {
  AddRanked(run, ranked, workspace);
}

void FeaturePasses::Add(const Run& run, RankedRows<int64_t> ranked, Workspace& workspace) {
  AddRanked(run, ranked, workspace);
}

// Counts are exact, but joined weights have been rounded. A histogram takes many values faster than
// they can be joined, and counts would cost float32 its small cells.
bool FeaturePasses::wants_joined(int64_t /*rows*/, bool has_weights) const {
  if (has_weights || domain_ == Domain::kFloat32) return false;
  return first_ ? first_->profile.is_exact : counter_.may_be_exact();
}

// Each term becomes a row, as sums are exact however they are split.
void FeaturePasses::AddAbsent(const Run& run, int64_t key, std::span<const double> terms,
                              Workspace& workspace) {
  auto& buffers = workspace.Get<CellBuffers>();
  simd::VisitDomain(domain_, [&]<class T, class Key = simd::KeyFor<T>>(T) {
    Key* keys = buffers.absent_keys.Reserve<Key>(std::ssize(terms));
    std::fill_n(keys, terms.size(), static_cast<Key>(key));
    AddRanked(run, RankedRows<Key>{keys, terms.data(), std::ssize(terms)}, workspace);
  });
}

template <class Key>
void FeaturePasses::AddRanked(const Run& run, RankedRows<Key> ranked, Workspace& workspace) {
  if (is_ahead_) return;
  const int64_t hashed = check_.fingerprint ? ranked.size : 0;
  check_ += {run.rows, run.missing,
             simd::Fingerprint(ranked.keys, ranked.weights, hashed, domain_,
                               run.joined == Joined::kCounts)};
  if (ranked.size == 0 || is_final()) return;
  auto& buffers = workspace.Get<CellBuffers>();
  for (const RowCheck given = check_;; check_ = given) {
    if (counter_.domain() == domain_) {
      Count(ranked, buffers);
    } else {
      Count(RoundedToFloat32(ranked, domain_, buffers.float32_keys), buffers);
    }
    if (fit_ == nullptr || given.rows != fit_->rows) return;
    const std::unique_ptr<FeaturePasses> next = Next(fit_->request, run.feature, workspace);
    next->scale_ = scale_;
    next->is_ahead_ = next->is_final() || run.rows != given.rows;
    if (!next->is_ahead_) next->fit_ = fit_;
    *this = std::move(*next);
    if (is_ahead_) return;
  }
}

template <class Key>
void FeaturePasses::Count(RankedRows<Key> rows, CellBuffers& buffers) {
  counter_.Add(plan_ ? plan_->Sift(rows, buffers) : rows, rows.size, scale_, buffers);
}

void FeaturePasses::Multiply(int64_t factor, Workspace& workspace) {
  CountedCells counted = Counted(workspace);
  if (counted.cells.empty()) return;
  counter_ = {CellLimit(), domain_,
              WithKeysChanged(std::move(counted), [=](int64_t key) { return key * factor; })};
  check_.fingerprint.reset();  // It was of the values in their old unit.
}

void FeaturePasses::CheckMergeable(const Accumulator& accumulator) const {
  const auto& other = static_cast<const FeaturePasses&>(accumulator);
  if (!first_ || !other.first_) return;
  const bool same_plan = plan_ == other.plan_ || (plan_ && other.plan_ && *plan_ == *other.plan_);
  if (!same_plan || domain_ != other.domain_ || counter_.domain() != other.counter_.domain() ||
      first_->check != other.first_->check || first_->buckets != other.first_->buckets) {
    RefuseOtherPlan();
  }
}

bool FeaturePasses::ReserveFor(const Accumulator& other) {
  return counter_.ReserveFor(static_cast<const FeaturePasses&>(other).counter_);
}

void FeaturePasses::Merge(const Accumulator& accumulator, Workspace& workspace) {
  const auto& other = static_cast<const FeaturePasses&>(accumulator);
  check_ += other.check_;
  counter_.Merge(other.counter_, scale_, workspace);
}

std::unique_ptr<FeaturePasses> FeaturePasses::Next(const FeatureRequest& request, int64_t index,
                                                   Workspace& workspace) const {
  if (is_ahead_) {
    auto next = std::make_unique<FeaturePasses>(*this);
    next->fit_ = nullptr;
    next->is_ahead_ = is_final();
    return next;
  }
  if (first_) check_.CheckAgainst(first_->check, index);
  CountedCells counted = Counted(workspace);
  const FirstPass first = first_ ? *first_ : FirstPass{check_, ProfileOf(counted), request.buckets};
  auto next = std::make_unique<FeaturePasses>(domain_, first.check.fingerprint.has_value());
  next->first_ = first;
  if (counter_.domain() != request.domain) {
    counted = Converted(std::move(counted), counter_.domain(), request.domain);
  }
  CellLimit limit;
  if (counted.shift != kMaxShift) {
    const int64_t rows = first.check.present_rows();
    next->plan_ = plan_;
    if (!is_final()) next->plan_ = Plan::Next(plan_.get(), std::move(counted), request, rows);
    if (next->plan_ == nullptr) RefuseOtherValues(index);
    limit = next->plan_->limit();
  }
  next->counter_ = {limit, request.domain};
  return next;
}

void FeaturePasses::ForgetFingerprints() {
  check_.fingerprint.reset();
  if (first_) first_->check.fingerprint.reset();
}

std::vector<int64_t> FeaturePasses::Keys(Workspace& workspace) const {
  std::vector<int64_t> keys;
  if (first_) return keys;
  const Cells cells = Counted(workspace).cells;
  for (int64_t i = 0; i < cells.size(); ++i) {
    keys.insert(keys.end(), {cells.least(i), cells.greatest(i)});
  }
  return keys;
}

RowCounts FeaturePasses::row_counts() const {
  const RowCheck& check = first_ ? first_->check : check_;
  return {check.rows, check.missing_rows};
}

gbt_feature_stats FeaturePasses::Stats(Workspace& workspace) const {
  const Profile profile = first_ ? first_->profile : ProfileOf(Counted(workspace));
  gbt_feature_stats stats{};
  stats.rows = row_counts().rows;
  stats.missing_rows = row_counts().missing;
  stats.total_weight = profile.total_weight;
  stats.min.dtype = stats.max.dtype = DtypeOf(domain_);
  stats.summary_size = profile.cells;
  stats.is_exact = profile.is_exact;
  if (profile.cells == 0) return stats;
  stats.min = ValueFor(profile.min_key, domain_);
  stats.max = ValueFor(profile.max_key, domain_);
  return stats;
}

CountedCells FeaturePasses::Counted(Workspace& workspace) const {
  return counter_.Result(scale_, workspace.Get<CellBuffers>());
}

FeaturePasses::Profile FeaturePasses::ProfileOf(const CountedCells& counted) {
  const Cells& cells = counted.cells;
  if (cells.empty()) return {};
  const int64_t last = cells.size() - 1;
  // After a change of domain there are at most two cells, and they may overlap.
  return {cells.RoundedTotal(), std::min(cells.least(0), cells.least(last)), cells.greatest(last),
          cells.size(), counted.shift == 0};
}

}  // namespace gbt::exact
