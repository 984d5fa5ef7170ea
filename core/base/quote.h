// Putting text that came from outside into a message or a file, which must stay UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace gbt {

bool IsUtf8(std::string_view text);

// Two lower-case digits for each byte.
std::string Hex(std::string_view bytes);

// Writes control characters and bytes that are not UTF-8 as \xNN.
std::string Printable(std::string_view text);

// Printable, in quotes, and shortened so that the rest of the message has room.
std::string Quoted(std::string_view name);

}  // namespace gbt
