#include "core/exact/choice.h"

#include <algorithm>
#include <utility>

#include "core/cuts/fair_share.h"

namespace gbt::exact {
namespace {

// Opens the cells in which a quantile lies. The last quantile is the last cell's key already.
Choice ChooseQuantiles(const Cells& cells, std::span<const CellAction> allowed, int64_t count) {
  const WideSum total = cells.Total();
  Choice choice{std::vector(cells.size(), CellAction::kJoin), {}};
  choice.actions[0] = CellAction::kKeep;
  WideSum cumulative{};
  int64_t cell = -1;
  bool any_open = false;
  const double whole = ToDouble(total.data(), cells.scale());
  auto end_bucket = [&, start = int64_t{0}](int64_t last) mutable {
    const WideSum weight = cells.Total(std::exchange(start, last + 1), last + 1);
    choice.cut.keys.push_back(cells.greatest(last));
    choice.cut.shares.push_back(ToDouble(weight.data(), cells.scale()) / whole);
  };
  for (int64_t i = 0; i < count - 1; ++i) {
    // A whole number exceeds a fraction just when it exceeds the fraction's floor.
    const WideSum rank = FractionOf(total.data(), cells.scale().words, i, count - 1);
    VisitWords(cells.scale().words, [&](auto words) {
      while (!IsLess(rank.data(), cumulative.data(), words)) {
        AddSum(cumulative.data(), cells.weight(++cell), words);
      }
    });
    end_bucket(cell);
    any_open |= allowed[cell] == CellAction::kOpen;
    choice.actions[cell] = allowed[cell];
    if (cell + 1 < cells.size()) choice.actions[cell + 1] = CellAction::kKeep;
  }
  end_bucket(cells.size() - 1);
  if (any_open) return {std::move(choice.actions), {}};
  return {{}, std::move(choice.cut)};
}

// Opens the cells that are heavy beside a bucket. Doubles are safe here: each is an exact sum,
// rounded once, and they are always taken in the same order.
Choice ChooseBalanced(const Cells& cells, std::span<const CellAction> allowed,
                      const FeatureRequest& request) {
  const int64_t buckets = request.buckets;
  const double total = ToDouble(cells.Total().data(), cells.scale());
  std::vector<ValueGroup> groups(cells.size());
  std::vector<double> masses(cells.size());
  for (int64_t i = 0; i < cells.size(); ++i) {
    const int64_t next = cells.least(std::min(i + 1, cells.size() - 1));
    groups[i] = {ToDouble(cells.weight(i), cells.scale()), {cells.greatest(i), next}};
    masses[i] = std::max(groups[i].weight / total, kLeastMass);
  }
  // Dividing a cell never lowers a bucket's share, so a cell that is light now stays so.
  const double light =
      cells.size() <= buckets
          ? 0
          : DealIntoShares(static_cast<double>(buckets), 0, {masses}).share / kCellsPerBucket;

  std::vector<CellAction> actions(cells.size(), CellAction::kKeep);
  bool any_open = false;
  double joined = 1;
  for (int64_t i = 0; i < cells.size(); ++i) {
    if (joined + masses[i] <= light) {
      actions[i] = CellAction::kJoin;
      joined += masses[i];
    } else {
      joined = masses[i];
      if (masses[i] > light) actions[i] = allowed[i];
      any_open |= actions[i] == CellAction::kOpen;
    }
  }
  if (any_open) return {std::move(actions), {}};
  return {{}, CutBalanced(groups, {buckets, request.domain, request.midway}, request.rules)};
}

}  // namespace

Choice Choose(const Cells& cells, std::span<const CellAction> allowed,
              const FeatureRequest& request) {
  if (cells.empty()) return {};
  return request.mode == GBT_CUT_QUANTILES ? ChooseQuantiles(cells, allowed, request.buckets)
                                           : ChooseBalanced(cells, allowed, request);
}

}  // namespace gbt::exact
