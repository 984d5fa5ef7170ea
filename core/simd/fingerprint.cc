#include "core/simd/dispatch.h"

#include "core/simd/fingerprint.h"

#include <bit>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/fingerprint.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

// Every step can be undone, so no two words give the same result.
HWY_INLINE uint64_t Mix(uint64_t word) {
  word = (word ^ word >> 32) * 0x9E3779B97F4A7C15;
  word = (word ^ word >> 29) * 0xD6E8FEB86659FD93;
  return word ^ word >> 32;
}

// The bits of the value as a double, or a hash of an integer that no double equals.
template <class T>
HWY_INLINE uint64_t WordOf(KeyFor<T> key) {
  if constexpr (std::is_floating_point_v<T>) {
    const KeyFor<T> bits = key < 0 ? std::numeric_limits<KeyFor<T>>::min() - key : key;
    return std::bit_cast<uint64_t>(static_cast<double>(std::bit_cast<T>(bits)));
  } else {
    const T value = ValueOf<T>(key);
    const auto bits = static_cast<uint64_t>(value);
    const uint64_t magnitude = std::cmp_less(value, 0) ? -bits : bits;
    // A double holds 53 bits, counted from the lowest that is set.
    const bool is_double = magnitude >> 53 <= (magnitude & -magnitude) - 1;
    return is_double ? std::bit_cast<uint64_t>(static_cast<double>(value)) : Mix(bits);
  }
}

// The compiler vectorizes this loop for the target.
template <class T, class WeightOf, class RowsOf>
HWY_INLINE uint64_t SumHashes(const KeyFor<T>* keys, int64_t count, const WeightOf& weight_of,
                              const RowsOf& rows_of) {
  uint64_t sum = 0;
  for (int64_t i = 0; i < count; ++i) {
    const uint64_t word = WordOf<T>(keys[i]);
    const uint64_t hash = Mix(word + Mix(std::bit_cast<uint64_t>(weight_of(i))));
    sum += static_cast<uint64_t>(rows_of(i)) * hash & (word != 0 ? ~uint64_t{0} : 0);
  }
  return sum;
}

uint64_t Fingerprint(const void* keys, const double* weights, int64_t count, Domain domain,
                     bool are_counts) {
  return VisitDomain(domain, [&]<class T>(T) HWY_ATTR {
    const auto* typed = static_cast<const KeyFor<T>*>(keys);
    const auto one = [](int64_t) { return 1.0; };
    const auto given = [=](int64_t i) { return weights[i]; };
    if (weights == nullptr) return SumHashes<T>(typed, count, one, one);
    return are_counts ? SumHashes<T>(typed, count, one, given)
                      : SumHashes<T>(typed, count, given, one);
  });
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

uint64_t Fingerprint(const void* keys, const double* weights, int64_t count, Domain domain,
                     bool are_counts) {
  return GBT_DISPATCH(Fingerprint)(keys, weights, count, domain, are_counts);
}

}  // namespace gbt::simd
#endif
