// How input values compare with the values that a feature holds.
#pragma once

#include <cstdint>

#include "core/schema/domain.h"

namespace gbt {

// What may be rounded before values are compared. These numbers are saved.
enum class Rounding : uint8_t {
  kFloatsToFloat32,  // Float32 and float64 meet in float32. Integer input is exact.
  kNone,             // The held values are integers, whatever type holds them.
  kAllToFloat32,     // The feature has seen float32 beside wider values.
};

class Comparison {
 public:
  constexpr Comparison(tensor_dtype input, Domain held, Rounding rounding)
      : held_(held), domain_(held) {
    if (input == DtypeOf(held) && rounding != Rounding::kAllToFloat32) return;
    domain_ = DomainFor(input);
    const bool are_floats =
        IsFloat(held) &&
        DomainSet(DomainSet::kFloat32 | DomainSet::kFloat64).contains(DomainSet::Holding(input));
    const bool one_is_float32 = held == Domain::kFloat32 || domain_ == Domain::kFloat32;
    if (rounding == Rounding::kAllToFloat32 ||
        (rounding == Rounding::kFloatsToFloat32 && are_floats && one_is_float32)) {
      domain_ = Domain::kFloat32;
      rounds_held_ = held != Domain::kFloat32;
    }
  }

  // The domain to make the input's keys in.
  Domain domain() const { return domain_; }

  // Whether several held values may equal one input.
  bool rounds_held() const { return rounds_held_; }

  // Where a held key falls among the input's keys.
  Place operator()(int64_t held_key) const {
    const Place place = PlaceIn(domain_, held_, held_key);
    return {place.key, rounds_held_ ? 0 : place.side};
  }

 private:
  Domain held_;
  Domain domain_;
  bool rounds_held_ = false;
};

}  // namespace gbt
