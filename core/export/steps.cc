#include "core/export/steps.h"

#include <algorithm>
#include <array>

#include "core/tensor/view.h"

namespace gbt {
namespace {

// Adds the ticks of `to` at which a time may begin to count as tick `tick` of `from`.
void AddConverted(int64_t tick, gbt_unit from, gbt_unit to, std::vector<int64_t>& ticks) {
  for (const auto near : {KeyBefore(tick, Domain::kInt64), std::optional(tick)}) {
    const std::optional<Ticks> converted = near.and_then(TickConverter(from, to));
    if (!converted) continue;
    ticks.push_back(converted->floor);
    if (converted->floor < INT64_MAX) ticks.push_back(converted->floor + 1);
  }
}

// The keys at which the id may change, in order.
std::vector<int64_t> Candidates(const Bucketizer& bucketizer, int64_t feature, Domain input,
                                gbt_unit unit) {
  const gbt_unit held = bucketizer.schema().unit(feature);
  std::vector<int64_t> keys;
  for (const int64_t key :
       LeastPassingKeys(bucketizer.buckets(feature).boundaries, bucketizer.rule(), input)) {
    if (unit == held) {
      keys.push_back(key);
    } else {
      AddConverted(key, held, unit, keys);
    }
  }
  if (const Rules* const rules = bucketizer.schema().missing_rules(feature)) {
    // Input meets a missing value as it meets a boundary: the two rules give the ends of its range.
    rules->ForEachMissingNumber(unit, [&](Number missing) {
      const Boundaries twice(missing.domain, std::array{missing.key, missing.key},
                             Rounding::kFloatsToFloat32);
      for (const gbt_rule rule : {GBT_LOWER_EDGE, GBT_UPPER_EDGE})
        keys.append_range(LeastPassingKeys(twice, rule, input));
    });
  }
  std::ranges::sort(keys);
  return keys;
}

}  // namespace

std::vector<int64_t> LeastPassingKeys(const Boundaries& boundaries, gbt_rule rule, Domain input) {
  return simd::VisitDomain(input, [&]<class T>(T) {
    std::vector<T> least(boundaries.size());
    least.resize(WriteLeastPassing(boundaries, rule,
                                   VectorView(least.data(), DtypeOf(input), boundaries.size())));
    std::vector<int64_t> keys(least.size());
    std::ranges::transform(least, keys.begin(), simd::KeyOf<T>);
    return keys;
  });
}

Steps StepsOf(const Bucketizer& bucketizer, int64_t feature, Domain input, gbt_unit unit) {
  const gbt_unit held = bucketizer.schema().unit(feature);
  const auto id_of = [&](int64_t key) { return bucketizer.IdOf(feature, {input, key}, unit); };
  // Bucketize refuses a time that overflows the feature's unit.
  const auto has_id = [&](int64_t key) { return unit == held || TickConverter(unit, held)(key); };
  Steps found = {id_of(0), {}};
  for (const int64_t key : Candidates(bucketizer, feature, input, unit)) {
    const std::optional<int64_t> before = KeyBefore(key, input);
    if (!before || !has_id(*before) || !has_id(key) || id_of(*before) == id_of(key)) continue;
    if (found.steps.empty()) {
      found.first_id = id_of(*before);
    } else if (found.steps.back().first.key == key) {
      continue;
    }
    found.steps.push_back({{input, *before}, {input, key}, id_of(key)});
  }
  return found;
}

}  // namespace gbt
