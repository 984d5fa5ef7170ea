#include "core/simd/dispatch.h"

#include "core/simd/survey.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/survey.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The bits that are set in any lane. Inlined, it would keep the caller's vectors in memory.
template <class V>
HWY_NOINLINE uint64_t BitsIn(V vector) {
  const hn::DFromV<V> d;
  std::array<hn::TFromV<V>, hn::MaxLanes(d)> lanes;
  hn::StoreU(vector, d, lanes.data());
  return static_cast<uint64_t>(std::ranges::fold_left(lanes, int64_t{0}, std::bit_or()));
}

template <class T, class Key = KeyFor<T>>
Survey SurveyOf(const Key* keys, int64_t count) {
  const hn::ScalableTag<Key> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  // Every step is an OR, so none waits long for the one before.
  auto signs = hn::Zero(d);
  auto fractions = hn::Zero(d);
  auto large = hn::Zero(d);  // For integers, the bits of any magnitude.
  const auto see = [&](hn::Vec<decltype(d)> key) HWY_ATTR {
    if constexpr (std::is_signed_v<T>) {
      signs = hn::Or(signs, key);
      key = hn::Abs(key);
    } else {
      key = hn::Xor(key, hn::SignBit(d));
    }
    if constexpr (std::is_floating_point_v<T>) {
      const auto magnitude = hn::BitCast(hn::Rebind<T, decltype(d)>(), key);
      fractions = hn::Or(fractions, hn::Xor(key, hn::BitCast(d, hn::Trunc(magnitude))));
      key = hn::VecFromMask(d, hn::Gt(key, hn::Set(d, KeyOf(T{0x1p53}) - 1)));
    }
    large = hn::Or(large, key);
  };
  const int64_t tail = count % kLanes;
  see(hn::LoadNOr(hn::Set(d, keys[0]), d, keys, tail));
  for (int64_t i = tail; i < count; i += kLanes) see(hn::LoadU(d, keys + i));

  // Zeros at the end take no room in a float64, as in whole seconds that are given in nanoseconds.
  const uint64_t bits = BitsIn(large);
  const bool any_large =
      bits >> 63 != 0 || std::countl_zero(bits) + std::countr_zero(bits) < 64 - 53;
  return {BitsIn(signs) >> 63 != 0, BitsIn(fractions) != 0, any_large};
}

Survey SurveyKeys(const void* keys, int64_t count, Domain domain) {
  return VisitDomain(domain, [&]<class T>(T) HWY_ATTR {
    return SurveyOf<T>(static_cast<const KeyFor<T>*>(keys), count);
  });
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

Survey SurveyKeys(const void* keys, int64_t count, Domain domain) {
  return GBT_DISPATCH(SurveyKeys)(keys, count, domain);
}

}  // namespace gbt::simd
#endif
