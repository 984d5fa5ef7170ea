#include "core/base/exact_sum.h"

#include <algorithm>
#include <cmath>

#include "core/base/checked.h"

namespace gbt {
namespace {

int BitWidth(const Word* sum, int words) {
  int top = words - 1;
  while (top > 0 && sum[top] == 0) --top;
  return 64 * top + static_cast<int>(std::bit_width(sum[top]));
}

// The 64 bits from `bit` on. There are zeros beyond both ends of the sum.
Word BitsFrom(const Word* sum, int words, int bit) {
  const auto word = [&](int i) { return DoubleWord{i >= 0 && i < words ? sum[i] : 0}; };
  return static_cast<Word>((word((bit >> 6) + 1) << 64 | word(bit >> 6)) >> (bit & 63));
}

}  // namespace

void SubtractSum(Word* sum, const Word* term, int words) {
  DoubleWord borrow = 0;
  for (int i = 0; i < words; ++i) {
    const DoubleWord difference = DoubleWord{sum[i]} - term[i] - borrow;
    sum[i] = static_cast<Word>(difference);
    borrow = difference >> 127;
  }
}

void Rescale(const Word* sum, SumScale from, Word* rescaled, SumScale to) {
  for (int i = 0; i < to.words; ++i) {
    rescaled[i] = BitsFrom(sum, from.words, to.low - from.low + 64 * i);
  }
}

double ToDouble(const Word* sum, SumScale scale) {
  const int dropped = std::max(BitWidth(sum, scale.words) - 64, 0);
  // Whether any bit is dropped decides a tie.
  const bool inexact =
      !IsZero(sum, dropped / 64) || (sum[dropped / 64] & ((Word{1} << (dropped % 64)) - 1)) != 0;
  const auto top = static_cast<double>(BitsFrom(sum, scale.words, dropped) | Word{inexact});
  return scale.low + dropped == 0 ? top : std::ldexp(top, scale.low + dropped);
}

WideSum FractionOf(const Word* sum, int words, Word numerator, Word denominator) {
  WideSum result{};
  DoubleWord carry = 0;
  for (int i = 0; i < words; ++i, carry >>= 64) {
    carry += DoubleWord{sum[i]} * numerator;
    result[i] = static_cast<Word>(carry);
  }
  result[words] = static_cast<Word>(carry);
  DoubleWord rest = 0;
  for (int i = words; i >= 0; --i, rest %= denominator) {
    rest = rest << 64 | result[i];
    result[i] = static_cast<Word>(rest / denominator);
  }
  return result;
}

ExactTotal::ExactTotal(const Word* sum, SumScale scale) : low_(scale.low) {
  Rescale(sum, scale, sum_.data(), kFullScale);
}

ExactTotal ExactTotal::operator+(const ExactTotal& other) const {
  WideSum limit{};
  AddWeight(limit.data(), kFullScale, kMaxTotalWeight);
  ExactTotal total = *this;
  AddSum(total.sum_.data(), other.sum_.data(), kMaxWords);
  total.low_ = std::min(low_, other.low_);
  if (IsLess(limit.data(), total.sum_.data(), kMaxWords)) {
    Fail(GBT_LIMIT_EXCEEDED, "the total weight overflows: ", rounded(), " so far, and ",
         other.rounded(), " more");
  }
  return total;
}

bool ExactTotal::has_exact_doubles() const {
  return BitWidth(sum_.data(), kMaxWords) - (low_ - kLowestBit) <= 53;
}

SumScale ExactTotal::scale() const {
  if (low_ == kNoBit) return {};
  const int bits = BitWidth(sum_.data(), kMaxWords) - (low_ - kLowestBit);
  return {low_, static_cast<int>(DivideRoundingUp(bits, 64))};
}

WideSum ExactTotal::AtScale() const {
  WideSum sum{};
  Rescale(sum_.data(), kFullScale, sum.data(), scale());
  return sum;
}

}  // namespace gbt
