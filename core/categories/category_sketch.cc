#include "core/categories/category_sketch.h"

#include <algorithm>
#include <array>

#include "core/base/scratch.h"
#include "core/categories/tally.h"

namespace gbt {
namespace {

struct EntryBuffers {
  Scratch rows;
  Scratch weights;
};

}  // namespace

void CategorySketch::Add(const CategoryRows& rows, Workspace& workspace) {
  rows_.rows += rows.size;
  has_weights_ |= rows.weights != nullptr;
  if (rows.column.HasSmallDictionary(rows.size)) return AddByEntry(rows, workspace);
  rows.ForEachChunk([&](const TextChunk& chunk, const double* weights) {
    rows_.missing += chunk.CountMissing();
    counts_.Add(chunk, weights);
  });
}

// Sums the rows of each of a dictionary's entries, and then adds each entry once.
void CategorySketch::AddByEntry(const CategoryRows& rows, Workspace& workspace) {
  auto& buffers = workspace.Get<EntryBuffers>();
  const int32_t entries = rows.column.dictionary.size;
  auto* const counts = buffers.rows.Reserve<int32_t>(entries + 1);
  auto* const weights = buffers.weights.Reserve<double>(entries + 1);
  std::fill_n(counts, entries + 1, 0);
  std::fill_n(weights, entries + 1, 0);
  std::array<int32_t, TextChunk::kMaxSize> buffer;
  for (int64_t done = 0; done < rows.size; done += std::ssize(buffer)) {
    const int64_t size = std::min<int64_t>(rows.size - done, std::ssize(buffer));
    const std::span indices(rows.column.ReadIndices(rows.first + done, size, buffer.data()), size);
    Tally(indices, entries + 1, [=](int64_t i) -> auto& { return counts[i]; });
    for (int64_t i = 0; i < size && rows.weights != nullptr; ++i)
      weights[indices[i]] += rows.weights[done + i];
  }
  if (rows.weights == nullptr) std::copy_n(counts, entries, weights);
  rows_.missing += counts[entries];
  const TextColumn column = rows.column.Entries();
  CategoryRows{column, 0, entries, weights}.ForEachChunk(
      [&](const TextChunk& chunk, const double* own) {
        for (int64_t i = 0; i < chunk.size(); ++i)
          rows_.missing += chunk.is_present(i) ? 0 : counts[own - weights + i];
        counts_.Add(chunk, own);
      });
}

bool CategorySketch::ReserveFor(const Accumulator& other) {
  return counts_.ReserveFor(static_cast<const CategorySketch&>(other).counts_);
}

void CategorySketch::Merge(const Accumulator& accumulator, Workspace& /*workspace*/) {
  const auto& other = static_cast<const CategorySketch&>(accumulator);
  rows_ = {rows_.rows + other.rows_.rows, rows_.missing + other.rows_.missing};
  has_weights_ |= other.has_weights_;
  counts_.Merge(other.counts_);
}

gbt_feature_stats CategorySketch::Stats(Workspace& /*workspace*/) const {
  gbt_feature_stats stats{};
  stats.rows = rows_.rows;
  stats.missing_rows = rows_.missing;
  stats.total_weight = counts_.total_weight();
  stats.summary_size = size();
  stats.is_exact = counts_.is_exact();
  if (stats.total_weight == 0) return stats;
  stats.certified_error = counts_.most_missed() / stats.total_weight + RoundingShare();
  return stats;
}

// A sum of n weights, in any order, is within n roundings of the truth.
double CategorySketch::RoundingShare() const {
  return has_weights_ ? 0x1p-52 * static_cast<double>(rows_.rows) : 0;
}

void CategorySketch::Save(Writer& writer, Workspace& /*workspace*/) const {
  writer.Varint(rows_.rows);
  writer.Varint(rows_.missing);
  writer.Flag(has_weights_);
  counts_.Save(writer);
}

std::unique_ptr<CategorySketch> CategorySketch::Load(Reader& reader, int32_t kept) {
  auto sketch = std::make_unique<CategorySketch>(kept);
  sketch->rows_.rows = reader.Integer(0, INT64_MAX, "a row count");
  sketch->rows_.missing = reader.Integer(0, sketch->rows_.rows, "a count of missing rows");
  sketch->has_weights_ = reader.Flag();
  sketch->counts_ = CategoryCounts::Load(reader, kept, sketch->rows_.rows);
  return sketch;
}

}  // namespace gbt
