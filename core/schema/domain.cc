#include "core/schema/domain.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/format/format.h"
#include "core/simd/survey.h"

namespace gbt {
namespace {

template <class T>
int Compare(T a, T b) {
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

// The nearest To, and on which side of it `value` lies.
template <class To, class From>
std::pair<To, int> Nearest(From value) {
  using Limits = std::numeric_limits<To>;
  if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
    if (std::cmp_less(value, Limits::min())) return {Limits::min(), -1};
    if (std::cmp_greater(value, Limits::max())) return {Limits::max(), 1};
    return {static_cast<To>(value), 0};
  } else if constexpr (std::is_integral_v<To>) {
    // The maximum rounds up to a power of two, which is the first value out of range.
    if (value >= static_cast<From>(Limits::max())) return {Limits::max(), 1};
    if (value < static_cast<From>(Limits::min())) return {Limits::min(), -1};
    return {static_cast<To>(value), Compare(value, std::trunc(value))};
  } else if constexpr (std::is_integral_v<From>) {
    const auto rounded = static_cast<To>(value);
    const auto [back, side] = Nearest<From>(rounded);
    return {rounded, back != value ? Compare(value, back) : -side};
  } else {
    const auto rounded = static_cast<To>(value);
    return {rounded, Compare<double>(value, rounded)};
  }
}

}  // namespace

std::optional<Domain> DomainNamed(tensor_dtype dtype) {
  if (DtypeOf(DomainFor(dtype)) != dtype) return std::nullopt;
  return DomainFor(dtype);
}

Place PlaceIn(Domain to, Domain from, int64_t key) {
  if (from == to) return {key, 0};
  return simd::VisitDomain(from, [&]<class From>(From) {
    return simd::VisitDomain(to, [&]<class To>(To) {
      const auto [nearest, side] = Nearest<To>(simd::ValueOf<From>(key));
      return Place{simd::KeyOf(nearest), side};
    });
  });
}

template <class Key>
DomainSet DomainsHolding(std::span<const Key> keys, Domain domain, DomainSet candidates) {
  const DomainSet wider = DomainSet::Holding(DtypeOf(domain));
  if (keys.empty() || wider.contains(candidates)) return candidates;
  const simd::Survey survey = simd::SurveyKeys(keys.data(), std::ssize(keys), domain);
  if (survey.any_negative || survey.any_fraction) candidates = candidates.Without(Domain::kUint64);
  if (survey.any_fraction) candidates = candidates.Without(Domain::kInt64);
  for (const Domain other : kDomains) {
    if (!candidates.contains(other) || wider.contains(other)) continue;
    const bool settled = other != Domain::kFloat32 &&
                         (!survey.any_large || (other == Domain::kUint64 && !IsFloat(domain)));
    const auto is_exact = [=](Key key) { return PlaceIn(other, domain, key).side == 0; };
    if (!settled && !std::ranges::all_of(keys, is_exact)) candidates = candidates.Without(other);
  }
  return candidates;
}

template DomainSet DomainsHolding(std::span<const int32_t>, Domain, DomainSet);
template DomainSet DomainsHolding(std::span<const int64_t>, Domain, DomainSet);

bool IsValueKey(int64_t key, Domain domain) {
  return simd::VisitDomain(domain, [&]<class T>(T) { return simd::IsValueKey<T>(key); });
}

int64_t CheckedSavedKey(int64_t key, Domain domain) {
  Reader::Expect(IsValueKey(key, domain), "a value is not of its feature's type");
  return key;
}

gbt_value ValueFor(int64_t key, Domain domain) {
  gbt_value value{.dtype = DtypeOf(domain), .as = {}};
  simd::VisitDomain(domain, [&]<class T>(T) {
    if constexpr (std::is_floating_point_v<T>) value.as.real = simd::ValueOf<T>(key);
    if constexpr (std::is_same_v<T, int64_t>) value.as.int64 = simd::ValueOf<T>(key);
    if constexpr (std::is_same_v<T, uint64_t>) value.as.uint64 = simd::ValueOf<T>(key);
  });
  return value;
}

std::string ValueText(int64_t key, Domain domain) {
  return simd::VisitDomain(domain, [&]<class T>(T) { return Text(simd::ValueOf<T>(key)); });
}

}  // namespace gbt
