#include "core/categories/category_counts.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/reserve.h"
#include "core/categories/tally.h"
#include "core/simd/sort.h"
#include "core/simd/sums.h"

namespace gbt {
namespace {

// Texts may take this much before any is dropped, so that long categories are counted exactly too.
constexpr int64_t kExactBytes = 64 << 20;

}  // namespace

void CategoryCounts::Add(const TextChunk& chunk, const double* weights) {
  weights == nullptr ? AddRows(chunk) : AddWeights(chunk, weights);
  PruneIfOverfull();
}

void CategoryCounts::AddRows(const TextChunk& chunk) {
  std::array<int32_t, TextChunk::kMaxSize> numbers;
  // Rows that are missing or too long are counted as the first category, and taken off again.
  int64_t too_long = 0;
  chunk.FindOrElse(texts_, numbers.data(), [&](int64_t i) {
    const int32_t number = Insert(chunk, i);
    too_long += number < 0 ? 1 : 0;
    return std::max(number, 0);
  });
  chunk.ForEachMissing([&](int64_t i) { numbers[i] = 0; });
  const int64_t missing = chunk.CountMissing();
  total_weight_ += static_cast<double>(chunk.size() - missing);
  if (texts_.empty()) return;
  Tally(std::span(numbers).first(chunk.size()), texts_.size(),
        [counts = counts_.data()](int64_t i) -> auto& { return counts[i].rows; });
  counts_[0].rows -= missing + too_long;
}

void CategoryCounts::AddWeights(const TextChunk& chunk, const double* weights) {
  std::array<int32_t, TextChunk::kMaxSize> numbers;
  chunk.FindOrElse(texts_, numbers.data(), [&](int64_t i) {
    return weights[i] != 0 ? Insert(chunk, i) : TextIndex::kAbsent;
  });
  double sum = 0;
  for (int64_t i = 0; i < chunk.size(); ++i) {
    if (!chunk.is_present(i)) continue;
    sum += weights[i];
    if (numbers[i] >= 0) counts_[numbers[i]].weight += weights[i];
  }
  total_weight_ += sum;
}

inline int32_t CategoryCounts::Insert(const TextChunk& chunk, int64_t i) {
  const TextKey key = chunk.key(i);
  if (key.is_long()) longest_ = std::max(longest_, static_cast<int64_t>(key.size()));
  if (key.size() > GBT_MAX_CATEGORY_SIZE) return TextIndex::kAbsent;
  const int32_t number = texts_.Insert(key, chunk.LongText(i));
  if (number == std::ssize(counts_)) counts_.push_back({0, 0, most_missed_});
  return number;
}

bool CategoryCounts::ReserveFor(const CategoryCounts& other) {
  const int64_t size = int64_t{texts_.size()} + other.texts_.size();
  if (other.most_missed_ > 0 ||
      IsOverfull(size, texts_.long_bytes() + other.texts_.long_bytes(), most_missed_ > 0))
    return false;
  texts_.ReserveFor(other.texts_);
  ReserveAtLeast(counts_, size);
  return true;
}

void CategoryCounts::Merge(const CategoryCounts& other) {
  // A category that one side lacks may have weighed up to that side's most_missed_ there.
  const int32_t ours = texts_.size();
  std::vector<bool> is_shared(other.most_missed_ > 0 ? ours : 0);
  for (int32_t i = 0; i < other.texts_.size(); ++i) {
    const int32_t number = texts_.Insert(other.texts_.key(i), [&] { return other.texts_[i]; });
    if (number >= ours) counts_.push_back({0, 0, most_missed_});
    if (number < std::ssize(is_shared)) is_shared[number] = true;
    counts_[number].rows += other.counts_[i].rows;
    counts_[number].weight += other.counts_[i].weight;
    counts_[number].missed += other.counts_[i].missed;
  }
  for (size_t i = 0; i < is_shared.size(); ++i)
    counts_[i].missed += is_shared[i] ? 0 : other.most_missed_;
  total_weight_ += other.total_weight_;
  most_missed_ += other.most_missed_;
  longest_ = std::max(longest_, other.longest_);
  PruneIfOverfull();
}

std::vector<double> CategoryCounts::Weights() const {
  std::vector<double> weights(counts_.size());
  std::ranges::transform(counts_, weights.begin(), &Count::certain);
  return weights;
}

double CategoryCounts::UncountedWeight() const {
  double counted = 0;
  for (const Count& count : counts_) counted += count.certain();
  return std::max(total_weight_ - counted, 0.0);
}

double CategoryCounts::MissedShareBound() const {
  const int64_t fewest_kept =
      kept_bytes() / std::clamp<int64_t>(longest_, 1, GBT_MAX_CATEGORY_SIZE);
  return most_missed_ > 0 ? 1 / static_cast<double>(std::min<int64_t>(kept_, fewest_kept)) : 0;
}

// Until the first pruning, more values never make this false. So whether there is ever a pruning
// depends on the values alone.
bool CategoryCounts::IsOverfull(int64_t size, int64_t long_bytes, bool has_pruned) const {
  const bool is_large = long_bytes > 2 * kept_bytes();
  return size > 2 * int64_t{kept_} ||
         (is_large && (has_pruned || size > kept_ || long_bytes > kExactBytes));
}

// Keeps those that may be heaviest, the earlier among equals, for as long as they fit.
void CategoryCounts::PruneIfOverfull() {
  const int32_t size = texts_.size();
  if (!IsOverfull(size, texts_.long_bytes(), most_missed_ > 0)) return;
  // The bits of positive doubles order as they do, so their negations sort the heaviest first.
  const auto rank_of = [&](int32_t i) {
    return -std::bit_cast<int64_t>(counts_[i].certain() + counts_[i].missed);
  };
  const auto bytes_of = [&](int32_t i) {
    return texts_.key(i).is_long() ? static_cast<int64_t>(texts_.key(i).size()) : 0;
  };
  std::vector<int64_t> ranks(size);
  for (int32_t i = 0; i < size; ++i) ranks[i] = rank_of(i);
  simd::Sort(ranks.data(), size);
  // The lightest rank whose betters all fit. Some of its own are dropped.
  int64_t last = std::min(kept_, size - 1);
  const auto bytes_above = [&](int64_t rank) {
    int64_t bytes = 0;
    for (int32_t i = 0; i < size && texts_.long_bytes() > 0; ++i)
      bytes += rank_of(i) < rank ? bytes_of(i) : 0;
    return bytes;
  };
  if (texts_.long_bytes() > kept_bytes()) {
    const auto candidates = std::span(ranks).first(last + 1);
    const auto end = std::unique(candidates.begin(), candidates.end());
    last = std::partition_point(candidates.begin(), end,
                                [&](int64_t rank) { return bytes_above(rank) <= kept_bytes(); }) -
           candidates.begin() - 1;
  }
  const int64_t border = ranks[last];
  int64_t room = kept_;
  for (int32_t i = 0; i < size; ++i) room -= rank_of(i) < border ? 1 : 0;
  int64_t byte_room = kept_bytes() - bytes_above(border);

  std::vector<int32_t> kept;
  kept.reserve(kept_);
  for (int32_t i = 0; i < size; ++i) {
    const int64_t rank = rank_of(i);
    if (rank == border) {
      --room;
      byte_room -= bytes_of(i);
    }
    if (rank > border || (rank == border && (room < 0 || byte_room < 0))) continue;
    counts_[kept.size()] = counts_[i];
    kept.push_back(i);
  }
  most_missed_ = std::max(most_missed_, std::bit_cast<double>(-border));
  counts_.resize(kept.size());
  texts_.Keep(kept);
}

void CategoryCounts::Save(Writer& writer) const {
  writer.Weight(total_weight_);
  writer.Weight(most_missed_);
  writer.Varint(longest_);
  writer.Varint(counts_.size());
  for (int32_t i = 0; i < texts_.size(); ++i) {
    writer.String(texts_[i]);
    writer.Varint(counts_[i].rows);
  }
  std::vector<double> weights(counts_.size());
  for (const auto field : {&Count::weight, &Count::missed}) {
    std::ranges::transform(counts_, weights.begin(), field);
    writer.Weights(weights);
  }
}

CategoryCounts CategoryCounts::Load(Reader& reader, int32_t kept, int64_t rows) {
  CategoryCounts loaded(kept);
  loaded.total_weight_ = reader.Weight();
  loaded.most_missed_ = reader.Weight();
  loaded.longest_ = reader.Integer(0, INT64_MAX, "a size");
  loaded.counts_.resize(reader.Count(2));
  for (Count& count : loaded.counts_) {
    const std::string_view text = reader.String();
    const int32_t next = loaded.texts_.size();
    Reader::Expect(text.size() <= GBT_MAX_CATEGORY_SIZE && loaded.texts_.Insert(text) == next,
                   "a category is too long, or repeated");
    rows -= count.rows = reader.Integer(0, rows, "a category's rows");
  }
  std::vector<double> weights(loaded.counts_.size());
  for (const auto field : {&Count::weight, &Count::missed}) {
    reader.Weights(weights);
    for (size_t i = 0; i < weights.size(); ++i) loaded.counts_[i].*field = weights[i];
  }
  // Sums in another order may round a little higher.
  const double most = 1.001 * loaded.total_weight_;
  const auto is_sound = [&](const Count& count) {
    return count.certain() > 0 && count.missed <= 1.001 * loaded.most_missed_;
  };
  Reader::Expect(loaded.total_weight_ <= 1.001 * kMaxTotalWeight && loaded.most_missed_ <= most &&
                     simd::SumOf(loaded.Weights()) <= most &&
                     std::ranges::all_of(loaded.counts_, is_sound),
                 "the weights of categories disagree");
  return loaded;
}

}  // namespace gbt
