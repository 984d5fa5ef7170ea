#include "core/buckets/thresholds.h"

#include <algorithm>
#include <limits>
#include <memory>
#include <numeric>
#include <utility>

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

// Numbers the values of an input type in order, leaving out NaN.
template <class T>
struct Ordinals {
  static constexpr bool kIsHalf = hwy::IsSpecialFloat<T>();

  static T ValueAt(int64_t ordinal) {
    if constexpr (kIsHalf) {
      return hwy::BitCastScalar<T>(static_cast<uint16_t>(ordinal < 0 ? 0x8000 - ordinal : ordinal));
    } else if constexpr (std::is_floating_point_v<T> || sizeof(T) == 8) {
      return simd::ValueOf<T>(ordinal);
    } else {
      return static_cast<T>(ordinal);
    }
  }

  static std::pair<int64_t, int64_t> Ends() {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_same_v<T, simd::BoolByte>) {
      return {0, 1};
    } else if constexpr (simd::kIsFloat<T>) {
      constexpr auto kInfinity = static_cast<int64_t>(hwy::ExponentMask<T>());
      return {-kInfinity, kInfinity};
    } else if constexpr (sizeof(T) == 8) {
      return {INT64_MIN, INT64_MAX};
    } else {
      return {Limits::min(), Limits::max()};
    }
  }
};

}  // namespace

ThresholdSet::ThresholdSet(std::span<const FeatureBuckets> features, gbt_rule rule,
                           FunctionRef<tensor_dtype(int64_t)> input_type) {
  // Calls visit(boundaries, comparison, Key{}, offset), and returns the bytes that all trees take.
  const auto for_each_feature = [&](const auto& visit) {
    int64_t bytes = 0;
    for (int64_t feature = 0; feature < std::ssize(features); ++feature) {
      const Boundaries& list = features[feature].boundaries;
      const Comparison comparison = list.ComparisonWith(input_type(feature));
      simd::VisitDomain(comparison.domain(), [&]<class T, class Key = simd::KeyFor<T>>(T) {
        visit(list, comparison, Key{}, bytes);
        bytes += simd::SearchTree<Key>::Footprint(PassableBoundaries(list, rule)) * sizeof(Key);
      });
    }
    return bytes;
  };
  auto* memory = memory_.Reserve<std::byte>(for_each_feature([](const auto&...) {}));
  features_.reserve(features.size());
  for_each_feature(
      [&]<class Key>(const Boundaries& list, const Comparison& comparison, Key, int64_t offset) {
        features_.push_back(Build(list, rule, comparison, reinterpret_cast<Key*>(memory + offset)));
      });
}

ThresholdsByType::~ThresholdsByType() {
  for (const auto& set : sets_) delete set.load();
}

const ThresholdSet& ThresholdsByType::For(tensor_dtype input,
                                          std::span<const FeatureBuckets> features, gbt_rule rule) {
  const ThresholdSet* found = sets_[input].load();
  if (found != nullptr) return *found;
  auto made = std::make_unique<const ThresholdSet>(features, rule, [=](int64_t) { return input; });
  return sets_[input].compare_exchange_strong(found, made.get()) ? *made.release() : *found;
}

int64_t WriteLeastPassing(const Boundaries& boundaries, gbt_rule rule, const tensor_view& out) {
  const Comparison comparison = boundaries.ComparisonWith(out.dtype);
  return simd::VisitRealType(out.dtype, [&]<class T>(T) {
    auto [low, highest] = Ordinals<T>::Ends();
    int64_t count = 0;
    for (; count < PassableBoundaries(boundaries, rule); ++count) {
      const auto passes = [&, place = comparison(boundaries.key(count))](int64_t ordinal) {
        const T value = Ordinals<T>::ValueAt(ordinal);
        const std::optional key = ReadKey(&value, out.dtype, 0, comparison.domain());
        return key && HasPassed(place, *key, rule);
      };
      if (!passes(highest)) break;
      for (int64_t high = highest; low < high;) {
        const int64_t middle = std::midpoint(low, high);
        if (passes(middle)) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
      static_cast<T*>(out.data)[count * out.strides[0]] = Ordinals<T>::ValueAt(low);
    }
    return count;
  });
}

}  // namespace gbt
