#include "core/drift/sketched.h"

#include "core/base/error.h"

namespace gbt {

Sketched::Sketched(const Feature& feature, gbt_unit unit, Workspace& workspace)
    : feature_(feature), unit_(unit) {
  if (!IsCategorical(unit)) feature.As<Stream>().Settle(workspace);
  stats_ = feature.accumulator->Stats(workspace);
  // Only forged bytes give this, and an unknown unit would pass for any kind or clock.
  if (unit == kUnknownUnit && has_weight())
    Fail(GBT_CORRUPT_DATA, "the saved state has values for a feature that has no unit");
}

Number Sketched::value(size_t entry) const {
  const Number held = {stream().domain(), stream().summary()[entry].key};
  const auto whole = type().has_seen_floats() ? std::nullopt : held.AsInt64();
  return whole ? Number{Domain::kInt64, *whole} : held;
}

int64_t ComparableFeature(const Schema& schema, int64_t feature, const Schema& other,
                          const char* source) {
  const int64_t match = schema.Match(feature, other, source);
  schema.UnitAfter(feature, other.unit(match), source);
  schema.CheckMissingValues(feature, other, match, source);
  return match;
}

}  // namespace gbt
