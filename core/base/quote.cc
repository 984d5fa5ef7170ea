#include "core/base/quote.h"

#include <array>
#include <bit>
#include <cstdint>

namespace gbt {
namespace {

// The bytes of the character that `text` starts with, or 0 if there is none.
size_t CharacterSize(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return 1;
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
  std::string escaped;
  while (!text.empty() && escaped.size() < most_bytes) {
    const auto lead = static_cast<uint8_t>(text[0]);
    const size_t size = lead < 0x20 || lead == 0x7F ? 0 : CharacterSize(text);
    escaped += size > 0 ? std::string(text.substr(0, size)) : "\\x" + Hex(text.substr(0, 1));
    text.remove_prefix(size > 0 ? size : 1);
  }
  return text.empty() ? escaped : escaped + "...";
}

}  // namespace

bool IsUtf8(std::string_view text) {
  while (!text.empty() && CharacterSize(text) > 0) text.remove_prefix(CharacterSize(text));
  return text.empty();
}

std::string Hex(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  for (const char byte : bytes) hex += {kDigits[byte >> 4 & 15], kDigits[byte & 15]};
  return hex;
}

std::string Printable(std::string_view text) { return Escape(text, 512); }

std::string Quoted(std::string_view name) { return '"' + Escape(name, 120) + '"'; }

}  // namespace gbt
