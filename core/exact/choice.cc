#include "core/exact/choice.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/cuts/fair_share.h"

namespace gbt::exact {
namespace {

// For a least weight, cells are divided until they allow this part of the buckets that the values
// might. The rest are worth under 0.003 bit.
constexpr double kEnoughBuckets = 0.998;
constexpr int64_t kFewBuckets = 256;

// To bound memory, a pass opens only so many cells that are this small a part of a bucket.
constexpr int64_t kFineCellsPerBucket = 128;
constexpr int64_t kMostFineCells = 16384;

struct CellRole {
  bool divisible;       // It has several values, and may be opened.
  bool follows_forced;  // Its greatest key is the first above a forced cut.
  bool spans_forced;    // And its least key is not.
};

// Opens the cells in which a quantile lies. The last quantile is the last cell's key already.
Choice ChooseQuantiles(const Cells& cells, std::span<const CellAction> allowed, int64_t count) {
  const SumScale scale = cells.scale();
  const WideSum total = cells.Total();
  const double whole = ToDouble(total.data(), scale);
  std::vector<int64_t> found;
  const Adder adder(scale);
  int64_t cell = 0;
  WideSum below{};  // The weight of the cells before that one.
  WideSum further{};
  for (int64_t i = 0; i < count - 1; ++i) {
    // A whole number exceeds a fraction just when it exceeds the fraction's floor.
    const WideSum rank = FractionOf(total.data(), scale.words, i, count - 1);
    const auto try_to_pass = [&](int64_t step) {
      if (cell + step >= cells.size()) return false;
      std::copy_n(below.data(), scale.words, further.data());
      adder.Add(cells.terms(cell, cell + step), further.data());
      if (IsLess(rank.data(), further.data(), scale.words)) return false;
      std::copy_n(further.data(), scale.words, below.data());
      cell += step;
      return true;
    };
    // Rounded sums nearly always find the cell, and exact ones confirm it. Failing that, the steps
    // double and then halve, since many cells are added faster at once.
    double left = ToDouble(rank.data(), scale) - ToDouble(below.data(), scale);
    int64_t likely = cell;
    while (likely + 1 < cells.size() && (left -= cells.terms(likely)[0]) >= 0) ++likely;
    try_to_pass(likely - cell);
    int64_t step = 1;
    while (try_to_pass(step)) step *= 2;
    while ((step /= 2) > 0) try_to_pass(step);
    found.push_back(cell);
  }

  Choice choice;
  if (std::ranges::any_of(found, [&](int64_t i) { return allowed[i] == CellAction::kOpen; })) {
    choice.actions.resize(cells.size(), CellAction::kJoin);
    choice.actions[0] = CellAction::kKeep;
    for (const int64_t i : found) {
      choice.actions[i] = allowed[i];
      if (i + 1 < cells.size()) choice.actions[i + 1] = CellAction::kKeep;
    }
    return choice;
  }
  found.push_back(cells.size() - 1);
  for (int64_t start = 0; const int64_t last : found) {
    const WideSum weight = cells.Total(std::exchange(start, last + 1), last + 1);
    choice.cut.keys.push_back(cells.greatest(last));
    choice.cut.shares.push_back(ToDouble(weight.data(), scale) / whole);
  }
  return choice;
}

// Fills buckets from the left, ending each as soon as it has the least weight. That makes the most.
struct GreedyBuckets {
  double least;
  double count = 0;
  double pending = 0;

  void Add(double mass, bool divisible) {
    pending += mass;
    if (pending < least) return;
    count += divisible ? std::floor(pending / least) : 1;
    pending = divisible ? std::fmod(pending, least) : 0;
  }
};

// Each greedy bucket truly ends between where it would if cells could be divided anywhere, and
// where it does at their edges. Opens the cells between the two, until the counts agree.
void OpenForLeastWeight(std::span<const double> masses, std::span<const CellRole> roles,
                        double least, double level, int64_t buckets,
                        std::span<CellAction> actions) {
  GreedyBuckets most{least};
  GreedyBuckets sure{least};
  double lead = 0;  // What `most` had gained when the two last began a bucket together.
  std::vector<size_t> doubtful;
  for (size_t i = 0; i < masses.size(); ++i) {
    // A cell that spans a forced cut may have nearly all of its mass on either side.
    if (roles[i].spans_forced) most.Add(masses[i], true);
    if (roles[i].follows_forced) most.pending = sure.pending = 0;
    if (most.pending == 0 && sure.pending == 0) lead = most.count - sure.count;
    most.Add(masses[i], roles[i].divisible);
    if (roles[i].divisible && most.count - lead > sure.count) doubtful.push_back(i);
    if (!roles[i].spans_forced) sure.Add(masses[i], false);
  }
  // Where buckets are few, each counts, so there must be some to spare before the least is no
  // limit.
  const auto plenty = static_cast<double>(std::max(buckets, std::min(2 * buckets, kFewBuckets)));
  if (sure.count >= std::min(kEnoughBuckets * most.count, plenty)) return;
  int64_t fine_cells = 0;
  for (const size_t i : doubtful) {
    const bool is_fine = masses[i] * kFineCellsPerBucket <= std::max(least, level);
    if (!is_fine || ++fine_cells <= kMostFineCells) actions[i] = CellAction::kOpen;
  }
}

// Opens the cells that are heavy beside a bucket, and those that the rules need divided. Doubles
// are safe here: each is an exact sum, rounded once, and they are always taken in the same order.
Choice ChooseBalanced(const Cells& cells, std::span<const CellAction> allowed,
                      const FeatureRequest& request) {
  const int64_t buckets = request.buckets;
  const double total = cells.RoundedTotal();
  std::vector<ValueGroup> groups(cells.size());
  std::vector<double> masses(cells.size());
  for (int64_t i = 0; i < cells.size(); ++i) {
    const int64_t next = cells.least(std::min(i + 1, cells.size() - 1));
    groups[i] = {Rounded(cells.terms(i)), {cells.greatest(i), next}};
    masses[i] = std::max(groups[i].weight / total, kLeastMass);
  }
  // Dividing a cell never lowers a bucket's share, so a cell that is light now stays so.
  const double level =
      cells.size() <= buckets ? 0 : DealIntoShares(static_cast<double>(buckets), 0, {masses}).share;
  const double light = level / kCellsPerBucket;
  const double least =
      std::max(request.rules.min_weight * (1 - kForgivenShortfall) / total, kLeastMass);
  // Near the least weight, a bucket may need any edge that there is.
  const bool may_join = request.rules.min_weight == 0 || 4 * least < level;

  std::vector<CellAction> actions(cells.size(), CellAction::kKeep);
  std::vector<CellRole> roles(cells.size());
  std::span<const int64_t> forced = request.rules.forced;
  double joined = 1;
  for (int64_t i = 0; i < cells.size(); ++i) {
    roles[i].divisible = allowed[i] == CellAction::kOpen && cells.least(i) < cells.greatest(i);
    for (; !forced.empty() && forced.front() < cells.greatest(i); forced = forced.subspan(1)) {
      roles[i].follows_forced = true;
      roles[i].spans_forced = forced.front() >= cells.least(i);
    }
    if (masses[i] > light || roles[i].spans_forced) actions[i] = allowed[i];
    if (may_join && !roles[i].follows_forced && joined + masses[i] <= light) {
      actions[i] = CellAction::kJoin;
      joined += masses[i];
    } else {
      joined = roles[i].spans_forced ? 1 : masses[i];
    }
  }
  if (!may_join) OpenForLeastWeight(masses, roles, least, level, buckets, actions);
  if (std::ranges::contains(actions, CellAction::kOpen)) return {std::move(actions), {}};
  return {{}, CutBalanced(groups, {buckets, request.domain, request.midway}, request.rules)};
}

}  // namespace

Choice Choose(const Cells& cells, std::span<const CellAction> allowed,
              const FeatureRequest& request) {
  if (cells.empty())
    return {{}, CutBalanced({}, {request.buckets, request.domain, false}, request.rules)};
  return request.mode == GBT_CUT_QUANTILES ? ChooseQuantiles(cells, allowed, request.buckets)
                                           : ChooseBalanced(cells, allowed, request);
}

}  // namespace gbt::exact
