#include "core/table/absent_weights.h"

#include <cmath>

#include "core/table/weights.h"

namespace gbt {

AbsentWeights::AbsentWeights(const Table& table) {
  if (table.weights() == nullptr) return;
  if (IsOneWeight(*table.weights())) {
    each_ = VisitWeights(*table.weights(), [](auto weight_of) { return weight_of(0); });
    return;
  }
  const ExactTotal total = ExactTotalWeight(table);
  scale_ = total.scale();
  total_ = total.AtScale();
  stored_.resize(table.features() * scale_.words);
}

void AbsentWeights::Remove(int64_t feature, std::span<const double> weights) {
  if (stored_.empty()) return;
  for (const double weight : weights) {
    if (weight > 0) AddWeight(&stored_[feature * scale_.words], scale_, weight);
  }
}

void AbsentWeights::Terms(int64_t feature, int64_t rows, std::vector<double>& terms) const {
  terms.clear();
  if (stored_.empty()) {
    // A product may round, but not one with a power of two.
    for (auto bits = static_cast<uint64_t>(rows); bits != 0 && each_ > 0; bits &= bits - 1) {
      terms.push_back(each_ * static_cast<double>(bits & -bits));
    }
    return;
  }
  WideSum absent = total_;
  SubtractSum(absent.data(), &stored_[feature * scale_.words], scale_.words);
  for (int half = 0; half < 2 * scale_.words; ++half) {
    const auto digits = static_cast<uint32_t>(absent[half / 2] >> half % 2 * 32);
    if (digits != 0) terms.push_back(std::ldexp(digits, scale_.low + 32 * half));
  }
}

}  // namespace gbt
