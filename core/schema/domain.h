// Which type holds a feature, and how values of different types compare.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/simd/keys.h"
#include "gbtkit/tensor.h"

namespace gbt {

using simd::Domain;

constexpr tensor_dtype DtypeOf(Domain domain) { return static_cast<tensor_dtype>(domain); }

// The domains that hold, without loss, every input type that a feature has seen.
class Holders {
 public:
  static constexpr uint8_t kFloat32 = 1, kFloat64 = 2, kInt64 = 4, kUint64 = 8, kAll = 15;

  constexpr explicit Holders(uint8_t bits = kAll) : bits_(bits) {}

  // None for a complex type.
  static constexpr Holders Of(tensor_dtype dtype) {
    switch (dtype) {
      case TENSOR_BOOL:
      case TENSOR_UINT8:
      case TENSOR_UINT16:
        return Holders(kAll);
      case TENSOR_INT8:
      case TENSOR_INT16:
        return Holders(kFloat32 | kFloat64 | kInt64);
      case TENSOR_UINT32:
        return Holders(kFloat64 | kInt64 | kUint64);
      case TENSOR_INT32:
        return Holders(kFloat64 | kInt64);
      case TENSOR_FLOAT16:
      case TENSOR_BFLOAT16:
      case TENSOR_FLOAT32:
        return Holders(kFloat32 | kFloat64);
      case TENSOR_FLOAT64:
        return Holders(kFloat64);
      case TENSOR_INT64:
        return Holders(kInt64);
      case TENSOR_UINT64:
        return Holders(kUint64);
      default:
        return Holders(0);
    }
  }

  constexpr uint8_t bits() const { return bits_; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr Holders operator&(Holders other) const { return Holders(bits_ & other.bits_); }

  // The one that the feature is held in.
  constexpr Domain first() const {
    return (bits_ & kFloat32) != 0   ? Domain::kFloat32
           : (bits_ & kFloat64) != 0 ? Domain::kFloat64
           : (bits_ & kInt64) != 0   ? Domain::kInt64
                                     : Domain::kUint64;
  }

  // The input types that lead to this set, for messages.
  const char* Describe() const;

 private:
  uint8_t bits_;
};

// Refuses a feature whose two sets of input types no domain holds.
void CheckJoinable(Holders held, Holders added, int64_t feature);

// Where a value falls in another domain: at `key` (side 0), or between it and the key before it
// (side -1) or after it (side 1).
struct Place {
  int64_t key;
  int side;

  bool operator<(int64_t other) const { return key < other || (key == other && side < 0); }
  bool operator<=(int64_t other) const { return key < other || (key == other && side <= 0); }
};

Place PlaceExactly(int64_t key, Domain from, Domain to);

// Whether `key`, of the first domain, is that of a value which the others hold too.
bool HoldsKey(Holders holders, int64_t key);

// How input values compare with values that a feature holds: exactly, except that float32 and
// float64 meet in float32.
class Comparison {
 public:
  constexpr Comparison(tensor_dtype input, Domain held)
      : held_(held),
        domain_(input == TENSOR_FLOAT64 && held == Domain::kFloat32 ? held
                                                                    : Holders::Of(input).first()),
        rounds_(held == Domain::kFloat64 &&
                Holders::Of(input).bits() == Holders::Of(TENSOR_FLOAT32).bits()) {}

  // The domain to make the input's keys in.
  Domain domain() const { return domain_; }

  // Whether several held values may equal one input.
  bool rounds() const { return rounds_; }

  // Where a held key falls among those.
  Place operator()(int64_t held_key) const {
    const Place place = PlaceExactly(held_key, held_, domain_);
    return {place.key, rounds_ ? 0 : place.side};
  }

 private:
  Domain held_;
  Domain domain_;
  bool rounds_;
};

// The key in `domain` of values[index], or nothing for NaN.
inline std::optional<int64_t> ReadKey(const void* values, tensor_dtype dtype, int64_t index,
                                      Domain domain) {
  return simd::VisitDomain(domain, [&]<class T>(T) -> std::optional<int64_t> {
    const int64_t key = simd::VisitRealType(dtype, [&]<class From>(From) {
      return simd::KeyOf(simd::ConvertValue<T>(static_cast<const From*>(values)[index]));
    });
    if (!simd::IsValueKey<T>(key)) return std::nullopt;
    return key;
  });
}

// The value that has this key, for messages.
std::string ValueText(int64_t key, Domain domain);

}  // namespace gbt
