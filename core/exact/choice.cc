#include "core/exact/choice.h"

#include <algorithm>

#include "core/cuts/cuts.h"
#include "core/cuts/water_level.h"

namespace gbt::exact {
namespace {

// Opens the cells in which a quantile lies. The last quantile is the last cell's key already.
Choice ChooseQuantiles(const Cells& cells, std::span<const Fate> allowed, int64_t count) {
  const WideSum total = cells.Total();
  Choice choice{std::vector(cells.size(), Fate::kJoined), {}};
  choice.fates[0] = Fate::kKept;
  WideSum cumulative{};
  int64_t cell = -1;
  bool any_open = false;
  for (int64_t i = 0; i < count - 1; ++i) {
    // A whole number exceeds a fraction just when it exceeds the fraction's floor.
    const WideSum rank = FractionOf(total.data(), cells.scale().words, i, count - 1);
    VisitWords(cells.scale().words, [&](auto words) {
      while (!Less(rank.data(), cumulative.data(), words)) {
        Add(cumulative.data(), cells.weight(++cell), words);
      }
    });
    choice.boundaries.push_back(cells.key(cell));
    any_open |= allowed[cell] == Fate::kOpen;
    choice.fates[cell] = allowed[cell];
    if (cell + 1 < cells.size()) choice.fates[cell + 1] = Fate::kKept;
  }
  choice.boundaries.push_back(cells.key(cells.size() - 1));
  if (any_open) return {std::move(choice.fates), {}};
  return {{}, std::move(choice.boundaries)};
}

// Opens the cells that are heavy beside a bucket. Doubles are safe here: each is an exact sum,
// rounded once, and they are always taken in the same order.
Choice ChooseBalanced(const Cells& cells, std::span<const Fate> allowed, int64_t buckets) {
  const double total = ToDouble(cells.Total().data(), cells.scale());
  Summary summary(cells.size());
  std::vector<double> masses(cells.size());
  for (int64_t i = 0; i < cells.size(); ++i) {
    summary[i] = {cells.key(i), ToDouble(cells.weight(i), cells.scale()), 0, 0};
    masses[i] = std::max(summary[i].weight / total, 1e-290);  // As CutKeys sees it.
  }
  // Dividing a cell never lowers the level, so a cell that is light now stays so.
  const double light =
      cells.size() <= buckets
          ? 0
          : FillShares(static_cast<double>(buckets), 0, {masses}).level / kCellsPerBucket;

  std::vector<Fate> fates(cells.size(), Fate::kKept);
  bool any_open = false;
  double joined = 1;
  for (int64_t i = 0; i < cells.size(); ++i) {
    if (joined + masses[i] <= light) {
      fates[i] = Fate::kJoined;
      joined += masses[i];
    } else {
      joined = masses[i];
      if (masses[i] > light) fates[i] = allowed[i];
      any_open |= fates[i] == Fate::kOpen;
    }
  }
  if (any_open) return {std::move(fates), {}};
  return {{}, CutKeys(summary, GBT_CUT_BALANCED, buckets)};
}

}  // namespace

Choice Choose(const Cells& cells, std::span<const Fate> allowed, gbt_cut_mode mode,
              int64_t buckets) {
  if (cells.empty()) return {};
  return mode == GBT_CUT_QUANTILES ? ChooseQuantiles(cells, allowed, buckets)
                                   : ChooseBalanced(cells, allowed, buckets);
}

}  // namespace gbt::exact
