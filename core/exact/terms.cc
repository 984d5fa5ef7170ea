#include "core/exact/terms.h"

#include <bit>
#include <cmath>
#include <utility>

#include "core/simd/sums.h"

namespace gbt::exact {
namespace {

constexpr int kDigits = 53;

// As std::ldexp, which is slow.
double Scaled(Word digits, int exponent) {
  const auto value = static_cast<double>(static_cast<int64_t>(digits));
  if (std::abs(exponent) > 1022) return std::ldexp(value, exponent);
  return value * std::bit_cast<double>(static_cast<Word>(exponent + 1023) << 52);
}

}  // namespace

Adder::Adder(SumScale scale) : scale_(scale), exact_below_(Scaled(1, scale.low + kDigits)) {}

void Adder::Add(std::span<const double> weights, Word* sum) const {
  constexpr size_t kWorthVectors = 16;
  if (scale_.words == 1 && weights.size() >= kWorthVectors) {
    const double all = simd::SumOf(weights);
    if (IsExact(all)) return AddWeight(sum, scale_, all);
  }
  VisitWords(scale_.words, [&](auto words) {
    for (const double weight : weights) AddWeight(sum, {scale_.low, words}, weight);
  });
}

std::span<const double> Adder::TakeTerms() {
  size_t count = 0;
  for (int top = scale_.words - 1; top >= 0; --top) {
    while (sum_[top] != 0) {
      // The term starts `cut` bits into this word, or else in the word below.
      const int cut = std::max(std::bit_width(sum_[top]) - kDigits, -64 * top);
      Word digits = 0;
      if (cut >= 0) {
        digits = sum_[top] >> cut;
        sum_[top] -= digits << cut;
      } else {
        digits = std::exchange(sum_[top], 0) << -cut | sum_[top - 1] >> (64 + cut);
        sum_[top - 1] &= ~Word{0} >> -cut;
      }
      terms_[count++] = Scaled(digits, scale_.low + 64 * top + cut);
    }
  }
  return std::span(terms_).first(count);
}

bool AreTerms(std::span<const double> terms, SumScale scale) {
  int end = scale.low + 64 * scale.words;  // Just above the highest bit that a term may have.
  for (const double term : terms) {
    if (std::isnan(term) || term <= 0 || term > kMaxTotalWeight) return false;
    const OddMultiple parts(term);
    const int width = parts.exponent + std::bit_width(parts.odd);
    if (parts.exponent < scale.low || width > end) return false;
    end = width - kDigits;
  }
  return !terms.empty();
}

}  // namespace gbt::exact
