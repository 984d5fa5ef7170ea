#include "core/base/crc32c.h"

#include <array>

namespace gbt {
namespace {

// The bytes taken at a time, in the method known as slicing-by-8.
constexpr size_t kStep = 8;

// kTables[n][b] is the remainder of the byte b followed by n zero bytes.
constexpr auto kTables = [] {
  std::array<std::array<uint32_t, 256>, kStep> tables{};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t crc = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0x82F63B78);
      table[byte] = crc;
    }
  }
  return tables;
}();

}  // namespace

uint32_t Crc32c(std::span<const uint8_t> bytes) {
  uint32_t crc = ~0U;
  for (; bytes.size() >= kStep; bytes = bytes.subspan(kStep)) {
    const uint64_t carried = crc;
    crc = 0;
    for (size_t i = 0; i < kStep; ++i) {
      crc ^= kTables[kStep - 1 - i][(bytes[i] ^ (carried >> (8 * i))) & 0xFF];
    }
  }
  for (const uint8_t byte : bytes) crc = (crc >> 8) ^ kTables[0][(crc ^ byte) & 0xFF];
  return ~crc;
}

}  // namespace gbt
