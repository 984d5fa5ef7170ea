// The steps of finding texts that look at many rows at once. None reads past its `count`.
#pragma once

#include <cstdint>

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

// Replaces each negative number with `absent`, and sets a bit for those that were below `least`.
// `count` is a multiple of 64.
void SettleAbsent(int32_t* numbers, int64_t count, int32_t absent, int32_t least, uint64_t* marks);

}  // namespace gbt::simd
