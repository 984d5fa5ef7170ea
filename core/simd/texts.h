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

  // The text's number, or -1 if it is absent. Anything lower means that another text has the slot,
  // and only TextIndex::Find can tell. The key's text fits in kUsed words.
  template <int kUsed>
  int32_t Probe(size_t home, const TextKey& key) const {
    const int32_t number = slots[home];
    return number | int32_t{!key.Equals<kUsed>(KeyOf(number))} << 31;
  }

  const int32_t* slots;
  const TextKey* keys;
  Homes homes;
};

inline constexpr int64_t kMostProbes = 256;

// Writes Probe's answer for up to kMostProbes texts of under 8 bytes. It takes only whole vectors
// of them, and returns how many that is. 8 bytes may be read at each offset.
int64_t ProbeWords(const TextProber& prober, const TextView* views, int64_t count,
                   int32_t* numbers);
template <class Offset>
int64_t ProbeWords(const TextProber& prober, const char* bytes, const Offset* offsets,
                   int64_t count, int32_t* numbers);

// Replaces each negative number with `absent`, and sets a bit for those that were below `least`.
// `count` is a multiple of 64.
void SettleAbsent(int32_t* numbers, int64_t count, int32_t absent, int32_t least, uint64_t* marks);

}  // namespace gbt::simd
