// Which type holds a feature, given what it has seen.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "core/format/format.h"
#include "core/schema/comparison.h"
#include "core/schema/domain.h"

namespace gbt {

// The input types decide, where some domain holds them all. Otherwise the values do. Either way,
// the order in which they were seen does not matter.
class HeldType {
 public:
  // It has seen nothing. With a `stated` domain, no other will ever hold it.
  HeldType() = default;
  explicit HeldType(std::optional<Domain> stated);

  // It has seen this input type, and no value yet.
  static HeldType Of(tensor_dtype input);

  // It has seen what both have, and is stated as this one is. It may not be possible.
  HeldType JoinedWith(const HeldType& other) const;

  // The same with nothing seen.
  HeldType Emptied() const { return HeldType(stated_); }

  // The same, with its present domain stated.
  HeldType Fixed() const;

  // The domains that could ever hold it, whatever input types it sees.
  DomainSet candidates() const {
    return stated_ ? DomainSet(*stated_) : DomainSet().Without(Domain::kFloat32);
  }

  // Rules out the domains that do not hold these values. Key is that of `domain`.
  template <class Key>
  void See(std::span<const Key> keys, Domain domain) {
    if (DomainSet::Holding(DtypeOf(domain)).contains(by_value_)) return;
    by_value_ = DomainsHolding(keys, domain, by_value_);
  }

  // The same for keys of domain() that an accumulator keeps, which are all 64 bits wide.
  void SeeKept(std::span<const int64_t> keys);

  // Whether values of a type that it has been joined with must be seen before domain() is known.
  bool NeedsValuesOf(tensor_dtype input) const {
    return by_type_.empty() && !DomainSet::Holding(input).contains(by_value_);
  }

  // Whether input of this type can change nothing but which other domains hold the values.
  bool AlreadyTakes(tensor_dtype input) const {
    return (seen_ & KindOf(input)) != 0 &&
           DomainSet::Holding(input).contains(by_type_.empty() ? by_value_ : by_type_);
  }

  bool is_possible() const { return !by_value_.empty(); }
  bool is_decided() const { return stated_ || seen_ != 0; }
  bool has_seen_floats() const { return (seen_ & (kFloat32 | kFloat64)) != 0; }

  // For one that is possible.
  Domain domain() const {
    if (!by_type_.empty()) return by_type_.first();
    const DomainSet integers = by_value_ & DomainSet(DomainSet::kInt64 | DomainSet::kUint64);
    return (has_seen_floats() || integers.empty() ? by_value_ : integers).first();
  }

  // The domain of its boundaries. No cut may part values that are the same float32, once that
  // type has been seen, since they may be one value that came in two widths.
  Domain cut_domain() const { return (seen_ & kFloat32) != 0 ? Domain::kFloat32 : domain(); }

  // How input compares with its values and its boundaries.
  Rounding rounding() const;

  void Save(Writer& writer) const;

  static HeldType Load(Reader& reader);

  // Follows Load, with the keys that were saved. Refuses any that a domain it may move to does not
  // hold. Format 1 does not say which domains hold the values, so there the keys decide.
  void SeeSaved(std::span<const int64_t> keys, const Reader& reader);

 private:
  // The kinds of input type. Halves count as float32. These bits are saved.
  static constexpr uint8_t kFloat32 = 1, kFloat64 = 2, kInteger = 4;
  static constexpr uint8_t KindOf(tensor_dtype input) {
    return input == TENSOR_FLOAT64 ? kFloat64 : input >= TENSOR_FLOAT16 ? kFloat32 : kInteger;
  }

  std::optional<Domain> stated_;
  DomainSet by_type_;   // The domains that hold every input type. Empty if one is stated.
  DomainSet by_value_;  // Those that hold every value. Float32 only by type, or if stated.
  uint8_t seen_ = 0;
};

// Explains why no domain holds a feature, by naming a value that each cannot hold.
class Counterexamples {
 public:
  explicit Counterexamples(DomainSet wanted) : wanted_(wanted) {}

  template <class Key>
  void See(std::span<const Key> keys, Domain domain) {
    for (const int64_t key : keys) See(key, domain);
  }

  [[noreturn]] void Refuse(int64_t feature) const;

 private:
  void See(int64_t key, Domain domain);

  DomainSet wanted_;
  std::array<std::string, kDomains.size()> values_;
};

}  // namespace gbt
