// Exact mode's part of the saved format.
#include <algorithm>
#include <utility>

#include "core/exact/passes.h"

namespace gbt::exact {
namespace {

// More than any data takes, as a pass resolves at least 4 of 64 bits.
constexpr int64_t kMaxPasses = 16;

void SaveTotals(Writer& writer, const PassTotals& totals) {
  writer.Varint(totals.rows);
  const SumScale scale = totals.weight.scale();
  const bool is_zero = totals.weight == ExactTotal();
  writer.Varint((is_zero ? kNoBit : scale.low) - kLowestBit);
  if (is_zero) return;
  const WideSum sum = totals.weight.AtScale();
  writer.Varint(scale.words);
  for (const Word word : std::span(sum).first(scale.words)) writer.Varint(word);
}

PassTotals LoadTotals(Reader& reader) {
  const int64_t rows = reader.Integer(0, INT64_MAX, "a row count");
  const int low =
      kLowestBit + static_cast<int>(reader.Integer(0, kNoBit - kLowestBit, "an exponent"));
  if (low == kNoBit) return {rows, {}};
  Reader::Expect(rows > 0, "there is weight without rows");
  const SumScale scale{low, static_cast<int>(reader.Integer(1, kMaxWords, "a count of words"))};
  WideSum sum{};
  for (Word& word : std::span(sum).first(scale.words)) word = reader.Varint();
  Reader::Expect(sum[scale.words - 1] != 0, "a total weight has a leading zero");
  Reader::Expect(ToDouble(sum.data(), scale) <= kMaxTotalWeight, "a total weight overflows");
  return {rows, ExactTotal(sum.data(), scale)};
}

RowCheck LoadNumberCheck(Reader& reader, int64_t rows, Domain domain) {
  RowCheck check = RowCheck::Load(reader, rows);
  // Format 1 hashed 64-bit integers in another way.
  if (reader.version() == 1 && !IsFloat(domain)) check.fingerprint.reset();
  return check;
}

// Refuses cells that no counter with this limit and plan could have given.
void CheckCounted(const CountedCells& counted, const CellLimit& limit, const Plan* plan) {
  const Cells& cells = counted.cells;
  for (int64_t i = 0; i < cells.size(); ++i) {
    const bool is_apart =
        i == 0 || !limit.InSameCell(cells.greatest(i - 1), cells.greatest(i), counted.shift);
    const bool is_one_cell = counted.shift == kMaxShift ||
                             limit.InSameCell(cells.least(i), cells.greatest(i), counted.shift);
    Reader::Expect(is_apart && is_one_cell, "cells overlap");
  }
  Reader::Expect(limit.FinestShift(cells, counted.shift) == counted.shift,
                 "there are too many cells");
  Reader::Expect(plan == nullptr || plan->Allows(counted), "cells are outside their plan");
}

}  // namespace

void FeaturePasses::Save(Writer& writer, Workspace& workspace) const {
  if (first_) {
    const Profile& profile = first_->profile;
    first_->check.Save(writer);
    writer.Weight(profile.total_weight);
    if (profile.total_weight > 0) {
      writer.Fixed(profile.min_key);
      writer.Fixed(profile.max_key);
      writer.Varint(profile.cells);
      writer.Flag(profile.is_exact);
    }
    writer.Flag(plan_ != nullptr);
    if (plan_) plan_->Save(writer);
  }
  check_.Save(writer);
  const CountedCells counted = Counted(workspace);
  counted.cells.Save(writer);
  if (!counted.cells.empty()) writer.Varint(counted.shift);
}

std::unique_ptr<FeaturePasses> FeaturePasses::Load(Reader& reader, Domain domain,
                                                   const FeatureRequest* request,
                                                   const PassTotals& first,
                                                   const PassTotals& current) {
  auto feature = std::make_unique<FeaturePasses>(domain, false);
  CellLimit limit;
  if (request != nullptr) {
    feature->first_ = {LoadNumberCheck(reader, first.rows, domain),
                       {.total_weight = reader.Weight()},
                       request->buckets};
    if (Profile& profile = feature->first_->profile; profile.total_weight > 0) {
      profile = {profile.total_weight, LoadKey(reader, domain), LoadKey(reader, domain),
                 reader.Integer(1, first.rows, "a count of cells"), reader.Flag()};
      Reader::Expect(profile.min_key <= profile.max_key, "a minimum is above its maximum");
    }
    if (reader.Flag()) {
      feature->plan_ =
          Plan::Load(reader, *request, feature->first_->check.present_rows(), first.weight);
      limit = feature->plan_->limit();
    }
  }
  feature->check_ = LoadNumberCheck(reader, current.rows, domain);
  feature->scale_ = current.weight.scale();

  const Domain counted_in = request != nullptr ? request->domain : domain;
  CountedCells counted{Cells::Load(reader, counted_in, current.weight)};
  Reader::Expect(counted.cells.size() <= current.rows, "there are more cells than rows");
  if (!counted.cells.empty()) {
    counted.shift = static_cast<int>(reader.Integer(0, kMaxShift, "a shift"));
    const bool changed_domain = request == nullptr && counted.shift == kMaxShift;
    Reader::Expect(counted.shift <= Histogram::MaxShift(counted_in) || changed_domain,
                   "a shift is too coarse");
    if (reader.version() == 1 && request == nullptr) {
      const int64_t least = LoadKey(reader, domain);
      Reader::Expect(least <= counted.cells.greatest(0), "a minimum is above a value");
      counted.cells.SetLeastOfFirst(least);
    }
    CheckCounted(counted, limit, feature->plan_.get());
  }
  feature->counter_ = {limit, counted_in, counted};
  return feature;
}

void Passes::Save(Writer& writer, std::span<const Feature> features, const Schema& schema) const {
  writer.Varint(is_finished() ? 1 : ended_);  // A fit may take fewer to the same end.
  writer.Flag(resting_);
  writer.Flag(lacks_least_keys_);
  SaveTotals(writer, current_);
  if (ended_ == 0) return;
  SaveTotals(writer, first_);
  writer.Varint(mode_);
  for (int64_t i = 0; i < schema.features(); ++i) writer.Varint(BucketsAsked(features, schema, i));
}

Accumulation Passes::Load(Reader& reader, const Schema& schema) {
  const int64_t count = schema.features();
  Passes passes;
  passes.ended_ = reader.Integer(0, kMaxPasses, "a count of passes");
  passes.resting_ = reader.Flag();
  if (reader.version() > 1) passes.lacks_least_keys_ = reader.Flag();
  passes.current_ = LoadTotals(reader);
  if (reader.version() == 1)
    passes.lacks_least_keys_ = passes.ended_ > 0 || passes.current_.rows > 0;
  Reader::Expect(!passes.resting_ || passes.current_.rows == 0, "there are rows outside a pass");
  std::vector<int64_t> buckets;
  if (passes.ended_ > 0) {
    passes.first_ = LoadTotals(reader);
    Reader::Expect(passes.first_.rows > 0, "the first pass has no rows");
    passes.mode_ = static_cast<gbt_cut_mode>(reader.Integer(0, INT32_MAX, "a mode"));
    while (std::ssize(buckets) < count)
      buckets.push_back(reader.Integer(0, INT64_MAX, "a bucket count"));
    CutRequest{passes.mode_, 0, buckets}.Check();
  }
  const auto load = [&](int64_t i, const HeldType& type) -> std::unique_ptr<Accumulator> {
    if (schema.is_categorical(i)) {
      return CategoryPasses::Load(reader, buckets.empty() ? 0 : buckets[i], passes.first_,
                                  passes.current_);
    }
    if (passes.ended_ == 0)
      return FeaturePasses::Load(reader, type.domain(), nullptr, {}, passes.current_);
    const FeatureRequest request = passes.RequestFor(schema, i, type, passes.mode_, buckets[i]);
    return FeaturePasses::Load(reader, type.domain(), &request, passes.first_, passes.current_);
  };
  std::vector<Feature> features = LoadFeatures(reader, count, load);
  Reader::Expect(passes.is_finished() == AreFinal(features, schema),
                 "the features disagree on whether the passes are over");
  return {passes.Clone(), std::move(features)};
}

}  // namespace gbt::exact
