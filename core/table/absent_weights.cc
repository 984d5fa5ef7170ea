#include "core/table/absent_weights.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/table/weights.h"

namespace gbt {
namespace {

// A positive double is digits x 2^exponent.
struct Binary {
  explicit Binary(double weight) {
    const auto bits = std::bit_cast<uint64_t>(weight);
    const auto biased = static_cast<int>(bits >> 52);
    constexpr uint64_t kLeadingOne = uint64_t{1} << 52;
    digits = (bits & (kLeadingOne - 1)) | (biased > 0 ? kLeadingOne : 0);
    exponent = std::max(biased, 1) - 1075;
  }

  uint64_t digits;
  int exponent;
};

// Adds a weight to the number in `words`, or takes it away. The result must fit and not be
// negative.
template <bool kAdd>
void Apply(double weight, int low_bit, uint64_t* words) {
  if (weight == 0) return;
  const auto step = [](uint64_t& word, uint64_t amount) -> uint64_t {
    return kAdd ? __builtin_add_overflow(word, amount, &word)
                : __builtin_sub_overflow(word, amount, &word);
  };
  const Binary binary(weight);
  const int bit = binary.exponent - low_bit;
  uint64_t* word = words + (bit >> 6);
  uint64_t carry = step(*word, binary.digits << (bit & 63));
  carry = step(*++word, (binary.digits >> 1 >> (63 - (bit & 63))) + carry);
  while (carry != 0) carry = step(*++word, carry);
}

}  // namespace

AbsentWeights::AbsentWeights(const Table& table) {
  if (table.weights() == nullptr) return;
  VisitWeights(*table.weights(), [&](auto weight_of) {
    if (table.weights()->rank == 0) {
      each_ = weight_of(0);
      return;
    }
    double least = INFINITY;
    double most = 0;
    for (int64_t row = 0; row < table.rows(); ++row) {
      least = std::min(least, weight_of(row) > 0 ? weight_of(row) : least);
      most = std::max(most, weight_of(row));
    }
    each_ = 0;
    if (most == 0) return;
    low_bit_ = Binary(least).exponent;
    // The largest weight's two words, and one for the carries of any number of rows.
    width_ = (Binary(most).exponent - low_bit_) / 64 + 3;
    words_.resize(table.features() * width_);
    for (int64_t row = 0; row < table.rows(); ++row) {
      Apply<true>(weight_of(row), low_bit_, words_.data());
    }
  });
  for (int64_t i = width_; i < std::ssize(words_); ++i) words_[i] = words_[i - width_];
}

void AbsentWeights::Remove(int64_t feature, std::span<const double> weights) {
  if (width_ == 0) return;
  for (const double weight : weights) Apply<false>(weight, low_bit_, &words_[feature * width_]);
}

void AbsentWeights::Terms(int64_t feature, int64_t rows, std::vector<double>& terms) const {
  terms.clear();
  // A product may round, but not one with a power of two.
  for (auto bits = static_cast<uint64_t>(rows); bits != 0 && each_ > 0; bits &= bits - 1) {
    terms.push_back(each_ * static_cast<double>(bits & -bits));
  }
  for (int half = 0; half < 2 * width_; ++half) {
    const auto digits = static_cast<uint32_t>(words_[feature * width_ + half / 2] >> half % 2 * 32);
    if (digits != 0) terms.push_back(std::ldexp(digits, low_bit_ + 32 * half));
  }
}

}  // namespace gbt
