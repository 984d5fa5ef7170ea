#include "capi/arguments.h"

#include <string>
#include <utility>

namespace gbt::capi {

const gbt_batch& CheckedBatch(const gbt_batch* batch) {
  CheckReserved(Required(batch, "batch"), "batch");
  if (batch->matrix != nullptr) Required(batch->matrix, "batch.matrix");
  if (batch->columns != nullptr) Required(batch->columns, "batch.columns");
  if (batch->sparse != nullptr) {
    CheckReserved(Required(batch->sparse, "batch.sparse"), "batch.sparse");
  }
  if (batch->weights != nullptr) Required(batch->weights, "batch.weights");
  return *batch;
}

FeatureNames CopyNames(const char* const* names, int64_t features) {
  if (names == nullptr) return {};
  std::vector<std::string> copies;
  for (const char* name : RequiredArray(names, features, "options.feature_names")) {
    if (name == nullptr) {
      Fail(GBT_INVALID_ARGUMENT, "options.feature_names[", copies.size(), "] is NULL");
    }
    copies.emplace_back(name);
  }
  return FeatureNames(std::move(copies));
}

std::unique_ptr<Resource> NewResource(int64_t features, const gbt_quantile_options* options) {
  CheckFeatureCount(features);
  const gbt_quantile_options given = OptionsOrDefault(options);
  if (given.epsilon != 0 && given.max_buckets != 0) {
    Fail(GBT_INVALID_ARGUMENT, "options has both epsilon ", given.epsilon, " and max_buckets ",
         given.max_buckets, ": give one");
  }
  const Budget budget = given.max_buckets != 0
                            ? Budget::ForBuckets(given.max_buckets)
                            : Budget(given.epsilon != 0 ? given.epsilon : GBT_DEFAULT_EPSILON);
  auto resource = std::make_unique<Resource>(
      Resource::Settings{features, budget, MissingIdIn(given), given.exact},
      CopyNames(given.feature_names, features));
  resource->set_max_threads(CheckedMaxThreads(given.max_threads));
  return resource;
}

std::span<const uint8_t> SavedBytes(const void* bytes, int64_t size) {
  return RequiredArray(static_cast<const uint8_t*>(bytes), size, "bytes");
}

}  // namespace gbt::capi
