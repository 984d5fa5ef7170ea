#pragma once

#include <cstdint>
#include <span>

namespace gbt {

// The Castagnoli CRC, as in iSCSI and ext4.
uint32_t Crc32c(std::span<const uint8_t> bytes);

}  // namespace gbt
