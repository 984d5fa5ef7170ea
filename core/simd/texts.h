// The steps of finding texts that look at many rows at once. None reads past its `count`.
#pragma once

#include <cstdint>

#include "core/base/text_key.h"

namespace gbt::simd {

// The greatest offsets[i + 1] - offsets[i], or 0. Offset is int32_t or int64_t.
template <class Offset>
int64_t LongestText(const Offset* offsets, int64_t count);

// Arrow's view of a text: up to 12 bytes in place, or else where they are in one of some buffers.
struct TextView {
  static constexpr int32_t kMostInPlace = 12;

  const char* in_place() const { return reinterpret_cast<const char*>(&prefix); }

  int32_t size;
  int32_t prefix;
  int32_t buffer;
  int32_t offset;
};

// The extremes of some views' fields. They are unsigned, so a negative field counts as huge.
struct ViewSurvey {
  uint32_t longest;
  // Of the texts that are not in place. All 0 if there is none.
  uint32_t first_buffer;
  uint32_t last_buffer;
  uint32_t last_offset;
};

ViewSurvey SurveyViews(const TextView* views, int64_t count);

// Looks for short texts in a TextIndex that is not empty, by one probe and no branch.
struct TextProber {
  // The first slot to try for each key: the top bits of a product.
  struct Homes {
    size_t operator()(const TextKey& key) const { return key.Digest() * factor >> shift; }

    uint64_t factor = 0;
    int shift = 0;
  };

  // The key that has this number, and any key for -1.
  const TextKey& KeyOf(int64_t number) const { return keys[number - (number >> 63)]; }

  const int32_t* slots;
  const TextKey* keys;
  Homes homes;
};

inline constexpr int64_t kMostProbes = 256;

// A text from whose start a whole key may be read.
struct PaddedText {
  const char* bytes;
  uint64_t size;
};

// Such texts, one after another.
template <class Offset>
struct PaddedOffsets {
  PaddedText operator[](int64_t i) const {
    return {bytes + offsets[i], static_cast<uint64_t>(offsets[i + 1] - offsets[i])};
  }

  const char* bytes;
  const Offset* offsets;
};

// Views of such texts, which lie in place or in one buffer.
struct PaddedViews {
  // Where the bytes are may be a toss-up, so this chooses with a mask.
  PaddedText operator[](int64_t i) const {
    __builtin_prefetch(later + i);
    const auto in_place = reinterpret_cast<uintptr_t>(views[i].in_place());
    const uintptr_t apart = reinterpret_cast<uintptr_t>(buffer) + views[i].offset;
    const uintptr_t mask = -uintptr_t{views[i].size > TextView::kMostInPlace};
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return {reinterpret_cast<const char*>(in_place ^ ((in_place ^ apart) & mask)),
            static_cast<uint32_t>(views[i].size)};
  }

  const TextView* views;
  const char* buffer;
  const TextView* later = views;  // As many views, which are prefetched meanwhile.
};

// Writes the number of each of up to kMostProbes texts, or -1 if it is absent. Anything lower means
// that another text has the slot, and only TextIndex::Find can tell. A long text matches nothing.
// Texts is one of the two above, or const PaddedText*.
template <class Texts>
void ProbeTexts(const TextProber& prober, Texts texts, int64_t count, int64_t longest,
                int32_t* numbers);

// The same for texts of under 8 bytes, where 8 may be read at each offset. It takes only whole
// vectors of them, and returns how many that is.
int64_t ProbeWords(const TextProber& prober, const TextView* views, int64_t count,
                   int32_t* numbers);
template <class Offset>
int64_t ProbeWords(const TextProber& prober, const char* bytes, const Offset* offsets,
                   int64_t count, int32_t* numbers);

// Replaces each negative number with `absent`, and sets a bit for those that were below `least`.
// `count` is a multiple of 64.
void SettleAbsent(int32_t* numbers, int64_t count, int32_t absent, int32_t least, uint64_t* marks);

}  // namespace gbt::simd
