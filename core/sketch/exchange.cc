#include "core/sketch/exchange.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/base/checked.h"
#include "core/table/column.h"
#include "core/tensor/view.h"

namespace gbt {
namespace {

// The largest relative error of one addition.
constexpr double kFloat32Roundoff = 0x1p-24;
constexpr double kFloat64Roundoff = 0x1p-53;

struct RankedValue {
  // As Entry's gap and slack, but negative where the ranks are at odds.
  double GapAfter(const RankedValue& previous) const {
    return min_rank - (previous.min_rank + previous.weight);
  }
  double Slack() const { return max_rank - (min_rank + weight); }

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
  const Domain domain = DomainFor(values.dtype);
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

double TotalOf(const std::vector<RankedValue>& rows) {
  return rows.empty() ? 0 : rows.back().max_rank;
}

// The share of their scale by which rounding may set a summary's ranks at odds. It goes by the
// numbers and not by their type, because TensorFlow's float32 ranks may have been widened.
double ToleranceFor(const std::vector<RankedValue>& rows) {
  const auto all_numbers = [&](auto test) {
    return std::ranges::all_of(rows, [&](const RankedValue& row) {
      return test(row.weight) && test(row.min_rank) && test(row.max_rank);
    });
  };
  // Sums of this size keep four bits of fraction even in float32, so whole ones were not rounded.
  if (TotalOf(rows) < 0x1p20 && all_numbers([](double x) { return x == std::floor(x); })) return 0;
  // Each merge rounds every rank again, and with equal weights the errors lean the same way.
  constexpr double kMerges = 8192;
  const bool is_float32 =
      all_numbers([](double x) { return std::abs(x) <= FLT_MAX && x == static_cast<float>(x); });
  return kMerges * (is_float32 ? kFloat32Roundoff : kFloat64Roundoff);
}

// Refuses ranks that disagree by more than merging and the summary's stated `rounding` explain.
//
// A min rank is a sum of earlier weights, so it rounds on its own scale. TensorFlow's merge gets a
// max rank by subtracting from that of a later entry, so it rounds on the scale of the total.
void CheckRanks(const std::vector<RankedValue>& rows, double rounding, const std::string& name) {
  const double tolerance = ToleranceFor(rows);
  const auto noise_at = [&](double scale) { return tolerance * scale + 2 * rounding; };
  RankedValue previous{};
  for (size_t i = 0; i < rows.size(); ++i) {
    const RankedValue& row = rows[i];
    const double noise = noise_at(i == 0 ? row.weight : TotalOf(rows));
    const char* problem = nullptr;
    if (row.GapAfter(previous) < -noise_at(row.min_rank)) {
      problem = "its min rank is below the previous min rank plus weight";
    }
    if (row.Slack() < -noise || row.max_rank < row.weight - noise_at(row.weight)) {
      problem = "its max rank is below its min rank plus weight";
    }
    if (row.max_rank < previous.max_rank - noise) problem = "its max rank is below the previous";
    if (i == 0 && row.min_rank > 0) problem = "the first must be the minimum, with min rank 0";
    if ((i == 0 || i + 1 == rows.size()) && row.Slack() > noise) {
      problem = "at either end, max rank must be min rank plus weight";
    }
    if (problem != nullptr) {
      Fail(GBT_INVALID_ARGUMENT, name, " is inconsistent at entry ", i, " (weight ", row.weight,
           ", min rank ", row.min_rank, ", max rank ", row.max_rank, "): ", problem);
    }
    previous = row;
  }
}

// Whether the ranks leave only their last few bits uncertain. A larger gap may be rounding too, but
// it cannot be told from a value that was dropped.
bool IsExact(const std::vector<RankedValue>& rows, double roundoff) {
  const double tolerance = 32 * roundoff;
  RankedValue previous{};
  for (const RankedValue& row : rows) {
    if (row.GapAfter(previous) > tolerance * row.min_rank) return false;
    if (row.Slack() > tolerance * TotalOf(rows)) return false;
    previous = row;
  }
  return true;
}

}  // namespace

ExportedSummary::ExportedSummary(const Stream& stream)
    : rows_(stream.row_counts().rows), missing_rows_(stream.row_counts().missing) {
  std::vector<int64_t> keys;
  double below = 0;
  for (const Entry& entry : stream.summary()) {
    keys.push_back(entry.key);
    const double min_rank = below + entry.gap;
    below = min_rank + entry.weight;
    ranks_.insert(ranks_.end(), {entry.weight, min_rank, below + entry.slack});
  }
  values_ = Boundaries(stream.domain(), keys, Rounding::kNone);
  rounding_ = stream.RoundingError();
}

gbt_summary ExportedSummary::View() const {
  const tensor_view ranks{
      const_cast<double*>(ranks_.data()), TENSOR_FLOAT64, 2, {values_.size(), 3}, {3, 1}};
  return {values_.View(), ranks, rows_, missing_rows_, rounding_, {}};
}

Feature ImportSummary(const gbt_summary& summary, int64_t feature, const Budget& budget) {
  const std::string name = Text("summaries[", feature, "]");
  const std::vector<RankedValue> rows = ReadRows(summary, name);
  const int64_t least_rows = CheckedAdd(std::ssize(rows), summary.missing_rows, name + ".rows");
  if (summary.missing_rows < 0 || (summary.rows != 0 && summary.rows < least_rows)) {
    Fail(GBT_INVALID_ARGUMENT, name, " has ", rows.size(), " values and ", summary.missing_rows,
         " missing rows, but ", summary.rows, " rows");
  }
  const double total = TotalOf(rows);
  if (std::isnan(summary.rounding) || summary.rounding < 0 || summary.rounding > total) {
    Fail(GBT_INVALID_ARGUMENT, name, ".rounding is ", summary.rounding,
         ", outside 0 to its total weight");
  }
  CheckRanks(rows, summary.rounding, name);
  const double roundoff =
      summary.ranks.dtype == TENSOR_FLOAT32 ? kFloat32Roundoff : kFloat64Roundoff;
  const bool exact = IsExact(rows, roundoff);

  // Ranks that rounding left at odds are moved until they agree. The largest move is certified.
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
  if (!(sum <= kMaxTotalWeight) || !std::isfinite(summary.rounding + moved))
    Fail(GBT_LIMIT_EXCEEDED, "the total weight of ", name, " overflows");
  // No more can lie at or below a key than lies below the next.
  for (size_t i = entries.size(); i > 1; --i) {
    entries[i - 2].slack = std::min(entries[i - 2].slack, entries[i - 1].uncertainty());
  }
  // An empty summary says nothing of its feature's type.
  HeldType type = rows.empty() ? HeldType() : HeldType::Of(summary.values.dtype);
  auto stream = std::make_unique<Stream>(
      budget, type.domain(), std::move(entries), std::max(summary.rows, least_rows),
      summary.missing_rows, summary.rounding + moved + (whole ? 0 : 2 * roundoff * total));
  Workspace workspace;
  type.SeeKept(stream->Keys(workspace));
  return {type, std::move(stream)};
}

}  // namespace gbt
