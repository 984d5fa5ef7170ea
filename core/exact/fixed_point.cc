#include "core/exact/fixed_point.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/base/checked.h"
#include "core/table/weights.h"

namespace gbt::exact {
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

void Rescale(const Word* sum, Scale from, Word* rescaled, Scale to) {
  for (int i = 0; i < to.words; ++i) {
    rescaled[i] = BitsFrom(sum, from.words, to.low - from.low + 64 * i);
  }
}

double ToDouble(const Word* sum, Scale scale) {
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

TotalWeight::TotalWeight(const Table& table) {
  if (table.rows() == 0) return;
  if (table.weights() == nullptr) {
    Add(1, table.rows());
    return;
  }
  VisitWeights(*table.weights(), [&](auto weight_of) {
    if (table.weights()->rank == 0) return Add(weight_of(0), table.rows());
    for (int64_t row = 0; row < table.rows(); ++row) Add(weight_of(row), 1);
  });
}

inline void TotalWeight::Add(double weight, Word times) {
  if (weight == 0) return;
  const Binary binary(weight);
  low_ = std::min(low_, binary.exponent);
  const DoubleWord product = DoubleWord{binary.odd} * times;
  const int bit = binary.exponent - kLowestBit;
  AddShifted(sum_.data(), kMaxWords, static_cast<Word>(product), bit);
  AddShifted(sum_.data(), kMaxWords, static_cast<Word>(product >> 64), bit + 64);
}

TotalWeight TotalWeight::operator+(const TotalWeight& other) const {
  WideSum limit{};
  AddWeight(limit.data(), kFullScale, kMaxTotalWeight);
  TotalWeight total = *this;
  exact::Add(total.sum_.data(), other.sum_.data(), kMaxWords);
  total.low_ = std::min(low_, other.low_);
  if (Less(limit.data(), total.sum_.data(), kMaxWords)) {
    Fail(GBT_LIMIT_EXCEEDED, "the total weight overflows: ", rounded(), " so far, and ",
         other.rounded(), " more");
  }
  return total;
}

Scale TotalWeight::scale() const {
  if (low_ == kNoBit) return {};
  const int bits = BitWidth(sum_.data(), kMaxWords) - (low_ - kLowestBit);
  return {low_, static_cast<int>(DivideRoundingUp(bits, 64))};
}

WideSum TotalWeight::AtScale() const {
  WideSum sum{};
  Rescale(sum_.data(), kFullScale, sum.data(), scale());
  return sum;
}

void TotalWeight::Save(Writer& writer) const {
  writer.Varint(low_ - kLowestBit);
  if (low_ == kNoBit) return;
  const WideSum sum = AtScale();
  writer.Varint(scale().words);
  for (const Word word : std::span(sum).first(scale().words)) writer.Varint(word);
}

TotalWeight TotalWeight::Load(Reader& reader) {
  TotalWeight total;
  total.low_ = kLowestBit + static_cast<int>(reader.Integer(0, kNoBit - kLowestBit, "an exponent"));
  if (total.low_ == kNoBit) return total;
  const Scale scale{total.low_, static_cast<int>(reader.Integer(1, kMaxWords, "a count of words"))};
  WideSum sum{};
  for (Word& word : std::span(sum).first(scale.words)) word = reader.Varint();
  Reader::Expect(sum[scale.words - 1] != 0, "a total weight has a leading zero");
  Reader::Expect(ToDouble(sum.data(), scale) <= kMaxTotalWeight, "a total weight overflows");
  Rescale(sum.data(), scale, total.sum_.data(), kFullScale);
  return total;
}

}  // namespace gbt::exact
