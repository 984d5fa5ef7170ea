#include "core/exact/plan.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>
#include <utility>

#include "core/simd/sums.h"

namespace gbt::exact {
namespace {

// Every pass takes at least this many bits off the shift, so the passes come to an end.
constexpr int kLeastBits = 4;

// Puts the closed cells of `old` among the parts of its open ones. Gives kOpen for each part that
// may hold several values, or nothing if the parts of a cell do not add up to it.
std::optional<std::vector<CellAction>> Splice(const Cells& old, std::span<const int64_t> open,
                                              CountedCells& parts) {
  Cells& cells = parts.cells;
  std::vector<CellAction> actions(old.size() - std::ssize(open) + cells.size(), CellAction::kKeep);
  std::vector<Cells::Insertion> closed;
  int64_t part = 0;
  const auto take_parts_up_to = [&](int64_t last_key) {
    for (; part < cells.size() && cells.greatest(part) <= last_key; ++part) {
      // A cell whose greatest key is the lowest that it has room for has no other.
      const bool single = CellStart(cells.greatest(part), parts.shift) == cells.greatest(part);
      actions[part + closed.size()] = single ? CellAction::kKeep : CellAction::kOpen;
    }
  };
  for (int64_t i = 0; i < old.size(); ++i) {
    if (open.empty() || open.front() != i) {
      closed.push_back({i, part});
      continue;
    }
    open = open.subspan(1);
    const int64_t first = part;
    take_parts_up_to(old.greatest(i));
    const WideSum sum = cells.Total(first, part);
    if (!std::equal(old.weight(i), old.weight(i) + old.scale().words, sum.begin())) return {};
  }
  take_parts_up_to(INT64_MAX);  // In the first pass, all of them.
  cells.Insert(old, closed);
  return actions;
}

}  // namespace

std::shared_ptr<const Plan> Plan::Next(const Plan* previous, CountedCells counts,
                                       const FeatureRequest& request) {
  auto plan = std::make_shared<Plan>();
  const auto allowed = previous != nullptr ? Splice(previous->cells_, previous->open_, counts)
                                           : Splice({}, {}, counts);
  if (!allowed) return nullptr;
  const Cells& cells = counts.cells;
  Choice choice = Choose(cells, *allowed, request);
  plan->cut_ = std::move(choice.cut);
  const std::vector<CellAction>& actions = choice.actions;
  if (actions.empty()) return plan;

  plan->cells_ =
      Cells(cells.scale(), cells.size() - std::ranges::count(actions, CellAction::kJoin));
  plan->shift_ = counts.shift;
  for (int64_t first = 0, end = 1; first < cells.size(); first = end++) {
    while (end < cells.size() && actions[end] == CellAction::kJoin) ++end;
    if (actions[first] == CellAction::kOpen) plan->open_.push_back(plan->cells_.size());
    plan->cells_.Push(cells.least(first), cells.greatest(end - 1), cells.Total(first, end).data());
  }
  plan->Index(request.domain);
  return plan;
}

CellLimit Plan::LimitFor(const FeatureRequest& request) const {
  const int64_t open = std::ssize(open_);
  // Balanced boundaries depend on the cells, so their room must not depend on the other features.
  if (request.mode != GBT_CUT_QUANTILES) return {std::max<int64_t>(open << kLeastBits, 1 << 15)};
  // Quantiles do not. With few features, more room saves passes.
  return {std::max(open << 6, std::clamp<int64_t>((1 << 24) / request.features, 16, 1 << 18))};
}

void Plan::Index(Domain domain) {
  std::vector<int64_t> keys;
  keys.reserve(open_.size());
  for (const int64_t cell : open_) keys.push_back(cells_.greatest(cell));
  selector_ = std::make_unique<Selector>(keys, shift_, domain);
}

bool Plan::Allows(const CountedCells& counts) const {
  auto open = open_.begin();
  for (int64_t i = 0; i < counts.cells.size(); ++i) {
    while (open != open_.end() && cells_.greatest(*open) < counts.cells.greatest(i)) ++open;
    if (open == open_.end() || counts.cells.greatest(i) < OpenStart(*open)) return false;
  }
  return counts.shift <= std::max(shift_ - kLeastBits, 0);
}

bool Plan::operator==(const Plan& other) const {
  return cells_ == other.cells_ && shift_ == other.shift_ && open_ == other.open_ &&
         cut_ == other.cut_;
}

void Plan::Save(Writer& writer) const {
  writer.Varint(open_.size());
  int64_t previous = 0;
  if (is_final()) {
    writer.Varint(cut_.keys.size());
    for (const int64_t key : cut_.keys) SaveNextKey(writer, key, previous);
    writer.Flag(!cut_.shares.empty());
    if (!cut_.shares.empty()) writer.Weights(cut_.shares);
    return;
  }
  writer.Varint(shift_);
  cells_.Save(writer);
  for (const int64_t cell : open_) writer.Varint(cell - std::exchange(previous, cell + 1));
}

std::shared_ptr<const Plan> Plan::Load(Reader& reader, const FeatureRequest& request,
                                       const ExactTotal& total) {
  auto plan = std::make_shared<Plan>();
  const Domain domain = request.domain;
  plan->open_.resize(reader.Count(3));
  if (plan->is_final()) {
    std::vector<int64_t>& keys = plan->cut_.keys;
    keys.resize(reader.Count(1));
    int64_t previous = 0;
    for (int64_t& key : keys) key = LoadNextKey(reader, domain, previous);
    // A forced cut at the domain's greatest key is also the last boundary.
    const auto distinct = keys | std::views::take(std::max<int64_t>(std::ssize(keys) - 1, 0));
    const bool as_asked = request.mode == GBT_CUT_QUANTILES
                              ? keys.empty() || std::ssize(keys) == request.buckets
                              : std::ssize(keys) <= request.buckets &&
                                    std::ranges::adjacent_find(distinct) == distinct.end();
    Reader::Expect(as_asked && std::ranges::is_sorted(keys), "boundaries are not those asked for");
    if (reader.version() > 1 && reader.Flag()) {
      std::vector<double>& shares = plan->cut_.shares;
      shares.resize(keys.size());
      reader.Weights(shares);
      const double sum = simd::SumOf(shares);
      Reader::Expect(sum == 0 || std::abs(sum - 1) < 1e-6, "shares do not add up to 1");
    }
    return plan;
  }
  plan->shift_ = static_cast<int>(reader.Integer(1, Histogram::MaxShift(domain), "a shift"));
  plan->cells_ = Cells::Load(reader, domain, total);
  int64_t next = 0;
  for (int64_t& cell : plan->open_) {
    cell = next + reader.Integer(0, plan->cells_.size() - 1 - next, "an open cell");
    Reader::Expect(cell == 0 || plan->cells_.greatest(cell - 1) < plan->OpenStart(cell),
                   "cells overlap");
    next = cell + 1;
  }
  plan->Index(domain);
  return plan;
}

}  // namespace gbt::exact
