// The envelope and the primitives of saved bytes. docs/format.md describes them.
#pragma once

#include <bit>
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

class Writer {
 public:
  explicit Writer(SavedKind kind);

  void Bytes(const void* data, size_t size) {
    if (size > 0) std::memcpy(Extend(size), data, size);
  }
  template <class T>
  void Fixed(T value) {
    Bytes(&value, sizeof value);
  }
  void Flag(bool flag) { Fixed<uint8_t>(flag ? 1 : 0); }
  void Varint(uint64_t value);
  void Weight(double weight);  // Finite and not negative.
  void MissingId(std::optional<int32_t> id);
  void Names(const FeatureNames& names, int64_t features);

  // Seals the bytes with their size and checksum.
  std::vector<uint8_t> Finish() &&;

 private:
  uint8_t* Extend(size_t size) {
    if (size_ + size > bytes_.size()) bytes_.resize(2 * size_ + size);
    size_ += size;
    return &bytes_[size_ - size];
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
  uint64_t Varint();
  int64_t Integer(int64_t least, int64_t most, const char* what);

  // The number of items that follow, each of at least `item_size` bytes. It is checked against the
  // bytes that are left, so it is safe to allocate by.
  int64_t Count(int64_t item_size);

  double Weight();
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
