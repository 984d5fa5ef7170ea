#include "core/simd/dispatch.h"

#include "core/simd/survey.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/survey.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T, class Key = KeyFor<T>>
Survey SurveyOf(const Key* keys, int64_t count) {
  const hn::ScalableTag<Key> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  constexpr T kLarge = static_cast<T>(int64_t{1} << 53);
  // Every step is an OR, so none waits long for the one before.
  auto signs = hn::Zero(d);
  auto fractions = hn::Zero(d);
  auto large = hn::Zero(d);
  const auto see = [&](hn::Vec<decltype(d)> key) HWY_ATTR {
    if constexpr (std::is_signed_v<T>) {
      signs = hn::Or(signs, key);
      if constexpr (std::is_integral_v<T>) {
        large = hn::Or(large, hn::VecFromMask(d, hn::Le(key, hn::Set(d, -kLarge))));
      } else {
        key = hn::Abs(key);
        const auto magnitude = hn::BitCast(hn::Rebind<T, decltype(d)>(), key);
        fractions = hn::Or(fractions, hn::Xor(key, hn::BitCast(d, hn::Trunc(magnitude))));
      }
    }
    large = hn::Or(large, hn::VecFromMask(d, hn::Gt(key, hn::Set(d, KeyOf(kLarge) - 1))));
  };
  const int64_t tail = count % kLanes;
  see(hn::LoadNOr(hn::Set(d, keys[0]), d, keys, tail));
  for (int64_t i = tail; i < count; i += kLanes) see(hn::LoadU(d, keys + i));
  const auto any = [&](auto bits) HWY_ATTR { return !hn::AllTrue(d, hn::Eq(bits, hn::Zero(d))); };
  return {any(hn::BroadcastSignBit(signs)), any(fractions), any(large)};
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
