#include "core/categories/heaviest.h"

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

namespace gbt {
namespace {

std::shared_ptr<const Vocabulary> Choose(const WeighedCategories& categories, int64_t count,
                                         double least) {
  const auto& [texts, weights, total, floor] = categories;
  std::vector<int32_t> numbers;
  for (int32_t i = 0; i < texts.size(); ++i) {
    // Ten weights of 0.1 reach a least of 1, however their sum has rounded.
    if (weights[i] > floor && weights[i] >= least * (1 - 1e-12)) numbers.push_back(i);
  }
  const auto chosen = numbers.begin() + std::min<int64_t>(count, std::ssize(numbers));
  std::ranges::partial_sort(numbers, chosen, [&](int32_t a, int32_t b) {
    return weights[a] != weights[b] ? weights[a] > weights[b] : texts[a] < texts[b];
  });
  std::vector<std::string_view> heaviest(chosen - numbers.begin());
  std::transform(numbers.begin(), chosen, heaviest.begin(), [&](int32_t i) { return texts[i]; });
  return std::make_shared<const Vocabulary>(heaviest);
}

}  // namespace

FeatureBuckets HeaviestCategories(const WeighedCategories& categories, int64_t buckets,
                                  const Rules* rules) {
  FeatureBuckets chosen;
  chosen.vocabulary =
      rules != nullptr && rules->vocabulary()
          ? rules->vocabulary()
          : Choose(categories, buckets - 1, rules != nullptr ? rules->min_bucket_weight() : 0);
  if (categories.total == 0) return chosen;
  double other = categories.total;
  for (const gbt_text text : chosen.vocabulary->texts()) {
    const int32_t number = categories.texts.Find(ViewOf(text));
    const double weight = number >= 0 ? categories.weights[number] : 0;
    chosen.shares.push_back(weight / categories.total);
    other -= weight;
  }
  chosen.shares.push_back(std::max(other, 0.0) / categories.total);
  return chosen;
}

}  // namespace gbt
