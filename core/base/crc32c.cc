#include "core/base/crc32c.h"

#include <algorithm>
#include <array>
#include <vector>

namespace gbt {
namespace {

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

uint32_t Divide(std::span<const uint8_t> bytes, uint32_t crc) {
  for (; bytes.size() >= kStep; bytes = bytes.subspan(kStep)) {
    const uint64_t carried = crc;
    crc = 0;
    for (size_t i = 0; i < kStep; ++i) {
      crc ^= kTables[kStep - 1 - i][(bytes[i] ^ (carried >> (8 * i))) & 0xFF];
    }
  }
  for (const uint8_t byte : bytes) crc = (crc >> 8) ^ kTables[0][(crc ^ byte) & 0xFF];
  return crc;
}

// The CRC's polynomial divides x^5275 + x^4508 + x^2751 + 1, and so divides its eighth power, which
// has the same terms in bytes. Dividing by that first leaves the CRC as it is, and takes only three
// XORs a byte, at distances that let the compiler use vectors.
constexpr int64_t kDegree = 5275;

// out[i] is bytes[i] less what the quotient's bytes before quotient[i] take from it.
void Subtract(std::span<const uint8_t> bytes, const uint8_t* quotient, uint8_t* out) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < std::ssize(bytes); ++i) {
    out[i] = bytes[i] ^ quotient[i - kDegree] ^ quotient[i - kDegree + 2751] ^
             quotient[i - kDegree + 4508];
  }
}

}  // namespace

uint32_t Crc32c(std::span<const uint8_t> bytes) {
  if (bytes.size() < 2 * kDegree) return ~Divide(bytes, ~0U);
  constexpr size_t kChunk = 1 << 14;
  std::vector<uint8_t> window(kDegree + kChunk);
  uint8_t* const quotient = &window[kDegree];
  std::fill_n(window.begin(), 4, 0xFF);  // A CRC inverts its first four bytes.
  while (bytes.size() > kDegree) {
    const size_t count = std::min(kChunk, bytes.size() - kDegree);
    Subtract(bytes.first(count), quotient, quotient);
    std::copy_n(&window[count], kDegree, window.begin());
    bytes = bytes.subspan(count);
  }
  uint8_t* const remainder = quotient + kDegree;
  std::fill(quotient, remainder, 0);
  Subtract(bytes, quotient, remainder);
  return ~Divide({remainder, kDegree}, 0);
}

}  // namespace gbt
