#include "core/table/decimal.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <string>
#include <utility>

#include "core/base/error.h"
#include "core/base/exact_sum.h"

namespace gbt {
namespace {

// An unscaled value in two's complement, the least word first.
using Words = std::array<Word, 4>;

template <int kWidth>
Words WordsAt(const std::byte* bytes) {
  const auto sign = static_cast<Word>(int64_t{static_cast<int8_t>(bytes[kWidth - 1])} >> 7);
  Words words = {sign, sign, sign, sign};
  if constexpr (kWidth == 4) {
    int32_t narrow = 0;
    std::memcpy(&narrow, bytes, kWidth);
    words[0] = static_cast<Word>(int64_t{narrow});
  } else {
    std::memcpy(words.data(), bytes, kWidth);
  }
  return words;
}

// Calls visit(words_at), where words_at(row) reads that decimal.
template <class Visit>
auto VisitWidth(Decimals decimals, const Visit& visit) {
  const auto reader = [&]<int kWidth>() {
    return visit(
        [bytes = decimals.bytes](int64_t row) { return WordsAt<kWidth>(bytes + row * kWidth); });
  };
  if (decimals.width == 4) return reader.template operator()<4>();
  if (decimals.width == 8) return reader.template operator()<8>();
  return decimals.width == 16 ? reader.template operator()<16>() : reader.template operator()<32>();
}

bool IsInt64(const Words& words) {
  const auto sign = static_cast<Word>(static_cast<int64_t>(words[0]) >> 63);
  return words[1] == sign && words[2] == sign && words[3] == sign;
}

// By way of its digits, which the standard library rounds rightly.
double ParseDigits(Words magnitude, int32_t scale) {
  std::string digits;
  while (!IsZero(magnitude.data(), 4)) {
    DoubleWord rest = 0;
    for (int i = 3; i >= 0; --i, rest %= 10) {
      rest = rest << 64 | magnitude[i];
      magnitude[i] = static_cast<Word>(rest / 10);
    }
    digits += static_cast<char>('0' + static_cast<int>(rest));
  }
  std::ranges::reverse(digits);
  const std::string text = Text("0", digits, "e", -int64_t{scale});
#ifdef __apple_build_version__
  // Apple's from_chars reads a double only from macOS 26 on. No locale reads this text differently.
  return std::strtod(text.c_str(), nullptr);
#else
  double value = scale < 0 ? INFINITY : 0;  // It stays so if it is out of range.
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
#endif
}

double Nearest(Words words, int32_t scale) {
  const bool is_negative = static_cast<int64_t>(words[3]) < 0;
  if (is_negative) {
    const Words negative = std::exchange(words, {});
    SubtractSum(words.data(), negative.data(), 4);
  }
  DoubleWord number = DoubleWord{words[1]} << 64 | words[0];
  double value = 0;
  if (words[2] != 0 || words[3] != 0 || scale < 0 || scale > 27) {
    value = ParseDigits(words, scale);
  } else if (number != 0) {
    // 10^scale is 5^scale x 2^scale. Shifted to the top, the number leaves a quotient of over 64
    // bits, whose lowest can stand for the remainder without moving the rounding.
    Word fives = 1;
    for (int32_t i = 0; i < scale; ++i) fives *= 5;
    const int shift = words[1] != 0 ? std::countl_zero(words[1]) : 64 + std::countl_zero(words[0]);
    number <<= shift;
    value = std::ldexp(static_cast<double>(number / fives | DoubleWord{number % fives != 0}),
                       -shift - scale);
  }
  return is_negative ? -value : value;
}

}  // namespace

bool ToInt64(Decimals decimals, int64_t row, int64_t& whole) {
  const Words words = VisitWidth(decimals, [=](auto words_at) { return words_at(row); });
  whole = static_cast<int64_t>(words[0]);
  for (int32_t scale = decimals.scale; scale < 0 && whole != 0; ++scale) {
    if (__builtin_mul_overflow(whole, 10, &whole)) return false;
  }
  return IsInt64(words);
}

void ToDoubles(Decimals decimals, int64_t rows, double* nearest) {
  // Where both are doubles, one division rounds rightly. 10^22 is the last power that is one.
  const bool has_divisor = decimals.scale >= 0 && decimals.scale <= 22;
  double divisor = 1;
  for (int32_t i = 0; has_divisor && i < decimals.scale; ++i) divisor *= 10;
  VisitWidth(decimals, [=](auto words_at) {
    constexpr Word kLimit = Word{1} << 53;
    for (int64_t row = 0; row < rows; ++row) {
      const Words words = words_at(row);
      const bool is_double = IsInt64(words) && words[0] + kLimit <= 2 * kLimit;
      nearest[row] = has_divisor && is_double
                         ? static_cast<double>(static_cast<int64_t>(words[0])) / divisor
                         : Nearest(words_at(row), decimals.scale);
    }
  });
}

}  // namespace gbt
