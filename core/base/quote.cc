#include "core/base/quote.h"

#include <array>
#include <bit>
#include <cstdint>

namespace gbt {
namespace {

// The bytes of the printable character that `text` starts with, or 0 if there is none.
size_t CharacterSize(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const size_t size = std::countl_one(lead);
  if (size < 2 || size > 4 || size > text.size()) return 0;
  uint32_t code = lead & (0x7FU >> size);
  for (const char next : text.substr(1, size - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3F);
  }
  constexpr std::array<uint32_t, 5> kLeastOfSize = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= kLeastOfSize[size] && code <= 0x10FFFF && !surrogate ? size : 0;
}

std::string Escape(std::string_view text, size_t most_bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string escaped;
  while (!text.empty() && escaped.size() < most_bytes) {
    const size_t size = CharacterSize(text);
    const auto byte = static_cast<uint8_t>(text[0]);
    escaped += size > 0 ? std::string(text.substr(0, size))
                        : std::string{'\\', 'x', kDigits[byte >> 4], kDigits[byte & 15]};
    text.remove_prefix(size > 0 ? size : 1);
  }
  return text.empty() ? escaped : escaped + "...";
}

}  // namespace

std::string Printable(std::string_view text) { return Escape(text, 512); }

std::string Quoted(std::string_view name) { return '"' + Escape(name, 120) + '"'; }

}  // namespace gbt
