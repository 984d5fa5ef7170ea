// Making the keys of many texts. A short one takes a load and a mask, whatever its size.
#pragma once

#include <cstdint>

#include "core/base/text_key.h"

namespace gbt::simd {

// Text i is bytes[offsets[i], offsets[i + 1]). No byte from `end` on is read. Offset is int32_t or
// int64_t.
template <class Offset>
void MakeTextKeys(const char* bytes, int64_t end, const Offset* offsets, int64_t count,
                  TextKey* keys);

// Arrow's view of a text: up to 12 bytes in place, or else where they are in one of some buffers.
struct TextView {
  static constexpr int32_t kMostInPlace = 12;

  const char* in_place() const { return reinterpret_cast<const char*>(&prefix); }

  int32_t size;
  int32_t prefix;
  int32_t buffer;
  int32_t offset;
};

struct TextViews {
  std::string_view operator[](int64_t i) const {
    const TextView& view = views[i];
    return {
        view.size <= TextView::kMostInPlace ? view.in_place() : buffers[view.buffer] + view.offset,
        static_cast<size_t>(view.size)};
  }

  const TextView* views;
  int64_t size;
  const char* const* buffers;  // At least one.
  const int64_t* buffer_sizes;
};

// For `count` views from `first` on, all of which are valid.
void MakeTextKeys(const TextViews& views, int64_t first, int64_t count, TextKey* keys);

}  // namespace gbt::simd
