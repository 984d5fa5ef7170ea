#include "core/quantile/exact/plan.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/quantile/exact/choice.h"

namespace gbt::exact {
namespace {

// Every pass takes at least this many bits off the shift, so the passes come to an end.
constexpr int kLeastBits = 4;

}  // namespace

std::shared_ptr<const Plan> Plan::Next(const Plan* previous, Counts counts, Goal goal,
                                       Domain domain) {
  std::vector<uint8_t> divisible;
  Cells cells;
  if (previous == nullptr) {
    divisible.resize(counts.cells.size());
    for (size_t i = 0; i < divisible.size(); ++i) {
      divisible[i] = counts.IsDivisible(counts.cells.key(static_cast<int64_t>(i))) ? 1 : 0;
    }
    cells = std::move(counts.cells);
  } else {
    // Puts the parts of each open cell in its place.
    const Cells& old = previous->cells_;
    const Cells& parts = counts.cells;
    const int words = old.scale().words;
    cells = Cells(old.scale(), old.size() + parts.size());
    divisible.resize(old.size() + parts.size());
    auto open = previous->open_.begin();
    for (int64_t i = 0, part = 0; i < old.size(); ++i) {
      if (open == previous->open_.end() || *open != i) {
        cells.Push(old.key(i), old.weight(i));
        continue;
      }
      ++open;
      WideSum sum{};
      for (; part < parts.size() && parts.key(part) <= old.key(i); ++part) {
        divisible[cells.size()] = counts.IsDivisible(parts.key(part)) ? 1 : 0;
        cells.Push(parts.key(part), parts.weight(part));
        Add(sum.data(), parts.weight(part), words);
      }
      if (!std::equal(sum.begin(), sum.begin() + words, old.weight(i))) return nullptr;
    }
  }

  auto plan = std::make_shared<Plan>();
  Choice choice = Choose(cells, divisible, goal.mode, goal.buckets);
  plan->boundaries_ = std::move(choice.boundaries);
  if (choice.fates.empty()) return plan;
  const int64_t joined = std::ranges::count(choice.fates, Fate::kJoined);
  plan->cells_ = Cells(cells.scale(), cells.size() - joined);
  plan->shift_ = counts.shift;
  for (int64_t i = 0; i < cells.size(); ++i) {
    if (choice.fates[i] == Fate::kOpen) plan->open_.push_back(plan->cells_.size());
    plan->cells_.Push(cells.key(i), cells.weight(i), choice.fates[i] == Fate::kJoined);
  }
  plan->Index(domain);
  return plan;
}

Room Plan::RoomFor(Goal goal) const {
  const int64_t open = std::ssize(open_);
  // Balanced boundaries depend on the cells, so their room must not depend on the other features.
  if (goal.mode == GBT_CUT_BALANCED) return {std::max<int64_t>(open << kLeastBits, 1 << 15)};
  // Quantiles do not. With few features, more room saves passes.
  return {std::max(open << 6, std::clamp<int64_t>((1 << 24) / goal.features, 16, 1 << 18))};
}

void Plan::Index(Domain domain) {
  simd::VisitDomain(domain, [&]<class T>(T) {
    using Key = simd::KeyFor<T>;
    // A cell is the keys above one edge and up to the next. One that starts at the lowest key has
    // no lower edge, which flips the parity of the positions inside.
    Key* const edges = edges_.Reserve<Key>(simd::SearchTree<Key>::Footprint(2 * std::ssize(open_)));
    int64_t size = 0;
    for (const int64_t cell : open_) {
      if (OpenStart(cell) > std::numeric_limits<Key>::min()) {
        edges[size++] = static_cast<Key>(OpenStart(cell) - 1);
      }
      edges[size++] = static_cast<Key>(cells_.key(cell));
    }
    inside_parity_ = size % 2 == 0 ? 1 : 0;
    std::get<simd::SearchTree<Key>>(trees_) = {edges, size};
  });
}

template <class Key>
RankedRows<Key> Plan::Select(RankedRows<Key> rows, Workspace& workspace) const {
  auto* indices = workspace.indices.Reserve<int32_t>(rows.size);
  const int64_t count = simd::IndicesWithParity(std::get<simd::SearchTree<Key>>(trees_), rows.keys,
                                                rows.size, inside_parity_, indices);
  Key* keys = workspace.selected_keys.Reserve<Key>(count);
  for (int64_t i = 0; i < count; ++i) keys[i] = rows.keys[indices[i]];
  if (rows.weights == nullptr) return {keys, nullptr, count};
  auto* weights = workspace.selected_weights.Reserve<double>(count);
  for (int64_t i = 0; i < count; ++i) weights[i] = rows.weights[indices[i]];
  return {keys, weights, count};
}

template RankedRows<int32_t> Plan::Select(RankedRows<int32_t>, Workspace&) const;
template RankedRows<int64_t> Plan::Select(RankedRows<int64_t>, Workspace&) const;

bool Plan::Allows(const Counts& counts) const {
  auto open = open_.begin();
  for (int64_t i = 0; i < counts.cells.size(); ++i) {
    while (open != open_.end() && cells_.key(*open) < counts.cells.key(i)) ++open;
    if (open == open_.end() || counts.cells.key(i) < OpenStart(*open)) return false;
  }
  return counts.shift <= std::max(shift_ - kLeastBits, 0);
}

bool Plan::operator==(const Plan& other) const {
  return cells_ == other.cells_ && shift_ == other.shift_ && open_ == other.open_ &&
         boundaries_ == other.boundaries_;
}

void Plan::Save(Writer& writer) const {
  writer.Varint(open_.size());
  int64_t previous = 0;
  if (is_final()) {
    writer.Varint(boundaries_.size());
    for (const int64_t key : boundaries_) SaveNextKey(writer, key, previous);
    return;
  }
  writer.Varint(shift_);
  cells_.Save(writer);
  for (const int64_t cell : open_) writer.Varint(cell - std::exchange(previous, cell + 1));
}

std::shared_ptr<const Plan> Plan::Load(Reader& reader, Holders holders, Goal goal,
                                       const TotalWeight& total) {
  auto plan = std::make_shared<Plan>();
  plan->open_.resize(reader.Count(3));
  if (plan->is_final()) {
    std::vector<int64_t>& keys = plan->boundaries_;
    keys.resize(reader.Count(1));
    int64_t previous = 0;
    for (int64_t& key : keys) key = LoadNextKey(reader, holders, previous);
    const bool as_asked =
        goal.mode == GBT_CUT_QUANTILES
            ? keys.empty() || std::ssize(keys) == goal.buckets
            : std::ssize(keys) <= goal.buckets && std::ranges::adjacent_find(keys) == keys.end();
    Reader::Expect(as_asked && std::ranges::is_sorted(keys), "boundaries are not those asked for");
    return plan;
  }
  plan->shift_ = static_cast<int>(reader.Integer(1, Histogram::kMaxShift, "a shift"));
  plan->cells_ = Cells::Load(reader, holders, total);
  int64_t next = 0;
  for (int64_t& cell : plan->open_) {
    cell = next + reader.Integer(0, plan->cells_.size() - 1 - next, "an open cell");
    Reader::Expect(cell == 0 || plan->cells_.key(cell - 1) < plan->OpenStart(cell),
                   "cells overlap");
    next = cell + 1;
  }
  plan->Index(holders.first());
  return plan;
}

}  // namespace gbt::exact
