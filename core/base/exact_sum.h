// Sums of weights that never round. Every double is a whole multiple of a power of two, so a sum is
// an integer of enough words, and adding integers gives the same result in any order.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

namespace gbt {

// Just under the largest double, so that no order of summing overflows.
inline constexpr double kMaxTotalWeight = 1.79e308;

using Word = uint64_t;
__extension__ using DoubleWord = unsigned __int128;

// A sum is an integer of `words` words, the least first, times 2^low. No function here checks that
// a result fits: the scale of an ExactTotal holds every sum of the weights in it.
struct SumScale {
  int low = 0;
  int words = 1;

  bool operator==(const SumScale&) const = default;
};

// The lowest bit of a double, and the words from there to 2^63 times the largest.
inline constexpr int kLowestBit = -1074;
inline constexpr int kMaxWords = 34;

// Above the highest bit of a double.
inline constexpr int kNoBit = 1024;

// CellLimit for a sum at any scale, with a word to spare for a product.
using WideSum = std::array<Word, kMaxWords + 1>;

// Calls visit(words), with a constant in place of a usual count, so that loops over words unroll.
template <class Visit>
decltype(auto) VisitWords(int words, const Visit& visit) {
  if (words == 1) return visit(std::integral_constant<int, 1>());
  if (words == 2) return visit(std::integral_constant<int, 2>());
  return visit(words);
}

// A positive weight as odd x 2^exponent.
struct OddMultiple {
  explicit OddMultiple(double weight) {
    const auto bits = std::bit_cast<Word>(weight);
    const auto biased = static_cast<int>(bits >> 52);
    const int normal = biased > 0 ? 1 : 0;
    const Word mantissa = bits - (static_cast<Word>(biased - normal) << 52);
    const int zeros = std::countr_zero(mantissa);
    odd = mantissa >> zeros;
    exponent = kLowestBit + biased - normal + zeros;
  }

  Word odd;
  int exponent;
};

// Adds value x 2^bit.
inline void AddShifted(Word* sum, int words, Word value, int bit) {
  if (words == 1) {
    sum[0] += value << bit;
  } else if (words == 2) {
    const DoubleWord total = (DoubleWord{sum[1]} << 64 | sum[0]) + (DoubleWord{value} << bit);
    sum[0] = static_cast<Word>(total);
    sum[1] = static_cast<Word>(total >> 64);
  } else {
    sum += bit / 64;
    for (DoubleWord carry = DoubleWord{value} << (bit % 64); carry != 0; carry >>= 64) {
      carry += *sum;
      *sum++ = static_cast<Word>(carry);
    }
  }
}

// The weight is positive.
inline void AddWeight(Word* sum, SumScale scale, double weight) {
  const OddMultiple parts(weight);
  AddShifted(sum, scale.words, parts.odd, parts.exponent - scale.low);
}

inline void AddSum(Word* sum, const Word* term, int words) {
  if (words == 1) return AddShifted(sum, 1, term[0], 0);
  DoubleWord carry = 0;
  for (int i = 0; i < words; ++i, carry >>= 64) {
    carry += DoubleWord{sum[i]} + term[i];
    sum[i] = static_cast<Word>(carry);
  }
}

// The term is no larger than the sum.
void SubtractSum(Word* sum, const Word* term, int words);

inline bool IsLess(const Word* a, const Word* b, int words) {
  int top = words - 1;
  while (top > 0 && a[top] == b[top]) --top;
  return a[top] < b[top];
}

inline bool IsZero(const Word* sum, int words) {
  Word any = 0;
  for (int i = 0; i < words; ++i) any |= sum[i];
  return any == 0;
}

// Writes the same number at another scale, which must hold it.
void Rescale(const Word* sum, SumScale from, Word* rescaled, SumScale to);

// The nearest double, which does not depend on the scale.
double ToDouble(const Word* sum, SumScale scale);

// sum x numerator / denominator, rounded down.
WideSum FractionOf(const Word* sum, int words, Word numerator, Word denominator);

// A sum of any weights, which also finds the scale that they need.
class ExactTotal {
 public:
  ExactTotal() = default;
  ExactTotal(const Word* sum, SumScale scale);

  void Add(double weight, Word times) {
    if (weight == 0) return;
    const OddMultiple parts(weight);
    low_ = std::min(low_, parts.exponent);
    const DoubleWord product = DoubleWord{parts.odd} * times;
    const int bit = parts.exponent - kLowestBit;
    AddShifted(sum_.data(), kMaxWords, static_cast<Word>(product), bit);
    AddShifted(sum_.data(), kMaxWords, static_cast<Word>(product >> 64), bit + 64);
  }

  // Refuses a result above kMaxTotalWeight.
  ExactTotal operator+(const ExactTotal& other) const;
  bool operator==(const ExactTotal&) const = default;

  double rounded() const { return ToDouble(sum_.data(), kFullScale); }

  // Whether every sum of some of the weights is a double, so that adding doubles never rounds.
  bool has_exact_doubles() const;

  // The least scale that holds each of the weights, and their sum.
  SumScale scale() const;
  WideSum AtScale() const;

 private:
  static constexpr SumScale kFullScale{kLowestBit, kMaxWords};

  WideSum sum_{};
  int low_ = kNoBit;  // The lowest bit that is set in any of the weights.
};

}  // namespace gbt
