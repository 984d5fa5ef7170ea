// The files in which LightGBM and CatBoost take cuts. In both, a value at a cut lies below it.
#include <algorithm>
#include <limits>

#include "core/export/export.h"
#include "core/export/steps.h"

namespace gbt {
namespace {

// A feature's cuts for input of type T, increasing. Neither trainer reads an infinite one.
template <class T>
std::vector<T> CutsOf(const Bucketizer& bucketizer, int64_t feature, Domain input) {
  std::vector<T> cuts;
  for (const int64_t key :
       LeastPassingKeys(bucketizer.buckets(feature).boundaries, bucketizer.rule(), input)) {
    if (const std::optional<int64_t> before = KeyBefore(key, input)) {
      const T cut = std::max(simd::ValueOf<T>(*before), std::numeric_limits<T>::lowest());
      if (cuts.empty() || cut > cuts.back()) cuts.push_back(cut);
    }
  }
  return cuts;
}

}  // namespace

std::string LightGbmBinsOf(const Bucketizer& bucketizer) {
  std::string entries;
  for (int64_t feature = 0; feature < bucketizer.features(); ++feature) {
    std::string list;
    for (const double cut : CutsOf<double>(bucketizer, feature, Domain::kFloat64))
      list += Text(list.empty() ? "" : ", ", cut);
    if (list.empty()) continue;
    entries += Text(entries.empty() ? "" : ",", "\n  {\"feature\": ", feature,
                    ", \"bin_upper_bound\": [", list, "]}");
  }
  return "[" + entries + "\n]\n";
}

std::string CatBoostBordersOf(const Bucketizer& bucketizer) {
  std::string lines;
  for (int64_t feature = 0; feature < bucketizer.features(); ++feature) {
    if (bucketizer.buckets(feature).vocabulary) continue;
    // Without this border CatBoost puts NaN in the first bucket, whatever its nan_mode. It also
    // keeps CatBoost from choosing borders for a feature that has no cuts.
    constexpr float kLowest = std::numeric_limits<float>::lowest();
    lines += Text(feature, "\t", kLowest, "\tMin\n");
    for (const float cut : CutsOf<float>(bucketizer, feature, Domain::kFloat32)) {
      if (cut > kLowest) lines += Text(feature, "\t", cut, "\n");
    }
  }
  return lines;
}

}  // namespace gbt
