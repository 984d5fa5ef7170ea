// The envelope and the primitives of saved bytes. docs/format.md describes them.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "core/base/error.h"
#include "core/table/names.h"

namespace gbt {

static_assert(std::endian::native == std::endian::little, "gbtkit needs a little-endian CPU");

enum class SavedKind : uint16_t { kResource = 1, kBucketizer = 2 };

// A weight is an even varint, which is twice a whole number, or one of these and then a float.
inline constexpr uint64_t kFloat32Follows = 1;
inline constexpr uint64_t kFloat64Follows = 3;

class Writer {
 public:
  explicit Writer(SavedKind kind);

  void Bytes(const void* data, size_t size) {
    if (size > 0) std::memcpy(Room(size), data, size);
    size_ += size;
  }
  template <class T>
  void Fixed(T value) {
    Bytes(&value, sizeof value);
  }
  void Flag(bool flag) { Fixed<uint8_t>(flag ? 1 : 0); }
  void Varint(uint64_t value) {
    uint8_t* const start = Room(10);
    uint8_t* out = start;
    for (; value >= 0x80; value >>= 7) *out++ = static_cast<uint8_t>(value | 0x80);
    *out++ = static_cast<uint8_t>(value);
    size_ += out - start;
  }
  // Finite and not negative.
  void Weight(double weight) {
    if (weight < 0x1p35 && static_cast<double>(static_cast<int64_t>(weight)) == weight) {
      Varint(2 * static_cast<int64_t>(weight));
    } else if (static_cast<float>(weight) == weight) {
      Varint(kFloat32Follows);
      Fixed(static_cast<float>(weight));
    } else {
      Varint(kFloat64Follows);
      Fixed(weight);
    }
  }
  void MissingId(std::optional<int32_t> id);
  void Names(const FeatureNames& names, int64_t features);

  // Seals the bytes with their size and checksum.
  std::vector<uint8_t> Finish() &&;

 private:
  uint8_t* Room(size_t size) {
    if (size_ + size > bytes_.size()) bytes_.resize(2 * size_ + size);
    return &bytes_[size_];
  }

  std::vector<uint8_t> bytes_;
  size_t size_ = 0;
};

// Every function refuses bytes that end early or hold what no Writer writes.
class Reader {
 public:
  // Checks the envelope and the checksum.
  Reader(std::span<const uint8_t> bytes, SavedKind kind);

  static void Expect(bool holds, const char* problem) {
    if (!holds) Refuse(problem);
  }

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

  double Weight() {
    const uint64_t tag = Varint();
    if (tag % 2 == 0) return static_cast<double>(static_cast<int64_t>(tag >> 1));
    Expect(tag == kFloat32Follows || tag == kFloat64Follows, "a weight has an unknown form");
    const double weight = tag == kFloat32Follows ? Fixed<float>() : Fixed<double>();
    Expect(std::isfinite(weight) && weight > 0, "a weight is negative or not finite");
    return weight;
  }
  std::optional<int32_t> MissingId();
  FeatureNames Names(int64_t features);

  void Finish() const { Expect(rest_.empty(), "they go on past the last field"); }

 private:
  [[noreturn]] static void Refuse(const char* problem);

  std::span<const uint8_t> rest_;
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
