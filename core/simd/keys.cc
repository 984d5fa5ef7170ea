#include "core/simd/dispatch.h"

#include "core/simd/keys.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/keys.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/simd/marks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

template <class From, class To>
void ConvertAll(const From* HWY_RESTRICT values, int64_t count, To* HWY_RESTRICT converted) {
  int64_t i = 0;
  if constexpr (hwy::IsSpecialFloat<From>() && std::is_same_v<To, float>) {
    const hn::ScalableTag<float> d;
    constexpr int64_t kLanes = hn::MaxLanes(d);
    for (; i + kLanes <= count; i += kLanes) {
      const auto halves = hn::LoadU(hn::Rebind<From, decltype(d)>(), values + i);
      auto floats = hn::PromoteTo(d, halves);
      if constexpr (std::is_same_v<From, hwy::float16_t>) {
        // Without an instruction for it, Highway reads infinity and NaN as numbers from 2^16 up.
        const auto not_finite = hn::Ge(hn::Abs(floats), hn::Set(d, 0x1p16F));
        floats = hn::Or(floats, hn::IfThenElseZero(not_finite, hn::Inf(d)));
      }
      hn::StoreU(floats, d, converted + i);
    }
  }
  // The compiler vectorizes the built-in conversions for this target.
  for (; i < count; ++i) converted[i] = ConvertValue<To>(values[i]);
}

template <class T, class Key = KeyFor<T>>
bool KeysOf(const T* values, int64_t count, Key* keys, uint64_t* present) {
  const hn::ScalableTag<Key> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const auto sign_bit = hn::Set(d, std::numeric_limits<Key>::min());
  const auto infinity = hn::Set(d, KeyOf(std::numeric_limits<T>::infinity()));
  auto nans = hn::MaskFalse(d);
  const auto store_keys = [&](hn::Vec<decltype(d)> bits, int64_t i) HWY_ATTR {
    if constexpr (std::is_floating_point_v<T>) {
      const auto magnitude = hn::AndNot(sign_bit, bits);
      nans = hn::Or(nans, hn::Gt(magnitude, infinity));
      bits = hn::IfNegativeThenElse(bits, hn::Neg(magnitude), magnitude);
    } else if constexpr (std::is_unsigned_v<T>) {
      bits = hn::Xor(bits, sign_bit);
    }
    hn::StoreU(bits, d, keys + i);
  };
  const hn::Rebind<T, decltype(d)> dt;
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) store_keys(hn::BitCast(d, hn::LoadU(dt, values + i)), i);
  store_keys(hn::BitCast(d, hn::LoadN(dt, values + i, count - i)), i);
  if (hn::AllFalse(d, nans)) return false;

  const auto not_nan = [&](int64_t first) HWY_ATTR {
    return hn::Le(hn::Abs(hn::LoadU(d, keys + first)), infinity);
  };
  StoreMarks(d, count, not_nan, present);
  return true;
}

// For floats that become integers, whose keys cannot show a NaN.
template <class From>
bool MarkNumbers(const From* values, int64_t count, uint64_t* present) {
  bool any_nan = false;
  for (int64_t i = 0; i < count; ++i) {
    if (i % 64 == 0) present[i / 64] = 0;
    present[i / 64] |= uint64_t{!IsNan(values[i])} << i % 64;
    any_nan |= IsNan(values[i]);
  }
  return any_nan;
}

bool MakeKeys(const void* values, tensor_dtype dtype, int64_t count, Domain domain, void* keys,
              uint64_t* present) {
  return VisitDomain(domain, [&]<class T>(T) HWY_ATTR {
    bool any_nan = false;
    if (dtype != static_cast<tensor_dtype>(domain)) {
      VisitRealType(dtype, [&]<class From>(From) HWY_ATTR {
        const auto* given = static_cast<const From*>(values);
        ConvertAll(given, count, static_cast<T*>(keys));
        if constexpr (kIsFloat<From> && !kIsFloat<T>) any_nan = MarkNumbers(given, count, present);
      });
      values = keys;
    }
    return KeysOf(static_cast<const T*>(values), count, static_cast<KeyFor<T>*>(keys), present) ||
           any_nan;
  });
}

uint64_t MarkNonzero(const uint8_t* bytes) {
  const hn::ScalableTag<uint8_t> d;
  const auto nonzero = [=](int64_t first)
                           HWY_ATTR { return hn::Ne(hn::LoadU(d, bytes + first), hn::Zero(d)); };
  uint64_t word = 0;
  StoreMarks(d, 64, nonzero, &word);
  return word;
}

template <class T>
int64_t KeepMarked(const T* items, const uint64_t* marks, int64_t count, T* kept) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  int64_t size = 0;
  int64_t i = 0;
  for (; i + 64 <= count; i += 64) {
    // In real tables most words keep all of their items, or few.
    if (uint64_t word = marks[i / 64]; word == ~uint64_t{0}) {
      for (int64_t j = 0; j < 64; j += kLanes)
        hn::StoreU(hn::LoadU(d, items + i + j), d, kept + size + j);
      size += 64;
    } else if (std::popcount(word) <= 2) {
      for (; word != 0; word &= word - 1) kept[size++] = items[i + std::countr_zero(word)];
    } else {
      for (int64_t j = i; j < i + 64; j += kLanes)
        size += hn::CompressStore(hn::LoadU(d, items + j), LoadMarks(d, marks, j), d, kept + size);
    }
  }
  for (; i < count; ++i) {
    kept[size] = items[i];
    size += static_cast<int64_t>(marks[i >> 6] >> (i & 63) & 1);
  }
  return size;
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

bool MakeKeys(const void* values, tensor_dtype dtype, int64_t count, Domain domain, void* keys,
              uint64_t* present) {
  return GBT_DISPATCH(MakeKeys)(values, dtype, count, domain, keys, present);
}

uint64_t MarkNonzero(const uint8_t* bytes) { return GBT_DISPATCH(MarkNonzero)(bytes); }

template <class T>
int64_t KeepMarked(const T* items, const uint64_t* marks, int64_t count, T* kept) {
  return GBT_DISPATCH(KeepMarked<T>)(items, marks, count, kept);
}

template int64_t KeepMarked(const int32_t*, const uint64_t*, int64_t, int32_t*);
template int64_t KeepMarked(const int64_t*, const uint64_t*, int64_t, int64_t*);
template int64_t KeepMarked(const double*, const uint64_t*, int64_t, double*);

}  // namespace gbt::simd
#endif
