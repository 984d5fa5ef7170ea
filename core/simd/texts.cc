#include "core/simd/dispatch.h"

#include "core/simd/texts.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/texts.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/simd/marks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

template <class Offset>
int64_t LongestText(const Offset* offsets, int64_t count) {
  const hn::ScalableTag<Offset> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  auto longest = hn::Zero(d);
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    longest = hn::Max(longest, hn::Sub(hn::LoadU(d, offsets + i + 1), hn::LoadU(d, offsets + i)));
  }
  Offset most = hn::ReduceMax(d, longest);
  for (; i < count; ++i) most = std::max(most, offsets[i + 1] - offsets[i]);
  return most;
}

// Each block of four lanes is one view.
ViewSurvey SurveyViews(const TextView* views, int64_t count) {
  const hn::ScalableTag<uint32_t> d;
  const hn::RebindToSigned<decltype(d)> di;
  constexpr int64_t kViews = hn::MaxLanes(d) / 4;
  const auto is_size = hn::Dup128VecFromValues(d, ~0U, 0, 0, 0);
  auto least = hn::Set(d, ~0U);
  auto most = hn::Zero(d);
  const auto see = [&](hn::Vec<decltype(d)> fields) HWY_ATTR {
    const auto sizes = hn::BitCast(di, hn::Broadcast<0>(fields));
    const auto in_place =
        hn::BitCast(d, hn::VecFromMask(di, hn::Lt(sizes, hn::Set(di, TextView::kMostInPlace + 1))));
    least = hn::Min(least, hn::Or(fields, in_place));
    most = hn::Max(most, hn::AndNot(hn::AndNot(is_size, in_place), fields));
  };
  const auto* const fields = reinterpret_cast<const uint32_t*>(views);
  int64_t i = 0;
  for (; i + kViews <= count; i += kViews) see(hn::LoadU(d, fields + 4 * i));
  for (; i < count; ++i) see(hn::LoadDup128(d, fields + 4 * i));
  const auto most_in = [&](uint32_t lane, hn::Vec<decltype(d)> all) HWY_ATTR {
    return hn::ReduceMax(
        d,
        hn::IfThenElseZero(hn::Eq(hn::Dup128VecFromValues(d, 0, 1, 2, 3), hn::Set(d, lane)), all));
  };
  const uint32_t last_buffer = most_in(2, most);
  return {most_in(0, most), std::min(~most_in(2, hn::Not(least)), last_buffer), last_buffer,
          most_in(3, most)};
}

// Each text but a long one fits in kUsed words. Three short chains of dependent steps keep the CPU
// busier than one long one.
template <class Texts, int kUsed>
void ProbeKeys(const TextProber prober, const Texts texts, int64_t count,
               int32_t* HWY_RESTRICT numbers) {
  constexpr int64_t kBytes = kUsed > 2 ? 32 : 16;
  const hn::CappedTag<uint8_t, kBytes> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  // From kSize - size on, it marks the bytes of a key that a text of that size fills.
  static constexpr auto kFilled = [] {
    std::array<uint8_t, 2 * TextKey::kSize> filled{};
    std::fill_n(filled.begin(), TextKey::kSize + 1, 0xFF);
    return filled;
  }();
  const auto load = [=](const void* bytes, int64_t first) HWY_ATTR {
    return hn::LoadU(d, static_cast<const uint8_t*>(bytes) + first);
  };
  HWY_ALIGN std::array<TextKey, kMostProbes> keys;
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) {
    const PaddedText text = texts[i];
    const uint32_t size = std::min<uint64_t>(text.size, TextKey::kSize);  // No key has kSize.
    const uint8_t* const filled = &kFilled[TextKey::kSize - size];
    auto* const key = reinterpret_cast<uint8_t*>(&keys[i]);
    // A key's bytes lie one later than the text's.
    const hn::Full128<uint8_t> block;
    const auto* const bytes = reinterpret_cast<const uint8_t*>(text.bytes);
    const auto low =
        hn::Or(hn::ShiftLeftBytes<1>(block, hn::LoadU(block, bytes)),
               hn::BitCast(block, hn::Dup128VecFromValues(hn::Full128<uint32_t>(), size, 0, 0, 0)));
    if constexpr (kLanes == 32) {
      hn::StoreU(hn::And(hn::Combine(d, hn::LoadU(block, bytes + 15), low), load(filled, 0)), d,
                 key);
    } else {
      hn::StoreU(hn::And(low, load(filled, 0)), d, key);
      if (kLanes < kBytes) hn::StoreU(hn::And(load(bytes, 15), load(filled, 16)), d, key + 16);
    }
  }
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) {
    TextKey used{};
    for (int word = 0; word < kUsed; ++word) used.words[word] = keys[i].words[word];
    numbers[i] = prober.slots[prober.homes(used)];
    asm("");  // Or the compiler makes gathers of it.
  }
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) {
    const TextKey* const held = &prober.KeyOf(numbers[i]);
    auto is_same = hn::Eq(load(held, 0), load(&keys[i], 0));
    if (kLanes < kBytes) is_same = hn::And(is_same, hn::Eq(load(held, 16), load(&keys[i], 16)));
    numbers[i] |= int32_t{!hn::AllTrue(d, is_same)} << 31;
  }
}

template <class Texts>
void ProbeTexts(const TextProber& prober, Texts texts, int64_t count, int64_t longest,
                int32_t* numbers) {
  const auto probe = longest < 16   ? ProbeKeys<Texts, 2>
                     : longest < 24 ? ProbeKeys<Texts, 3>
                                    : ProbeKeys<Texts, TextKey::kWords>;
  probe(prober, texts, count, numbers);
}

using Words = hn::ScalableTag<uint64_t>;

// A vector of texts: the 8 bytes that each starts with, and its size.
struct WordTexts {
  hn::Vec<Words> bytes;
  hn::Vec<Words> sizes;
};

// Vectors make and compare the keys. The table is read one row at a time, which is faster than
// gathering from it.
template <class TextsAt>
HWY_INLINE int64_t ProbeWords(const TextProber prober, int64_t count, const TextsAt& texts_at,
                              int32_t* HWY_RESTRICT numbers) {
  const Words d;
  const hn::ScalableTag<int32_t> d32;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  count -= count % (2 * kLanes);
  HWY_ALIGN std::array<uint64_t, kMostProbes> keys;  // Their first words, which are their digests.
  HWY_ALIGN std::array<uint64_t, kMostProbes> found;
  for (int64_t i = 0; i < count; i += kLanes) {
    const WordTexts texts = texts_at(i);
    const auto past_end = hn::Shl(hn::Set(d, ~uint64_t{0}), hn::ShiftLeft<3>(texts.sizes));
    const auto key = hn::Or(hn::ShiftLeft<8>(hn::AndNot(past_end, texts.bytes)), texts.sizes);
    hn::Store(key, d, &keys[i]);
    const auto product = hn::Mul(key, hn::Set(d, prober.homes.factor));
    hn::Store(hn::ShiftRightSame(product, prober.homes.shift), d, &found[i]);
  }
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) {
    numbers[i] = prober.slots[found[i]];
    found[i] = prober.KeyOf(numbers[i]).words[0];
    asm("");  // Or the compiler makes gathers of it.
  }
  const auto is_same = [&](int64_t i) HWY_ATTR {
    return hn::BitCast(d32,
                       hn::VecFromMask(d, hn::Eq(hn::Load(d, &found[i]), hn::Load(d, &keys[i]))));
  };
  for (int64_t i = 0; i < count; i += 2 * kLanes) {
    const auto signs =
        hn::AndNot(hn::ConcatEven(d32, is_same(i + kLanes), is_same(i)), hn::SignBit(d32));
    hn::StoreU(hn::Or(hn::LoadU(d32, numbers + i), signs), d32, numbers + i);
  }
  return count;
}

int64_t ProbeViews(const TextProber& prober, const TextView* views, int64_t count,
                   int32_t* numbers) {
  const auto texts_at = [=](int64_t i) HWY_ATTR {
    hn::Vec<Words> low;
    hn::Vec<Words> high;
    hn::LoadInterleaved2(Words(), reinterpret_cast<const uint64_t*>(views + i), low, high);
    return WordTexts{hn::Or(hn::ShiftRight<32>(low), hn::ShiftLeft<32>(high)),
                     hn::And(low, hn::Set(Words(), 7))};
  };
  return ProbeWords(prober, count, texts_at, numbers);
}

template <class Offset>
int64_t ProbeOffsets(const TextProber& prober, const char* bytes, const Offset* offsets,
                     int64_t count, int32_t* numbers) {
  const Words d;
  HWY_ALIGN std::array<uint64_t, kMostProbes> words;
#pragma GCC unroll 8
  for (int64_t i = 0; i < count; ++i) {
    std::memcpy(&words[i], bytes + offsets[i], sizeof(uint64_t));
  }
  const auto texts_at = [&](int64_t i) HWY_ATTR {
    const hn::Rebind<std::make_unsigned_t<Offset>, Words> narrow;
    const auto* const starts = reinterpret_cast<const std::make_unsigned_t<Offset>*>(offsets + i);
    const auto sizes = hn::Sub(hn::LoadU(narrow, starts + 1), hn::LoadU(narrow, starts));
    if constexpr (sizeof(Offset) == sizeof(uint64_t)) {
      return WordTexts{hn::Load(d, &words[i]), sizes};
    } else {
      return WordTexts{hn::Load(d, &words[i]), hn::PromoteTo(d, sizes)};
    }
  };
  return ProbeWords(prober, count, texts_at, numbers);
}

void SettleAbsent(int32_t* numbers, int64_t count, int32_t absent, int32_t least, uint64_t* marks) {
  const hn::ScalableTag<int32_t> d;
  const auto settle = [=](int64_t i) HWY_ATTR {
    const auto found = hn::LoadU(d, numbers + i);
    hn::StoreU(hn::IfNegativeThenElse(found, hn::Set(d, absent), found), d, numbers + i);
    return hn::Lt(found, hn::Set(d, least));
  };
  StoreMarks(d, count, settle, marks);
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

template <class Offset>
int64_t LongestText(const Offset* offsets, int64_t count) {
  return GBT_DISPATCH(LongestText<Offset>)(offsets, count);
}

template int64_t LongestText(const int32_t*, int64_t);
template int64_t LongestText(const int64_t*, int64_t);

template <class Texts>
void ProbeTexts(const TextProber& prober, Texts texts, int64_t count, int64_t longest,
                int32_t* numbers) {
  GBT_DISPATCH(ProbeTexts<Texts>)(prober, texts, count, longest, numbers);
}

template void ProbeTexts(const TextProber&, PaddedOffsets<int32_t>, int64_t, int64_t, int32_t*);
template void ProbeTexts(const TextProber&, PaddedOffsets<int64_t>, int64_t, int64_t, int32_t*);
template void ProbeTexts(const TextProber&, PaddedViews, int64_t, int64_t, int32_t*);
template void ProbeTexts(const TextProber&, const PaddedText*, int64_t, int64_t, int32_t*);

int64_t ProbeWords(const TextProber& prober, const TextView* views, int64_t count,
                   int32_t* numbers) {
  return GBT_DISPATCH(ProbeViews)(prober, views, count, numbers);
}

template <class Offset>
int64_t ProbeWords(const TextProber& prober, const char* bytes, const Offset* offsets,
                   int64_t count, int32_t* numbers) {
  return GBT_DISPATCH(ProbeOffsets<Offset>)(prober, bytes, offsets, count, numbers);
}

template int64_t ProbeWords(const TextProber&, const char*, const int32_t*, int64_t, int32_t*);
template int64_t ProbeWords(const TextProber&, const char*, const int64_t*, int64_t, int32_t*);

ViewSurvey SurveyViews(const TextView* views, int64_t count) {
  return GBT_DISPATCH(SurveyViews)(views, count);
}

void SettleAbsent(int32_t* numbers, int64_t count, int32_t absent, int32_t least, uint64_t* marks) {
  GBT_DISPATCH(SettleAbsent)(numbers, count, absent, least, marks);
}

}  // namespace gbt::simd
#endif
