// The weight of each category, in bounded memory: a weighted, mergeable Misra-Gries summary, which
// keeps each count as a range in place of lowering it. docs/categories.md proves its bound.
#pragma once

#include <cstdint>
#include <vector>

#include "core/format/format.h"
#include "core/schema/text_index.h"
#include "core/table/text_column.h"

namespace gbt {

class CategoryCounts {
 public:
  // It is exact up to twice `kept` distinct values, and past that keeps at least `kept`, unless
  // they are long.
  explicit CategoryCounts(int32_t kept) : kept_(kept) {}

  // `weights` is null where each row weighs 1. Missing and weightless rows are left out.
  void Add(const TextChunk& chunk, const double* weights);

  // As Accumulator's.
  bool ReserveFor(const CategoryCounts& other);
  void Merge(const CategoryCounts& other);

  int32_t kept() const { return kept_; }
  void set_kept(int32_t kept) { kept_ = kept; }  // It takes effect at the next pruning.

  const TextIndex& texts() const { return texts_; }

  // For each of those, the weight that is certainly its own.
  std::vector<double> Weights() const;
  double total_weight() const { return total_weight_; }

  // The weight that is not certainly any kept category's own.
  double UncountedWeight() const;

  // No category, kept or not, weighs more than this above what is certainly its own.
  double most_missed() const { return most_missed_; }

  // Whether it has every value that was added.
  bool is_exact() const { return most_missed_ == 0 && longest_ <= GBT_MAX_CATEGORY_SIZE; }

  // most_missed() is below this share of the total, which depends on the rows and not on their
  // order.
  double MissedShareBound() const;

  void Save(Writer& writer) const;
  static CategoryCounts Load(Reader& reader, int32_t kept, int64_t rows);  // Of the feature.

 private:
  struct Count {
    double certain() const { return static_cast<double>(rows) + weight; }

    int64_t rows;  // Those that came without weights, which are quicker to count apart.
    double weight;
    double missed;  // What it may have weighed before it was last taken in.
  };

  void AddRows(const TextChunk& chunk);
  void AddWeights(const TextChunk& chunk, const double* weights);

  // The number of a row's text, which may be new. One that is too long to keep gets kAbsent.
  int32_t Insert(const TextChunk& chunk, int64_t i);

  int64_t kept_bytes() const { return 128 * int64_t{kept_}; }
  bool IsOverfull(int64_t size, int64_t long_bytes, bool has_pruned) const;
  void PruneIfOverfull();

  int32_t kept_;
  TextIndex texts_;
  std::vector<Count> counts_;
  double total_weight_ = 0;
  double most_missed_ = 0;
  int64_t longest_ = 0;  // The size of the longest text that was added, if any was long.
};

}  // namespace gbt
