// The four types that hold features, and moving values among them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "core/simd/keys.h"
#include "gbtkit/quantile.h"

namespace gbt {

using simd::Domain;

// In order of preference.
inline constexpr std::array kDomains = {Domain::kFloat32, Domain::kFloat64, Domain::kInt64,
                                        Domain::kUint64};

constexpr tensor_dtype DtypeOf(Domain domain) { return static_cast<tensor_dtype>(domain); }
constexpr bool IsFloat(Domain domain) {
  return domain == Domain::kFloat32 || domain == Domain::kFloat64;
}

// Nothing for any other dtype.
std::optional<Domain> DomainNamed(tensor_dtype dtype);

class DomainSet {
 public:
  // These bits are saved.
  static constexpr uint8_t kFloat32 = 1, kFloat64 = 2, kInt64 = 4, kUint64 = 8, kAll = 15;

  constexpr explicit DomainSet(uint8_t bits = kAll) : bits_(bits) {}
  constexpr explicit DomainSet(Domain only)
      : bits_(only == Domain::kFloat32   ? kFloat32
              : only == Domain::kFloat64 ? kFloat64
              : only == Domain::kInt64   ? kInt64
                                         : kUint64) {}

  // Those that hold every value of an input type: none for a complex one.
  static constexpr DomainSet Holding(tensor_dtype dtype) {
    switch (dtype) {
      case TENSOR_BOOL:
      case TENSOR_UINT8:
      case TENSOR_UINT16:
        return DomainSet(kAll);
      case TENSOR_INT8:
      case TENSOR_INT16:
        return DomainSet(kFloat32 | kFloat64 | kInt64);
      case TENSOR_UINT32:
        return DomainSet(kFloat64 | kInt64 | kUint64);
      case TENSOR_INT32:
        return DomainSet(kFloat64 | kInt64);
      case TENSOR_FLOAT16:
      case TENSOR_BFLOAT16:
      case TENSOR_FLOAT32:
        return DomainSet(kFloat32 | kFloat64);
      case TENSOR_FLOAT64:
        return DomainSet(kFloat64);
      case TENSOR_INT64:
        return DomainSet(kInt64);
      case TENSOR_UINT64:
        return DomainSet(kUint64);
      default:
        return DomainSet(0);
    }
  }

  constexpr uint8_t bits() const { return bits_; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool contains(Domain domain) const { return (bits_ & DomainSet(domain).bits_) != 0; }
  constexpr bool contains(DomainSet other) const { return (other.bits_ & ~bits_) == 0; }
  constexpr DomainSet Without(Domain domain) const {
    return DomainSet(bits_ & ~DomainSet(domain).bits_);
  }
  constexpr DomainSet operator&(DomainSet other) const { return DomainSet(bits_ & other.bits_); }
  constexpr DomainSet operator|(DomainSet other) const { return DomainSet(bits_ | other.bits_); }
  constexpr bool operator==(const DomainSet&) const = default;

  // The most preferred.
  constexpr Domain first() const {
    return (bits_ & kFloat32) != 0   ? Domain::kFloat32
           : (bits_ & kFloat64) != 0 ? Domain::kFloat64
           : (bits_ & kInt64) != 0   ? Domain::kInt64
                                     : Domain::kUint64;
  }

 private:
  uint8_t bits_;
};

// The first domain that holds every value of an input type.
constexpr Domain DomainFor(tensor_dtype dtype) { return DomainSet::Holding(dtype).first(); }

// Where a value falls in another domain: at `key` (side 0), or between it and the key before it
// (side -1) or after it (side 1). In a float domain, `key` is the nearest.
struct Place {
  int64_t key;
  int side;

  bool operator<(int64_t other) const { return key < other || (key == other && side < 0); }
  bool operator<=(int64_t other) const { return key < other || (key == other && side <= 0); }
};

Place PlaceIn(Domain to, Domain from, int64_t key);

// Those of `candidates` that hold all of these values exactly. Key is the domain's.
template <class Key>
DomainSet DomainsHolding(std::span<const Key> keys, Domain domain, DomainSet candidates);

// The key in `domain` of values[index], or nothing for NaN.
inline std::optional<int64_t> ReadKey(const void* values, tensor_dtype dtype, int64_t index,
                                      Domain domain) {
  // An optional that came out of the visits would be copied through memory, which stalls the CPU.
  bool is_nan = false;
  const int64_t key = simd::VisitDomain(domain, [&]<class T>(T) {
    return simd::VisitRealType(dtype, [&]<class From>(From) -> int64_t {
      const From value = static_cast<const From*>(values)[index];
      is_nan = simd::IsNan(value);
      return simd::KeyOf(simd::ConvertValue<T>(value));
    });
  });
  if (is_nan) return std::nullopt;
  return key;
}

// False for the keys of NaN, and for anything else that no value has.
bool IsValueKey(int64_t key, Domain domain);

// Returns a saved key, and refuses one that no value has.
int64_t CheckedSavedKey(int64_t key, Domain domain);

// The value that has this key, for the caller and for messages.
gbt_value ValueFor(int64_t key, Domain domain);
std::string ValueText(int64_t key, Domain domain);

}  // namespace gbt
