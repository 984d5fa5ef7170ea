#include "core/simd/dispatch.h"

#include "core/simd/text_keys.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/text_keys.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// `readable` bytes may be read from the start of the text.
HWY_INLINE void StoreKey(const char* text, int64_t size, int64_t readable, TextKey* key) {
  if (size >= TextKey::kSize || readable < TextKey::kSize) [[unlikely]] {
    *key = TextKey::Of({text, static_cast<size_t>(size)});
    return;
  }
  const hn::CappedTag<int8_t, TextKey::kSize> d;
  const auto sizes = hn::Set(d, static_cast<int8_t>(size));
  for (int first = 0; first < TextKey::kSize; first += hn::MaxLanes(d)) {
    const auto places = hn::Iota(d, first);
    const auto bytes = hn::LoadU(d, reinterpret_cast<const int8_t*>(text) + first);
    const auto last = hn::IfThenElseZero(hn::Eq(places, hn::Set(d, TextKey::kSize - 1)), sizes);
    hn::StoreU(hn::IfThenElse(hn::Lt(places, sizes), bytes, last), d,
               reinterpret_cast<int8_t*>(key) + first);
  }
}

template <class Offset>
void MakeOffsetKeys(const char* bytes, int64_t end, const Offset* HWY_RESTRICT offsets,
                    int64_t count, TextKey* HWY_RESTRICT keys) {
  for (int64_t i = 0; i < count; ++i) {
    StoreKey(bytes + offsets[i], offsets[i + 1] - offsets[i], end - offsets[i], keys + i);
  }
}

void MakeViewKeys(const TextViews& given, int64_t first, int64_t count,
                  TextKey* HWY_RESTRICT keys) {
  const TextViews views = given;
  constexpr int64_t kViewSize = sizeof(TextView);
  for (int64_t i = first; i < first + count; ++i) {
    // Where the bytes are may be a toss-up, so this chooses with masks. There is always a buffer 0.
    const TextView& view = views.views[i];
    const int64_t apart = view.size > TextView::kMostInPlace ? -1 : 0;
    const int64_t buffer = view.buffer & apart;
    const auto choose = [=](int64_t in_place, int64_t in_buffer) {
      return (in_place & ~apart) | (in_buffer & apart);
    };
    const int64_t text = choose(reinterpret_cast<intptr_t>(view.in_place()),
                                reinterpret_cast<intptr_t>(views.buffers[buffer]) + view.offset);
    const int64_t readable = choose((views.size - i - 1) * kViewSize,
                                    views.buffer_sizes[buffer] - (view.offset & apart));
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    StoreKey(reinterpret_cast<const char*>(text), view.size, readable, keys++);
  }
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

template <class Offset>
void MakeTextKeys(const char* bytes, int64_t end, const Offset* offsets, int64_t count,
                  TextKey* keys) {
  GBT_DISPATCH(MakeOffsetKeys<Offset>)(bytes, end, offsets, count, keys);
}

template void MakeTextKeys(const char*, int64_t, const int32_t*, int64_t, TextKey*);
template void MakeTextKeys(const char*, int64_t, const int64_t*, int64_t, TextKey*);

void MakeTextKeys(const TextViews& views, int64_t first, int64_t count, TextKey* keys) {
  GBT_DISPATCH(MakeViewKeys)(views, first, count, keys);
}

}  // namespace gbt::simd
#endif
