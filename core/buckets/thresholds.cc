#include "core/buckets/thresholds.h"

#include <algorithm>
#include <limits>

namespace gbt {
namespace {

// A threshold is the largest key that has not passed its boundary.
template <class Key>
Thresholds Build(const Boundaries& boundaries, gbt_rule rule, const Comparison& comparison,
                 Key* memory) {
  const int64_t size = PassableBoundaries(boundaries, rule);
  int32_t always_passed = 0;
  Key* threshold = memory;
  for (int64_t i = 0; i < size; ++i) {
    const Place place = comparison(boundaries.key(i));
    if (HasPassed(place, std::numeric_limits<Key>::min(), rule)) {
      ++always_passed;
    } else {
      *threshold++ = static_cast<Key>(place.key - (HasPassed(place, place.key, rule) ? 1 : 0));
    }
  }
  std::fill_n(threshold, always_passed, std::numeric_limits<Key>::max());
  return {simd::SearchTree<Key>(memory, size), comparison.domain(), always_passed};
}

}  // namespace

ThresholdSet::ThresholdSet(std::span<const Boundaries> lists, gbt_rule rule,
                           FunctionRef<tensor_dtype(int64_t)> input_type) {
  // Calls visit(boundaries, comparison, Key{}, offset), and returns the bytes that all trees take.
  const auto for_each_feature = [&](const auto& visit) {
    int64_t bytes = 0;
    for (int64_t feature = 0; feature < std::ssize(lists); ++feature) {
      const Boundaries& list = lists[feature];
      const Comparison comparison(input_type(feature), list.domain());
      simd::VisitDomain(comparison.domain(), [&]<class T, class Key = simd::KeyFor<T>>(T) {
        visit(list, comparison, Key{}, bytes);
        bytes += simd::SearchTree<Key>::Footprint(PassableBoundaries(list, rule)) * sizeof(Key);
      });
    }
    return bytes;
  };
  auto* memory = memory_.Reserve<std::byte>(for_each_feature([](const auto&...) {}));
  features_.reserve(lists.size());
  for_each_feature(
      [&]<class Key>(const Boundaries& list, const Comparison& comparison, Key, int64_t offset) {
        features_.push_back(Build(list, rule, comparison, reinterpret_cast<Key*>(memory + offset)));
      });
}

}  // namespace gbt
