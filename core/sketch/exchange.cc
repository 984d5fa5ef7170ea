#include "core/sketch/exchange.h"

#include <algorithm>
#include <cmath>

#include "core/base/checked.h"
#include "core/table/table.h"
#include "core/tensor/view.h"

namespace gbt {
namespace {

struct RankedValue {
  int64_t key;
  double weight;
  double min_rank;
  double max_rank;
};

// Reads a summary's rows, and refuses those that are wrong on their own.
std::vector<RankedValue> ReadRows(const gbt_summary& summary, const std::string& name) {
  const tensor_view& values = summary.values;
  const tensor_view& ranks = summary.ranks;
  CheckValues(values, 1, name + ".values");
  CheckView(ranks, 2, name + ".ranks");
  if (ranks.dtype != TENSOR_FLOAT32 && ranks.dtype != TENSOR_FLOAT64) {
    Fail(GBT_TYPE_MISMATCH, name, ".ranks must be float32 or float64, but is ",
         NameOf(ranks.dtype));
  }
  if (ranks.shape[0] != values.shape[0] || ranks.shape[1] != 3) {
    Fail(GBT_SHAPE_MISMATCH, name, ".ranks has shape ", ShapeText(ranks), ", but must be [",
         values.shape[0], ", 3]");
  }
  const Domain domain = Holders::Of(values.dtype).first();
  std::vector<RankedValue> rows;
  for (int64_t i = 0; i < values.shape[0]; ++i) {
    const auto key = ReadKey(values.data, values.dtype, i * values.strides[0], domain);
    if (!key) Fail(GBT_INVALID_ARGUMENT, name, " has the value NaN at entry ", i);
    if (i > 0 && *key <= rows.back().key) {
      Fail(GBT_INVALID_ARGUMENT, name, " is not strictly increasing: entry ", i, " is ",
           ValueText(*key, domain), " after ", ValueText(rows.back().key, domain));
    }
    const auto number = [&](int64_t column) {
      const int64_t index = i * ranks.strides[0] + column * ranks.strides[1];
      const double read = ranks.dtype == TENSOR_FLOAT32
                              ? static_cast<const float*>(ranks.data)[index]
                              : static_cast<const double*>(ranks.data)[index];
      if (!std::isfinite(read) || read < 0 || (column == 0 && read == 0)) {
        Fail(GBT_INVALID_ARGUMENT, name, " has the ", column == 0 ? "weight " : "rank ", read,
             " at entry ", i, ": weights must be positive, ranks not negative, and both finite");
      }
      return read;
    };
    rows.push_back({*key, number(0), number(1), number(2)});
  }
  return rows;
}

// Refuses ranks that disagree by more than `tolerance` of their size. Returns whether they leave no
// more than that uncertain, and so are those of an exact summary.
bool CheckRanks(const std::vector<RankedValue>& rows, double tolerance, const std::string& name) {
  bool exact = true;
  RankedValue previous{};
  for (size_t i = 0; i < rows.size(); ++i) {
    const RankedValue& row = rows[i];
    const double noise = tolerance * row.max_rank;
    const double gap = row.min_rank - (previous.min_rank + previous.weight);
    const double slack = row.max_rank - (row.min_rank + row.weight);
    const char* problem = nullptr;
    if (gap < -noise) problem = "its min rank is below the previous min rank plus weight";
    if (slack < -noise) problem = "its max rank is below its min rank plus weight";
    if (row.max_rank < previous.max_rank - noise) problem = "its max rank is below the previous";
    if (i == 0 && row.min_rank > 0) problem = "the first must be the minimum, with min rank 0";
    if ((i == 0 || i + 1 == rows.size()) && slack > noise) {
      problem = "at either end, max rank must be min rank plus weight";
    }
    if (problem != nullptr) {
      Fail(GBT_INVALID_ARGUMENT, name, " is inconsistent at entry ", i, " (weight ", row.weight,
           ", min rank ", row.min_rank, ", max rank ", row.max_rank, "): ", problem);
    }
    exact = exact && gap <= noise && slack <= noise;
    previous = row;
  }
  return exact;
}

}  // namespace

ExportedSummary::ExportedSummary(Stream stream, Workspace& workspace)
    : rows_(stream.rows()), missing_rows_(stream.missing_rows()) {
  stream.Settle(workspace);
  std::vector<int64_t> keys;
  double below = 0;
  for (const Entry& entry : stream.summary()) {
    keys.push_back(entry.key);
    const double min_rank = below + entry.gap;
    below = min_rank + entry.weight;
    ranks_.insert(ranks_.end(), {entry.weight, min_rank, below + entry.slack});
  }
  values_ = Boundaries(stream.domain(), keys);
  rounding_ = stream.RoundingError();
}

gbt_summary ExportedSummary::View() const {
  const tensor_view ranks{
      const_cast<double*>(ranks_.data()), TENSOR_FLOAT64, 2, {values_.size(), 3}, {3, 1}};
  return {values_.View(), ranks, rows_, missing_rows_, rounding_, {}};
}

Stream ImportSummary(const gbt_summary& summary, int64_t feature, Workspace& workspace) {
  const std::string name = Text("summaries[", feature, "]");
  const std::vector<RankedValue> rows = ReadRows(summary, name);
  const int64_t least_rows = CheckedAdd(std::ssize(rows), summary.missing_rows, name + ".rows");
  if (summary.missing_rows < 0 || (summary.rows != 0 && summary.rows < least_rows)) {
    Fail(GBT_INVALID_ARGUMENT, name, " has ", rows.size(), " values and ", summary.missing_rows,
         " missing rows, but ", summary.rows, " rows");
  }
  const double total = rows.empty() ? 0 : rows.back().max_rank;
  if (std::isnan(summary.rounding) || summary.rounding < 0 || summary.rounding > total) {
    Fail(GBT_INVALID_ARGUMENT, name, ".rounding is ", summary.rounding,
         ", outside 0 to its total weight");
  }
  const double roundoff = summary.ranks.dtype == TENSOR_FLOAT32 ? 0x1p-24 : 0x1p-53;
  const bool exact = CheckRanks(rows, 32 * roundoff, name);

  // Where rounding left the ranks at odds, ours differ from the given ones, and that is owed.
  Summary entries;
  double sum = 0;
  double moved = 0;
  bool whole = total * roundoff < 1;
  for (const RankedValue& row : rows) {
    const bool is_end = entries.empty() || entries.size() + 1 == rows.size();
    const double gap = exact ? 0 : std::max(row.min_rank - sum, 0.0);
    sum += gap + row.weight;
    const double slack = exact || is_end ? 0 : std::max(row.max_rank - sum, 0.0);
    entries.push_back({row.key, row.weight, gap, slack});
    moved = std::max(
        {moved, std::abs(sum - (row.min_rank + row.weight)), std::abs(sum + slack - row.max_rank)});
    for (const double number : {row.weight, gap, slack})
      whole = whole && number == std::floor(number);
  }
  if (!(sum <= kMaxTotalWeight))
    Fail(GBT_LIMIT_EXCEEDED, "the total weight of ", name, " overflows");
  // No more can lie at or below a key than lies below the next.
  for (size_t i = entries.size(); i > 1; --i) {
    entries[i - 2].slack = std::min(entries[i - 2].slack, entries[i - 1].uncertainty());
  }
  // An empty summary says nothing of its feature's type.
  return {rows.empty() ? Holders() : Holders::Of(summary.values.dtype),
          std::move(entries),
          std::max(summary.rows, least_rows),
          summary.missing_rows,
          summary.rounding + moved + (whole ? 0 : 2 * roundoff * total),
          workspace};
}

}  // namespace gbt
