#include "core/schema/held_type.h"

#include <vector>

#include "core/tensor/dtype.h"

namespace gbt {

HeldType::HeldType(std::optional<Domain> stated) : stated_(stated) {
  if (!stated) return;
  by_type_ = DomainSet(0);
  by_value_ = DomainSet(*stated);
}

HeldType HeldType::Of(tensor_dtype input) {
  HeldType type;
  type.by_type_ = DomainSet::Holding(input);
  type.seen_ = KindOf(input);
  return type;
}

HeldType HeldType::JoinedWith(const HeldType& other) const {
  HeldType joined = *this;
  // To this one, the other's stated domain is just an input type.
  const DomainSet stated = DomainSet::Holding(other.stated_ ? DtypeOf(*other.stated_) : 0);
  joined.by_type_ = by_type_ & (other.by_type_ | stated);
  joined.by_value_ = by_value_ & (other.by_value_ | stated);
  joined.seen_ |= other.seen_;
  // Values are never checked against float32 unless it is stated, as that would slow every add.
  if (!stated_ && !joined.by_type_.contains(Domain::kFloat32)) {
    joined.by_value_ = joined.by_value_.Without(Domain::kFloat32);
  }
  return joined;
}

HeldType HeldType::Fixed() const {
  HeldType fixed(domain());
  fixed.seen_ = seen_;
  return fixed;
}

void HeldType::SeeKept(std::span<const int64_t> keys) {
  if (domain() == Domain::kFloat32) {
    See<int32_t>(std::vector<int32_t>(keys.begin(), keys.end()), domain());
  } else {
    See(keys, domain());
  }
}

Rounding HeldType::rounding() const {
  if (cut_domain() != domain()) return Rounding::kAllToFloat32;
  return has_seen_floats() ? Rounding::kFloatsToFloat32 : Rounding::kNone;
}

void HeldType::Save(Writer& writer) const {
  writer.Varint(by_type_.bits());
  writer.Varint(by_value_.bits());
  writer.Varint(seen_);
  writer.Flag(stated_.has_value());
}

HeldType HeldType::Load(Reader& reader) {
  constexpr const char* kWhat = "a feature's types";
  HeldType type;
  type.by_type_ = DomainSet(reader.Integer(reader.version() == 1 ? 1 : 0, DomainSet::kAll, kWhat));
  if (reader.version() == 1) {
    const DomainSet by_type = type.by_type_;
    type.seen_ = by_type == DomainSet::Holding(TENSOR_FLOAT32)   ? kFloat32
                 : by_type == DomainSet::Holding(TENSOR_FLOAT64) ? kFloat64
                                                                 : kInteger;
    return HeldType().JoinedWith(type);
  }
  type.by_value_ = DomainSet(reader.Integer(1, DomainSet::kAll, kWhat));
  type.seen_ = static_cast<uint8_t>(reader.Integer(0, kFloat32 | kFloat64 | kInteger, kWhat));
  if (reader.Flag()) type.stated_ = type.by_value_.first();
  const bool as_stated =
      !type.stated_ || (type.by_type_.empty() && type.by_value_ == DomainSet(*type.stated_));
  Reader::Expect(as_stated && type.by_value_.contains(type.by_type_), "a feature's types disagree");
  return type;
}

void HeldType::SeeSaved(std::span<const int64_t> keys, const Reader& reader) {
  const DomainSet claimed = reader.version() == 1 ? by_type_ : by_value_;
  SeeKept(keys);
  Reader::Expect(by_value_.contains(claimed), "a value is not of its feature's type");
}

void Counterexamples::See(int64_t key, Domain domain) {
  for (size_t i = 0; i < kDomains.size(); ++i) {
    if (values_[i].empty() && PlaceIn(kDomains[i], domain, key).side != 0) {
      values_[i] = ValueText(key, domain);
    }
  }
}

void Counterexamples::Refuse(int64_t feature) const {
  std::string reasons;
  for (size_t i = 0; i < kDomains.size(); ++i) {
    if (!wanted_.contains(kDomains[i])) continue;
    // A sketch may have dropped the value since.
    reasons += Text(
        reasons.empty() ? "" : "; ", NameOf(DtypeOf(kDomains[i])),
        values_[i].empty() ? " may not hold those added earlier" : " cannot hold " + values_[i]);
  }
  Fail(GBT_TYPE_MISMATCH, Culprit{.feature = feature}, "feature ", feature,
       " has no type that holds all of its values without loss: ", reasons);
}

}  // namespace gbt
