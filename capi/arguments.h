// Translating the arguments and handles that the bucketizer and the quantile resource share.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "capi/call.h"
#include "core/base/float_mode.h"
#include "core/buckets/bucketizer.h"
#include "core/resource/resource.h"
#include "gbtkit/quantile.h"

struct gbt_bucketizer {
  std::shared_ptr<const gbt::Bucketizer> core;
};

struct gbt_quantile_resource {
  std::unique_ptr<gbt::Resource> core;
};

namespace gbt::capi {

// Call, for a body that computes with floats.
template <class Body>
gbt_status Compute(gbt_error* error, const Body& body) noexcept {
  const DefaultFloatMode float_mode;
  return Call(error, body);
}

inline const Bucketizer& Core(const gbt_bucketizer* bucketizer) {
  return *Required(bucketizer, "bucketizer").core;
}

inline Resource& Core(const gbt_quantile_resource* resource) {
  return *Required(resource, "resource").core;
}

template <class Options>
std::optional<int32_t> MissingIdIn(const Options& options) {
  if (options.has_missing_id) return options.missing_id;
  if (options.missing_id != 0) {
    Fail(GBT_INVALID_ARGUMENT, "options.missing_id is ", options.missing_id,
         ", but options.has_missing_id is not set");
  }
  return std::nullopt;
}

const gbt_batch& CheckedBatch(const gbt_batch* batch);
FeatureNames CopyNames(const char* const* names, int64_t features);
std::unique_ptr<Resource> NewResource(int64_t features, const gbt_quantile_options* options);
std::span<const uint8_t> SavedBytes(const void* bytes, int64_t size);

}  // namespace gbt::capi
