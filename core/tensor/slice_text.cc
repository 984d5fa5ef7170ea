#include "core/tensor/slice_text.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>

#include "core/base/error.h"

namespace gbt {
namespace {

// slice := entry ("," entry)* ","?
// entry := "..." | "None" | integer | bound? ":" bound? (":" bound?)?
// bound := "None" | integer
class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  tensor_slice Parse() {
    do {
      ReadEntry();
    } while (Accept(",") && !AtEnd());
    if (!AtEnd()) Expected("a comma");
    return slice_;
  }

 private:
  void ReadEntry() {
    if (slice_.num_entries == TENSOR_MAX_SLICE_ENTRIES) {
      Fail(GBT_LIMIT_EXCEEDED, "slice text has more than ", TENSOR_MAX_SLICE_ENTRIES, " entries");
    }
    const int64_t entry = slice_.num_entries++;
    const uint64_t bit = uint64_t{1} << entry;
    slice_.strides[entry] = 1;
    if (Accept("...")) {
      slice_.ellipsis_mask |= bit;
      return;
    }
    const bool none = Accept("None");
    const std::optional<int64_t> begin = none ? std::nullopt : ReadInteger();
    slice_.begin[entry] = begin.value_or(0);
    if (Accept(":")) {
      const std::optional<int64_t> end = ReadBound();
      slice_.end[entry] = end.value_or(0);
      if (!begin) slice_.begin_mask |= bit;
      if (!end) slice_.end_mask |= bit;
      if (Accept(":")) slice_.strides[entry] = ReadBound().value_or(1);
    } else if (none) {
      slice_.new_axis_mask |= bit;
    } else if (begin) {
      slice_.shrink_axis_mask |= bit;
    } else {
      Expected("an index, a range, None or ...");
    }
  }

  std::optional<int64_t> ReadBound() { return Accept("None") ? std::nullopt : ReadInteger(); }

  // As in Python, a number past 64 bits selects what the nearest int64 does.
  std::optional<int64_t> ReadInteger() {
    const bool negative = Accept("-");
    const bool has_sign = negative || Accept("+");
    SkipSpaces();
    uint64_t magnitude = 0;
    const auto [end, status] =
        std::from_chars(text_.data() + at_, text_.data() + text_.size(), magnitude);
    if (status == std::errc::invalid_argument) {
      if (has_sign) Expected("a digit");
      return std::nullopt;
    }
    at_ = end - text_.data();
    if (status == std::errc::result_out_of_range || magnitude > INT64_MAX) {
      return negative ? INT64_MIN : INT64_MAX;
    }
    return static_cast<int64_t>(negative ? 0 - magnitude : magnitude);
  }

  void SkipSpaces() { at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size()); }

  bool AtEnd() {
    SkipSpaces();
    return at_ == text_.size();
  }

  bool Accept(std::string_view token) {
    SkipSpaces();
    const bool found = text_.substr(at_).starts_with(token);
    if (found) at_ += token.size();
    return found;
  }

  [[noreturn]] void Expected(std::string_view what) const {
    // The text may be long, and need not be UTF-8 as the message must.
    constexpr size_t kContext = 60;
    std::string excerpt(text_.substr(at_ - std::min(at_, kContext), 2 * kContext));
    std::ranges::replace_if(excerpt, [](char c) { return c < ' ' || c > '~'; }, '?');
    Fail(GBT_INVALID_ARGUMENT, "slice text \"", excerpt, "\" needs ", what, " at offset ", at_);
  }

  std::string_view text_;
  size_t at_ = 0;
  tensor_slice slice_{};
};

}  // namespace

tensor_slice ParseSlice(std::string_view text) { return Parser(text).Parse(); }

}  // namespace gbt
