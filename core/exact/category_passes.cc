#include "core/exact/category_passes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>
#include <utility>

#include "core/base/checked.h"
#include "core/categories/heaviest.h"

namespace gbt::exact {
namespace {

constexpr int32_t kKept = 1 << 16;

// As simd::Fingerprint is for numbers.
uint64_t FingerprintOf(const TextChunk& chunk, const double* weights) {
  uint64_t sum = 0;
  for (int64_t i = 0; i < chunk.size(); ++i) {
    const double weight = weights != nullptr ? weights[i] : 1;
    if (!chunk.is_present(i) || weight == 0) continue;
    sum += chunk.key(i).HashWith(std::bit_cast<uint64_t>(weight));
  }
  return sum;
}

bool AreSame(const Vocabulary* a, const Vocabulary* b) {
  return a == b || (a != nullptr && b != nullptr &&
                    std::ranges::equal(a->texts(), b->texts(), {}, ViewOf, ViewOf));
}

}  // namespace

CategoryPasses::CategoryPasses(bool fingerprints) : counts_(kKept) {
  if (fingerprints) check_.fingerprint = 0;
}

std::unique_ptr<Accumulator> CategoryPasses::Blank() const {
  auto blank = std::make_unique<CategoryPasses>(check_.fingerprint.has_value());
  blank->first_ = first_;
  blank->candidates_ = candidates_;
  blank->sums_ = {sums_.limit(), sums_.domain()};
  blank->result_ = result_;
  return blank;
}

void CategoryPasses::SetCandidates(std::shared_ptr<const Vocabulary> candidates) {
  candidates_ = std::move(candidates);
  const KeyRanges::Range numbers{0, candidates_->size()};
  auto ranges = std::make_shared<const KeyRanges>(std::span(&numbers, 1), sums_.domain(), 0);
  sums_ = {{ranges->slots(), ranges}, sums_.domain()};
}

void CategoryPasses::Add(const CategoryRows& rows, Workspace& workspace) {
  rows.ForEachChunk([&](const TextChunk& chunk, const double* weights) {
    check_ += {chunk.size(), chunk.CountMissing(),
               check_.fingerprint ? FingerprintOf(chunk, weights) : 0};
    if (!first_) counts_.Add(chunk, weights);
    if (candidates_) Weigh(chunk, weights, workspace.Get<CellBuffers>());
  });
}

void CategoryPasses::Weigh(const TextChunk& chunk, const double* weights, CellBuffers& buffers) {
  std::array<int32_t, TextChunk::kMaxSize> numbers;
  chunk.Find(candidates_->index(), candidates_->size(), numbers.data());
  std::array<uint64_t, DivideRoundingUp(TextChunk::kMaxSize, 64)> marks{};
  for (int64_t i = 0; i < chunk.size(); ++i) {
    const bool has_weight = chunk.is_present(i) && (weights == nullptr || weights[i] > 0);
    marks[i / 64] |= uint64_t{has_weight} << i % 64;
  }
  const RankedRows<int32_t> rows{numbers.data(), weights, chunk.size()};
  sums_.Add(buffers.sifted.Pick(rows, marks.data()), rows.size, scale_, buffers);
}

void CategoryPasses::CheckMergeable(const Accumulator& accumulator) const {
  const auto& other = static_cast<const CategoryPasses&>(accumulator);
  if (!first_ || !other.first_) return;
  if (first_->check != other.first_->check || first_->buckets != other.first_->buckets ||
      !AreSame(candidates_.get(), other.candidates_.get())) {
    RefuseOtherPlan();
  }
}

bool CategoryPasses::ReserveFor(const Accumulator& other) {
  return candidates_ == nullptr &&
         counts_.ReserveFor(static_cast<const CategoryPasses&>(other).counts_);
}

void CategoryPasses::Merge(const Accumulator& accumulator, Workspace& workspace) {
  const auto& other = static_cast<const CategoryPasses&>(accumulator);
  check_ += other.check_;
  counts_.Merge(other.counts_);
  if (candidates_) sums_.Merge(other.sums_, scale_, workspace);
}

CategoryPasses::FirstPass CategoryPasses::EndOfFirstPass(int64_t buckets) const {
  return {check_,
          buckets,
          counts_.total_weight(),
          counts_.texts().size(),
          counts_.is_exact(),
          counts_.MissedShareBound()};
}

std::unique_ptr<CategoryPasses> CategoryPasses::Next(int64_t buckets, const Rules* rules,
                                                     const ExactTotal& total, int64_t index,
                                                     Workspace& workspace) const {
  if (first_) check_.CheckAgainst(first_->check, index);
  FirstPass first = first_ ? *first_ : EndOfFirstPass(buckets);
  auto next = std::make_unique<CategoryPasses>(first.check.fingerprint.has_value());
  const auto finish = [&](const WeighedCategories& categories) {
    next->result_ =
        std::make_shared<const FeatureBuckets>(HeaviestCategories(categories, buckets, rules));
  };
  if (result_) {
    next->result_ = result_;
  } else if (candidates_) {
    const Cells sums = sums_.Result(scale_, workspace.Get<CellBuffers>()).cells;
    std::vector<double> weights(candidates_->size() + 1);
    for (int64_t i = 0; i < sums.size(); ++i) weights[sums.greatest(i)] = Rounded(sums.terms(i));
    first.total_weight = sums.RoundedTotal();
    finish({candidates_->index(), weights, first.total_weight,
            first.floor_share * first.total_weight});
  } else if (counts_.most_missed() == 0 && total.has_exact_doubles()) {
    finish({counts_.texts(), counts_.Weights(), counts_.total_weight()});
  } else if (rules != nullptr && rules->vocabulary()) {
    next->SetCandidates(rules->vocabulary());
  } else {
    const std::vector<double> weights = counts_.Weights();
    // Half the floor leaves ample room for the rounding of these sums.
    const double least = first.floor_share * first.total_weight / 2 - counts_.most_missed();
    std::vector<std::string_view> candidates;
    for (int32_t i = 0; i < counts_.texts().size(); ++i) {
      if (weights[i] >= least) candidates.push_back(counts_.texts()[i]);
    }
    next->SetCandidates(std::make_shared<const Vocabulary>(candidates));
  }
  next->first_ = first;
  return next;
}

void CategoryPasses::ForgetFingerprints() {
  check_.fingerprint.reset();
  if (first_) first_->check.fingerprint.reset();
}

RowCounts CategoryPasses::row_counts() const {
  const RowCheck& check = first_ ? first_->check : check_;
  return {check.rows, check.missing_rows};
}

gbt_feature_stats CategoryPasses::Stats(Workspace& /*workspace*/) const {
  const FirstPass first = first_ ? *first_ : EndOfFirstPass(0);
  gbt_feature_stats stats{};
  stats.rows = first.check.rows;
  stats.missing_rows = first.check.missing_rows;
  stats.total_weight = first.total_weight;
  stats.certified_error = first.floor_share;
  stats.summary_size = first.size;
  stats.is_exact = first.is_exact;
  return stats;
}

void CategoryPasses::Save(Writer& writer, Workspace& workspace) const {
  check_.Save(writer);
  if (!first_) return counts_.Save(writer);
  first_->check.Save(writer);
  writer.Weight(first_->total_weight);
  writer.Varint(first_->size);
  writer.Flag(first_->is_exact);
  writer.Weight(first_->floor_share);
  Vocabulary::Save(writer, candidates_.get());
  if (result_) return result_->Save(writer);
  sums_.Result(scale_, workspace.Get<CellBuffers>()).cells.Save(writer);
}

std::unique_ptr<CategoryPasses> CategoryPasses::Load(Reader& reader, int64_t buckets,
                                                     const PassTotals& first,
                                                     const PassTotals& current) {
  auto feature = std::make_unique<CategoryPasses>(false);
  feature->check_ = RowCheck::Load(reader, current.rows);
  feature->scale_ = current.weight.scale();
  if (buckets == 0) {
    feature->counts_ = CategoryCounts::Load(reader, kKept, current.rows);
    Reader::Expect(feature->counts_.total_weight() <= 1.001 * current.weight.rounded(),
                   "a feature weighs more than all the rows");
    return feature;
  }
  feature->first_ = {RowCheck::Load(reader, first.rows),
                     buckets,
                     reader.Weight(),
                     reader.Integer(0, first.rows, "a count of categories"),
                     reader.Flag(),
                     reader.Weight()};
  std::shared_ptr<const Vocabulary> candidates = Vocabulary::Load(reader);
  if (candidates == nullptr) {
    feature->result_ =
        std::make_shared<const FeatureBuckets>(FeatureBuckets::Load(reader, GBT_UPPER_EDGE, -1));
    Reader::Expect(feature->result_->vocabulary != nullptr,
                   "a feature's buckets are not of its kind");
    return feature;
  }
  feature->SetCandidates(std::move(candidates));
  const CellCounter& blank = feature->sums_;
  const CountedCells sums{Cells::Load(reader, blank.domain(), current.weight)};
  Reader::Expect(blank.limit().open->Cover(sums.cells), "a weight is that of no category");
  feature->sums_ = {blank.limit(), blank.domain(), sums};
  return feature;
}

}  // namespace gbt::exact
