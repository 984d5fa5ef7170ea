// An exact sum as a short list of doubles, its terms. The first has the sum's top 53 bits, and each
// of the others has the top 53 of what is left. A sum has no more terms than it had weights, so
// terms never take more memory than the rows did, however far apart the weights are.
#pragma once

#include <array>
#include <span>

#include "core/base/exact_sum.h"

namespace gbt::exact {

using TermBuffer = std::array<double, 64 * (kMaxWords + 1) / 53 + 1>;

// Adds up positive doubles, whose sum the scale holds.
class Adder {
 public:
  explicit Adder(SumScale scale);

  // Whether adding doubles has come to this sum without rounding.
  bool IsExact(double sum) const { return sum < exact_below_; }

  void Add(std::span<const double> weights, Word* sum) const;

  // The terms of their sum, valid until the next call.
  std::span<const double> TermsOf(std::span<const double> weights) {
    double sum = 0;
    for (const double weight : weights) sum += weight;
    if (weights.size() == 1 || IsExact(sum)) return {&(terms_[0] = sum), 1};
    Add(weights, sum_.data());
    return TakeTerms();
  }

  // The same for a sum at this scale.
  std::span<const double> TermsOf(const Word* sum) {
    std::copy_n(sum, scale_.words, sum_.data());
    return TakeTerms();
  }

 private:
  std::span<const double> TakeTerms();

  SumScale scale_;
  double exact_below_;
  WideSum sum_{};  // Zero between calls.
  TermBuffer terms_{};
};

// Whether these are the terms of some sum at this scale.
bool AreTerms(std::span<const double> terms, SumScale scale);

// The nearest double to their sum.
inline double Rounded(std::span<const double> terms) {
  if (terms.size() == 1) return terms[0];
  // A third term can only break a tie, as the lowest bit of the second does.
  return terms[0] + std::bit_cast<double>(std::bit_cast<Word>(terms[1]) | Word{terms.size() > 2});
}

}  // namespace gbt::exact
