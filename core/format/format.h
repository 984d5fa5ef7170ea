// The envelope and the primitives of saved bytes. docs/format.md describes them.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "core/base/error.h"
#include "core/format/field.h"

namespace gbt {

static_assert(std::endian::native == std::endian::little, "gbtkit needs a little-endian CPU");

enum class SavedKind : uint16_t { kResource = 1, kBucketizer = 2 };

class Writer {
 public:
  explicit Writer(SavedKind kind);

  // With no envelope, for bytes that stay in memory.
  Writer() = default;
  std::span<const uint8_t> written() const { return {bytes_.get(), size_}; }

  // Adds `size` bytes for the caller to fill. It may also write over the 8 bytes after them.
  uint8_t* Append(size_t size) {
    if (size_ + size + sizeof(uint64_t) > capacity_) Grow(size);
    return &bytes_[std::exchange(size_, size_ + size)];
  }
  void Bytes(const void* data, size_t size) {
    if (size > 0) std::memcpy(Append(size), data, size);
  }
  template <class T>
  void Fixed(T value) {
    Bytes(&value, sizeof value);
  }
  void Flag(bool flag) { Fixed<uint8_t>(flag ? 1 : 0); }
  void Varint(uint64_t value) {
    uint8_t* out = Append((std::bit_width(value | 1) + 6) / 7);
    for (; value >= 0x80; value >>= 7) *out++ = static_cast<uint8_t>(value | 0x80);
    *out = static_cast<uint8_t>(value);
  }
  // Weights are finite and not negative. These share one form, and their count is not written.
  void Weights(std::span<const double> weights);
  void Weight(double weight) { Weights({&weight, 1}); }

  // Writes the form of the weights that `chooser` has seen.
  WeightField FieldFor(const WeightField::Chooser& chooser);

  template <class T>
  void Optional(std::optional<T> value) {
    Flag(value.has_value());
    if (value) Fixed(*value);
  }
  void String(std::string_view text) {
    Varint(text.size());
    Bytes(text.data(), text.size());
  }

  // Seals the bytes with their size and checksum. gbt_buffer_free frees them.
  [[nodiscard]] gbt_buffer Finish() &&;

 private:
  void Grow(size_t more);

  std::unique_ptr<uint8_t[]> bytes_;  // NOLINT(*-avoid-c-arrays): a vector would zero them.
  size_t size_ = 0;
  size_t capacity_ = 0;
};

// Every function refuses bytes that end early or hold what no Writer writes.
class Reader {
 public:
  // Checks the envelope and the checksum.
  Reader(std::span<const uint8_t> bytes, SavedKind kind);

  // For what a Writer with no envelope wrote.
  explicit Reader(std::span<const uint8_t> written);

  // Of the format that the bytes are in.
  int version() const { return version_; }

  static void Expect(bool holds, const char* problem) {
    if (!holds) Refuse(problem);
  }

  // The 8 bytes before these may be read too.
  std::span<const uint8_t> Bytes(size_t size) {
    Expect(size <= rest_.size(), "they end inside a field");
    const auto bytes = rest_.first(size);
    rest_ = rest_.subspan(size);
    return bytes;
  }
  template <class T>
  T Fixed() {
    T value;
    std::memcpy(&value, Bytes(sizeof value).data(), sizeof value);
    return value;
  }
  bool Flag() { return Integer(0, 1, "a flag") == 1; }
  uint64_t Varint() {
    uint64_t value = 0;
    for (size_t i = 0;; ++i) {
      Expect(i < rest_.size(), "they end inside a field");
      const uint64_t byte = rest_[i];
      Expect(i < 9 || byte <= 1, "a number overflows 64 bits");
      value |= (byte & 0x7F) << (7 * i);
      if (byte >= 0x80) continue;
      rest_ = rest_.subspan(i + 1);
      return value;
    }
  }
  int64_t Integer(int64_t least, int64_t most, const char* what);

  // The number of items that follow, each of at least `item_size` bytes. It is checked against the
  // bytes that are left, so it is safe to allocate by.
  int64_t Count(int64_t item_size);

  void Weights(std::span<double> weights);
  double Weight();
  WeightField FieldOfWeights();
  template <class T>
  std::optional<T> Optional() {
    return Flag() ? std::optional(Fixed<T>()) : std::nullopt;
  }
  std::string_view String();  // It points into the bytes.

  void Finish() const { Expect(rest_.empty(), "they go on past the last field"); }

 private:
  [[noreturn]] static void Refuse(const char* problem);

  std::span<const uint8_t> rest_;
  int version_;
};

// Runs load(reader) over all of `bytes`. Whatever it refuses, the cause is the bytes.
template <class Load>
auto LoadAll(std::span<const uint8_t> bytes, SavedKind kind, const Load& load) {
  Reader reader(bytes, kind);
  try {
    auto loaded = load(reader);
    reader.Finish();
    return loaded;
  } catch (const Error& error) {
    Fail(GBT_CORRUPT_DATA, "the saved bytes are malformed: ", error.what());
  }
}

}  // namespace gbt
