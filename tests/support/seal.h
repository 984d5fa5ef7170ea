#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "core/base/crc32c.h"

namespace gbt::test {

// Saved bytes with their size and checksum made right again, so that a load reaches their fields.
inline std::vector<uint8_t> Sealed(std::vector<uint8_t> bytes) {
  constexpr size_t kSizeOffset = 8;
  const uint64_t size = bytes.size();
  if (size < kSizeOffset + sizeof size + sizeof(uint32_t)) return bytes;
  std::memcpy(&bytes[kSizeOffset], &size, sizeof size);
  const uint32_t checksum = Crc32c({bytes.data(), size - sizeof checksum});
  std::memcpy(&bytes[size - sizeof checksum], &checksum, sizeof checksum);
  return bytes;
}

}  // namespace gbt::test
