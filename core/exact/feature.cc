#include "core/exact/feature.h"

#include <algorithm>
#include <utility>

#include "core/exact/changed.h"
#include "core/simd/ties.h"
#include "core/tensor/dtype.h"

namespace gbt::exact {
namespace {

void SaveCensus(Writer& writer, const Census& census) {
  writer.Varint(census.missing_rows);
  writer.Fixed(census.fingerprint);
}

Census LoadCensus(Reader& reader, int64_t rows) {
  return {reader.Integer(0, rows, "a count of missing rows"), reader.Fixed<uint64_t>()};
}

}  // namespace

void Feature::CheckRoomFor(Holders added, int64_t index) const {
  CheckJoinable(holders_, added, index);
  if (first_ && (holders_ & added).first() != domain()) {
    Fail(GBT_TYPE_MISMATCH, "feature ", index, " was held as ", NameOf(DtypeOf(domain())),
         " in the first pass, and a later one cannot widen it to take ", added.Describe());
  }
}

void Feature::Widen(Holders added, Scale scale, Workspace& workspace) {
  const Domain from = domain();
  holders_ = holders_ & added;
  if (domain() == from) return;
  Counts counts = tally_.Result(scale, workspace);
  if (!counts.cells.empty()) min_key_ = PlaceExactly(min_key_, from, domain()).key;
  counts.cells.Convert(from, domain());
  if (counts.shift > 0) {
    // The cells of two domains do not nest. All that survives is the profile, and the next pass
    // counts the whole range again, as if the feature had been this wide from the start.
    counts = {Cells::Merged(counts.cells, Cells(scale, 0), kMaxShift), kMaxShift};
  }
  tally_ = Tally(Room::FirstPass(), std::move(counts));
}

void Feature::Witness(Census rows) {
  census_.missing_rows += rows.missing_rows;
  census_.fingerprint += rows.fingerprint;
}

template <class Key>
void Feature::Add(RankedRows<Key> rows, Scale scale, Workspace& workspace) {
  if (rows.size == 0 || final_plan() != nullptr) return;
  if (!first_) min_key_ = std::min<int64_t>(min_key_, simd::EndsOf(rows.keys, rows.size).min);
  tally_.Add(plan_ ? plan_->selector().Select(rows, workspace) : rows, scale, workspace);
}

template void Feature::Add(RankedRows<int32_t>, Scale, Workspace&);
template void Feature::Add(RankedRows<int64_t>, Scale, Workspace&);

Feature Feature::Blank() const {
  Feature blank;
  blank.holders_ = holders_;
  blank.tally_ = Tally(tally_.room());
  blank.first_ = first_;
  blank.plan_ = plan_;
  return blank;
}

bool Feature::HasPlanOf(const Feature& other) const {
  if (!first_ || !other.first_) return !first_ && !other.first_;
  return domain() == other.domain() &&
         first_->census.missing_rows == other.first_->census.missing_rows &&
         first_->census.fingerprint == other.first_->census.fingerprint &&
         (plan_ == other.plan_ || (plan_ && other.plan_ && *plan_ == *other.plan_));
}

void Feature::Merge(Feature other, Scale scale, Workspace& workspace) {
  Widen(other.holders_, scale, workspace);
  other.Widen(holders_, scale, workspace);
  Witness(other.census_);
  min_key_ = std::min(min_key_, other.min_key_);
  tally_.Add(other.tally_.Result(scale, workspace), scale, workspace);
}

Feature Feature::Next(Goal goal, Scale scale, int64_t index, Workspace& workspace) const {
  if (first_ && census_.missing_rows != first_->census.missing_rows) {
    RefuseChanged(Text("feature ", index, " is missing in ", census_.missing_rows,
                       " rows, but was in ", first_->census.missing_rows));
  }
  const auto refuse_values = [&] {
    RefuseChanged(Text("feature ", index, " has other values, or they have other weights"));
  };
  if (first_ && census_.fingerprint != first_->census.fingerprint) refuse_values();

  Counts counts = tally_.Result(scale, workspace);
  Feature next;
  next.holders_ = holders_;
  next.first_ = first_ ? *first_ : FirstPass{census_, ProfileOf(counts)};
  if (counts.shift == kMaxShift) return next;
  next.plan_ = plan_;
  if (!final_plan()) next.plan_ = Plan::Next(plan_.get(), std::move(counts), goal, domain());
  if (next.plan_ == nullptr) refuse_values();
  next.tally_ = Tally(next.plan_->RoomFor(goal));
  return next;
}

Profile Feature::Describe(Scale scale, Workspace& workspace) const {
  return first_ ? first_->profile : ProfileOf(tally_.Result(scale, workspace));
}

Profile Feature::ProfileOf(const Counts& counts) const {
  const Cells& cells = counts.cells;
  if (cells.empty()) return {};
  return {ToDouble(cells.Total().data(), cells.scale()), min_key_, cells.key(cells.size() - 1),
          cells.size(), counts.shift == 0};
}

void Feature::Save(Writer& writer, Scale scale, Workspace& workspace) const {
  writer.Varint(holders_.bits());
  if (first_) {
    const Profile& profile = first_->profile;
    SaveCensus(writer, first_->census);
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
  SaveCensus(writer, census_);
  const Counts counts = tally_.Result(scale, workspace);
  counts.cells.Save(writer);
  if (counts.cells.empty()) return;
  writer.Varint(counts.shift);
  if (!first_) writer.Fixed(min_key_);
}

Feature Feature::Load(Reader& reader, const Context& context) {
  Feature feature;
  const Holders holders(reader.Integer(1, Holders::kAll, "a feature's types"));
  feature.holders_ = holders;
  Room room = Room::FirstPass();
  if (context.goal) {
    feature.first_ = {LoadCensus(reader, context.first_rows), {.total_weight = reader.Weight()}};
    if (Profile& profile = feature.first_->profile; profile.total_weight > 0) {
      profile = {profile.total_weight, LoadKey(reader, holders), LoadKey(reader, holders),
                 reader.Integer(1, context.first_rows, "a count of cells"), reader.Flag()};
      Reader::Expect(profile.min_key <= profile.max_key, "a minimum is above its maximum");
    }
    if (reader.Flag()) {
      feature.plan_ = Plan::Load(reader, holders, *context.goal, context.first_total);
      room = feature.plan_->RoomFor(*context.goal);
    }
  }
  feature.census_ = LoadCensus(reader, context.rows);

  Counts counts{Cells::Load(reader, holders, context.total)};
  const Cells& cells = counts.cells;
  Reader::Expect(cells.size() <= context.rows, "there are more cells than rows");
  if (!cells.empty()) {
    counts.shift = static_cast<int>(reader.Integer(0, kMaxShift, "a shift"));
    const bool was_widened = !feature.first_ && counts.shift == kMaxShift;
    Reader::Expect(counts.shift <= Histogram::MaxShift(holders.first()) || was_widened,
                   "a shift is too coarse");
    for (int64_t i = 1; i < cells.size(); ++i) {
      Reader::Expect(!InSameCell(cells.key(i - 1), cells.key(i), counts.shift), "cells overlap");
    }
    Reader::Expect(room.FinestShift(cells, counts.shift) == counts.shift,
                   "there are too many cells");
    Reader::Expect(!feature.plan_ || feature.plan_->Allows(counts), "cells are outside their plan");
    if (!feature.first_) {
      feature.min_key_ = LoadKey(reader, holders);
      Reader::Expect(feature.min_key_ <= cells.key(0), "a minimum is above a value");
    }
  }
  feature.tally_ = Tally(room, std::move(counts));
  return feature;
}

}  // namespace gbt::exact
